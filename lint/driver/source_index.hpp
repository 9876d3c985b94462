#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "frontend/parse.hpp"
#include "frontend/tokens.hpp"

namespace label_lint {

/// Finds, from tokens alone, the sources that a run on some files must read as well. It may offer too many.
class SourceIndex {
 public:
  SourceIndex(std::vector<Command> commands, const Checkout& checkout)
      : commands_(std::move(commands)), checkout_(checkout) {}

  /// Each of these two hands out a command once only.
  std::vector<Command> take_includers(const Names& headers);
  /// `functions` are as `needed_definitions` gives them.
  std::vector<Command> take_definers(const std::set<std::string>& functions);

  bool empty() const { return commands_.empty(); }

 private:
  const Outline& outline(const std::string& path);
  std::vector<Command> take_if(llvm::function_ref<bool(const Outline&)> is_wanted);

  std::vector<Command> commands_;
  const Checkout& checkout_;
  std::map<std::string, Outline> outlines_;
};

/// The files that the checkout holds, outside hidden folders.
Names files_in(const Checkout& checkout);

}  // namespace label_lint
