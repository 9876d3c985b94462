#include <llvm/ADT/Twine.h>

#include "rules/rules.hpp"

namespace label_lint {

Analysis::Analysis(const Facts& all, const Config& settings, const Checks& rules, const Selection& files)
    : facts(all), config(settings), checks(rules), selection(files), sites(all.sites()), graph(all, sites) {
  for (const Label& label : facts.labels) taken_.insert(label.value);
}

void Analysis::report_sites(Site::Kind kind, const char* rule_name, const std::string& noun,
                            const std::string& consequence) {
  const LabelStyle style = style_of(kind == Site::Kind::view ? Label::Kind::view : Label::Kind::launch);
  std::map<std::string, std::set<Names>> variants;
  for (const auto& [where, site] : sites) {
    if (site.verdict == Verdict::missing)
      variants[style.spell(site.suggestion)].insert(site.suggestion.variant);
  }
  for (const auto& [where, site] : sites) {
    if (site.kind != kind || !site.reported) continue;
    Finding finding;
    finding.rule = rule_name;
    finding.where = where;
    finding.function = site.function;
    finding.subject = site.callee + "(" + site.spelling + ")";
    finding.notes = site.notes;
    finding.aliases = {site.expansion};
    if (site.computed) doubtful[rule_name].push_back(where);
    if (site.verdict == Verdict::undecided) {
      finding.message = "no instantiation shows whether " + site.callee + " has a " + noun;
      undecided.push_back(std::move(finding));
    } else if (site.verdict == Verdict::missing) {
      finding.message =
          (llvm::Twine(site.callee) + (site.empty ? " has an empty " : " has no ") + noun + consequence)
              .str();
      LabelParts parts = site.suggestion;
      if (variants.at(style.spell(parts)).size() > 1)
        parts.options.insert(parts.options.begin(), parts.variant.begin(), parts.variant.end());
      int number = 1;
      while (!taken_.insert(style.spell(parts, number)).second) ++number;
      finding.suggestion = style.spell(parts, number);
      if (const auto& slot = site.slot) {
        finding.edits = {
            {where.file, slot->span, slot->before + '"' + finding.suggestion + '"' + slot->after}};
      }
      findings.push_back(std::move(finding));
    }
  }
}

}  // namespace label_lint
