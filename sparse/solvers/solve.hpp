#pragma once

// What all methods share: the system, its own copy of x, and the true residual.

#include <ksparse/solvers/algebra.hpp>
#include <ksparse/solvers/progress.hpp>

#include <limits>

namespace ksparse::detail {

/// The caller's system, without its types. The maps take contiguous vectors, as many as b has.
template <class Scalar, class Device>
struct System {
  using Map = std::function<void(Scalar* in, Scalar* out)>;

  const SpaceOf<Device>& space;
  Map multiply;
  Map precondition;
  Vectors<const Scalar> b;
  Vectors<Scalar> x;
  const SolveOptions& options;
};

/// Each right-hand side is scaled by a power of two to a 1-norm near one, so that no square leaves the range.
template <class Scalar, class Device>
class Solve {
 public:
  using Room = Array<Scalar, Device>;

  const System<Scalar, Device>& system;
  const std::int64_t rows;
  const std::int64_t count;
  Algebra<Scalar, Device> algebra;
  Progress progress;

  Solve(Method method, const System<Scalar, Device>& given, std::int64_t sums_per_column)
      : system(given),
        rows(given.b.rows),
        count(given.b.count),
        algebra(given.space, rows, sums_per_column * count, given.options),
        progress(method, given.options, std::numeric_limits<RealOf<Scalar>>::epsilon()) {
    const char* function = name_of(method);
    require_valid(method, given.options);
    require_shape(function, "x", given.x, rows, count);
    require_apart(function, "b and x", given.x, given.b);
    state_ = allocate(2);
    algebra.add_magnitudes(given.b);
    for (const auto& sum : algebra.collect()) {
      if (!std::isfinite(real_part(sum))) refuse(function, "b", "finite values", "an infinity or a NaN");
      constexpr int widest = std::numeric_limits<RealOf<Scalar>>::max_exponent - 3;
      scales_.push_back(
          real_part(sum) > 0 ? std::ldexp(1.0, -std::clamp(std::ilogb(real_part(sum)), -widest, widest)) : 0);
    }
    for (std::int64_t j = 0; j < count; ++j) {
      scale_in(j, given.x.read_only(), 0, x(j));
      scale_in(j, given.b, 0, r(j));
      algebra.dot(r(j), r(j));
    }
    for (const auto& sum : algebra.collect())
      norms_.push_back(real_part(sum) > 0 ? std::sqrt(real_part(sum)) : 1);
  }

  /// Room for `sets` sets of vectors, each like b.
  Room allocate(std::int64_t sets) const {
    return uninitialised<Room>("KokkosSparse::solve::work", system.space, sets * count * rows);
  }

  Scalar* x(std::int64_t column = 0) const { return state_.data() + column * rows; }
  Scalar* r(std::int64_t column = 0) const { return state_.data() + (count + column) * rows; }
  double relative(std::int64_t column, double squared_norm) const {
    return std::sqrt(squared_norm) / norms_[column];
  }

  /// r = b - A x, and its relative norms.
  std::vector<double> true_residuals() {
    system.multiply(x(), r());
    for (std::int64_t j = 0; j < count; ++j) {
      scale_in(j, system.b, -1, r(j));
      algebra.dot(r(j), r(j));
    }
    std::vector<double> residuals;
    for (const auto& sum : algebra.collect()) residuals.push_back(relative(residuals.size(), real_part(sum)));
    return residuals;
  }

  /// Writes the caller's x, and waits for it.
  SolveReport finish() {
    for (std::int64_t j = 0; j < count; ++j) {
      combine<SpaceOf<Device>, Scalar>("KokkosSparse::solve::scale[out]", system.space,
                                       convert<Scalar>(scales_[j] > 0 ? 1 / scales_[j] : 0), {x(j), rows, 1},
                                       Scalar(), {system.x.column(j), rows, 1, system.x.row_stride});
    }
    system.space.fence();
    return progress.finish();
  }

 private:
  void scale_in(std::int64_t j, const Vectors<const Scalar>& from, double beta, Scalar* to) const {
    combine<SpaceOf<Device>, Scalar>("KokkosSparse::solve::scale[in]", system.space,
                                     convert<Scalar>(scales_[j]), {from.column(j), rows, 1, from.row_stride},
                                     convert<Scalar>(beta), {to, rows, 1});
  }

  Room state_;
  std::vector<double> scales_;  // 0 where b is, and so the answer
  std::vector<double> norms_;
};

}  // namespace ksparse::detail
