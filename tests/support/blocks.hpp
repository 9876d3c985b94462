#pragma once

// Checks of a default smoother that sweeps blocks of consecutive rows.

#include "events.hpp"
#include "properties.hpp"

namespace testing {

/// Blocks of one colour are not coupled, and each is in natural order.
inline void check_blocks(const Sparse& a) {
  const ksparse::GaussSeidel smoother(Space(), upload(a));
  REQUIRE(smoother.kind() == ksparse::SmootherKind::cluster);
  const ksparse::SweepOrder order = smoother.sweep_order();
  REQUIRE(smoother.colours() + 1U == order.colour_starts.size());
  REQUIRE(smoother.colours() > 1);
  const auto index_in = [](const std::vector<int>& starts, int k) {
    return std::upper_bound(starts.begin(), starts.end(), k) - starts.begin();
  };
  std::vector<int> turns(a.size(), -1);
  for (int k = 0; k < a.size(); ++k) turns.at(order.rows.at(k)) = k;
  int faults = 0;
  for (int row = 0; row < a.size(); ++row) {
    for (const Entry& entry : a.rows[row]) {
      const auto same = [&](const std::vector<int>& starts) {
        return index_in(starts, turns[row]) == index_in(starts, turns[entry.column]);
      };
      const bool natural = turns[row] - turns[entry.column] == row - entry.column;
      faults += turns[row] < 0 || (same(order.cluster_starts) ? !natural : same(order.colour_starts)) ? 1 : 0;
    }
  }
  CHECK(faults == 0);
  CHECK(order.cluster_starts[1] == smoother.cluster_size());
}

/// Fused CG takes the steps of plain CG, on a square pattern without duplicates.
template <class Scalar>
void check_fused_steps(Random& random, const Sparse& pattern, double omega,
                       StorageKind storage = StorageKind::automatic) {
  using M = MatrixOf<Scalar>;
  Sparse a = revalued(random, pattern, is_complex<Scalar>);
  for (int row = 0; row < a.size(); ++row) {  // Hermitian, and dominated by its diagonal
    for (Entry& entry : a.rows[row]) {
      if (entry.column > row && a.at(entry.column, row) == Number()) entry.value = 0;
      if (entry.column < row) entry.value = std::conj(a.at(entry.column, row));
    }
    double sum = 0;
    for (const Entry& entry : a.rows[row]) sum += entry.column != row ? std::abs(entry.value) : 0;
    for (Entry& entry : a.rows[row]) entry.value = entry.column == row ? sum + 0.01 : entry.value;
  }
  ksparse::GaussSeidelOptions options;
  options.omega = omega;
  options.storage = storage;
  const ksparse::SpmvPlan plan(Space(), upload<M>(a));
  const ksparse::GaussSeidel smoother(Space(), upload<M>(a), options);
  const Vector b = random_vector(random, a.size(), is_complex<Scalar>);
  const auto after_four_steps = [&](bool fused) {
    ksparse::SolveOptions how;
    how.max_iterations = 4;
    if (!fused) how.sum = [](double*, int) {};
    const auto x = vector_of<Scalar>(Vector(a.size()));
    events() = {};
    ksparse::cg(Space(), plan, smoother, vector_of<Scalar>(b), x, how);
    const std::string label = std::string("KokkosSparse::gauss_seidel::PSGS[") +
                              ksparse::detail::name_of(smoother.kind()) + ",forward,fused_cg]";
    CHECK((events().kernels.count(label) > 0) == (fused && is_recording()));
    return download(x);
  };
  CHECK(error(after_four_steps(true), after_four_steps(false)) < 1e-10);
}

}  // namespace testing
