#include "frontend/functions.hpp"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclFriend.h>

#include <deque>

#include "frontend/arguments.hpp"
#include "frontend/calls.hpp"
#include "frontend/launches.hpp"
#include "frontend/names.hpp"
#include "frontend/region_fix.hpp"
#include "frontend/sites.hpp"
#include "frontend/suggestions.hpp"
#include "frontend/wrapper_calls.hpp"

namespace label_lint {
using namespace clang;
namespace {

bool is_lambda(const DeclContext* function) { return isLambdaCallOperator(function); }

bool is_instantiated(const Decl* decl) {
  if (const auto* function = dyn_cast<FunctionDecl>(decl); function && function->isTemplateInstantiation())
    return true;
  const auto* record = dyn_cast<CXXRecordDecl>(decl);
  if (record && isTemplateInstantiation(record->getTemplateSpecializationKind())) return true;
  return !decl->getDeclContext()->isFileContext() && is_instantiated(cast<Decl>(decl->getDeclContext()));
}

class Reader {
 public:
  explicit Reader(Unit& unit)
      : unit_(unit), regions_(unit), callbacks_(unit), calls_(unit, callbacks_), fixer_(unit) {}

  void run() {
    for (const Decl* decl : unit_.ast.getTranslationUnitDecl()->decls()) collect(decl);
    while (!pending_.empty()) {
      const Scope scope = std::move(pending_.front());
      pending_.pop_front();
      read(scope);
      // Implicit members, and instantiations of the project's specialisations of other people's templates.
      for (const FunctionDecl* reached : calls_.take_reached()) {
        if (!is_lambda(reached) && reached->getDefinition()) {
          enqueue(reached->getDefinition());
        }
      }
    }
  }

 private:
  void collect(const Decl* decl) {
    if (!decl) return;
    // A library's namespace or `extern "C"` block can enclose an #include of the project's.
    if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(decl)) {
      if (unit_.is_exempt(decl) || top_namespace(decl) == "std") return;
      for (const Decl* member : cast<DeclContext>(decl)->decls()) collect(member);
      return;
    }
    if (!unit_.is_project(decl) || !collected_.insert(decl).second) return;
    if (const auto* record = dyn_cast<CXXRecordDecl>(decl)) {
      if (record->isLambda()) return;
      for (const Decl* member : record->decls()) collect(member);
    } else if (const auto* classes = dyn_cast<ClassTemplateDecl>(decl)) {
      collect(classes->getTemplatedDecl());
      for (const Decl* instance : classes->specializations()) collect(instance);
    } else if (const auto* functions = dyn_cast<FunctionTemplateDecl>(decl)) {
      collect(functions->getTemplatedDecl());
      for (const FunctionDecl* instance : functions->specializations()) collect(instance->getDefinition());
    } else if (const auto* befriended = dyn_cast<FriendDecl>(decl)) {
      collect(befriended->getFriendDecl());
    } else if (const auto* function = dyn_cast<FunctionDecl>(decl)) {
      collect_function(function);
    } else if (const auto* variable = dyn_cast<VarDecl>(decl)) {
      enqueue(variable, variable->getInit());
    } else if (const auto* field = dyn_cast<FieldDecl>(decl)) {
      enqueue(field, field->getInClassInitializer());
    }
  }

  void collect_function(const FunctionDecl* function) {
    if (function->isImplicit() || isa<CXXDeductionGuideDecl>(function)) return;
    if (const auto* method = dyn_cast<CXXMethodDecl>(function)) {
      for (const CXXMethodDecl* base : method->overridden_methods()) {
        unit_.facts.overriders[unit_.target(base).exact].insert(unit_.target(method));
      }
      if (method->isPureVirtual() && !method->hasBody())
        unit_.facts.add(unit_.target(method).exact, describe(method));
    }
    const bool written = !is_instantiated(function);
    if (written) calls_.index(function);
    if (function->doesThisDeclarationHaveABody()) {
      enqueue(function);
    } else if (written && !function->isDefined()) {
      if (const auto entry = entry_point(function)) {
        unit_.facts.public_declarations[unit_.target(function).exact] = entry->heads;
      }
    }
  }

  void enqueue(const FunctionDecl* function, const Scope* outer = nullptr) {
    enqueue(function, function->getBody(), outer);
  }

  void enqueue(const NamedDecl* decl, const Stmt* body, const Scope* outer = nullptr) {
    if (!body || !queued_.insert(decl).second) return;
    const auto* function = dyn_cast<FunctionDecl>(decl);
    Scope scope;
    scope.decl = decl;
    scope.body = body;
    scope.name = qualified_name(decl);
    scope.instantiated = is_instantiated(decl);
    scope.in_kernel = (outer && outer->in_kernel) || kernels_.contains(decl) ||
                      (function && unit_.is_device_function(function));
    scope.in_wrapper =
        (outer && outer->in_wrapper) || llvm::any_of(unit_.config.wrappers, [&](const Wrapper& wrapper) {
          return wrapper.kind == Wrapper::Kind::launch && is_named(decl, wrapper.name);
        });
    scope.from_macro = function && unit_.in_macro_body(body->getBeginLoc());
    pending_.push_back(std::move(scope));
  }

  void enqueue_lambda(const LambdaExpr* lambda, const Scope& outer) {
    const CXXMethodDecl* written = lambda->getCallOperator();
    enqueue(written, &outer);
    const FunctionTemplateDecl* generic = lambda->getDependentCallOperator();
    if (!generic) return;
    for (const FunctionDecl* instance : generic->specializations()) {
      if (kernels_.contains(written)) kernels_.insert(instance);
      enqueue(instance, &outer);
    }
  }

  bool is_accessible(const Decl* decl) const {
    for (; !isa<TranslationUnitDecl>(decl); decl = cast<Decl>(decl->getDeclContext())) {
      const Decl* described = decl->getDescribedTemplate();
      const AccessSpecifier access = (described ? described : decl)->getAccessUnsafe();
      if (access == AS_private || access == AS_protected || decl->getDeclContext()->isFunctionOrMethod())
        return false;
      const auto* space = dyn_cast<NamespaceDecl>(decl);
      const Names& hidden = unit_.config.private_namespaces;
      if (space && (space->isAnonymousNamespace() || llvm::is_contained(hidden, space->getName()) ||
                    is_named(space, hidden))) {
        return false;
      }
    }
    return true;
  }

  std::optional<EntryPoint> entry_point(const FunctionDecl* function) {
    if (const FunctionDecl* pattern = function->getTemplateInstantiationPattern()) function = pattern;
    if (function->isImplicit() || function->isDefaulted() || is_lambda(function) ||
        !is_accessible(function)) {
      return std::nullopt;
    }
    EntryPoint entry;
    for (const FunctionDecl* declaration : function->redecls()) {
      const Location name = unit_.spelling(declaration->getLocation());
      const Decl* described = declaration->getDescribedFunctionTemplate();
      entry.heads.push_back(name);
      entry.heads.push_back(unit_.locate(declaration->getInnerLocStart()));
      entry.heads.push_back(unit_.locate((described ? described : declaration)->getBeginLoc()));
      const auto [known, is_new] = public_files_.try_emplace(name.file);
      if (is_new) known->second = unit_.is_reported(name) && unit_.config.is_public(name.file);
      if (known->second && (entry.declaration.file.empty() || declaration->isFirstDecl()))
        entry.declaration = name;
    }
    return entry.declaration.file.empty() ? std::nullopt : std::optional(entry);
  }

  Function describe(const FunctionDecl* function) {
    const FunctionDecl* pattern = function->getTemplateInstantiationPattern();
    const FunctionDecl* written = pattern ? pattern : function;
    Function result;
    result.name = qualified_name(function);
    if (is_lambda(function)) result.name += "::(lambda)";
    result.kind = is_lambda(function)                 ? Function::Kind::lambda
                  : isa<CXXConstructorDecl>(function) ? Function::Kind::constructor
                  : isa<CXXDestructorDecl>(function)  ? Function::Kind::destructor
                                                      : Function::Kind::ordinary;
    result.scope = unit_.scope_key(function->getDeclContext());
    result.own = unit_.is_own(written);
    result.where = unit_.spelling(written->getLocation());
    result.reported = unit_.is_reported(result.where);
    result.instantiated = is_instantiated(function);
    const Location end = unit_.spelling(written->getEndLoc());
    result.body = {result.where.offset, end.file == result.where.file ? end.offset + 1 : result.where.offset};
    return result;
  }

  /// Returns whether `call` is a launch, whose arguments then run as a kernel and not as callbacks.
  bool read_launch(Body& caller, const Scope& scope, const CallExpr* call, const Flow::Event& event) {
    std::optional<Site> site = find_launch(unit_, scope, call);
    const Functions callees = callees_of(call);
    const bool is_launch = site && site->verdict != Verdict::foreign;
    // A wrapper of the project's may open the region itself.
    const bool is_followed =
        !is_launch || (!callees.empty() && llvm::all_of(callees, [&](const FunctionDecl* callee) {
          return unit_.is_project(callee) && callee->isDefined();
        }));
    if (is_followed) {
      if (site && !is_launch) unit_.facts.add(*std::exchange(site, std::nullopt));
      record_wrapper_call(unit_, scope, call, std::move(site));
      return false;
    }
    for (const FunctionDecl* kernel :
         callee_name(call) == "then_host" ? Functions() : kernels_of(unit_, call)) {
      kernels_.insert(kernel);
      if (site->kind == Site::Kind::kokkos_launch) unit_.facts.kernels.insert(unit_.target(kernel).exact);
    }
    if (site->kind == Site::Kind::kokkos_launch && site->verdict != Verdict::nested) {
      Call& launch = caller.calls.emplace_back();
      launch.kind = Call::Kind::launch;
      launch.where = site->where;
      launch.name = site->callee;
      launch.step = event.step;
      launch.in_initialiser = event.in_initialiser;
    }
    unit_.facts.add(std::move(*site));
    return true;
  }

  Body read_body(const Scope& scope) {
    Flow flow = trace_flow(unit_, regions_, scope);
    Body body{std::move(flow.steps), {}};
    std::vector<const LambdaExpr*> lambdas;
    for (const auto& [expression, event] : flow.events) {
      if (const auto* lambda = dyn_cast<LambdaExpr>(expression)) {
        lambdas.push_back(lambda);
        continue;
      }
      const auto* call = dyn_cast<CallExpr>(expression);
      if (call && read_launch(body, scope, call, event)) continue;
      if (call) record_built_label(unit_, scope, call);
      std::optional<Site> view = call                     ? find_view(unit_, scope, call)
                                 : event.made.initialiser ? find_view(unit_, scope, event.made)
                                                          : std::nullopt;
      if (view) unit_.facts.add(std::move(*view));
      if (regions_.guard_key(event.made.type) != Key(0)) calls_.add(body, scope, expression, event);
    }
    for (const LambdaExpr* lambda : lambdas) enqueue_lambda(lambda, scope);
    for (const Decl* local : flow.local_classes) collect(local);
    prune(body);
    return body;
  }

  /// Whether the configuration names it as a push or a pop, or its class as a guard.
  bool is_configured_half(const FunctionDecl* function) {
    const auto* method = dyn_cast<CXXMethodDecl>(function);
    return is_named(function, unit_.config.regions.push) || is_named(function, unit_.config.regions.pop) ||
           (method && regions_.guard_key(method->getParent()) == Key(0));
  }

  void read(const Scope& scope) {
    Body body = read_body(scope);
    const auto* function = dyn_cast<FunctionDecl>(scope.decl);
    if (!function) return;

    Function result = describe(function);
    result.damaged = unit_.is_damaged(result);
    result.on_device = scope.in_kernel;
    for (const auto [position, parameter] : llvm::enumerate(function->parameters())) {
      if (may_be_callable(parameter->getType()) && callbacks_.invokes(function, position))
        result.invoked.insert(position);
    }
    if (is_configured_half(function)) body = {};
    if (!scope.in_kernel && !scope.in_wrapper) result.entry = entry_point(function);
    if (result.entry && !scope.instantiated) {
      result.entry->suggestion = parts_of(function, unit_.config);
      if (result.reported && !body.calls.empty()) result.entry->fix = fixer_.plan(function);
    }
    if (!body.steps.parts.empty()) result.bodies.push_back(std::move(body));
    unit_.facts.add(unit_.target(function).exact, std::move(result));
  }

  Unit& unit_;
  Regions regions_;
  Callbacks callbacks_;
  Calls calls_;
  RegionFixer fixer_;
  std::deque<Scope> pending_;
  llvm::DenseSet<const Decl*> collected_;
  llvm::DenseSet<const Decl*> queued_;
  llvm::DenseSet<const Decl*> kernels_;
  std::map<std::string_view, bool> public_files_;
};

}  // namespace

void read_functions(Unit& unit) { Reader(unit).run(); }

}  // namespace label_lint
