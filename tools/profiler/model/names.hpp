#pragma once

#include <optional>
#include <string>

namespace ksparse::prof {

/// How Kokkos spells the type that stands in for a missing label: mangled up to 4.4, and from 4.5 as the
/// compiler prints it, where it can.
enum class Spelling { mangled, mangled_or_printed };

/// For a version such as "3.4.1"; an unknown one may spell either way.
Spelling spelling_of_kokkos(const std::string& version);

/// A short readable name, the same for all instantiations, if `name` is a type and not a label.
std::optional<std::string> name_if_unlabelled(const std::string& name, Spelling spelling);

/// Whether `name` passes for a label, although from Kokkos 4.5 on a plain functor is spelled alike.
bool may_be_functor(const std::string& name, Spelling spelling);

/// Of a demangled function: its name without the return type, parameters or template arguments.
std::string function_name(const std::string& signature);
/// Its own template arguments, without those of its class.
std::string own_template_arguments(const std::string& signature);
/// Whether `text` holds `type` as a whole name.
bool names_type(const std::string& text, const std::string& type);

/// The user's text in the region of a plan or smoother that has a name.
std::optional<std::string> object_name(const std::string& region);

/// How much of Namespace::TopLevelFunction::Subfunction[Options] tells rows apart.
enum class Grouping { label, function, top_level };

std::string group_of(const std::string& label, Grouping grouping);

}  // namespace ksparse::prof
