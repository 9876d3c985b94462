#include "frontend/suggestions.hpp"

#include <llvm/ADT/StringExtras.h>

#include "frontend/arguments.hpp"
#include "frontend/names.hpp"

namespace label_lint {
using namespace clang;
namespace {

std::string label_part(const NamedDecl* decl) {
  if (isa<CXXConstructorDecl>(decl)) return "construct";
  if (isa<CXXDestructorDecl>(decl)) return "destroy";
  if (!decl->getIdentifier()) return "operator";
  std::string part;
  for (const char letter : decl->getName()) part += llvm::isAlnum(letter) ? letter : '_';
  return part;
}

/// `Kokkos::complex<double>` as `complex_double`, and `-1` as `minus1`.
std::string as_option(StringRef text) {
  std::string option;
  while (!text.empty()) {
    const StringRef word = text.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
    const bool is_negative = text.starts_with("-") && option.empty();
    text = text.drop_front(std::max<size_t>(word.size(), 1));
    if (is_negative) option = "minus";
    if (word.empty() || text.starts_with("::")) continue;
    option += (option.empty() || option == "minus" ? "" : "_") + word.str();
  }
  return option;
}

/// The template arguments of `type` that are the same in every instantiation of the code around it.
Names options_of(Unit& unit, QualType type) {
  PrintingPolicy policy = unit.ast.getPrintingPolicy();
  policy.SuppressTagKeyword = true;
  policy.Bool = true;
  Names options;
  for (const TemplateArgument& argument : template_arguments(type)) {
    if (argument.isDependent() || argument.isInstantiationDependent()) continue;
    const Records records =
        argument.getKind() == TemplateArgument::Type ? records_of(argument.getAsType()) : Records();
    std::string text;
    llvm::raw_string_ostream out(text);
    argument.print(policy, out, /*IncludeType=*/false);
    constexpr size_t longest_option = 24;
    const std::string option = as_option(text);
    options.push_back(option.size() > longest_option && !records.empty() ? label_part(records.front())
                                                                         : option);
  }
  llvm::erase(options, "");
  return options;
}

/// The one template argument of the policy that is an empty class of the project.
QualType work_tag(Unit& unit, const Expr* policy) {
  // `policy.set_scratch_size(...)` in a template.
  for (const auto* call = dyn_cast<CallExpr>(bare(policy)); call && type_of(policy).isNull();
       call = dyn_cast<CallExpr>(bare(policy))) {
    const auto* member = dyn_cast<CXXDependentScopeMemberExpr>(call->getCallee());
    if (!member || member->isImplicitAccess()) break;
    policy = member->getBase();
  }
  for (const QualType part : type_arguments(type_of(policy))) {
    const Records records = records_of(part);
    if (!records.empty() && unit.is_project(records.front()) &&
        (!records.front()->hasDefinition() || records.front()->isEmpty())) {
      return part;
    }
  }
  return {};
}

}  // namespace

LabelParts parts_of(const NamedDecl* decl, const Config& config) {
  LabelParts parts;
  for (const NamedDecl* scope : scopes_of(decl)) {
    if (!isa<NamespaceDecl>(scope)) {
      parts.scope.push_back(label_part(scope));
    } else if (parts.space.empty() && !llvm::is_contained(config.private_namespaces, scope->getName())) {
      parts.space = label_part(scope);
    }
  }
  if (parts.scope.empty()) parts.scope = {"lambda"};
  return parts;
}

void name_kernel(Unit& unit, const Scope& scope, const CallExpr* launch, LabelParts& parts) {
  QualType tag;
  const Expr* functor = nullptr;
  const Functions callees = callees_of(launch);
  const bool is_wrapper = !callees.empty() && unit.is_project(callees.front());
  for (const Expr* argument : arguments_of(launch)) {
    const Role role = role_of(argument);
    if (role == Role::policy) tag = work_tag(unit, argument);
    // A wrapper takes its kernel last. An index space or an array before it can often be called too.
    if (role == Role::functor && (!functor || (is_wrapper && !lambda_of(functor)))) functor = argument;
  }
  const Records records = functor ? records_of(type_of(functor)) : Records();
  if (functor && lambda_of(functor)) {
    const StringRef name = identifier_of(variable_of(functor));
    if (name.size() > 2 && !llvm::is_contained({"functor", "func", "lambda", "kernel", "body"}, name))
      parts.kernel.push_back(label_part(variable_of(functor)));
  } else if (!records.empty() && records.front()->getIdentifier() &&
             !records.front()->Encloses(scope.decl->getDeclContext())) {
    parts.kernel.push_back(label_part(records.front()));
    parts.variant = options_of(unit, type_of(functor));
  }
  if (!tag.isNull()) {
    parts.kernel.push_back(label_part(records_of(tag).front()));
    parts.options = options_of(unit, tag);
  }
  const StringRef callee = callee_name(launch);
  const bool is_own_pattern = llvm::is_contained({"forall", "launch", "single", "then", "then_host"}, callee);
  parts.pattern = is_own_pattern              ? callee.str()
                  : callee.contains("reduce") ? "reduce"
                  : callee.contains("scan")   ? "scan"
                                              : "for";
}

}  // namespace label_lint
