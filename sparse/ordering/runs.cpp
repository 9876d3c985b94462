#include <ksparse/ordering/runs.hpp>

#include <map>

namespace ksparse::detail {
namespace {

/// A run's coupling to later runs. A diagonal reaches two of them, unless its distance is whole runs.
std::vector<OffDiagonal> couple_runs(const std::vector<int>& distances, std::int64_t run_rows) {
  std::map<int, double> weights;
  for (const int distance : distances) {
    const auto whole = static_cast<int>(distance / run_rows);
    const auto rest = static_cast<double>(distance % run_rows);
    if (whole > 0) weights[whole] += static_cast<double>(run_rows) - rest;
    if (rest > 0) weights[whole + 1] += rest;
  }
  std::vector<OffDiagonal> diagonals;
  diagonals.reserve(weights.size());
  for (const auto& [offset, weight] : weights) diagonals.push_back({offset, weight});
  return diagonals;
}

Runs colour_runs(const std::vector<int>& distances, int length, const SweepCost& cost) {
  const auto diagonals = couple_runs(distances, std::int64_t{length} * lane_count);
  if (const auto cycle = choose_cycle(diagonals, cost)) return {length, *cycle};
  int period = 2;
  const auto joins_a_colour = [&](const OffDiagonal& diagonal) { return diagonal.offset % period == 0; };
  while (std::any_of(diagonals.begin(), diagonals.end(), joins_a_colour)) ++period;
  return {length, {period, 1}};
}

}  // namespace

Runs choose_runs(const StripeShape& shape, const std::vector<int>& distances, bool on_gpu) {
  if (on_gpu) {  // in seconds
    constexpr double cache_bytes = 4e7;
    const double vector = 8.0 * shape.rows / 3e12;
    return colour_runs(
        distances, 1,
        {vector * (2 * shape.width + 6), 1e-5, vector * (8.0 * shape.rows > cache_bytes ? 1 : 0.3)});
  }
  // Long runs converge best. They are shortened until each colour has work for about 16 threads.
  constexpr int threads = 16;
  constexpr double slots_in_run = 1.6e6;
  constexpr int fewest_slots = 1 << 14;
  const auto shortest = static_cast<int>(divide_up(fewest_slots, std::int64_t{2} * shape.width * lane_count));
  const double wanted = static_cast<double>(shape.slots()) / slots_in_run;
  for (auto count = std::max(1L, std::lround(wanted / (2 * threads))) * 2 * threads;; count += threads) {
    const int length = greater(shortest, static_cast<int>(divide_up(shape.slices(), count)));
    const Runs runs = colour_runs(distances, length, {0, 1, 0});
    if (length == shortest || count >= std::int64_t{threads} * runs.cycle.period) return runs;
  }
}

std::vector<Stage> list_stages(const StripeShape& shape, const Runs& runs) {
  const std::int64_t count = divide_up(shape.slices(), runs.length);
  const std::int64_t run_rows = std::int64_t{runs.length} * lane_count;
  std::vector<Stage> stages;
  for (int first = 0; first < lesser<std::int64_t>(count, runs.cycle.period); ++first) {
    Stage stage{first * runs.length, static_cast<int>(divide_up(count - first, runs.cycle.period)),
                runs.length};
    const bool has_last = (count - 1) % runs.cycle.period == first;
    stage.positions =
        static_cast<int>(stage.tasks * run_rows - (has_last ? count * run_rows - shape.rows : 0));
    stage.colour = runs.colour(first);
    stages.push_back(stage);
  }
  std::sort(stages.begin(), stages.end(), [](const Stage& i, const Stage& j) { return i.colour < j.colour; });
  return stages;
}

StepLists list_steps(const StripeShape& shape, const std::vector<int>& distances, const Runs& runs,
                     Travel travel) {
  const bool forward = travel == Travel::forward;
  const auto floor_of = [](std::int64_t count, int size) {
    return (count - (count < 0 ? size - 1 : 0)) / size;
  };
  const auto is_behind = [&](std::int64_t other, int slice) {
    const int own = runs.colour(slice / runs.length);
    const int colour = runs.colour(floor_of(other, runs.length));
    return other != slice && (colour == own ? other < slice : colour < own) == forward;
  };
  const auto slot_of = [&](bool right, int k) {
    return (right ? shape.side_stride : 0) + std::int64_t{k} * lane_count;
  };
  StepLists lists;
  const auto keep = [&](const std::vector<StripeStep>& steps) {
    const auto begin = static_cast<int>(lists.steps.size());
    lists.steps.insert(lists.steps.end(), steps.begin(), steps.end());
    return StepRange{begin, static_cast<int>(lists.steps.size())};
  };
  std::vector<StripeStep> inner;
  for (int k = 0; k < shape.width && distances[k] < lane_count; ++k) {
    inner.push_back(forward ? StripeStep{slot_of(false, k), -distances[k], ~0U << distances[k]}
                            : StripeStep{slot_of(true, k), distances[k], ~0U >> distances[k]});
  }
  const StepRange inner_range = keep(inner);
  std::vector<StripeStep> before;
  for (int slice = 0; slice < runs.length * runs.cycle.period; ++slice) {
    std::vector<StripeStep> all;
    std::vector<StripeStep> outer;
    // Near stripes come last, since they wait for the slice just before.
    for (const bool right : {forward, !forward}) {
      for (int k = shape.width - 1; k >= 0; --k) {
        const int offset = right ? distances[k] : -distances[k];
        const std::int64_t other = slice + floor_of(offset, lane_count);
        const std::uint32_t low_lanes = ~0U >> (offset & (lane_count - 1));  // whose columns are in `other`
        StripeStep step{
            slot_of(right, k), offset,
            (is_behind(other, slice) ? low_lanes : 0) | (is_behind(other + 1, slice) ? ~low_lanes : 0)};
        if (step.mask != 0) outer.push_back(step);
        if (right != forward && distances[k] < lane_count) step.mask |= inner[k].mask;
        if (step.mask != 0) all.push_back(step);
      }
    }
    const auto same = [](const StripeStep& i, const StripeStep& j) {
      return i.slot == j.slot && i.mask == j.mask;
    };
    const bool repeats =
        slice > 0 && std::equal(outer.begin(), outer.end(), before.begin(), before.end(), same);
    lists.slices.push_back(repeats ? lists.slices.back() : SliceSteps{keep(all), inner_range, keep(outer)});
    before = std::move(outer);
  }
  return lists;
}

}  // namespace ksparse::detail
