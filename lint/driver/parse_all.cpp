#include "driver/parse_all.hpp"

#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

#include <atomic>
#include <mutex>

#include "driver/flags.hpp"
#include "driver/toolchain.hpp"
#include "frontend/tokens.hpp"
#include "model/files.hpp"

namespace label_lint {
namespace {

/// Deep template instantiation and long expressions recurse.
constexpr unsigned stack_bytes = 64U << 20U;

Parse parse_original(const Command& command, const std::string& resource_folder, const Config& config) {
  try {
    return parse(for_clang(command, resource_folder), config);
  } catch (const Error& error) {
    return {{}, {{{}, error.what()}}};
  }
}

}  // namespace

Facts parse_all(const std::vector<Command>& commands, const Options& options, const Config& config,
                Report& report) {
  const std::string resource_folder = find_resource_folder(options.program);
  Facts facts;
  std::set<std::string> parsed;
  std::mutex mutex;
  std::map<size_t, Parse> waiting;
  size_t merged = 0;
  const auto merge = [&](size_t index, Parse result) {
    const std::scoped_lock lock(mutex);
    waiting.emplace(index, std::move(result));
    while (auto ready = waiting.extract(merged)) {
      const std::string file = real_path(commands[merged++].file);
      Parse& next = ready.mapped();
      if (next.errors.empty() || options.keep_going) facts.merge(std::move(next.facts));
      if (next.errors.empty()) {
        parsed.insert(file);
      } else {
        report.failures.push_back({file, std::move(next.errors)});
      }
    }
  };

  std::atomic<size_t> taken = 0;
  const size_t jobs = llvm::hardware_concurrency(options.jobs).compute_thread_count();
  std::vector<llvm::thread> threads(std::min(jobs, commands.size()));
  for (llvm::thread& thread : threads) {
    thread = llvm::thread(std::optional(stack_bytes), [&] {
      for (size_t i = taken++; i < commands.size(); i = taken++)
        merge(i, parse_original(commands[i], resource_folder, config));
    });
  }
  for (llvm::thread& thread : threads) thread.join();

  for (auto& [path, file] : facts.files) file.tokens = scan_tokens(path, file.text, config);
  report.summary.files_parsed = parsed.size();
  return facts;
}

}  // namespace label_lint
