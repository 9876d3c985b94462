#pragma once

// One rank's smoother, with the diagonal that Ifpack2's parameters ask for.

#include <ksparse/gauss_seidel/gauss_seidel.hpp>
#include <ksparse/trilinos/parameters.hpp>
#include <ksparse/trilinos/point_matrix.hpp>

namespace ksparse::trilinos::detail {

/// With s half the sum of |a_ij| over the ghosts, d_i = a_ii + s if |a_ii| < eta s. A d_i that is no larger
/// than `least` then becomes `replacement`.
template <class Value>
struct AdjustDiagonal {
  Pattern a;
  const Value* values;
  double eta;
  double least;
  double replacement;
  Value* diagonal;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    Value entry{};
    double ghosts = 0;
    for (std::int64_t k = a.begin(row); k < a.end(row); ++k) {
      if (a.column(k) == row) entry += values[k];
      if (a.column(k) >= a.rows) ghosts += magnitude(values[k]) / 2;
    }
    if (magnitude(entry) < eta * ghosts) entry += static_cast<RealOf<Value>>(ghosts);
    diagonal[row] = magnitude(entry) <= least ? Value(static_cast<RealOf<Value>>(replacement)) : entry;
  }
};

inline GaussSeidelOptions options_for_blocks(GaussSeidelOptions options, int block_size) {
  options.block_size = block_size;
  if (!options.rows) return options;
  std::vector<int> rows;
  for (const int block : *options.rows) {
    for (int k = 0; k < block_size; ++k) rows.push_back(block * block_size + k);
  }
  options.rows = rows;
  return options;
}

/// Sets `smoother` up if it is empty, and otherwise gives it new values.
template <class Local>
void load_smoother(std::optional<GaussSeidel<Local>>& smoother, const Local& a, int block_size,
                   const RelaxationSettings& settings) {
  using Value = typename Local::non_const_value_type;
  constexpr const char* function = "trilinos::Relaxation::compute";
  const typename Local::execution_space space;
  const auto load = [&](const auto&... diagonal) {
    if (smoother) return smoother->update_values(space, a, diagonal...);
    smoother.emplace(space, a, options_for_blocks(settings.smoother, block_size), diagonal...);
  };
  if (settings.least_diagonal && block_size > 1)
    refuse(function, "relaxation: fix tiny diagonal entries", "a Tpetra::CrsMatrix", "a BlockCrsMatrix");
  if (!settings.least_diagonal && !(settings.l1_eta && a.numCols() > a.numRows())) return load();

  const auto diagonal = uninitialised<Array<Value, typename Local::device_type>>(
      "KokkosSparse::trilinos::diagonal", space, a.numRows());
  const double least = settings.least_diagonal.value_or(0);
  Kokkos::parallel_for(
      "KokkosSparse::trilinos::adjust_diagonal", range(space, a.numRows()),
      AdjustDiagonal<Value>{pattern_of(function, borrow(function, a)), a.values.data(),
                            settings.l1_eta.value_or(0), settings.least_diagonal ? std::abs(least) : -1,
                            least != 0 ? least : std::numeric_limits<RealOf<Value>>::epsilon(),
                            diagonal.data()});
  load(diagonal);
}

}  // namespace ksparse::trilinos::detail
