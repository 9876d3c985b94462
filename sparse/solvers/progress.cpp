#include <ksparse/solvers/progress.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace ksparse::detail {
namespace {

using Column = Progress::Column;

/// NaN is the worst.
bool is_worse(double one, double other) { return one > other || (std::isnan(one) && !std::isnan(other)); }

template <class Of>
double worst_of(const std::vector<Column>& columns, Of of) {
  double worst = 0;
  for (const Column& column : columns) worst = is_worse(of(column), worst) ? of(column) : worst;
  return worst;
}

/// The steps to an iterate of the cycle that is worth a replay, or 0. `end` is that of its last iterate.
std::size_t steps_to_replay(const Column& column, const Measure& end) {
  const std::vector<double>& estimates = column.estimates;
  const bool is_lost = !column.rule.prefers(end, column.kept);
  const double to_beat = column.factor * column.rule.bound(end);
  const auto beats = [&](std::size_t step, double margin) {
    return step + 1 < estimates.size() && estimates[step] < 0.9 * estimates[0] &&
           (is_lost || margin * estimates[step] < to_beat);
  };
  // On a singular system the residual may hover near its least while x grows, until rounding shows. Then go
  // back to where it last fell by half, if it has not done so again in as many steps.
  const double near = 10 * estimates[column.least];
  for (std::size_t step = 1, fell = 0; step < estimates.size() && end.rounding > 1e-3 * end.residual;
       ++step) {
    if (2 * estimates[step] < estimates[fell]) fell = step;
    if (fell > 0 && step > 2 * fell + 10 && estimates[fell] < near) return fell;
  }
  // Or the residual falls to its least, and then rises while x grows without bound.
  // Estimates after such a rise are not to be trusted, however small.
  std::size_t least = 0;
  for (std::size_t step = 1; step < estimates.size(); ++step) {
    if (estimates[step] < estimates[least]) least = step;
    if (estimates[step] > 1000 * estimates[least] && beats(least, 1)) return least;
  }
  return beats(least, 10) ? least : 0;
}

}  // namespace

void Progress::start(const std::vector<double>& tolerances, const std::vector<Measure>& guesses,
                     double imbalance) {
  imbalance_ = imbalance;
  for (std::size_t j = 0; j < guesses.size(); ++j) {
    Column& column = columns_.emplace_back(StoppingRule(options_.norm, tolerances[j], epsilon_), guesses[j]);
    column.latest = column.rule.in_norm(column.guess);
    if (column.rule.accepts(column.guess)) {
      column.status = SolveStatus::converged;
    } else if (!column.guess.is_finite()) {
      column.status = SolveStatus::breakdown;
    } else if (options_.max_iterations == 0) {
      column.status = SolveStatus::iteration_limit;
    } else if (column.guess.residual <= tolerances[j]) {
      column.rule.weigh_rows();
    }
  }
  history_.push_back(worst_of(columns_, [](const Column& column) { return column.latest; }));
}

bool Progress::begin_cycle() {
  active_.clear();
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    Column& column = columns_[j];
    column.has_run = !column.status;
    if (column.status) continue;
    active_.push_back(static_cast<int>(j));
    if (column.is_replaying) continue;
    const double level = column.rule.level(column.kept);
    if (options_.norm == ResidualNorm::preconditioned) column.factor = column.kept.preconditioned / level;
    column.latest = column.factor * level;
    column.estimates = {column.latest};
    column.least = 0;
    column.fault.reset();
    // If the true residual missed the goal that the estimate met, halve the estimate's goal. An estimate
    // means nothing far below its cycle's start.
    const double margin = std::exchange(column.met_goal, false) ? 0.5 : 1;
    column.goal = std::max(margin * column.rule.tolerance(), epsilon_ * column.latest);
  }
  return !active_.empty();
}

void Progress::estimate_in_norm(int index, double relative_residual) {
  Column& column = columns_[index];
  column.has_stepped = true;
  if (column.is_replaying) return;
  column.latest = relative_residual;
  column.estimates.push_back(relative_residual);
  if (relative_residual < column.estimates[column.least]) column.least = column.estimates.size() - 1;
}

void Progress::pause(int index) {
  active_.erase(std::remove(active_.begin(), active_.end(), index), active_.end());
}

void Progress::break_down(int index) {
  columns_[index].fault = SolveStatus::breakdown;
  pause(index);
}

bool Progress::ends_cycle(Column& column) const {
  if (column.is_replaying) return --column.replay_steps == 0;
  ++column.iterations;
  column.met_goal = column.latest <= column.goal;
  // On a badly scaled system the residual may rise by as much as the diagonal spans, and still converge.
  const double ceiling = 1e8 * imbalance_ * std::max(column.estimates[0], 1.0);
  if (!column.fault && !(std::isfinite(column.latest) && column.latest <= ceiling))
    column.fault = SolveStatus::diverged;
  // Relaxation's residual may rise for long on the way down, so only one near rounding can stall.
  const bool has_stalled = method_ == Method::relax && column.estimates[column.least] < std::sqrt(epsilon_) &&
                           column.estimates.size() > column.least + 50 + column.iterations / 10;
  // CG's residual rises by at most the root of the condition number, so this much shows a singular matrix.
  const bool has_rebounded =
      method_ == Method::cg && column.latest > 1e6 * imbalance_ * column.estimates[column.least];
  return column.met_goal || column.fault || has_stalled || has_rebounded ||
         column.iterations >= options_.max_iterations;
}

bool Progress::end_iteration() {
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    Column& column = columns_[j];
    if (std::exchange(column.has_stepped, false) && ends_cycle(column)) pause(static_cast<int>(j));
  }
  const auto iteration = static_cast<int>(history_.size());
  if (std::any_of(columns_.begin(), columns_.end(),
                  [&](const Column& column) { return column.iterations >= iteration; })) {
    history_.push_back(worst_of(columns_, [](const Column& column) { return column.latest; }));
    if (options_.on_iteration) options_.on_iteration(iteration, history_.back());
  }
  return !active_.empty();
}

bool Progress::goes_on(Column& column, bool has_stalled) const {
  if (column.iterations >= options_.max_iterations) return false;
  const Measure& kept = column.kept;
  const bool is_stuck = has_stalled || column.fault;
  const bool scaling_may_be_why = imbalance_ > 100 && kept.residual > 100 * kept.rounding;
  if ((kept.residual <= column.rule.tolerance() || (is_stuck && scaling_may_be_why)) &&
      column.rule.weigh_rows()) {
    column.met_goal = false;
    return true;
  }
  // BiCGStab's breakdowns are accidents of its shadow vector, so it starts again with another.
  if (method_ == Method::bicgstab && column.fault)
    return !std::exchange(column.has_broken_down, true) || !has_stalled;
  return !is_stuck;
}

Verdict Progress::judge(Column& column, const Measure& measure) const {
  StoppingRule& rule = column.rule;
  if (rule.is_satisfied(measure)) {
    column.kept = measure;
    column.status = SolveStatus::converged;
    return Verdict::leave;
  }
  if (!std::exchange(column.is_replaying, false)) {
    column.out_of_range = measure.out_of_range && column.fault != SolveStatus::diverged;
    column.replay_steps = rule.accepts(measure) ? 0 : steps_to_replay(column, measure);
    column.is_replaying = column.replay_steps > 0;
    if (column.is_replaying) return Verdict::restore_kept;
  }
  const bool is_better = rule.prefers(measure, column.kept);
  const bool has_stalled =
      !is_better || rule.level(measure) > rule.level(column.kept) * (column.met_goal ? 0.9 : 0.9999);
  if (is_better) column.kept = measure;
  if (goes_on(column, has_stalled)) return is_better ? Verdict::keep : Verdict::restore_kept;

  const bool is_at_limit = column.iterations >= options_.max_iterations;
  column.status = column.fault.value_or(is_at_limit ? SolveStatus::iteration_limit : SolveStatus::stagnated);
  if (rule.accepts(column.kept)) {
    column.status = SolveStatus::converged;
  } else if (rule.in_norm(column.kept) > rule.in_norm(column.guess)) {
    column.kept = column.guess;
    return Verdict::restore_guess;
  }
  return is_better ? Verdict::leave : Verdict::restore_kept;
}

std::vector<Verdict> Progress::end_cycle(const std::vector<Measure>& measures) {
  std::vector<Verdict> verdicts;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    Column& column = columns_[j];
    verdicts.push_back(column.has_run ? judge(column, measures[j]) : Verdict::leave);
    column.latest = column.rule.in_norm(column.kept);
  }
  return verdicts;
}

std::optional<int> Progress::worst_failure() const {
  std::optional<int> worst;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (columns_[j].status == SolveStatus::converged) continue;
    if (!worst || is_worse(columns_[j].kept.residual, columns_[*worst].kept.residual))
      worst = static_cast<int>(j);
  }
  return worst;
}

SolveReport Progress::report() const {
  const auto worst = [&](double Measure::* part) {
    return worst_of(columns_, [&](const Column& column) { return column.kept.*part; });
  };
  SolveReport report;
  if (const auto failure = worst_failure()) report.status = *columns_[*failure].status;
  report.iterations = static_cast<int>(history_.size()) - 1;
  report.residuals = history_;
  report.relative_residual = worst(&Measure::residual);
  report.scaled_residual = worst(&Measure::scaled);
  report.preconditioned_residual = worst(&Measure::preconditioned);
  report.null_space_residual = worst(&Measure::in_null_space);
  for (const Column& column : columns_) {
    report.column_residuals.push_back(column.kept.residual);
    report.column_statuses.push_back(*column.status);
  }
  return report;
}

}  // namespace ksparse::detail
