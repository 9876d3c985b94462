#include "frontend/regions.hpp"

#include "frontend/arguments.hpp"
#include "frontend/launches.hpp"
#include "frontend/names.hpp"

namespace label_lint {
using namespace clang;
namespace {

const Stmt* body_or_pattern(const FunctionDecl* function) {
  if (!function) return nullptr;
  const FunctionDecl* pattern = function->getTemplateInstantiationPattern();
  return function->hasBody() || !pattern ? function->getBody() : pattern->getBody();
}

}  // namespace

Mark Regions::named_mark(const FunctionDecl* function) const {
  const StringRef name = identifier_of(function);
  if ((name == "pushRegion" || name == "popRegion") && top_namespace(function) == "Kokkos") {
    return name == "pushRegion" ? Mark::push : Mark::pop;
  }
  if (name.starts_with("cali_begin") || is_named(function, unit_.config.regions.push)) return Mark::push;
  if (name.starts_with("cali_end") || name.starts_with("cali_safe_end") ||
      is_named(function, unit_.config.regions.pop)) {
    return Mark::pop;
  }
  return Mark::none;
}

Mark Regions::only_mark(const Stmt* body) {
  bool pushes = false;
  bool pops = false;
  const bool launches = contains(body, [&](const Stmt* statement) {
    const auto* call = dyn_cast<CallExpr>(statement);
    if (!call) return false;
    for (const FunctionDecl* callee : callees_of(call)) {
      pushes |= named_mark(callee) == Mark::push;
      pops |= named_mark(callee) == Mark::pop;
    }
    return is_launch_name(callee_name(call));
  });
  if (launches || pushes == pops) return Mark::none;
  return pushes ? Mark::push : Mark::pop;
}

// A function that pushes a name of its own has simply forgotten the pop.
bool Regions::forwards_name(const FunctionDecl* function) {
  const Stmt* body = body_or_pattern(function);
  return function->getNumParams() > 0 && only_mark(body) == Mark::push &&
         contains(body, [&](const Stmt* statement) {
           const auto* call = dyn_cast<CallExpr>(statement);
           const Functions callees = call ? callees_of(call) : Functions();
           return !callees.empty() && named_mark(callees.front()) == Mark::push &&
                  contains(call, [](const Stmt* part) {
                    const auto* name = dyn_cast<DeclRefExpr>(part);
                    return name && isa<ParmVarDecl>(name->getDecl());
                  });
         });
}

bool Regions::has_opening_sibling(const FunctionDecl* function) {
  return llvm::any_of(
      function->getCanonicalDecl()->getLexicalDeclContext()->decls(), [&](const Decl* sibling) {
        const FunctionDecl* other = sibling->getAsFunction();
        return other && unit_.is_project(other) && !isa<CXXConstructorDecl>(other) && forwards_name(other);
      });
}

Mark Regions::mark_of(const FunctionDecl* function) {
  if (const auto known = marks_.find(function); known != marks_.end()) return known->second;
  Mark mark = named_mark(function);
  if (mark == Mark::none && function->getIdentifier() && unit_.is_project(function)) {
    const Mark only = only_mark(body_or_pattern(function));
    const auto closes = [&](const Decl* sibling) {
      const FunctionDecl* other = sibling->getAsFunction();
      return other && other->getIdentifier() && unit_.is_project(other) &&
             only_mark(body_or_pattern(other)) == Mark::pop;
    };
    if (only == Mark::push && forwards_name(function) &&
        llvm::any_of(function->getCanonicalDecl()->getLexicalDeclContext()->decls(), closes)) {
      mark = Mark::push;
    }
    if (only == Mark::pop && has_opening_sibling(function)) mark = Mark::pop;
  }
  return marks_[function] = mark;
}

Mark Regions::mark_of(const Stmt* statement) {
  const auto* call = dyn_cast<CallExpr>(statement);
  const Functions callees = call ? callees_of(call) : Functions();
  return callees.empty() ? Mark::none : mark_of(callees.front());
}

const Expr* Regions::name_of(const CallExpr* push) {
  const Arguments arguments = arguments_of(push);
  // A helper may add to the name, so its argument says nothing about the format.
  if (arguments.empty() || named_mark(callees_of(push).front()) == Mark::none) return nullptr;
  return role_of(arguments.back()) == Role::text || arguments.size() == 1 ? arguments.back() : nullptr;
}

bool Regions::is_guard(QualType type) {
  if (type.isNull()) return false;
  const QualType held = held_type(type);
  const Records records = records_of(held.isNull() ? type : held);
  return !records.empty() && is_guard(records.front());
}

bool Regions::is_guard(const CXXRecordDecl* record) {
  if (const auto [known, is_new] = guards_.try_emplace(record, false); !is_new) return known->second;
  static const Names standard = {"Kokkos::Profiling::ScopedRegion", "cali::Function", "cali::ScopeAnnotation",
                                 "cali::Annotation::Guard", "cali::Loop"};
  bool guard = is_named(record, standard) || is_named(record, unit_.config.regions.guards);
  if (!guard && record->hasDefinition() && unit_.is_project(record)) {
    guard = record->hasUserDeclaredDestructor() && llvm::any_of(record->decls(), [&](const Decl* member) {
              const auto* constructor = dyn_cast_or_null<CXXConstructorDecl>(member->getAsFunction());
              return constructor && only_mark(body_or_pattern(constructor)) == Mark::push;
            });
    guard |=
        llvm::any_of(record->bases(), [&](const CXXBaseSpecifier& base) { return is_guard(base.getType()); });
    guard |= llvm::any_of(record->fields(), [&](const FieldDecl* field) {
      return !field->getType()->isReferenceType() && held_type(field->getType()).isNull() &&
             is_guard(field->getType());
    });
  }
  return guards_[record] = guard;
}

bool Regions::is_half(const FunctionDecl* function) {
  if (mark_of(function) != Mark::none) return true;
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  if (!method) return false;
  const Mark only = only_mark(function->getBody());
  if (only == Mark::none) return false;
  if (isa<CXXConstructorDecl>(method))
    return only == Mark::push && method->getParent()->hasUserDeclaredDestructor();
  return isa<CXXDestructorDecl>(method) || method->getParent()->isLambda() || is_guard(method->getParent());
}

}  // namespace label_lint
