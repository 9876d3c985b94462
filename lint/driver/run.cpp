#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <iomanip>
#include <iostream>

#include "driver/gather.hpp"
#include "driver/init.hpp"
#include "fix/edits.hpp"
#include "model/files.hpp"
#include "output/formats.hpp"
#include "rules/baseline.hpp"
#include "rules/check.hpp"

namespace label_lint {
namespace {

constexpr int exit_clean = 0;
constexpr int exit_findings = 1;
constexpr int exit_trouble = 2;

Config load_config(const Options& options) {
  Names starts = options.files.empty() ? Names() : Names{options.files.front()};
  starts.emplace_back(".");
  llvm::append_range(starts, options.build_folders);
  std::string path = options.config;
  for (const std::string& start : starts) {
    if (path.empty()) path = find_upwards(real_path(start), ".label-lint.yml").value_or("");
  }
  Config config = path.empty() ? Config() : read_config(path);
  if (options.header_filter) {
    require_regex(*options.header_filter, "--header-filter");
    config.header_filter = *options.header_filter;
  }
  return config;
}

/// What stored paths are relative to: the top of the git checkout, else the configuration's folder, else the
/// working directory.
std::string find_root(const Config& config) {
  const std::string start = config.folder.empty() ? real_path(".") : config.folder;
  const auto git = find_upwards(start, ".git");
  return git ? llvm::sys::path::parent_path(*git).str() : start;
}

void list_checks(const Checks& checks) {
  for (const Rule& known : catalogue) {
    std::cout << std::left << std::setw(26) << known.name
              << (checks.count(known.name) != 0 ? "on   " : "off  ") << known.summary << '\n';
  }
}

class Run {
 public:
  Run(const Options& options, Config config, const Checks& checks)
      : options_(options),
        config_(std::move(config)),
        checks_(checks),
        baseline_(options.baseline.empty() ? Baseline() : read_baseline(options.baseline)),
        work_(plan_work(options, config_)) {}

  int initialise() {
    const std::string path = config_.checkout.root + "/.label-lint.yml";
    if (llvm::sys::fs::exists(path)) throw Error(path + " exists; --init leaves it as it is");
    analyse();
    write_failures(std::cerr, report_);
    if (!is_complete())
      throw Error("the run is incomplete, so nothing was written; --keep-going uses what did parse");
    replace_file(path, initial_configuration(facts_, config_.checkout));
    std::cout << "label-lint: wrote " << path << '\n';
    return exit_clean;
  }

  int execute() {
    analyse();
    if (options_.fix && is_complete()) fix();
    if (!options_.write_baseline.empty() && is_complete()) {
      write_baseline(options_.write_baseline, report_);
      report_.summary.baselined = std::exchange(report_.findings, {}).size();
    }
    print();
    if (!is_complete()) {
      std::cerr << "label-lint: "
                << (options_.keep_going ? "nothing was checked"
                                        : "the run is incomplete; --keep-going checks what did parse")
                << (options_.fix || !options_.write_baseline.empty() ? "; no file was written from it\n"
                                                                     : "\n");
      return exit_trouble;
    }
    const bool has_gaps =
        !report_.undecided.empty() || !report_.unseen_headers.empty() || !report_.unbuilt_sources.empty();
    return !report_.findings.empty() || (options_.strict && has_gaps) ? exit_findings : exit_clean;
  }

 private:
  void analyse() {
    report_ = Report();
    report_.root = find_root(config_);
    report_.unbuilt_sources = work_.unbuilt_sources;
    facts_ = gather_facts(work_, options_, config_, checks_, report_);
    check(facts_, config_, checks_, report_);
    apply_baseline(baseline_, checks_, report_);
    const auto is_hidden = [&](const Finding& finding) { return !report_.selection.shows(finding); };
    if (work_.changed) report_.summary.elsewhere = llvm::count_if(report_.findings, is_hidden);
    llvm::erase_if(report_.findings, is_hidden);
    llvm::erase_if(report_.undecided, is_hidden);
  }

  bool is_complete() const {
    const bool checked_something =
        report_.summary.files_parsed + report_.summary.launches + report_.findings.size() > 0;
    return report_.failures.empty() || (options_.keep_going && checked_something);
  }

  size_t count_errors() const {
    size_t count = 0;
    for (const ParseFailure& failure : report_.failures) count += failure.errors.size();
    return count;
  }

  /// What is reported afterwards comes from parsing the fixed files. A label can select another overload of a
  /// wrapper, which may open no region, so that one fix calls for another.
  void fix() {
    constexpr int max_rounds = 3;
    const size_t errors = count_errors();
    std::map<std::string, std::string> originals;
    size_t fixed = 0;
    for (int round = 0; round < max_rounds; ++round) {
      const EditPlan plan = plan_edits(report_.findings, facts_);
      if (plan.empty()) break;
      fixed +=
          llvm::count_if(report_.findings, [](const Finding& finding) { return !finding.edits.empty(); });
      for (const auto& [file, edits] : plan) originals.emplace(file, facts_.files.at(file).text);
      apply_edits(plan, facts_);
      analyse();
      if (count_errors() <= errors) continue;
      for (const auto& [file, text] : originals) replace_file(file, text);
      write_failures(std::cerr, report_);
      throw Error("the fixed code did not parse, so every file was put back; --diff shows the edits");
    }
    report_.summary.fixed = fixed;
    for (const auto& [file, text] : originals) report_.changed_files.push_back(file);
  }

  void print() const {
    // What fails the run is always shown.
    const bool verbose = options_.verbose || options_.strict;
    write_failures(std::cerr, report_);
    if (options_.diff) {
      std::cout << unified_diff(plan_edits(report_.findings, facts_), facts_, report_.root);
      write_text(std::cerr, report_, facts_, verbose);
    } else if (options_.format == "json") {
      write_json(std::cout, report_);
    } else if (options_.format == "sarif") {
      write_sarif(std::cout, report_, facts_);
    } else if (options_.format == "github") {
      write_github(std::cout, report_, verbose);
    } else {
      write_text(std::cout, report_, facts_, verbose);
    }
    write_summary(options_.format == "text" && !options_.diff ? std::cout : std::cerr, report_, verbose);
    if (!std::cout.flush()) throw Error("cannot write the report to standard output");
  }

  const Options& options_;
  Config config_;
  const Checks& checks_;
  const Baseline baseline_;
  const Work work_;
  Facts facts_;
  Report report_;
};

}  // namespace

int run(const Options& options) {
  if (!options.explain.empty()) {
    const Rule& known = find_rule(options.explain);
    std::cout << known.name << " (" << (known.on_by_default ? "on" : "off") << " by default)\n\n"
              << known.summary << '\n'
              << known.explanation << '\n';
    return exit_clean;
  }
  const Config config = options.init ? Config() : load_config(options);
  const Checks checks = select_checks(options.checks, select_checks(config.checks, default_checks()));
  if (options.list_checks) {
    list_checks(checks);
    return exit_clean;
  }
  if (checks.empty()) throw Error("every rule is off, so there is nothing to check");
  Run job(options, config, checks);
  return options.init ? job.initialise() : job.execute();
}

}  // namespace label_lint
