#include "driver/cache.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>

#include "driver/toolchain.hpp"
#include "model/archive.hpp"

namespace label_lint {

Cache::Cache(std::string folder, const char* program, const Config& config) : folder_(std::move(folder)) {
  if (folder_.empty()) return;
  ArchiveWriter settings;
  settings(hash_of(own_path(program)));
  settings(Names{config.text, config.folder, config.header_filter, config.checkout.root});
  settings(config.checkout.has_git);
  settings(config.checkout.adopted);
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH"}) settings(llvm::sys::Process::GetEnv(variable));
  settings_ = llvm::xxh3_64bits(settings.bytes);
}

std::string Cache::path_of(const Command& command) const {
  ArchiveWriter identity;
  identity(command.directory);
  identity(command.arguments);
  return folder_ + "/" + llvm::utohexstr(llvm::xxh3_64bits(identity.bytes), /*LowerCase=*/true);
}

std::uint64_t Cache::hash_of(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  const auto [known, is_new] = hashes_.try_emplace(path, 0);
  if (is_new && llvm::sys::fs::exists(path)) {
    const auto text = llvm::MemoryBuffer::getFile(path);
    known->second = text ? llvm::xxh3_64bits((*text)->getBuffer()) : 1;
  }
  return known->second;
}

// An entry is a line with the checksum of the rest, then the settings, the inputs and the facts.
std::optional<std::string> Cache::find(const Command& command) {
  if (folder_.empty()) return std::nullopt;
  const auto entry = llvm::MemoryBuffer::getFile(path_of(command));
  if (!entry) return std::nullopt;
  const auto [checksum, rest] = (*entry)->getBuffer().split('\n');
  if (checksum != llvm::utohexstr(llvm::xxh3_64bits(rest))) return std::nullopt;
  ArchiveReader in(rest);
  if (in.take<std::uint64_t>() != settings_) return std::nullopt;
  for (const auto& [path, hash] : in.take<std::vector<std::pair<std::string, std::uint64_t>>>()) {
    if (hash_of(path) != hash) return std::nullopt;
  }
  return in.take<std::string>();
}

void Cache::keep(const Command& command, const Parse& parse, const std::string& facts) const try {
  if (folder_.empty() || parse.inputs.empty()) return;
  std::map<std::string, std::uint64_t> inputs = parse.inputs;
  for (const std::string& path : parse.absent) inputs.emplace(path, 0);
  ArchiveWriter out;
  out(settings_);
  out(inputs);
  out(facts);
  // Some projects build among their sources.
  if (!llvm::sys::fs::exists(folder_) && !llvm::sys::fs::create_directories(folder_))
    replace_file(folder_ + "/.gitignore", "*\n");
  replace_file(path_of(command), llvm::utohexstr(llvm::xxh3_64bits(out.bytes)) + "\n" + out.bytes);
} catch (const Error&) {
  return;
}

}  // namespace label_lint
