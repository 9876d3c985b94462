#pragma once

// What all methods share: the system in units of its own, the iterate, and its true residual.
//
// Each right-hand side and its x are multiplied by a power of two, which changes no digit. It is chosen so
// that b, x and their inner products all lie far from the ends of the range.

#include <ksparse/solvers/null_space.hpp>
#include <ksparse/solvers/progress.hpp>
#include <ksparse/solvers/row_sizes.hpp>

#include <limits>

namespace ksparse::detail {

template <class Scalar, class Device>
class Solve {
  using Limits = std::numeric_limits<RealOf<Scalar>>;

 public:
  static constexpr double epsilon = Limits::epsilon();

  /// What is known of one right-hand side. The norms are in the solve's units.
  struct Rhs {
    bool is_zero = false;  // and so is the answer
    FailureCause defect = FailureCause::none;
    bool uses_guess = true;
    bool is_kept = false;  // whether an iterate has been kept in place of the guess
    int exponent = 0;
    double norm = 1;                 // |b|
    double scaled_norm = 1;          // |D^-1 b|
    double preconditioned_norm = 1;  // |M b|
    double gain = 1;                 // for a preconditioner whose size is nothing like that of A^-1
  };

  const Method method;
  const System<Scalar, Device>& system;
  const std::int64_t rows;
  const std::int64_t count;
  Algebra<Scalar, Device> algebra;
  Progress progress;

  Solve(Method given_method, const System<Scalar, Device>& given)
      : method(given_method),
        system(given),
        rows(given.b.rows),
        count(given.b.count),
        algebra(given.space, rows, given.options),
        progress(method, given.options, epsilon),
        rhs_(count) {
    const char* function = name_of(method);
    require_valid(method, given.options);
    require_shape(function, "x", given.x, rows, count);
    require_apart(function, "b and x", given.x, given.b);
    const std::int64_t room_for_sizes = work_stride(divide_up(rows * sizeof(double), sizeof(Scalar)));
    state_ = uninitialised<Array<Scalar, Device>>("KokkosSparse::solve::work", system.space,
                                                  room_for_sizes + 2 * stride());
    sizes_ = reinterpret_cast<double*>(state_.data());
    x_ = state_.data() + room_for_sizes;
    const double imbalance = find_row_sizes(function, system, algebra, x(), r(), sizes_);
    null_space_.set_up(function, system, algebra, sizes_, x(), r());
    choose_units();
    measure_preconditioner();
    progress.start(tolerances(), measure_guesses(), imbalance);
  }

  /// From one set of vectors, like b, to the next.
  std::int64_t stride() const { return count * rows; }
  /// Room for `sets` sets of vectors, whose contents last until the end of the cycle.
  Scalar* work(std::int64_t sets) {
    return work_.template reserve<Scalar>("KokkosSparse::solve::work", system.space, sets * stride());
  }
  Scalar* x(std::int64_t column = 0) const { return x_ + column * rows; }
  Scalar* r(std::int64_t column = 0) const { return x_ + (count + column) * rows; }
  const double* sizes() const { return sizes_; }
  const Rhs& rhs(int column) const { return rhs_[column]; }

  /// Of the norm that a method reduces for this right-hand side.
  RowWeights weights(int column) const {
    const Weighting weighting = progress.column(column).rule.weighting();
    if (weighting == Weighting::plain) return {};
    return {sizes_, weighting == Weighting::both ? 1.0 : 0.0, rhs_[column].norm / rhs_[column].scaled_norm};
  }
  /// Takes r^H W^2 r with those weights.
  double relative(int column, double squared_norm) const {
    return std::sqrt(squared_norm) / rhs_[column].norm;
  }

  /// Collects `each` sums for every active right-hand side, and calls visit(column, its sums).
  template <class Visit>
  void with_sums(int each, Visit visit) {
    const std::vector<Number> sums = algebra.collect();
    const Number* own = sums.data();
    for (const int j : progress.active()) visit(j, std::exchange(own, own + each));
  }
  /// Collects r^H W^2 r for every active right-hand side, as its estimate.
  void estimate_from_squares() {
    with_sums(1, [&](int j, const Number* square) { progress.estimate(j, relative(j, square->real())); });
  }

  /// Removes the null space from a set of vectors, and returns the norm of what each has lost.
  std::vector<double> project(Scalar* set) { return null_space_.apply(algebra, set, count); }

  void multiply(Scalar* in, Scalar* out) {
    system.multiply(in, out);
    project(out);
  }

  /// Without a preconditioner no Krylov method resolves rows of very different sizes. So once the automatic
  /// norm has found that they matter, the diagonal serves as one.
  void precondition(Scalar* in, Scalar* out) {
    system.precondition(in, out);
    for (int j = 0; j < count && method != Method::relax; ++j) {
      if (!system.has_preconditioner && progress.column(j).rule.weighting() == Weighting::both) {
        algebra.for_rows("KokkosSparse::solve::divide_rows",
                         DivideRows<Scalar>{in + j * rows, sizes_, out + j * rows}, algebra.work(3, 1));
      } else if (rhs_[j].gain != 1) {
        algebra.scale(rhs_[j].gain, out + j * rows);
      }
    }
    project(out);
  }

  /// r = b - A x. Returns the norms of its parts in the null space, which are removed.
  std::vector<double> compute_residuals() {
    system.multiply(x(), r());
    for (int j = 0; j < count; ++j) scale_in(j, system.b, r(j), Subtract::target);
    return project(r());
  }

  /// Measures the iterates that a cycle has left, and makes x and r those that the next one starts from.
  void end_cycle() {
    const std::vector<Verdict> verdicts = progress.end_cycle(measure());
    bool is_stale = false;
    for (int j = 0; j < count; ++j) {
      if (verdicts[j] == Verdict::leave) continue;
      if (verdicts[j] == Verdict::keep) {
        algebra.copy(x(j), kept(j));
        rhs_[j].is_kept = true;
        continue;
      }
      verdicts[j] == Verdict::restore_kept&& rhs_[j].is_kept ? algebra.copy(kept(j), x(j)) : load_guess(j);
      is_stale = is_stale || !progress.column(j).status;
    }
    if (is_stale) compute_residuals();
  }

  /// Writes the caller's x, and waits for it.
  void write_answer() const {
    for (int j = 0; j < count; ++j) {
      if (!progress.column(j).guess.is_finite()) continue;
      algebra.for_rows("KokkosSparse::solve::scale[out]",
                       Rescale<Scalar>{PowerOfTwo(-rhs_[j].exponent), x(j), 1, system.x.column(j),
                                       system.x.row_stride, false},
                       algebra.work(2, 2));
    }
    system.space.fence();
  }

 private:
  enum class Subtract { nothing, target };

  Scalar* kept(std::int64_t column) {
    return kept_.template reserve<Scalar>("KokkosSparse::solve::best", system.space, stride()) +
           column * rows;
  }

  void scale_in(int j, const Vectors<const Scalar>& from, Scalar* to,
                Subtract what = Subtract::nothing) const {
    const bool subtracts = what == Subtract::target;
    algebra.for_rows(
        "KokkosSparse::solve::scale[in]",
        Rescale<Scalar>{PowerOfTwo(rhs_[j].exponent), from.column(j), from.row_stride, to, 1, subtracts},
        algebra.work(subtracts ? 3 : 2, 3));
  }

  void load_guess(int j) {
    if (!rhs_[j].uses_guess) return algebra.scale(0, x(j));
    scale_in(j, system.x.read_only(), x(j));
    null_space_.apply(algebra, x(j), 1);
  }

  /// |x| and |D^-1 x|
  struct NormPair {
    double plain = 0;
    double scaled = 0;
  };

  std::vector<NormPair> norm_pairs(const Scalar* set) {
    std::vector<SquareTerm<Scalar>> terms(count);
    for (int j = 0; j < count; ++j) terms[j] = {set + j * rows, 1, sizes_};
    const std::vector<WideNorm> norms = algebra.norms(terms);
    std::vector<NormPair> pairs(count);
    for (std::int64_t j = 0; j < count; ++j) pairs[j] = {norms[2 * j].value(), norms[2 * j + 1].value()};
    return pairs;
  }

  /// With d = |b| / |D^-1 b|, makes |b| about d^(3/8). Then |x| is about d^(-5/8), and b^H x about d^(-1/4).
  void choose_units() {
    std::vector<SquareTerm<Scalar>> terms(count);
    for (int j = 0; j < count; ++j) terms[j] = {system.b.column(j), system.b.row_stride};
    const std::vector<WideNorm> given = algebra.norms(terms);
    bool any_is_finite = count == 0;
    for (int j = 0; j < count; ++j) {
      Rhs& rhs = rhs_[j];
      rhs.is_zero = given[j].fraction == 0;
      rhs.uses_guess = !rhs.is_zero;
      if (!std::isfinite(given[j].fraction)) rhs.defect = FailureCause::rhs_not_finite;
      any_is_finite = any_is_finite || rhs.defect == FailureCause::none;
      if (has_size(rhs)) rhs.exponent = -std::ilogb(given[j].fraction) - given[j].exponent;
      scale_in(j, system.b, r(j));
    }
    if (!any_is_finite) refuse(name_of(method), "b", "finite values", "an infinity or a NaN");
    const std::vector<NormPair> unit = norm_pairs(r());
    for (int j = 0; j < count; ++j) {
      Rhs& rhs = rhs_[j];
      if (!has_size(rhs)) continue;
      const int shift = -3 * std::ilogb(unit[j].scaled) / 8;
      rhs.exponent += shift;
      rhs.norm = std::ldexp(unit[j].plain, shift);
      rhs.scaled_norm = std::ldexp(unit[j].scaled, shift);
    }
  }

  static bool has_size(const Rhs& rhs) { return !rhs.is_zero && rhs.defect == FailureCause::none; }
  static bool is_extreme(double ratio) {
    return std::isnormal(ratio) && std::abs(std::ilogb(ratio)) > Limits::max_exponent / 5;
  }

  /// Finds |M b|, if the norm needs it or if A is so large or small that A M could leave the range.
  void measure_preconditioner() {
    const auto is_at_risk = [](const Rhs& rhs) { return is_extreme(rhs.scaled_norm / rhs.norm); };
    if (system.options.norm != ResidualNorm::preconditioned &&
        std::none_of(rhs_.begin(), rhs_.end(), is_at_risk))
      return;
    for (int j = 0; j < count; ++j) scale_in(j, system.b, r(j));
    system.precondition(r(), x());
    const std::vector<NormPair> norms = norm_pairs(x());
    for (int j = 0; j < count; ++j) {
      Rhs& rhs = rhs_[j];
      if (!has_size(rhs)) continue;
      rhs.preconditioned_norm = norms[j].plain;
      const double gain = rhs.scaled_norm / rhs.preconditioned_norm;
      if (is_extreme(gain) && method != Method::relax) rhs.gain = std::ldexp(1.0, std::ilogb(gain));
    }
  }

  std::vector<double> tolerances() const {
    const SolveOptions& options = system.options;
    std::vector<double> found;
    for (const Rhs& rhs : rhs_) {
      const double norm = options.norm == ResidualNorm::scaled           ? rhs.scaled_norm
                          : options.norm == ResidualNorm::preconditioned ? rhs.preconditioned_norm
                                                                         : rhs.norm;
      int exponent = 0;
      const double fraction = std::frexp(options.absolute_tolerance, &exponent);
      found.push_back(greater(options.tolerance, std::ldexp(fraction / norm, exponent + rhs.exponent)));
    }
    return found;
  }

  /// A guess so far off that rounding would hide b from its residual is replaced by zero.
  std::vector<Measure> measure_guesses() {
    for (int j = 0; j < count; ++j) load_guess(j);
    std::vector<Measure> measures = measure();
    bool is_stale = false;
    for (int j = 0; j < count; ++j) {
      const Measure& guess = measures[j];
      if (!has_size(rhs_[j]) || (guess.is_finite() && lesser(guess.residual, guess.scaled) < 1 / epsilon))
        continue;
      if (!std::isfinite(algebra.norms({{system.x.column(j), system.x.row_stride}})[0].fraction)) {
        rhs_[j].defect = FailureCause::guess_not_finite;
        continue;
      }
      rhs_[j].uses_guess = false;
      load_guess(j);
      is_stale = true;
    }
    return is_stale ? measure() : measures;
  }

  /// Rounds x to what the caller would receive, and computes r for that.
  std::vector<Measure> measure() {
    for (int j = 0; j < count; ++j) {
      const Rhs& rhs = rhs_[j];
      algebra.queue("KokkosSparse::solve::round",
                    RoundTripTerm<Scalar>{PowerOfTwo(-rhs.exponent), PowerOfTwo(rhs.exponent),
                                          1 / rhs.scaled_norm, x(j)},
                    1, algebra.work(2, 7));
      algebra.squares({x(j), 1, sizes_, true, epsilon / rhs.scaled_norm, epsilon / rhs.norm});
    }
    const std::vector<Number> of_x = algebra.collect();
    const std::vector<double> removed = compute_residuals();
    const std::vector<NormPair> of_r = norm_pairs(r());
    std::vector<NormPair> of_z(count);
    if (system.options.norm == ResidualNorm::preconditioned) {
      system.precondition(r(), work(1));
      project(work(1));
      of_z = norm_pairs(work(1));
    }
    std::vector<Measure> measures(count);
    for (int j = 0; j < count; ++j) {
      const Rhs& rhs = rhs_[j];
      const Number* squares = &of_x[std::size_t{3} * j];
      const double change = squares[0].real();
      const double scaled_rounding = squares[1].real();
      const double rounding = squares[2].real();
      measures[j] = {of_r[j].plain / rhs.norm,
                     of_r[j].scaled / rhs.scaled_norm,
                     of_z[j].plain / rhs.preconditioned_norm,
                     std::sqrt(rounding),
                     std::sqrt(scaled_rounding),
                     removed[j] / rhs.norm,
                     std::isinf(change) || change > scaled_rounding};
    }
    return measures;
  }

  std::vector<Rhs> rhs_;
  NullSpaceProjection<Scalar, Device> null_space_;
  Array<Scalar, Device> state_;  // the sizes, x and r
  double* sizes_ = nullptr;
  Scalar* x_ = nullptr;
  Scratch<Device> work_;
  Scratch<Device> kept_;
};

/// One cycle of a method: it improves x from r for the active right-hand sides, and may use r up.
template <class Scalar, class Device>
using SolveCycle = std::function<void(Solve<Scalar, Device>&)>;

template <class Scalar, class Device>
void run_cycles(Solve<Scalar, Device>& solve, const SolveCycle<Scalar, Device>& cycle) {
  while (solve.progress.begin_cycle()) {
    cycle(solve);
    solve.end_cycle();
  }
}

}  // namespace ksparse::detail
