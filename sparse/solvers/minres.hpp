#pragma once

// Preconditioned MINRES (Paige and Saunders), on all right-hand sides in step. Lanczos' vectors v are
// orthonormal in the inner product of M, and z = M v:
//
//   next beta next v = A z - alpha v - beta old v,    where alpha = (z, A z)
//   gamma w = z - delta old w - epsilon older w       x += cosine phi w
//   r = sine^2 r - cosine sine phi next v
//
// The method minimises r^H M r. The last line gives r itself, for the stopping rule.

#include <ksparse/solvers/cycles.hpp>

namespace ksparse::detail {

/// The QR factorisation of Lanczos' tridiagonal matrix by reflections, of which two at a time are needed.
struct MinresScalars {
  double sign = 0;  // of the preconditioner
  double beta = 0;
  double phi = 0;  // the norm of the residual, in M's inner product
  double cosine = -1;
  double sine = 0;
  double next_delta = 0;
  double next_epsilon = 0;
  double largest_column = 0;

  /// The last column of R. `image` is |A r| / (|A| |r|) before the step.
  struct Column {
    double epsilon, delta, gamma, image;
  };

  Column add(double alpha, double next_beta) {
    const double diagonal = sine * next_delta - cosine * alpha;
    Column column{next_epsilon, cosine * next_delta + sine * alpha, std::hypot(diagonal, next_beta), 0};
    next_epsilon = sine * next_beta;
    next_delta = -cosine * next_beta;
    largest_column = std::max(largest_column, std::hypot(alpha, next_beta));
    column.image = std::hypot(diagonal, next_delta) / largest_column;
    cosine = diagonal / column.gamma;
    sine = next_beta / column.gamma;
    beta = next_beta;
    return column;
  }
};

template <class Scalar, class Device>
void run_minres_cycle(Solve<Scalar, Device>& solve) {
  auto& algebra = solve.algebra;
  Progress& progress = solve.progress;
  const std::int64_t rows = solve.rows;
  const std::int64_t stride = solve.stride();
  Scalar* v = solve.work(6);
  Scalar* old_v = v + stride;
  Scalar* z = v + 2 * stride;
  Scalar* next_z = v + 3 * stride;  // A z first
  Scalar* w = v + 4 * stride;
  Scalar* old_w = v + 5 * stride;
  std::vector<MinresScalars> scalars(solve.count);
  std::vector<double> alpha(solve.count);
  const auto normalise = [&](int j, Scalar* vector, Scalar* preconditioned) {
    const double inverse = scalars[j].beta > 0 ? 1 / scalars[j].beta : 0;
    algebra.scale(inverse, vector + j * rows);
    algebra.scale(scalars[j].sign * inverse, preconditioned + j * rows);
  };

  for (int j = 0; j < solve.count; ++j) {
    algebra.copy(solve.r(j), v + j * rows);
    for (Scalar* set : {old_v, w, old_w}) algebra.scale(0, set + j * rows);
  }
  solve.precondition(v, z);
  for (const int j : progress.active()) algebra.dot(v + j * rows, z + j * rows);
  solve.with_sums(1, [&](int j, const Number* square) {
    MinresScalars& own = scalars[j];
    own.sign = square->real() < 0 ? -1 : 1;
    own.phi = own.beta = std::sqrt(std::abs(square->real()));
    std::isnormal(own.beta) ? normalise(j, v, z) : progress.break_down(j);
  });
  do {
    solve.multiply(z, next_z);
    for (const int j : progress.active()) {
      algebra.add(1, next_z + j * rows, -scalars[j].beta, old_v + j * rows);
      algebra.dot(z + j * rows, old_v + j * rows);
    }
    solve.with_sums(1, [&](int j, const Number* sum) {
      alpha[j] = sum->real();
      algebra.add(-alpha[j], v + j * rows, 1, old_v + j * rows);
    });
    std::swap(v, old_v);
    solve.precondition(v, next_z);
    for (const int j : progress.active()) algebra.dot(v + j * rows, next_z + j * rows);
    solve.with_sums(1, [&](int j, const Number* square) {
      MinresScalars& own = scalars[j];
      const auto column = own.add(alpha[j], std::sqrt(own.sign * square->real()));
      if (!std::isfinite(column.gamma)) return progress.break_down(j);
      // r is all but a null vector. Further steps would only make x grow along it.
      if (!(column.image > std::max(1e-7, 10 * solve.epsilon))) return progress.pause(j);
      algebra.add(1 / column.gamma, z + j * rows, -column.epsilon / column.gamma, old_w + j * rows);
      algebra.add(-column.delta / column.gamma, w + j * rows, 1, old_w + j * rows);
      algebra.add(own.cosine * own.phi, old_w + j * rows, 1, solve.x(j));
      own.phi *= own.sine;
      normalise(j, v, next_z);
      algebra.add(-own.cosine * own.phi, v + j * rows, own.sine * own.sine, solve.r(j));
      algebra.dot(solve.r(j), solve.r(j), solve.weights(j));
    });
    std::swap(w, old_w);
    std::swap(z, next_z);
    solve.estimate_from_squares();
  } while (progress.end_iteration());
}

template <class Scalar, class Device>
SolveReport solve_by_minres(const System<Scalar, Device>& system) {
  return solve_in_cycles<Scalar, Device>(Method::minres, system, run_minres_cycle<Scalar, Device>);
}

}  // namespace ksparse::detail
