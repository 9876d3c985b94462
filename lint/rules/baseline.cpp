#include "rules/baseline.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/SHA256.h>

#include <filesystem>
#include <map>
#include <set>

#include "model/files.hpp"

namespace label_lint {

constexpr int baseline_version = 1;

void assign_fingerprints(std::vector<Finding>& findings, const std::string& root) {
  std::map<std::string, int> occurrences;
  for (Finding& finding : findings) {
    const std::string identity = finding.rule + '\n' + relative_to(finding.where.file, root) + '\n' +
                                 finding.function + '\n' + finding.subject;
    const auto digest = llvm::SHA256::hash(llvm::arrayRefFromStringRef(identity));
    finding.fingerprint = llvm::toHex(llvm::ArrayRef(digest).take_front(10), /*LowerCase=*/true) + ":" +
                          std::to_string(++occurrences[identity]);
  }
}

void write_baseline(const std::string& path, const Report& report) {
  // Not in line order, so that moving code leaves the file as it is.
  std::set<std::tuple<std::string, std::string, std::string, std::string>> sorted;
  for (const Finding& finding : report.findings) {
    sorted.emplace(relative_to(finding.where.file, report.root), finding.function, finding.rule,
                   finding.fingerprint);
  }
  llvm::json::Array entries;
  for (const auto& [file, function, rule_name, fingerprint] : sorted) {
    entries.push_back(llvm::json::Object{{"file", as_utf8(file)},
                                         {"function", as_utf8(function)},
                                         {"rule", rule_name},
                                         {"fingerprint", fingerprint}});
  }
  const llvm::json::Value document =
      llvm::json::Object{{"version", baseline_version}, {"findings", std::move(entries)}};
  replace_file(real_path(path), llvm::formatv("{0:2}\n", document).str());
}

Baseline read_baseline(const std::string& path) {
  const std::string contents = read_file(path);
  llvm::StringRef text = contents;
  text.consume_front("\xEF\xBB\xBF");
  auto document = llvm::json::parse(text);
  if (!document) throw Error(path + " is not a baseline: " + llvm::toString(document.takeError()));
  const llvm::json::Object* top = document->getAsObject();
  const auto version = top ? top->getInteger("version") : std::nullopt;
  if (version && *version != baseline_version) {
    throw Error(path + " is a baseline of version " + std::to_string(*version) +
                "; this release reads version " + std::to_string(baseline_version));
  }
  const llvm::json::Array* entries = top ? top->getArray("findings") : nullptr;
  if (!version || !entries) throw Error(path + " is not a baseline: it needs 'version' and 'findings'");
  Baseline baseline;
  for (const llvm::json::Value& entry : *entries) {
    const auto fingerprint =
        entry.getAsObject() ? entry.getAsObject()->getString("fingerprint") : std::nullopt;
    if (!fingerprint) throw Error(path + " is not a baseline: a finding has no 'fingerprint'");
    const auto text_of = [&](const char* key) {
      return entry.getAsObject()->getString(key).value_or("").str();
    };
    baseline.push_back({fingerprint->str(), text_of("file"), text_of("function"), text_of("rule")});
  }
  return baseline;
}

void apply_baseline(const Baseline& baseline, const Checks& checks, Report& report) {
  std::set<std::string> current;
  for (const auto* list : {&report.findings, &report.undecided}) {
    for (const Finding& finding : *list) current.insert(finding.fingerprint);
  }
  std::set<std::string> known;
  for (const BaselineEntry& entry : baseline) {
    known.insert(entry.fingerprint);
    const bool was_checked =
        (entry.rule.empty() || checks.count(entry.rule) != 0) && report.failures.empty() &&
        report.selection.shows((std::filesystem::path(report.root) / entry.file).string());
    if (was_checked && current.count(entry.fingerprint) == 0)
      report.stale_entries.push_back(entry.file + ": " + entry.rule + " in '" + entry.function + "' (" +
                                     entry.fingerprint + ")");
  }
  llvm::erase_if(report.findings, [&](const Finding& finding) {
    const bool is_known = known.count(finding.fingerprint) != 0;
    if (is_known && report.selection.shows(finding)) ++report.summary.baselined;
    return is_known;
  });
}

}  // namespace label_lint
