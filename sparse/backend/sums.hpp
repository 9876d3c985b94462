#pragma once

// Sums of per-item partial results, in an order that no thread count changes.

#include <ksparse/backend/lanes.hpp>

namespace ksparse::detail {

template <class T>
struct KeepTotals {
  T* totals;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t index, const T& total) const {
    totals[index] = total;
  }
};

/// Adds each of several series of `length` terms in runs, and calls use(series * runs + run, total).
template <class T, class Use>
struct AddRuns {
  const T* terms;
  Use use;
  std::int64_t length;
  std::int64_t runs;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    lanes.await_previous_kernel();
    const T* series = terms + item / runs * length;
    const std::int64_t run = item % runs;
    const T total = sum_over<T>(lanes, length * run / runs, length * (run + 1) / runs,
                                [&](std::int64_t k) { return series[k]; });
    if (lanes.leads()) use(item, total);
  }
};

inline constexpr std::int64_t most_runs = 512;

/// The elements that add_series needs for each series.
constexpr std::int64_t series_room(std::int64_t length) { return length + most_runs; }

/// Calls use(s, total) on the sum of terms[s * length, (s + 1) * length). `terms` has series_room() for each
/// series.
template <class Space, class Sequence, class T, class Use>
void add_series(Sequence& sequence, T* terms, std::int64_t length, std::int64_t series, const Use& use) {
  constexpr std::int64_t shortest_run = Constants<Space>::terms_per_sum;
  const std::int64_t runs = lesser(most_runs, length / shortest_run);
  if (runs > 1) {
    T* run_totals = terms + series * length;
    sequence.launch(series * runs, AddRuns<T, KeepTotals<T>>{terms, {run_totals}, length, runs});
    terms = run_totals;
    length = runs;
  }
  sequence.launch(series, AddRuns<T, Use>{terms, use, length, 1});
}

}  // namespace ksparse::detail
