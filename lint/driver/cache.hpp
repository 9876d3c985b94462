#pragma once

#include <llvm/ADT/StringMap.h>

#include <mutex>

#include "frontend/parse.hpp"

namespace label_lint {

/// Keeps the encoded facts of each compile command for as long as all that they came from is unchanged: this
/// program, the configuration, the command, and the text of every file that was read. Thread-safe.
class Cache {
 public:
  /// With an empty `folder`, nothing is kept.
  Cache(std::string folder, const char* program, const Config& config);

  std::optional<std::string> find(const Command& command);

  /// An entry that cannot be written is left out: the next run is slower, and no less right.
  void keep(const Command& command, const Parse& parse, const std::string& facts) const;

 private:
  std::string path_of(const Command& command) const;
  /// Of the file's text; 0 if there is no such file.
  std::uint64_t hash_of(const std::string& path);

  std::string folder_;
  std::uint64_t settings_ = 0;
  std::mutex mutex_;
  llvm::StringMap<std::uint64_t> hashes_;
};

}  // namespace label_lint
