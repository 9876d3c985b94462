#include "frontend/regions.hpp"

#include "frontend/arguments.hpp"
#include "frontend/names.hpp"

namespace label_lint {
using namespace clang;

std::optional<Step::Kind> Regions::mark_of(const CallExpr* call) const {
  const Functions callees = callees_of(call);
  if (callees.empty()) return std::nullopt;
  const FunctionDecl* function = callees.front();
  const StringRef name = identifier_of(function);
  if ((name == "pushRegion" || name == "popRegion") && top_namespace(function) == "Kokkos") {
    return name == "pushRegion" ? Step::Kind::push : Step::Kind::pop;
  }
  if (name.starts_with("cali_begin") || is_named(function, unit_.config.regions.push))
    return Step::Kind::push;
  if (name.starts_with("cali_end") || name.starts_with("cali_safe_end") ||
      is_named(function, unit_.config.regions.pop)) {
    return Step::Kind::pop;
  }
  return std::nullopt;
}

const Expr* Regions::name_of(const CallExpr* push) {
  const Arguments arguments = arguments_of(push);
  if (arguments.empty()) return nullptr;
  return role_of(arguments.back()) == Role::text || arguments.size() == 1 ? arguments.back() : nullptr;
}

std::optional<Key> Regions::guard_key(QualType type) {
  if (type.isNull()) return std::nullopt;
  const QualType held = held_type(type);
  const Records records = records_of(held.isNull() ? type : held);
  return records.empty() ? std::nullopt : guard_key(records.front());
}

std::optional<Key> Regions::guard_key(const CXXRecordDecl* record) {
  if (const auto [known, is_new] = keys_.try_emplace(record); !is_new) return known->second;
  static const Names standard = {"Kokkos::Profiling::ScopedRegion", "cali::Function", "cali::ScopeAnnotation",
                                 "cali::Annotation::Guard", "cali::Loop"};
  if (is_named(record, standard) || is_named(record, unit_.config.regions.guards)) return keys_[record] = 0;
  if (!record->hasDefinition() || !unit_.is_project(record)) return std::nullopt;

  Class type;
  type.name = qualified_name(record);
  type.has_destructor = record->hasUserDeclaredDestructor();
  type.takes_name = llvm::any_of(record->ctors(), [](const CXXConstructorDecl* constructor) {
    return constructor->getNumParams() > 0 && constructor->getMinRequiredArguments() <= 1 &&
           is_text(constructor->getParamDecl(0)->getType());
  });
  const auto add_part = [&](QualType part) {
    const auto key = part->isReferenceType() || !held_type(part).isNull() ? std::nullopt : guard_key(part);
    if (!key) return;
    const Class* inner = *key == 0 ? nullptr : &unit_.facts.classes.at(*key);
    if (!inner || inner->has_destructor) type.parts.insert(*key);
    if (inner) type.parts.insert(inner->parts.begin(), inner->parts.end());
  };
  for (const CXXBaseSpecifier& base : record->bases()) add_part(base.getType());
  for (const FieldDecl* field : record->fields()) add_part(field->getType());
  if (!type.has_destructor && type.parts.empty()) return std::nullopt;
  const Key key = unit_.scope_key(record);
  unit_.facts.classes.try_emplace(key, std::move(type));
  return keys_[record] = key;
}

bool passes_name(const CallExpr* call) {
  return llvm::any_of(arguments_of(call), [](const Expr* argument) {
    return contains(argument, [](const Stmt* part) {
      const auto* name = dyn_cast<DeclRefExpr>(part);
      return isa<CXXThisExpr>(part) || (name && isa<ParmVarDecl>(name->getDecl()));
    });
  });
}

}  // namespace label_lint
