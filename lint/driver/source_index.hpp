#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "driver/work.hpp"
#include "frontend/tokens.hpp"

namespace label_lint {

/// Finds, from tokens alone, the sources that a run on some files must read as well. It may offer too many.
class SourceIndex {
 public:
  SourceIndex(const Work& work, const Checkout& checkout);

  /// Whether a source of the work includes `header`, if only under a condition.
  bool is_included(const std::string& header);

  /// Each of these two hands out a command once only.
  std::vector<Command> take_includers(const Names& headers);
  /// `functions` are as `needed_definitions` gives them.
  std::vector<Command> take_definers(const std::set<std::string>& functions);

  bool empty() const { return commands_.empty(); }

 private:
  const Outline& outline(const std::string& path);
  std::vector<Command> take_if(llvm::function_ref<bool(const std::string& source)> is_wanted);
  std::set<std::string> names_reaching(const Names& headers);

  std::vector<Command> commands_;  // not handed out yet
  Names sources_;
  const Checkout& checkout_;
  std::map<std::string, Outline> outlines_;
  std::optional<std::map<std::string, Names>> includers_;  // by last names
};

/// The files that the checkout holds, outside hidden folders.
Names files_in(const Checkout& checkout);

}  // namespace label_lint
