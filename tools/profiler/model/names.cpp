#include "model/names.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <vector>

namespace ksparse::prof {
namespace {

using View = std::string_view;
constexpr auto none = View::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_char(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
bool starts_with(View text, View start) { return text.substr(0, start.size()) == start; }
bool contains(View text, View part) { return text.find(part) != none; }
bool opens(char c) { return contains("<({[", View(&c, 1)); }
bool closes(char c) { return contains(">)}]", View(&c, 1)); }

// The length of the bracketed group at the start of `text`; all of it, if the group never closes.
std::size_t group_length(View text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += static_cast<int>(opens(text[at])) - static_cast<int>(closes(text[at]));
    if (depth == 0) return at + 1;
  }
  return text.size();
}

std::vector<View> split_outside_brackets(View text, char separator) {
  std::vector<View> parts;
  std::size_t begin = 0;
  for (std::size_t at = 0; at < text.size(); at += opens(text[at]) ? group_length(text.substr(at)) : 1) {
    if (text[at] != separator) continue;
    parts.push_back(text.substr(begin, at - begin));
    begin = at + 1;
  }
  parts.push_back(text.substr(begin));
  return parts;
}

// A lambda or unnamed type as the demangler, GCC or Clang prints it.
std::optional<std::string> closure_name(View group) {
  const View inside = group.substr(1, group.size() - 2);
  if (starts_with(inside, "lambda at ")) {
    return "lambda at " + std::string(inside.substr(inside.rfind('/') == none ? 10 : inside.rfind('/') + 1));
  }
  if (starts_with(inside, "lambda(") || starts_with(inside, "lambda<")) {
    return "lambda" + std::string(contains(inside, "#") ? inside.substr(inside.rfind('#')) : "");
  }
  if (starts_with(inside, "unnamed ")) return "unnamed";
  return std::nullopt;
}

// Folds template arguments, and drops parameter lists, qualifiers and anonymous namespaces.
std::string fold(View type) {
  std::string name;
  while (!type.empty()) {
    std::size_t length = 1;
    if (starts_with(type, "(anonymous namespace)::") || starts_with(type, "{anonymous}::")) {
      length = type.find("::") + 2;
    } else if (starts_with(type, " const::")) {
      length = 6;
    } else if (starts_with(type, "operator") && type.size() > 8 && !is_word_char(type[8])) {
      length = std::min(type.find('(', 9), type.size());
      name += type.substr(0, starts_with(type, "operator()") ? 10 : length);
    } else if (opens(type[0])) {
      length = group_length(type);
      name += closure_name(type.substr(0, length)).value_or(type[0] == '<' ? "<...>" : "");
    } else {
      name += type[0];
    }
    type.remove_prefix(length);
  }
  return name;
}

// Kokkos 4 names a reduction after its own wrappers, whose first template argument is the user's functor.
View without_reducer(View type) {
  // GCC leaves out the namespace of the function that asks for the name.
  constexpr View space = "Kokkos::Impl::";
  const View name = type.substr(starts_with(type, space) ? space.size() : 0);
  for (const View wrapper : {"CombinedFunctorReducer<", "CombinedReductionFunctorWrapper<"}) {
    if (starts_with(name, wrapper))
      return without_reducer(split_outside_brackets(name.substr(wrapper.size()), ',').front());
  }
  return type;
}

// nvcc wraps a lambda in a type that holds __nv_dl_tag<signature, &function, number>.
std::string shorten(View type) {
  type = without_reducer(type);
  const std::size_t tag = starts_with(type, "__nv_") ? type.find("_tag<") : none;
  if (tag == none) return fold(type);
  type.remove_prefix(tag + 4);
  const auto arguments = split_outside_brackets(type.substr(1, group_length(type) - 2), ',');
  if (arguments.size() < 3) return "lambda";
  View function = arguments[1].substr(std::min(arguments[1].find_first_not_of(" &"), arguments[1].size()));
  if (starts_with(function, "(") && group_length(function) == function.size()) {
    function = function.substr(1, function.size() - 2);
  }
  std::string name = fold(function);
  if (name.size() > 6 && name.compare(name.size() - 6, 6, " const") == 0) name.resize(name.size() - 6);
  std::string number(arguments.back());
  number.erase(std::remove_if(number.begin(), number.end(), [](char c) { return !is_digit(c); }),
               number.end());
  return name.substr(name.rfind(' ') + 1) + "::lambda#" + number;  // without the return type
}

// Takes "4PSGS" from the front of `text` and returns "PSGS"; or nothing.
View take_identifier(View& text) {
  std::size_t digits = 0;
  std::size_t length = 0;
  while (digits < std::min<std::size_t>(text.size(), 4) && is_digit(text[digits]))
    length = 10 * length + (text[digits++] - '0');
  if (length == 0 || digits + length > text.size()) return {};
  const View identifier = text.substr(digits, length);
  text.remove_prefix(digits + length);
  return identifier;
}

// GCC's demangler gives up beyond 1,024 characters. The names at both ends can still be read.
std::optional<std::string> outline(View mangled) {
  constexpr View reducer = "N6Kokkos4Impl22CombinedFunctorReducerI";
  const bool is_wrapped = starts_with(mangled, reducer);
  if (is_wrapped) mangled.remove_prefix(reducer.size());
  const bool is_lambda = starts_with(mangled, "Z") || contains(mangled.substr(0, 8), "__nv_");
  if (const std::size_t function = mangled.find("XadL_Z");
      is_lambda && mangled[0] != 'Z' && function != none) {
    mangled.remove_prefix(function + 6);
  }
  mangled.remove_prefix(std::min(mangled.find_first_not_of("ZNKL"), mangled.size()));
  std::string name;
  for (View part; !(part = take_identifier(mangled)).empty();) {
    if (!starts_with(part, "_GLOBAL__N")) name.append(name.empty() ? "" : "::").append(part);
  }
  if (name.empty()) return std::nullopt;
  if (starts_with(mangled, "I")) name += "<...>";
  if (is_lambda) return name + "::lambda";
  if (is_wrapped) return name;  // the far end is the reducer's
  for (std::size_t at = mangled.size(); at-- > 1;) {
    View rest = mangled.substr(at);
    const View member = mangled[at - 1] == 'E' ? take_identifier(rest) : View();
    if (!member.empty() && rest == "E") return name.append("::").append(member);
  }
  return name;
}

// A functor is a class, so the manglings of other types ("x" is long long) are labels. So are "1D" and "2nd".
bool may_be_mangled_class(View text) {
  if (text.size() < 2 || !std::all_of(text.begin(), text.end(),
                                      [](char c) { return is_word_char(c) || c == '$' || c == '.'; })) {
    return false;
  }
  if (text == "1D" || text == "1d" || text == "2nd") return false;
  return is_digit(text[0]) || text[0] == 'N' || text[0] == 'Z' ||
         (starts_with(text, "St") && is_digit(text.size() > 2 ? text[2] : ' '));
}

std::optional<std::string> from_mangled(View text) {
  if (starts_with(text, "*")) text.remove_prefix(1);  // GCC's mark of a local type
  if (!may_be_mangled_class(text)) return std::nullopt;
  const std::unique_ptr<char, void (*)(void*)> type(
      abi::__cxa_demangle(std::string(text).c_str(), nullptr, nullptr, nullptr), std::free);
  if (type) return shorten(type.get());
  constexpr std::size_t longer_than_a_label = 120;
  return text.size() > longer_than_a_label ? outline(text) : std::nullopt;
}

// Labels such as "KokkosBlas::dot<1D>" and "spmv<NoTranspose,Static>" resemble types. A compiler puts a blank
// after a comma, and Kokkos' functors take qualified or built-in types.
bool is_printed_type(View text) {
  for (const View mark :
       {"<lambda(", "(lambda at ", "(anonymous namespace)::", "{anonymous}::", "__nv_dl_tag<"}) {
    if (contains(text, mark)) return true;
  }
  const std::string folded = fold(text);
  if (contains(folded, " ") || contains(text, "["))
    return contains(text, "Kokkos::") && contains(folded, "<...>") && !contains(folded, " ");
  if (contains(text, ")::")) return true;  // a class local to a function
  const std::size_t first = text.find('<');
  const std::size_t last = text.rfind('>');
  if (!contains(folded, "<...>") || last == none || last < first) return false;
  const View arguments = text.substr(first, last - first + 1);
  for (std::size_t at = 0; (at = arguments.find(',', at)) != none; ++at) {
    if (arguments[at + 1] != ' ') return false;
  }
  for (const View mark :
       {"::", ", ", "<int>", "<double>", "<float>", "<long", "<unsigned", "<true>", "<false>"}) {
    if (contains(arguments, mark)) return true;
  }
  return false;
}

bool is_plain_name(View text) {
  return !text.empty() && !is_digit(text[0]) &&
         std::all_of(text.begin(), text.end(), [](char c) { return is_word_char(c) || c == ':'; });
}

// "Heat/Heat::Push" and "Force/TagHalf" are, but "I/O" and "Input/Output" are labels.
bool is_functor_and_tag(View functor, View tag) {
  const std::string folded = fold(tag);
  const View name = View(folded).substr(0, folded.find('<'));
  if (!is_plain_name(functor) || !is_plain_name(name) || contains(tag, "[")) return false;
  const View last = name.substr(name.rfind(':') + 1);
  const bool is_capitalised = !last.empty() && last[0] >= 'A' && last[0] <= 'Z';
  const bool says_tag = contains(last, "Tag") || contains(last, "_tag") || starts_with(last, "tag_");
  return says_tag || starts_with(name, std::string(functor) + "::") ||
         (is_capitalised && (last != name || name != folded));
}

}  // namespace

Spelling spelling_of_kokkos(const std::string& version) {
  char* end = nullptr;
  const long major = std::strtol(version.c_str(), &end, 10);
  const long minor = *end == '.' ? std::strtol(end + 1, nullptr, 10) : 0;
  return major > 0 && std::pair(major, minor) < std::pair(4L, 5L) ? Spelling::mangled
                                                                  : Spelling::mangled_or_printed;
}

std::optional<std::string> name_if_unlabelled(const std::string& name, Spelling spelling) {
  if (name.empty() || name == "[unlabeled]") return "unnamed";
  const std::vector<View> parts = split_outside_brackets(name, '/');  // the functor, and perhaps its work tag
  if (parts.size() > 2) return std::nullopt;
  const bool has_tag = parts.size() == 2;
  if (const auto functor = from_mangled(parts[0])) {
    return has_tag ? *functor + "/" + from_mangled(parts[1]).value_or(std::string(parts[1])) : *functor;
  }
  const bool is_type = std::any_of(parts.begin(), parts.end(), is_printed_type) ||
                       (has_tag && is_functor_and_tag(parts[0], parts[1]));
  if (spelling == Spelling::mangled || !is_type) return std::nullopt;
  return shorten(parts[0]) + (has_tag ? "/" + shorten(parts[1]) : "");
}

bool may_be_functor(const std::string& name, Spelling spelling) {
  const std::vector<View> parts = split_outside_brackets(name, '/');
  return spelling != Spelling::mangled && parts.size() <= 2 && !contains(name, "[") &&
         !starts_with(name, "Kokkos") && std::all_of(parts.begin(), parts.end(), [](View part) {
           return is_plain_name(part.substr(0, part.find('<')));
         });
}

std::string function_name(const std::string& signature) {
  std::string name = fold(signature);
  for (const View suffix : {" ", " const"}) {
    while (name.size() > suffix.size() && View(name).substr(name.size() - suffix.size()) == suffix)
      name.resize(name.size() - suffix.size());
  }
  return name.substr(name.rfind(' ') + 1);
}

std::string own_template_arguments(const std::string& signature) {
  View arguments;
  for (View rest = signature; !rest.empty();) {
    const View group = rest.substr(0, opens(rest[0]) ? group_length(rest) : 1);
    rest.remove_prefix(group.size());
    if (group[0] == '<') arguments = group;
    if (group == ":" || (group == " " && !starts_with(rest, "const") && !starts_with(rest, "[")))
      arguments = {};
  }
  return std::string(arguments);
}

bool names_type(const std::string& text, const std::string& type) {
  const auto continues = [](char c) { return is_word_char(c) || c == ':'; };
  for (std::size_t at = text.find(type); at != none && !type.empty(); at = text.find(type, at + 1)) {
    if ((at == 0 || !continues(text[at - 1])) && !continues(text[at + type.size()])) return true;
  }
  return false;
}

std::optional<std::string> object_name(const std::string& region) {
  constexpr View start = "KokkosSparse::named[";
  if (!starts_with(region, start) || region.back() != ']') return std::nullopt;
  return region.substr(start.size(), region.size() - start.size() - 1);
}

std::string group_of(const std::string& label, Grouping grouping) {
  if (grouping == Grouping::label || object_name(label)) return label;
  std::string name = label;
  if (const std::size_t options = name.find('['); options != none && options > 0 && name.back() == ']') {
    name.resize(name.find_last_not_of(' ', options - 1) + 1);
  }
  if (grouping == Grouping::top_level && contains(name, "::"))
    name = name.substr(0, name.find("::", name.find("::") + 2));
  return name;
}

}  // namespace ksparse::prof
