#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace ksparse::prof {

/// An instruction, by its executable or library and its address in that file.
using Address = std::pair<std::string, std::uint64_t>;
using Stack = std::vector<Address>;

struct Frame {
  std::string function;  ///< demangled; empty if unknown
  std::string file;      ///< empty without debug information
  int line = 0;
  std::uint64_t address = 0;
};

/// Turns addresses into functions and lines, with addr2line.
class Symbols {
 public:
  /// Looks up the addresses that are new. False if addr2line could not be run.
  bool learn(const std::vector<Stack>& stacks);

  /// Innermost first, inlined functions included.
  std::vector<Frame> frames_of(const Stack& stack) const;

 private:
  std::map<Address, std::vector<Frame>> frames_;
};

}  // namespace ksparse::prof
