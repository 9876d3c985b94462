#include "link/marks.hpp"

#include <llvm/ADT/STLExtras.h>

namespace label_lint {

/// A helper may call a helper. Each round finds one layer more.
constexpr int max_helper_depth = 8;

Marks::Marks(const Facts& facts) : facts_(facts) {
  for (int round = 0; round < max_helper_depth; ++round) {
    find_halves();
    const auto before = std::exchange(helpers_, decltype(helpers_)());
    pair_halves();
    if (helpers_ == before) break;
  }
  for (const auto& [place, function] : facts.functions) {
    if (function.kind == Function::Kind::constructor) {
      constructed_.insert(function.scope);
      if (only(function) == Mark::push) pushing_.insert(function.scope);
    } else if (function.kind == Function::Kind::destructor) {
      destroyed_.insert(function.scope);
      if (only(function) == Mark::pop) popping_.insert(function.scope);
    }
  }
}

Mark Marks::of(const Call& call) const {
  if (helpers_.empty() || call.callback_position || call.kind == Call::Kind::by_name) return Mark::none;
  for (const Target& target : call.targets) {
    for (const Function* function : facts_.definitions(target)) {
      if (const Mark mark = of(*function); mark != Mark::none) return mark;
    }
  }
  return Mark::none;
}

void Marks::find_halves() {
  only_.clear();
  passes_name_.clear();
  for (const auto& [place, function] : facts_.functions) {
    bool pushes = false;
    bool pops = false;
    bool launches = function.is_wrapper;
    bool passes_name = false;
    const auto count = [&](Mark mark, bool is_passed) {
      pushes |= mark == Mark::push;
      pops |= mark == Mark::pop;
      passes_name |= mark == Mark::push && is_passed;
    };
    for (const Body& body : function.bodies) {
      for_each_step(body.steps, [&](const Step& step) {
        if (step.kind == Step::Kind::push) count(Mark::push, step.flag);
        if (step.kind == Step::Kind::pop) count(Mark::pop, false);
      });
      for (const Call& call : body.calls) {
        count(of(call), call.passes_name);
        const auto site = facts_.sightings.lower_bound({call.where, {}});
        launches |= site != facts_.sightings.end() && site->first.first == call.where &&
                    site->second.kind != Site::Kind::view && site->second.verdict >= Verdict::undecided;
      }
    }
    if (launches || pushes == pops) continue;
    only_[&function] = pushes ? Mark::push : Mark::pop;
    if (passes_name) passes_name_.insert(&function);
  }
}

// A function that only pushes may simply have forgotten its pop. It is a helper if it is given the name and a
// sibling only pops, or else if some function calls both it and one that only pops.
void Marks::pair_halves() {
  llvm::DenseSet<Key> opening;
  llvm::DenseSet<Key> closing;
  const auto is_candidate = [&](const Function* function) {
    return function->kind == Function::Kind::ordinary &&
           (only(*function) == Mark::pop || passes_name_.contains(function));
  };
  for (const auto& [function, mark] : only_) {
    if (is_candidate(function)) (mark == Mark::push ? opening : closing).insert(function->scope);
  }
  for (const auto& [function, mark] : only_) {
    if (is_candidate(function) && opening.contains(function->scope) && closing.contains(function->scope))
      helpers_[function] = mark;
  }
  if (helpers_.size() == only_.size()) return;

  std::vector<const Function*> paired;
  for (const auto& [place, caller] : facts_.functions) {
    std::vector<const Function*> halves;
    for (const Body& body : caller.bodies) {
      for (const Call& call : body.calls) {
        if (call.kind != Call::Kind::direct || call.callback_position) continue;
        for (const Function* callee : facts_.definitions(call.targets.front())) {
          if (callee->kind == Function::Kind::ordinary && only(*callee) != Mark::none &&
              of(*callee) == Mark::none)
            halves.push_back(callee);
        }
      }
    }
    if (llvm::any_of(halves, [&](const Function* half) { return only(*half) != only(*halves.front()); }))
      llvm::append_range(paired, halves);
  }
  for (const Function* half : paired) helpers_[half] = only(*half);
}

bool Marks::is_guard(Key type) const {
  if (type == 0) return true;
  const auto known = facts_.classes.find(type);
  if (known == facts_.classes.end()) return false;
  if (known->second.has_destructor && pushing_.contains(type)) return true;
  return llvm::any_of(known->second.parts, [&](Key part) { return part == 0 || pushing_.contains(part); });
}

bool Marks::is_half(const Function& function) const {
  if (of(function) != Mark::none) return true;
  if (only(function) == Mark::none) return false;
  if (function.kind == Function::Kind::constructor)
    return only(function) == Mark::push && is_guard(function.scope);
  return function.kind != Function::Kind::ordinary || is_guard(function.scope);
}

}  // namespace label_lint
