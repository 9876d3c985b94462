#pragma once

// The order of a CPU's sweep over lists. It needs a matrix whose neighbours mostly have near numbers, so that
// a run of rows is coupled to few others.

#include <ksparse/ordering/layout.hpp>
#include <ksparse/ordering/phases.hpp>

#include <numeric>
#include <optional>

namespace ksparse::detail {

/// Nothing if the matrix does not suit.
template <class Device>
std::optional<Layout<Device>> lay_out_compact_runs(const SpaceOf<Device>& space, const Pattern& a,
                                                   std::int64_t longest_row) {
  constexpr int most_runs = 512;
  constexpr int most_colours = 32;
  constexpr int fewest_in_colour = 8;  // on average
  int run_rows = 256;
  if (a.rows < 2 * fewest_in_colour * run_rows || longest_row > longest_short_row) return std::nullopt;
  while (divide_up(a.rows, run_rows) > most_runs) run_rows *= 2;
  const std::vector<int> colours = find_phases(space, a, run_rows);
  const int count = *std::max_element(colours.begin(), colours.end()) + 1;
  if (count > most_colours || count * fewest_in_colour > static_cast<int>(colours.size()))
    return std::nullopt;

  Runs runs{run_rows / lane_count, {}, std::vector<int>(colours.size())};
  std::iota(runs.listed.begin(), runs.listed.end(), 0);
  std::stable_sort(runs.listed.begin(), runs.listed.end(),
                   [&](int i, int j) { return colours[i] < colours[j]; });
  std::vector<Stage> stages(count);
  for (int k = static_cast<int>(colours.size()) - 1; k >= 0; --k) {
    const int run = runs.listed[k];
    Stage& stage = stages[colours[run]];
    stage.colour = colours[run];
    stage.first_task = k;
    stage.tasks += 1;
    stage.positions += lesser(run_rows, a.rows - run * run_rows);
  }
  return lay_out_runs<Device>(a.rows, runs, stages);
}

}  // namespace ksparse::detail
