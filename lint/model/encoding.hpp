#pragma once

// The facts of one translation unit as bytes. They are merged from this form whether they were just parsed or
// come from the cache, so the two cannot differ.

#include <llvm/ADT/DenseSet.h>

#include "model/facts.hpp"

namespace label_lint {

std::string encode(const Facts& facts, const std::vector<Note>& errors);

class Merger {
 public:
  struct Unit {
    std::vector<Note> errors;
    std::vector<std::string_view> files;  ///< the project's files that were read
  };

  /// Adds the unit to `facts`; one with errors only if `despite_errors`.
  Unit merge(std::string_view bytes, bool despite_errors);

  Facts facts;  ///< without the files' text and tokens

 private:
  llvm::DenseSet<std::uint64_t> seen_;  ///< most records come from headers, and are alike in every unit
};

}  // namespace label_lint
