#include "fix/label_style.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace label_lint {
namespace {

constexpr size_t fewest_examples = 3;

/// What stands between the words of a label: "" in CamelCase, and nothing to tell in a single word.
std::optional<std::string> separator_of(llvm::StringRef label) {
  for (const char* separator : {"::", "/", " ", ".", "-", "_"}) {
    if (label.contains(separator)) return separator;
  }
  const bool is_camel = llvm::any_of(label.drop_front(), llvm::isUpper) && llvm::any_of(label, llvm::isLower);
  return is_camel ? std::optional("") : std::nullopt;
}

std::string most_common(const std::map<std::string, size_t>& counts) {
  return llvm::max_element(counts, [](const auto& a, const auto& b) { return a.second < b.second; })->first;
}

}  // namespace

LabelStyle::LabelStyle(const Facts& facts, const Config& config, Label::Kind kind, bool keeps_grammar)
    : config_(config), keeps_grammar_(keeps_grammar || !config.format.namespaces.empty()) {
  std::map<std::string, size_t> separators;
  std::vector<const Label*> scoped;
  size_t examples = 0;
  size_t lower_case = 0;
  for (const Label& label : facts.labels) {
    const auto separator = separator_of(label.value);
    if (separator == "::") scoped.push_back(&label);
    if (!separator || label.kind != kind) continue;
    ++examples;
    ++separators[*separator];
    if (llvm::none_of(label.value, llvm::isUpper)) ++lower_case;
  }
  if (examples >= fewest_examples && !keeps_grammar_) separator_ = most_common(separators);
  is_lower_case_ = 2 * lower_case > examples;
  if (separator_ == "::" && scoped.size() >= fewest_examples) learn_prefix(scoped);
}

void LabelStyle::learn_prefix(const std::vector<const Label*>& scoped) {
  std::map<std::string, size_t> strangers;  // first names that are no scope of the label's function
  size_t outermost = 0;
  size_t inner = 0;
  for (const Label* label : scoped) {
    const llvm::StringRef first = llvm::StringRef(label->value).split("::").first;
    const auto [top, rest] = llvm::StringRef(label->function).split("::");
    if (first == top) {
      ++outermost;
    } else if (llvm::is_contained(llvm::split(rest, "::"), first)) {
      ++inner;
    } else {
      ++strangers[first.str()];
    }
  }
  has_namespace_ = outermost >= inner;
  if (!strangers.empty() && 2 * strangers.at(most_common(strangers)) > scoped.size())
    prefix_ = most_common(strangers);
}

std::string LabelStyle::spell(const LabelParts& parts, int number) const {
  return separator_ == "::" ? spell_scoped(parts, number) : spell_flat(parts, number);
}

std::string LabelStyle::spell_scoped(const LabelParts& parts, int number) const {
  std::string first = !prefix_.empty()                           ? prefix_
                      : has_namespace_ || parts.scope.size() < 2 ? parts.space
                                                                 : "";
  const Names& allowed = config_.format.namespaces;
  if (!allowed.empty()) first = llvm::is_contained(allowed, parts.space) ? parts.space : allowed.front();
  Names names = parts.scope;
  if (!first.empty() && (first != names.front() || prefix_.empty())) names.insert(names.begin(), first);
  llvm::append_range(names, parts.kernel);
  if (parts.kernel.empty() && !parts.pattern.empty()) names.push_back(parts.pattern);
  // The grammar asks for two names, and a function at file scope has one.
  if (keeps_grammar_ && names.size() == 1) names.emplace_back("region");

  const bool tags_are_free = config_.format.tags.empty();
  std::string label = llvm::join(names, "::");
  if (!tags_are_free && !parts.options.empty()) label += "_" + llvm::join(parts.options, "_");
  if (number > 1) label += "_" + std::to_string(number);
  return tags_are_free && !parts.options.empty() ? label + "[" + llvm::join(parts.options, ",") + "]" : label;
}

std::string LabelStyle::spell_flat(const LabelParts& parts, int number) const {
  Names names = parts.scope;
  llvm::append_range(names, parts.kernel);
  llvm::append_range(names, parts.options);
  if (names.size() == 1 && !parts.pattern.empty()) names.push_back(parts.pattern);
  const bool splits_words = is_lower_case_ || separator_.empty();
  Names words;
  for (const std::string& name : names) {
    const std::string snake = splits_words ? llvm::convertToSnakeFromCamelCase(name) : name;
    for (const llvm::StringRef word : llvm::split(snake, splits_words ? "_" : " ")) {
      if (!word.empty()) words.push_back(word.str());
    }
  }
  if (number > 1) words.push_back(std::to_string(number));
  for (std::string& word : words) {
    if (separator_.empty()) word[0] = llvm::toUpper(word[0]);
  }
  return llvm::join(words, separator_);
}

}  // namespace label_lint
