#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "model/facts.hpp"

namespace label_lint {

enum class Mark { none, push, pop };

/// The project's own spellings of a region: helpers that push or pop for their caller, and guard classes.
class Marks {
 public:
  explicit Marks(const Facts& facts);

  Mark of(const Function& function) const { return helpers_.lookup(&function); }
  Mark of(const Call& call) const;

  /// Whether `function` pushes or pops, but not both, and launches nothing.
  Mark only(const Function& function) const { return only_.lookup(&function); }

  /// Whether an object of the class keeps a region open while it lives. 0 stands for a known guard.
  bool is_guard(Key type) const;
  bool pops_when_destroyed(Key type) const { return popping_.contains(type); }
  /// Whether the class may be a guard, for all that the parsed files show.
  bool is_unseen(Key type) const { return !constructed_.contains(type) && !destroyed_.contains(type); }

  /// Whether `function` exists to open or close a region for its caller, so that it cannot be balanced.
  bool is_half(const Function& function) const;

 private:
  void find_halves();
  void pair_halves();

  const Facts& facts_;
  llvm::DenseMap<const Function*, Mark> helpers_;
  llvm::DenseMap<const Function*, Mark> only_;
  llvm::DenseSet<const Function*> passes_name_;
  llvm::DenseSet<Key> pushing_, popping_;        // classes, by what a constructor and the destructor only do
  llvm::DenseSet<Key> constructed_, destroyed_;  // classes, by which of the two has a body
};

}  // namespace label_lint
