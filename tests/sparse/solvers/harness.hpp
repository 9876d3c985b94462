#pragma once

// Small systems, and a way to solve them that checks every report against the answer.

#include <numeric>

#include "support/device.hpp"
#include "support/events.hpp"

namespace testing::solves {

using ksparse::FailureCause;
using ksparse::ResidualNorm;
using ksparse::SolveOptions;
using ksparse::SolveReport;
using ksparse::SolveStatus;
using Method = ksparse::detail::Method;

inline const std::vector krylov_methods{Method::cg, Method::gmres, Method::fgmres, Method::bicgstab,
                                        Method::minres};
inline const std::vector all_methods{Method::cg,       Method::gmres,  Method::fgmres,
                                     Method::bicgstab, Method::minres, Method::relax};

template <class... Arguments>
SolveReport solve_by(Method method, const Arguments&... arguments) {
  if (method == Method::cg) return ksparse::cg(Space(), arguments...);
  if (method == Method::gmres) return ksparse::gmres(Space(), arguments...);
  if (method == Method::fgmres) return ksparse::fgmres(Space(), arguments...);
  if (method == Method::bicgstab) return ksparse::bicgstab(Space(), arguments...);
  if (method == Method::minres) return ksparse::minres(Space(), arguments...);
  return ksparse::relax(Space(), arguments...);
}

inline Sparse tridiagonal(int order, double diagonal = 2) {
  Sparse a{order, std::vector<std::vector<Entry>>(order)};
  for (int i = 0; i < order; ++i) {
    a.rows[i].push_back({i, diagonal});
    for (const int j : {i - 1, i + 1}) {
      if (j >= 0 && j < order) a.rows[i].push_back({j, -1});
    }
  }
  return a;
}

inline Number& diagonal_of(Sparse& a, int row) {
  return std::find_if(a.rows[row].begin(), a.rows[row].end(), [&](const Entry& e) { return e.column == row; })
      ->value;
}

/// The same couplings, with rows that sum to zero.
inline Sparse neumann(Sparse a) {
  const Vector sums = multiply(a, Vector(a.size(), 1));
  for (int i = 0; i < a.size(); ++i) diagonal_of(a, i) -= sums[i];
  return a;
}

/// diag(left) A diag(right)
inline Sparse scaled(Sparse a, const Vector& left, const Vector& right) {
  for (int i = 0; i < a.size(); ++i) {
    for (Entry& entry : a.rows[i]) entry.value *= left[i] * right[entry.column];
  }
  return a;
}

inline Sparse scaled(const Sparse& a, double factor) {
  return scaled(a, Vector(a.size(), factor), Vector(a.size(), 1));
}

inline Vector rhs_for(const Sparse& a, bool complex = false) {
  Random random(3);
  return random_vector(random, a.size(), complex);
}

/// Residuals relative to b, computed in a type that holds the square of any double.
struct TrueResiduals {
  double plain;
  double scaled;
  double plain_rounding;  // what double precision may add to each
  double scaled_rounding;
};

inline TrueResiduals true_residuals(const Sparse& a, const Vector& b, const Vector& x) {
  using Wide = std::complex<long double>;
  long double sums[2][3] = {};
  for (int i = 0; i < a.size(); ++i) {
    Wide residual = b[i];
    long double size = std::abs(residual);
    for (const Entry& entry : a.rows[i]) {
      const Wide term = Wide(entry.value) * Wide(x[entry.column]);
      residual -= term;
      size += std::abs(term);
    }
    const long double divisors[] = {1, std::abs(a.at(i, i))};
    for (int k = 0; k < 2; ++k) {
      sums[k][0] += std::norm(Wide(b[i]) / divisors[k]);
      sums[k][1] += std::norm(residual / divisors[k]);
      sums[k][2] += std::norm(4e-16L * size / divisors[k]);
    }
  }
  const auto root = [&](int k, int part) {
    return static_cast<double>(std::sqrt(sums[k][part] / sums[k][0]));
  };
  return {root(0, 1), root(1, 1), root(0, 2), root(1, 2)};
}

struct Trial {
  SolveOptions options;
  std::optional<ksparse::GaussSeidelOptions> smoother = ksparse::GaussSeidelOptions();
  std::optional<Sparse> smoothed;  // the smoother's matrix, if it is not A
  std::optional<Vector> guess;
};

inline Trial unpreconditioned() {
  Trial trial;
  trial.smoother.reset();
  return trial;
}

struct Solved : SolveReport {
  Vector x;
  bool says(const char* text) const { return message.find(text) != std::string::npos; }
};

template <class Scalar = double>
Solved solve_unchecked(Method method, const Sparse& a, const Vector& b, const Trial& trial = {}) {
  using M = MatrixOf<Scalar>;
  const auto x = vector_of<Scalar>(trial.guess.value_or(Vector(b.size())));
  const ksparse::SpmvPlan plan(Space(), upload<M>(a));
  const SolveReport report =
      trial.smoother
          ? solve_by(method, plan,
                     ksparse::GaussSeidel(Space(), upload<M>(trial.smoothed.value_or(a)), *trial.smoother),
                     vector_of<Scalar>(b), x, trial.options)
          : solve_by(method, plan, ksparse::NoPreconditioner(), vector_of<Scalar>(b), x, trial.options);
  return {report, download(x)};
}

/// Checks that the report tells the truth about the answer, and that a failure is no worse than the guess.
template <class Scalar = double>
Solved solve(Method method, const Sparse& a, const Vector& b, const Trial& trial = {}) {
  const Solved solved = solve_unchecked<Scalar>(method, a, b, trial);
  INFO(name_of(method) << ": " << solved.message);
  const TrueResiduals found = true_residuals(a, b, solved.x);
  CHECK(solved.relative_residual == Approx(found.plain).epsilon(1e-6).margin(found.plain_rounding));
  CHECK(solved.residuals.size() == solved.iterations + std::size_t{1});
  CHECK(solved.iterations <= trial.options.max_iterations);
  const ResidualNorm norm = trial.options.norm;
  if ((norm != ResidualNorm::automatic && norm != ResidualNorm::residual) ||
      trial.options.absolute_tolerance > 0)
    return solved;
  CHECK((solved.converged() || solved.cause == FailureCause::row_scaling) ==
        (solved.relative_residual <= trial.options.tolerance));
  const TrueResiduals guess = true_residuals(a, b, trial.guess.value_or(Vector(b.size())));
  if (!solved.converged()) CHECK(found.plain <= guess.plain * (1 + 1e-12));
  return solved;
}

}  // namespace testing::solves
