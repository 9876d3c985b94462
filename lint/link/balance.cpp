#include "link/balance.hpp"

#include <llvm/ADT/STLExtras.h>

#include "link/paths.hpp"

namespace label_lint {
namespace {

constexpr int max_loop_rounds = 3;

std::map<unsigned, const Call*> helper_calls(const Marks& marks, const Body& body) {
  std::map<unsigned, const Call*> calls;
  for (const Call& call : body.calls) {
    if (marks.of(call) != Mark::none) calls[call.step] = &call;
  }
  return calls;
}

class Walker {
  using Kind = Step::Kind;

 public:
  Walker(const Facts& facts, const Marks& marks, const Function& function, const Body& body)
      : facts_(facts),
        marks_(marks),
        function_(function),
        helper_calls_(helper_calls(marks, body)),
        conditions_(body.steps, [&](const Step& step) {
          return step.kind == Kind::push || step.kind == Kind::pop ||
                 (step.kind == Kind::call && helper_calls_.count(step.number) != 0);
        }) {}

  Balance run(const Step& steps) {
    walk(steps);
    leave(steps.where, "the function ends");
    if (judged_ && conditions_.kept_track() && !marks_.is_half(function_)) result_.faults.merge(imbalances_);
    return std::move(result_);
  }

 private:
  void push(const Location& where) {
    result_.regions.insert(where);
    update(paths_, [&](Path& path) { path.pushes.push_back(where); });
  }

  void pop(const Location& where) {
    update(paths_, [&](Path& path) {
      if (!path.pushes.empty()) {
        path.pushes.pop_back();
      } else {
        imbalances_[where] = {function_.name, "a path pops a region that it did not push", {}};
      }
    });
  }

  void leave(const Location& exit, const std::string& how) {
    std::set<Location> open;
    for (const Path& path : std::exchange(paths_, {})) open.insert(path.pushes.begin(), path.pushes.end());
    if (open.empty()) return;
    RegionFault& fault = imbalances_[exit] = {function_.name, how + " with a region still pushed", {}};
    for (const Location& where : open) fault.notes.push_back({where, "pushed here"});
  }

  void call(const Step& step) {
    if (const auto helper = helper_calls_.find(step.number); helper != helper_calls_.end()) {
      const Call& made = *helper->second;
      marks_.of(made) == Mark::push ? push(made.where) : pop(made.where);
    } else if (guards_ == 0 && llvm::any_of(paths_, [](const Path& path) { return path.pushes.empty(); })) {
      result_.exposed.insert(step.number);
    }
  }

  void declare(const Step& step) {
    if (marks_.is_guard(step.key)) {
      if (step.kind == Kind::variable) result_.regions.insert(step.where);
      ++guards_;
    } else if (step.kind == Kind::variable && marks_.pops_when_destroyed(step.key)) {
      judged_ = false;
    }
  }

  void choose(const Step& branch) {
    Paths otherwise = conditions_.assuming(paths_, branch, false);
    paths_ = conditions_.assuming(paths_, branch, true);
    walk(branch.parts[0]);
    std::swap(paths_, otherwise);
    walk(branch.parts[1]);
    paths_.merge(otherwise);
  }

  void loop(const Step& step) {
    Paths exits;
    Paths continued;
    Paths* const outer_breaks = std::exchange(breaks_, &exits);
    Paths* const outer_continues = std::exchange(continues_, &continued);
    const auto test = [&] {
      walk(step.parts[0]);
      if (!step.value.value_or(false)) exits.insert(paths_.begin(), paths_.end());
      if (!step.value.value_or(true)) paths_.clear();
    };
    if (step.flag) test();
    Paths entered;
    for (int round = 0; round < max_loop_rounds; ++round) {
      entered.insert(paths_.begin(), paths_.end());
      walk(step.parts[1]);
      paths_.merge(continued);
      continued.clear();
      walk(step.parts[2]);
      test();
      if (std::includes(entered.begin(), entered.end(), paths_.begin(), paths_.end())) break;
    }
    paths_ = std::move(exits);
    breaks_ = outer_breaks;
    continues_ = outer_continues;
  }

  void select(const Step& step) {
    const Paths entering = std::exchange(paths_, {});
    Paths exits = step.flag ? Paths() : entering;
    Paths* const outer_breaks = std::exchange(breaks_, &exits);
    const Paths* const outer_cases = std::exchange(cases_, &entering);
    walk(step.parts[0]);
    paths_.merge(exits);
    breaks_ = outer_breaks;
    cases_ = outer_cases;
  }

  void attempt(const Step& step) {
    Paths thrown;
    Paths* const outer = std::exchange(thrown_, &thrown);
    walk(step.parts[0]);
    thrown_ = outer;
    Paths after = std::move(paths_);
    for (const Step& handler : llvm::drop_begin(step.parts)) {
      paths_ = thrown;
      walk(handler);
      after.merge(paths_);
    }
    paths_ = std::move(after);
  }

  void jump(Paths* target) {
    if (target) target->merge(paths_);
    paths_.clear();
  }

  void walk(const Step& step) {
    switch (step.kind) {
      case Kind::sequence:
      case Kind::block: {
        const int outer_guards = guards_;
        for (const Step& part : step.parts) walk(part);
        if (step.kind == Kind::block) guards_ = outer_guards;
        return;
      }
      case Kind::call:
        return call(step);
      case Kind::may_throw:
        if (thrown_) thrown_->insert(paths_.begin(), paths_.end());
        return;
      case Kind::push:
        return push(step.where);
      case Kind::pop:
        return pop(step.where);
      case Kind::variable:
      case Kind::member:
        return declare(step);
      case Kind::temporary:
        if (!marks_.is_guard(step.key)) return;
        result_.faults[step.where] = {
            function_.name, "this region guard is a temporary and closes at once; give it a name", {}};
        return;
      case Kind::lambda:
        // When a lambda pushes or pops on the function's behalf, the order is unknown.
        for (const Function* lambda : facts_.definitions({step.key, step.key}))
          judged_ &= marks_.only(*lambda) == Mark::none;
        return;
      case Kind::assign:
        return conditions_.assign(paths_, step);
      case Kind::branch:
        return choose(step);
      case Kind::loop:
        return loop(step);
      case Kind::selection:
        return select(step);
      case Kind::option:
        if (cases_) paths_.insert(cases_->begin(), cases_->end());
        return;
      case Kind::attempt:
        return attempt(step);
      case Kind::returns:
        return leave(step.where, "a return leaves the function");
      case Kind::throws:
        return thrown_ ? jump(thrown_) : leave(step.where, "a throw leaves the function");
      case Kind::stops:
        return paths_.clear();
      case Kind::breaks:
        return jump(breaks_);
      case Kind::continues:
        return jump(continues_);
      case Kind::jumps:
        return jump(&labels_[step.number]);
      case Kind::destination:
        return paths_.merge(labels_[step.number]);
    }
  }

  const Facts& facts_;
  const Marks& marks_;
  const Function& function_;
  const std::map<unsigned, const Call*> helper_calls_;
  PathConditions conditions_;
  Balance result_;
  std::map<Location, RegionFault> imbalances_;
  Paths paths_ = {Path()};
  Paths* breaks_ = nullptr;
  Paths* continues_ = nullptr;
  Paths* thrown_ = nullptr;
  const Paths* cases_ = nullptr;
  std::map<unsigned, Paths> labels_;
  int guards_ = 0;
  bool judged_ = true;
};

}  // namespace

Balance walk_paths(const Facts& facts, const Marks& marks, const Function& function, const Body& body) {
  return Walker(facts, marks, function, body).run(body.steps);
}

}  // namespace label_lint
