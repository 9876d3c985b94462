#include "driver/gather.hpp"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

#include <atomic>

#include "driver/cache.hpp"
#include "driver/flags.hpp"
#include "driver/source_index.hpp"
#include "driver/toolchain.hpp"
#include "link/link.hpp"
#include "model/encoding.hpp"
#include "model/files.hpp"
#include "rules/needs.hpp"

namespace label_lint {
namespace {

/// Deep template instantiation and long expressions recurse.
constexpr unsigned stack_bytes = 64U << 20U;

class Gatherer {
 public:
  Gatherer(const Work& work, const Options& options, const Config& config, Report& report)
      : options_(options),
        config_(config),
        report_(report),
        resource_folder_(find_resource_folder(options.program)),
        cache_(work.cache_folder, options.program, config) {}

  /// One that does not parse fails the run. With `is_shown`, all that it includes is reported on.
  void read(const std::vector<Command>& commands, bool is_shown = true) {
    merge_all(commands, [&](const std::string& file, Merger::Unit unit) {
      if (is_shown) report_.selection.shown.insert(unit.files.begin(), unit.files.end());
      if (unit.errors.empty()) {
        parsed_.insert(file);
      } else {
        report_.failures.push_back({file, std::move(unit.errors)});
      }
    });
    report_.summary.files_parsed = parsed_.size();
  }

  /// Files that only inform. One that does not parse leaves open what it would have settled.
  void consult(const std::vector<Command>& commands) {
    merge_all(commands, [&](const std::string& /*file*/, const Merger::Unit& unit) {
      if (unit.errors.empty()) ++report_.summary.files_consulted;
    });
  }

  bool has_read(const std::string& file) const { return merger_.facts.files.count(file) != 0; }

  /// With `is_last`, nothing more can be read afterwards.
  Facts linked(bool is_last) {
    Facts facts = is_last ? std::move(merger_.facts) : merger_.facts;
    link(facts);
    Config spellings = config_;
    for (const std::string& name : facts.wrappers) spellings.wrappers.push_back({name});
    llvm::append_range(spellings.regions.push, facts.pushes);
    llvm::append_range(spellings.regions.guards, facts.guards);
    for (auto& [path, file] : facts.files) {
      if (const auto text = llvm::MemoryBuffer::getFile(path)) file.text = (*text)->getBuffer().str();
      file.tokens = scan_tokens(path, file.text, spellings);
    }
    return facts;
  }

 private:
  std::string encoded_facts(const Command& original) try {
    const Command command = for_clang(original, resource_folder_);
    if (auto kept = cache_.find(command)) {
      ++cached_;
      return std::move(*kept);
    }
    const Parse result = parse(command, config_);
    std::string facts = encode(result.facts, result.errors);
    cache_.keep(command, result, facts);
    return facts;
  } catch (const Error& error) {
    return encode({}, {{{}, error.what()}});
  }

  /// Parses on several threads and merges in the commands' order, so that the result does not depend on them.
  void merge_all(const std::vector<Command>& commands,
                 llvm::function_ref<void(const std::string&, Merger::Unit)> on_merged) {
    std::mutex mutex;
    std::map<size_t, std::string> waiting;
    size_t merged = 0;
    const auto merge = [&](size_t index, std::string facts) {
      const std::scoped_lock lock(mutex);
      waiting.emplace(index, std::move(facts));
      while (auto ready = waiting.extract(merged))
        on_merged(real_path(commands[merged++].file), merger_.merge(ready.mapped(), options_.keep_going));
    };
    std::atomic<size_t> taken = 0;
    const size_t jobs = llvm::hardware_concurrency(options_.jobs).compute_thread_count();
    std::vector<llvm::thread> threads(std::min(jobs, commands.size()));
    for (llvm::thread& thread : threads) {
      thread = llvm::thread(std::optional(stack_bytes), [&] {
        for (size_t i = taken++; i < commands.size(); i = taken++) merge(i, encoded_facts(commands[i]));
      });
    }
    for (llvm::thread& thread : threads) thread.join();
    report_.summary.files_cached = cached_;
  }

  const Options& options_;
  const Config& config_;
  Report& report_;
  const std::string resource_folder_;
  Cache cache_;
  Merger merger_;
  std::set<std::string> parsed_;
  std::atomic<size_t> cached_ = 0;
};

}  // namespace

Facts gather_facts(const Work& work, const Options& options, const Config& config, const Checks& checks,
                   Report& report) {
  Gatherer gatherer(work, options, config, report);
  SourceIndex index(work, config.checkout);
  gatherer.read(work.commands);
  gatherer.read(index.take_includers(work.headers), /*is_shown=*/false);
  std::vector<Command> borrowed;
  llvm::copy_if(work.borrowed, std::back_inserter(borrowed), [&](const Command& command) {
    return !gatherer.has_read(command.file) && !index.is_included(command.file);
  });
  gatherer.read(borrowed);

  Selection& selection = report.selection;
  selection.is_whole = work.is_whole;
  selection.leaves_out_sources =
      !work.others.empty() || !work.bystanders.empty() || (work.commands.empty() && borrowed.empty());
  for (const std::string& source : work.bystanders) selection.shown.erase(source);
  for (const std::string& header : work.headers) selection.changed.insert(intern(header));
  // Another configuration can change any finding.
  const auto is_configuration = [&](const std::string& file) { return file == config.source; };
  if (work.changed && llvm::none_of(*work.changed, is_configuration)) {
    selection = {false, true, {}, {}};
    for (const std::string& file : *work.changed) selection.changed.insert(intern(file));
  }

  while (!index.empty()) {
    Facts facts = gatherer.linked(false);
    const auto definers = index.take_definers(needed_definitions(Analysis(facts, config, checks, selection)));
    if (definers.empty()) return facts;
    gatherer.consult(definers);
  }
  return gatherer.linked(true);
}

}  // namespace label_lint
