#pragma once

// Experiments on the operator and the preconditioner, which find out why a solve has failed.

#include <ksparse/solvers/solve.hpp>

namespace ksparse::detail {

template <class Scalar, class Device>
class Diagnosis {
  static constexpr double epsilon = Solve<Scalar, Device>::epsilon;

 public:
  /// For a solve that has ended. Its x is left as it is.
  Diagnosis(Solve<Scalar, Device>& solve, const SolveCycle<Scalar, Device>& cycle)
      : solve_(solve), system_(solve.system), algebra_(solve.algebra), cycle_(cycle) {}

  FailureCause cause_for(int index) {
    const Progress::Column& column = solve_.progress.column(index);
    const Measure& kept = column.kept;
    const bool is_at_limit = column.status == SolveStatus::iteration_limit;
    if (solve_.rhs(index).defect != FailureCause::none) return solve_.rhs(index).defect;
    if (column.out_of_range) return FailureCause::out_of_range;
    if (column.rule.in_norm(kept) <= column.rule.tolerance()) return FailureCause::row_scaling;
    // A caller who allows few iterations expects to reach the limit, and should not pay for experiments.
    if (is_at_limit && column.iterations < 100) return FailureCause::none;

    v_ = solve_.work(3);
    product_ = v_ + solve_.stride();
    other_ = product_ + solve_.stride();
    for (int j = 0; j < 3 * solve_.count; ++j) algebra_.scale(0, v_ + j * solve_.rows);
    algebra_.fill_ones(v_);
    const double row_sums = image_ratio();
    if (!std::isfinite(row_sums)) return FailureCause::matrix_not_finite;
    const double growth = error_growth();
    if (!std::isfinite(growth)) return FailureCause::preconditioner_not_finite;
    if (!column.guess.is_finite()) return FailureCause::out_of_range;
    // Where x has grown along a null vector, its rounding is large too, so a residual of 1 is never blamed on
    // it.
    const double level = column.rule.level(kept);
    const bool is_at_rounding = level < 30 * (column.rule.bound(kept) - level) && level < 1e-3;
    const bool has_null_space = is_given(system_.options.null_space);
    const bool is_tiny = level < 1e4 * epsilon;
    if (!has_null_space && !is_tiny && row_sums < null_ratio()) return FailureCause::rows_sum_to_zero;
    if (is_at_rounding || is_tiny) return FailureCause::rounding;
    if ((!is_at_limit || has_levelled_off()) && finds_null_vector(column.iterations))
      return FailureCause::singular;
    const bool is_symmetric_method = solve_.method == Method::cg || solve_.method == Method::minres;
    if (is_symmetric_method)
      return column.status == SolveStatus::breakdown ? FailureCause::indefinite : FailureCause::none;
    return system_.has_preconditioner && growth > 2 ? FailureCause::unstable_preconditioner
                                                    : FailureCause::none;
  }

 private:
  /// Below this `image_ratio`, a vector is taken for a null vector: 4e-10 in double precision.
  static double null_ratio() { return std::pow(epsilon, 0.6); }

  double norm(const Scalar* x) { return algebra_.norms({{x}})[0].value(); }

  /// |D^-1 A v| / |v|
  double image_ratio() {
    system_.multiply(v_, product_);
    return algebra_.norms({{product_, 1, solve_.sizes()}})[1].value() / norm(v_);
  }

  /// The factor by which v <- v - M A v makes a random v grow, after a few such steps.
  double error_growth() {
    algebra_.fill_random(1, v_);
    double growth = norm(v_);
    for (int step = 0; step < 4 && std::isnormal(growth); ++step) {
      algebra_.scale(1 / growth, v_);
      solve_.multiply(v_, product_);
      solve_.precondition(product_, other_);
      algebra_.add(-1, other_, 1, v_);
      growth = norm(v_);
    }
    return growth;
  }

  /// Whether the second half of the iterations has not even halved the least residual.
  bool has_levelled_off() const {
    const std::vector<double> history = solve_.progress.report().residuals;
    const auto middle = history.begin() + static_cast<std::ptrdiff_t>(history.size() / 2);
    return history.back() > 0.5 * *std::min_element(history.begin(), middle);
  }

  /// Solves A y = A v for a random v. That system has an answer even if A is singular, and then v - y is a
  /// null vector. It gets about as many iterations as the solve took.
  bool finds_null_vector(int iterations) {
    algebra_.fill_random(1, v_);
    algebra_.scale(0, other_);
    solve_.multiply(v_, product_);
    SolveOptions options = system_.options;
    options.on_iteration = nullptr;
    options.norm = ResidualNorm::automatic;
    options.tolerance = 1000 * epsilon;
    options.absolute_tolerance = 0;
    options.max_iterations = lesser(options.max_iterations / 2, iterations) * 2 + 50;
    const System<Scalar, Device> consistent{system_.space,
                                            system_.multiply,
                                            system_.precondition,
                                            {product_, solve_.rows, solve_.count, 1, solve_.rows},
                                            {other_, solve_.rows, solve_.count, 1, solve_.rows},
                                            options,
                                            system_.has_preconditioner,
                                            system_.read_diagonal};
    if (!std::isfinite(norm(product_))) return false;
    Solve<Scalar, Device> trial(solve_.method, consistent);
    run_cycles(trial, cycle_);
    trial.write_answer();
    algebra_.add(-1, other_, 1, v_);
    const double whole = norm(v_);
    solve_.project(v_);
    return norm(v_) > 1e-3 * whole && image_ratio() < null_ratio();
  }

  Solve<Scalar, Device>& solve_;
  const System<Scalar, Device>& system_;
  Algebra<Scalar, Device>& algebra_;
  const SolveCycle<Scalar, Device>& cycle_;
  // Sets of vectors, of which only the first column is not zero.
  Scalar* v_ = nullptr;
  Scalar* product_ = nullptr;
  Scalar* other_ = nullptr;
};

}  // namespace ksparse::detail
