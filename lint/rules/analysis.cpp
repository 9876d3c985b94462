#include <llvm/ADT/Twine.h>

#include "rules/rules.hpp"

namespace label_lint {

Analysis::Analysis(const Facts& all, const Config& settings)
    : facts(all), config(settings), sites(all.sites()), graph(all, sites) {
  for (const Label& label : facts.labels) taken_.insert(label.value);
}

void Analysis::report_sites(Site::Kind kind, const char* rule_name, const std::string& noun,
                            const std::string& consequence) {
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
      finding.suggestion = site.suggestion;
      for (int number = 2; !taken_.insert(finding.suggestion).second; ++number) {
        finding.suggestion = site.suggestion + "_" + std::to_string(number);
      }
      if (const auto& slot = site.slot) {
        finding.edits = {
            {where.file, slot->span, slot->before + '"' + finding.suggestion + '"' + slot->after}};
      }
      findings.push_back(std::move(finding));
    }
  }
}

}  // namespace label_lint
