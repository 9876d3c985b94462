#include "frontend/lookup.hpp"

#include <clang/AST/ASTContext.h>

#include "frontend/compat.hpp"
#include "frontend/names.hpp"

namespace label_lint {
using namespace clang;
namespace {

/// Lookup ignores template arguments, so recursive templates would lead it round in circles.
class Descent {
 public:
  Descent() {
    if (depth++ == 0) steps = 0;
    ++steps;
  }
  ~Descent() { --depth; }
  Descent(const Descent&) = delete;
  Descent& operator=(const Descent&) = delete;
  bool exhausted() const { return depth > 24 || steps > 2000; }

 private:
  static inline thread_local int depth = 0;
  static inline thread_local int steps = 0;
};

DeclarationNameInfo name_of(const Expr* expression) {
  expression = expression->IgnoreParenImpCasts();
  if (const auto* name = dyn_cast<DeclRefExpr>(expression)) return name->getNameInfo();
  if (const auto* name = dyn_cast<MemberExpr>(expression)) return name->getMemberNameInfo();
  if (const auto* name = dyn_cast<OverloadExpr>(expression)) return name->getNameInfo();
  if (const auto* name = dyn_cast<DependentScopeDeclRefExpr>(expression)) return name->getNameInfo();
  if (const auto* name = dyn_cast<CXXDependentScopeMemberExpr>(expression)) return name->getMemberNameInfo();
  return {};
}

QualType pointee_of(QualType type) {
  if (type.isNull()) return type;
  return type->isPointerType() ? settle(type->getPointeeType()) : held_type(type);
}

/// The return type, if every candidate's is the same type or the same class template.
QualType result_of(const CallExpr* call) {
  QualType result;
  for (const FunctionDecl* callee : callees_of(call)) {
    const QualType type = settle(callee->getReturnType());
    if (!result.isNull() && type != result &&
        (records_of(type).empty() || records_of(type) != records_of(result))) {
      return {};
    }
    result = type;
  }
  return result;
}

}  // namespace

const Expr* bare(const Expr* expression) {
  for (const Expr* last = nullptr; expression != last;) {
    last = expression;
    expression = expression->IgnoreImplicit()->IgnoreParens();
    const auto* copy = dyn_cast<CXXConstructExpr>(expression);
    if (copy && copy->getNumArgs() > 0 && copy->getConstructor()->isCopyOrMoveConstructor()) {
      expression = copy->getArg(0);
    }
  }
  return expression;
}

const VarDecl* variable_of(const Expr* expression) {
  const auto* name = dyn_cast<DeclRefExpr>(bare(expression));
  return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

const LambdaExpr* lambda_of(const Expr* expression) {
  const VarDecl* variable = variable_of(expression);
  if (variable && !isa<ParmVarDecl>(variable) && variable->getInit()) expression = variable->getInit();
  expression = bare(expression);
  // A conversion to std::function.
  const auto* converted = dyn_cast<CXXConstructExpr>(expression);
  if (converted && converted->getNumArgs() == 1 &&
      converted->getConstructor()->getParent()->isInStdNamespace()) {
    expression = bare(converted->getArg(0));
    if (variable_of(expression) != variable) return lambda_of(expression);
  }
  return dyn_cast<LambdaExpr>(expression);
}

QualType settle(QualType type) {
  if (type.isNull()) return type;
  type = type.getNonReferenceType().getCanonicalType().getUnqualifiedType();
  const Descent descent;
  const auto* dependent = dyn_cast<DependentNameType>(type);
  if (!dependent || descent.exhausted()) return type;
  const Records owners = records_of(qualifier_type(dependent->getQualifier()));
  for (const NamedDecl* member : members_of(owners, dependent->getIdentifier())) {
    if (const auto* alias = dyn_cast<TypedefNameDecl>(member)) return settle(alias->getUnderlyingType());
    if (const auto* nested = dyn_cast<TypeDecl>(member)) {
      return settle(nested->getASTContext().getTypeDeclType(nested));
    }
  }
  return type;
}

QualType type_of(const Expr* expression) {
  expression = bare(expression);
  const Descent descent;
  if (descent.exhausted()) return {};
  if (!expression->isTypeDependent()) return settle(expression->getType());
  if (const auto* call = dyn_cast<CallExpr>(expression)) {
    const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(call);
    if (overloaded && overloaded->getOperator() == OO_Star && call->getNumArgs() == 1) {
      return pointee_of(type_of(call->getArg(0)));
    }
    return overloaded ? QualType() : result_of(call);
  }
  if (const auto* unary = dyn_cast<UnaryOperator>(expression); unary && unary->getOpcode() == UO_Deref) {
    return pointee_of(type_of(unary->getSubExpr()));
  }
  for (const NamedDecl* named : declarations_of(expression)) {
    const auto* variable = dyn_cast<VarDecl>(named);
    if (variable && variable->getType()->getContainedAutoType() && variable->getInit()) {
      return type_of(variable->getInit());
    }
    if (const auto* value = dyn_cast<ValueDecl>(named)) return settle(value->getType());
  }
  return settle(expression->getType());
}

Records records_of(QualType type) {
  type = settle(type);
  if (type.isNull()) return {};
  if (const CXXRecordDecl* record = type->getAsCXXRecordDecl()) {
    const auto* unused = dyn_cast<ClassTemplateSpecializationDecl>(record);
    if (!record->hasDefinition() && unused) record = unused->getSpecializedTemplate()->getTemplatedDecl();
    return {record->hasDefinition() ? record->getDefinition() : record};
  }
  TemplateName name;
  if (const auto* written = dyn_cast<TemplateSpecializationType>(type)) name = written->getTemplateName();
  if (const auto* deduced = dyn_cast<DeducedTemplateSpecializationType>(type))
    name = deduced->getTemplateName();
  const auto* primary =
      name.isNull() ? nullptr : dyn_cast_or_null<ClassTemplateDecl>(name.getAsTemplateDecl());
  if (!primary) return {};
  Records records = {primary->getTemplatedDecl()};
  SmallVector<ClassTemplatePartialSpecializationDecl*> partial;
  primary->getPartialSpecializations(partial);
  records.insert(records.end(), partial.begin(), partial.end());
  for (const ClassTemplateSpecializationDecl* full : primary->specializations()) {
    if (full->isExplicitSpecialization()) records.push_back(full);
  }
  for (const CXXRecordDecl*& record : records) {
    if (record->hasDefinition()) record = record->getDefinition();
  }
  return records;
}

std::vector<TemplateArgument> template_arguments(QualType type) {
  type = settle(type);
  if (type.isNull()) return {};
  ArrayRef<TemplateArgument> arguments;
  if (const auto* written = dyn_cast<TemplateSpecializationType>(type)) {
    arguments = written->template_arguments();
  } else if (const auto* known =
                 dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl())) {
    arguments = known->getTemplateArgs().asArray();
  }
  std::vector<TemplateArgument> parts;
  for (const TemplateArgument& argument : arguments) {
    llvm::append_range(
        parts, argument.getKind() == TemplateArgument::Pack ? argument.pack_elements() : ArrayRef(argument));
  }
  return parts;
}

std::vector<QualType> type_arguments(QualType type) {
  std::vector<QualType> types;
  for (const TemplateArgument& argument : template_arguments(type)) {
    if (argument.getKind() == TemplateArgument::Type) types.push_back(argument.getAsType());
  }
  return types;
}

QualType held_type(QualType type) {
  const Records records = records_of(type);
  if (records.empty() || !records.front()->isInStdNamespace() ||
      !llvm::is_contained({"unique_ptr", "shared_ptr", "optional"}, identifier_of(records.front()))) {
    return {};
  }
  const std::vector<QualType> arguments = type_arguments(type);
  return arguments.empty() ? QualType() : settle(arguments.front());
}

std::vector<const NamedDecl*> members_of(const Records& records, DeclarationName name) {
  std::vector<const NamedDecl*> members;
  const Descent descent;
  for (const CXXRecordDecl* record : records) {
    if (!record->hasDefinition() || descent.exhausted()) continue;
    bool hides_bases = false;
    for (const NamedDecl* member : record->lookup(name)) {
      if (isa<UnresolvedUsingValueDecl, UnresolvedUsingTypenameDecl>(member)) continue;
      members.push_back(member->getUnderlyingDecl());
      hides_bases = true;
    }
    if (hides_bases) continue;
    for (const CXXBaseSpecifier& base : record->bases()) {
      Records bases = records_of(base.getType());
      llvm::erase_if(bases, [&](const CXXRecordDecl* other) { return llvm::is_contained(records, other); });
      llvm::append_range(members, members_of(bases, name));
    }
  }
  return members;
}

Records owners_of(const Expr* name) {
  name = name->IgnoreParenImpCasts();
  if (const auto* qualified = dyn_cast<DependentScopeDeclRefExpr>(name)) {
    return records_of(qualifier_type(qualified->getQualifier()));
  }
  const auto* member = dyn_cast<CXXDependentScopeMemberExpr>(name);
  if (!member) return {};
  if (const QualType qualifier = qualifier_type(member->getQualifier()); !qualifier.isNull()) {
    return records_of(qualifier);
  }
  const QualType base =
      member->isImplicitAccess() ? settle(member->getBaseType()) : type_of(member->getBase());
  return records_of(member->isArrow() ? pointee_of(base) : base);
}

std::vector<const NamedDecl*> declarations_of(const Expr* name) {
  name = name->IgnoreParenImpCasts();
  if (const auto* known = dyn_cast<DeclRefExpr>(name)) return {known->getDecl()};
  if (const auto* known = dyn_cast<MemberExpr>(name)) return {known->getMemberDecl()};
  const auto* overloads = dyn_cast<OverloadExpr>(name);
  if (!overloads) return members_of(owners_of(name), name_of(name).getName());
  std::vector<const NamedDecl*> declarations;
  for (const NamedDecl* found : overloads->decls()) declarations.push_back(found->getUnderlyingDecl());
  return declarations;
}

Functions viable(const std::vector<const NamedDecl*>& declarations, const Arguments& arguments) {
  Functions functions;
  for (const NamedDecl* declaration : declarations) {
    const FunctionDecl* function = declaration->getAsFunction();
    if (!function || function->isDeleted()) continue;
    const bool open_ended = function->isVariadic() || llvm::any_of(function->parameters(), [](const auto* p) {
                              return p->isParameterPack();
                            });
    if (has_pack(arguments) ||
        (arguments.size() >= function->getMostRecentDecl()->getMinRequiredArguments() &&
         (open_ended || arguments.size() <= function->getNumParams()))) {
      functions.push_back(function);
    }
  }
  return functions;
}

Functions callees_of(const CallExpr* call) {
  if (const FunctionDecl* callee = call->getDirectCallee()) return {callee};
  return viable(declarations_of(call->getCallee()), arguments_of(call));
}

StringRef callee_name(const CallExpr* call) {
  const IdentifierInfo* identifier = name_of(call->getCallee()).getName().getAsIdentifierInfo();
  return identifier ? identifier->getName() : StringRef();
}

SourceLocation callee_location(const CallExpr* call) {
  const SourceLocation name = name_of(call->getCallee()).getLoc();
  return name.isValid() ? name : call->getExprLoc();
}

Arguments arguments_of(const Stmt* statement) {
  Arguments arguments;
  if (const auto* call = dyn_cast<CallExpr>(statement)) {
    llvm::append_range(arguments, call->arguments());
  } else if (const auto* made = dyn_cast<CXXConstructExpr>(statement)) {
    llvm::append_range(arguments, made->arguments());
  } else if (const auto* cast = dyn_cast<CXXFunctionalCastExpr>(statement)) {
    return arguments_of(cast->getSubExpr()->IgnoreImplicit());
  } else if (isa<CXXUnresolvedConstructExpr, ParenListExpr, InitListExpr>(statement)) {
    for (const Stmt* child : statement->children()) {
      if (const auto* argument = dyn_cast_or_null<Expr>(child)) arguments.push_back(argument);
    }
    if (arguments.size() == 1 && isa<InitListExpr>(arguments.front())) return arguments_of(arguments.front());
  }
  while (!arguments.empty() && arguments.back()->isDefaultArgument()) arguments.pop_back();
  return arguments;
}

const Expr* default_of(const FunctionDecl* function, unsigned position) {
  const ParmVarDecl* parameter = function->getMostRecentDecl()->getParamDecl(position);
  if (!parameter->hasDefaultArg() || parameter->hasUnparsedDefaultArg()) return nullptr;
  return parameter->hasUninstantiatedDefaultArg() ? parameter->getUninstantiatedDefaultArg()
                                                  : parameter->getDefaultArg();
}

bool has_pack(const Arguments& arguments) {
  return llvm::any_of(arguments, [](const Expr* argument) { return isa<PackExpansionExpr>(argument); });
}

}  // namespace label_lint
