#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/raw_ostream.h>

#include "rules/rules.hpp"

namespace label_lint {
namespace {

/// How `label` departs from the format, or "" if it does not.
std::string format_fault(llvm::StringRef label, const LabelFormat& format, const llvm::Regex& grammar) {
  if (!grammar.match(label)) {
    return format.pattern.empty() ? "is not of the form Namespace::TopLevelFunction::Subfunction[Options]"
                                  : "does not match the pattern " + format.pattern;
  }
  const auto starts_label = [&](const std::string& space) { return label.starts_with(space + "::"); };
  if (!format.namespaces.empty() && llvm::none_of(format.namespaces, starts_label)) {
    return "is outside the namespaces " + llvm::join(format.namespaces, ", ");
  }
  const llvm::StringRef options = label.split('[').second.rsplit(']').first;
  if (format.tags.empty() || options.empty()) return "";
  for (const llvm::StringRef tag : llvm::split(options, ',')) {
    if (!llvm::is_contained(format.tags, tag)) {
      return "has the tag '" + tag.str() + "', which is not one of " + llvm::join(format.tags, ", ");
    }
  }
  return "";
}

}  // namespace

void check_label_format(Analysis& analysis) {
  const LabelFormat& format = analysis.config.format;
  const std::string name = "[A-Za-z_][A-Za-z0-9_]*";
  const std::string option = "[A-Za-z0-9_]+";
  const std::string standard = name + "(::" + name + ")+(\\[" + option + "(," + option + ")*])?";
  const llvm::Regex grammar("^(" + (format.pattern.empty() ? standard : format.pattern) + ")$");
  for (const Label& label : analysis.facts.labels) {
    if (label.kind == Label::Kind::view && !format.views) continue;
    const std::string fault = format_fault(label.value, format, grammar);
    if (fault.empty()) continue;
    Finding finding;
    finding.rule = rule::label_format;
    finding.where = label.where;
    llvm::raw_string_ostream message(finding.message);
    (message << (label.kind == Label::Kind::region ? "region \"" : "label \"")).write_escaped(label.value)
        << "\" " << fault;
    finding.function = label.function;
    finding.subject = label.value;
    finding.aliases = {label.owner};
    analysis.findings.push_back(std::move(finding));
  }
  for (const auto& [where, site] : analysis.sites) {
    if (site.computed) analysis.doubtful[rule::label_format].push_back(where);
  }
}

}  // namespace label_lint
