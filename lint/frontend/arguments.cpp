#include "frontend/arguments.hpp"

#include <clang/AST/ASTContext.h>

#include "frontend/names.hpp"

namespace label_lint {
using namespace clang;
namespace {

/// After Kokkos 5.0, a RangePolicy that is made from a team derives from one.
bool is_nested_range(const CXXRecordDecl* record) {
  const StringRef name = identifier_of(record);
  if (name.ends_with("BoundariesStruct") || name.ends_with("SingleStruct") || is_nested_range_name(name))
    return true;
  return name.ends_with("RangePolicy") && record->hasDefinition() &&
         llvm::any_of(record->bases(), [](const CXXBaseSpecifier& base) {
           const CXXRecordDecl* known = base.getType()->getAsCXXRecordDecl();
           return known && is_nested_range(known);
         });
}

Role role_of_class(const Records& records) {
  const CXXRecordDecl* record = records.front();
  const StringRef name = identifier_of(record);
  if (record->isInStdNamespace() && name.starts_with("basic_string")) return Role::text;
  if (top_namespace(record) == "Kokkos") {
    if (is_nested_range(record)) return Role::nested_range;
    if (name.ends_with("Policy")) return Role::policy;
    if (name == "View" || !members_of(records, &record->getASTContext().Idents.get("reducer")).empty()) {
      return Role::result;
    }
  }
  if (!members_of(records, record->getASTContext().DeclarationNames.getCXXOperatorName(OO_Call)).empty()) {
    return Role::functor;
  }
  const bool converts = record->hasDefinition() && record->conversion_begin() != record->conversion_end();
  return converts ? Role::unknown : Role::object;
}

Role role_of_type(QualType type) {
  type = settle(type);
  if (type.isNull()) return Role::unknown;
  if ((type->isPointerType() || type->isArrayType()) && type->getPointeeOrArrayElementType()->isCharType()) {
    return Role::text;
  }
  if (type->isArithmeticType() || type->isEnumeralType()) return Role::number;
  if (const Records records = records_of(type); !records.empty()) return role_of_class(records);
  const auto* member = dyn_cast<DependentNameType>(type);
  if (member &&
      llvm::is_contained({"size_type", "ordinal_type", "index_type"}, member->getIdentifier()->getName())) {
    return Role::number;
  }
  return type->isDependentType() ? Role::unknown : Role::object;
}

/// Kokkos' and the standard library's vocabulary, for calls whose callee is not known yet.
Role role_of_result(StringRef callee) {
  if (is_nested_range_name(callee) || callee == "PerTeam" || callee == "PerThread") return Role::nested_range;
  if (llvm::is_contained({"require", "prefer", "set_scratch_size", "set_chunk_size"}, callee))
    return Role::policy;
  if (llvm::is_contained({"c_str", "str", "label", "to_string"}, callee)) return Role::text;
  if (llvm::is_contained({"extent", "extent_int", "size", "span", "numRows", "numCols", "nnz"}, callee)) {
    return Role::number;
  }
  return Role::unknown;
}

/// By the usual names for one, since a template says no more.
bool is_execution_space(QualType type) {
  if (type.isNull()) return false;  // a list in parentheses has none
  const std::string name = type.getNonReferenceType().getUnqualifiedType().getAsString();
  return StringRef(name).ends_with_insensitive("space") || StringRef(name).ends_with("Exec");
}

Role role_at_depth(const Expr* argument, int depth);

Role role_of_either(const Expr* a, const Expr* b, int depth) {
  return std::min(role_at_depth(a, depth), role_at_depth(b, depth));
}

/// The role of an object of an unknown type that is made from `arguments`.
Role role_of_made(const Arguments& arguments, int depth) {
  if (arguments.empty() || has_pack(arguments)) return Role::unknown;
  const Role first = role_at_depth(arguments.front(), depth);
  if (arguments.size() == 1) return first == Role::functor ? Role::unknown : first;
  return first == Role::text ? Role::unknown : Role::object;
}

Role role_at_depth(const Expr* argument, int depth) {
  if (++depth > 12 || isa<PackExpansionExpr>(argument)) return Role::unknown;
  if (!argument->isTypeDependent() && role_of_type(argument->getType()) == Role::text) return Role::text;
  argument = bare(argument);
  if (isa<LambdaExpr>(argument)) return Role::functor;
  const auto* call = dyn_cast<CallExpr>(argument);
  if (call && call->isTypeDependent()) {
    const StringRef callee = callee_name(call);
    if (const Role role = role_of_result(callee); role != Role::unknown) return role;
    if ((callee == "move" || callee == "forward") && call->getNumArgs() == 1) {
      return role_at_depth(call->getArg(0), depth);
    }
  }
  const VarDecl* variable = variable_of(argument);
  const Expr* start = variable && !isa<ParmVarDecl>(variable) ? variable->getInit() : nullptr;
  if (start && argument->isTypeDependent() && variable->getType()->getContainedAutoType()) {
    return isa<ParenListExpr, InitListExpr>(start) ? role_of_made(arguments_of(start), depth)
                                                   : role_at_depth(start, depth);
  }
  if (const Role role = role_of_type(type_of(argument)); role != Role::unknown) return role;
  if (is_execution_space(variable ? variable->getType() : argument->getType())) return Role::object;

  if (start)
    return role_of_made(isa<ParenListExpr, InitListExpr>(start) ? arguments_of(start) : Arguments{start},
                        depth);
  if (isa<CXXUnresolvedConstructExpr>(argument)) return role_of_made(arguments_of(argument), depth);
  if (const auto* choice = dyn_cast<ConditionalOperator>(argument)) {
    return role_of_either(choice->getTrueExpr(), choice->getFalseExpr(), depth);
  }
  if (const auto* binary = dyn_cast<BinaryOperator>(argument)) {
    if (binary->getOpcode() == BO_Add) return role_of_either(binary->getLHS(), binary->getRHS(), depth);
    if (binary->isAdditiveOp() || binary->isMultiplicativeOp()) return Role::number;
  }
  if (const auto* binary = dyn_cast<CXXOperatorCallExpr>(argument); binary && binary->getNumArgs() == 2) {
    if (binary->getOperator() == OO_Plus) return role_of_either(binary->getArg(0), binary->getArg(1), depth);
    if (llvm::is_contained({OO_Minus, OO_Star, OO_Slash}, binary->getOperator())) return Role::number;
  }
  return Role::unknown;
}

}  // namespace

Role role_of(const Expr* argument) { return role_at_depth(argument, 0); }

bool is_text(QualType type) { return role_of_type(type) == Role::text; }

bool may_be_callable(QualType type) {
  const Role role = role_of_type(type);
  return role == Role::functor || role == Role::unknown || type->isFunctionPointerType();
}

bool is_nested_range_name(StringRef name) {
  return llvm::is_contained({"TeamThreadRange", "ThreadVectorRange", "TeamVectorRange", "TeamThreadMDRange",
                             "ThreadVectorMDRange", "TeamVectorMDRange"},
                            name);
}

}  // namespace label_lint
