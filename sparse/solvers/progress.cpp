#include <ksparse/solvers/progress.hpp>

#include <algorithm>
#include <cmath>

namespace ksparse::detail {
namespace {

/// The largest, or NaN if there is one.
double worst_of(const std::vector<double>& values) {
  double worst = 0;
  for (const double value : values) worst = value > worst || std::isnan(value) ? value : worst;
  return worst;
}

}  // namespace

bool Progress::has_stalled(double residual) {
  if (method_ == Method::relax) {
    // Its residual may rise for long on the way down, so only one near rounding can stall.
    if (residual < best_) {
      best_ = residual;
      best_iteration_ = report_.iterations;
    }
    return best_ < std::sqrt(epsilon_) && report_.iterations > best_iteration_ + 50 + best_iteration_ / 10;
  }
  const double before = report_.relative_residual;
  const bool met_its_goals = active_.empty();
  return residual > before * (met_its_goals ? 0.9 : 0.9999);
}

bool Progress::begin_cycle(const std::vector<double>& residuals) {
  const double worst = worst_of(residuals);
  const bool first = report_.residuals.empty();
  if (first) {
    report_.residuals.push_back(worst);
    ceiling_ = 1e8 * std::max(worst, 1.0);
    best_ = worst;
  }
  const bool stalled = !first && has_stalled(worst);
  const bool diverged = !(std::isfinite(worst) && worst <= ceiling_ && worst_of(estimates_) <= ceiling_);
  report_.relative_residual = worst;
  report_.column_residuals = estimates_ = residuals;
  report_.status = worst <= options_.tolerance                     ? SolveStatus::converged
                   : broken_                                       ? SolveStatus::breakdown
                   : diverged                                      ? SolveStatus::diverged
                   : report_.iterations == options_.max_iterations ? SolveStatus::iteration_limit
                                                                   : SolveStatus::stagnated;
  if (report_.status != SolveStatus::stagnated || stalled) return false;

  // An estimate means nothing far below its cycle's start. One that has misled is asked for more.
  const double margin = !first && active_.empty() ? 0.5 : 1;
  active_.clear();
  goals_.clear();
  for (std::size_t column = 0; column < residuals.size(); ++column) {
    goals_.push_back(std::max(margin * options_.tolerance, epsilon_ * residuals[column]));
    if (residuals[column] > options_.tolerance) active_.push_back(static_cast<int>(column));
  }
  return true;
}

bool Progress::end_iteration() {
  const double worst = worst_of(estimates_);
  report_.residuals.push_back(worst);
  ++report_.iterations;
  if (options_.on_iteration) options_.on_iteration(report_.iterations, worst);
  const auto done = [&](int column) { return estimates_[column] <= goals_[column]; };
  active_.erase(std::remove_if(active_.begin(), active_.end(), done), active_.end());
  return !active_.empty() && worst <= ceiling_ && !broken_ && report_.iterations < options_.max_iterations;
}

SolveReport Progress::finish() {
  report_.message = describe(method_, report_);
  return std::move(report_);
}

}  // namespace ksparse::detail
