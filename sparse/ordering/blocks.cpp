#include <ksparse/ordering/blocks.hpp>

#include <map>

namespace ksparse::detail {
namespace {

/// A block's coupling to later blocks. A diagonal reaches two of them, unless its distance is whole blocks.
std::vector<OffDiagonal> couple_blocks(const std::vector<int>& distances, std::int64_t block_rows) {
  std::map<int, double> weights;
  for (const int distance : distances) {
    const auto whole = static_cast<int>(distance / block_rows);
    const auto rest = static_cast<double>(distance % block_rows);
    if (whole > 0) weights[whole] += static_cast<double>(block_rows) - rest;
    if (rest > 0) weights[whole + 1] += rest;
  }
  std::vector<OffDiagonal> diagonals;
  diagonals.reserve(weights.size());
  for (const auto& [offset, weight] : weights) diagonals.push_back({offset, weight});
  return diagonals;
}

CyclicBlocks with_cycle(const std::vector<int>& distances, int slices, const SweepCost& cost) {
  const auto diagonals = couple_blocks(distances, std::int64_t{slices} * lane_count);
  if (const auto cycle = choose_cycle(diagonals, cost)) return {slices, *cycle};
  int period = 2;
  const auto joins_a_colour = [&](const OffDiagonal& diagonal) { return diagonal.offset % period == 0; };
  while (std::any_of(diagonals.begin(), diagonals.end(), joins_a_colour)) ++period;
  return {slices, {period, 1}};
}

}  // namespace

CyclicBlocks choose_blocks(const Machine& machine, int rows, const std::vector<int>& distances) {
  const auto width = static_cast<int>(distances.size());
  if (machine.backend != Backend::host) {
    const double vector = 8.0 * rows / CudaConstants::bytes_per_second;
    return with_cycle(distances, 1,
                      {vector * (2 * width + 6), CudaConstants::seconds_per_block_colour,
                       cached_pass(vector, rows, machine)});
  }
  // Long blocks converge best. They are shortened until each colour has work for all threads.
  constexpr int tasks = HostConstants::tasks_per_colour;
  const std::int64_t slices = divide_up(rows, lane_count);
  const std::int64_t slice_slots = std::int64_t{2} * greater(width, 1) * lane_count;
  const auto shortest = static_cast<int>(divide_up(HostConstants::slots_in_cache, slice_slots));
  const double wanted = static_cast<double>(slices * slice_slots) / HostConstants::slots_per_block;
  for (auto count = std::max(1L, std::lround(wanted / (2 * tasks))) * 2 * tasks;; count += tasks) {
    const int length = greater(shortest, static_cast<int>(divide_up(slices, count)));
    const CyclicBlocks blocks = with_cycle(distances, length, {0, 1, 0});
    if (length == shortest || count >= std::int64_t{tasks} * blocks.cycle.period) return blocks;
  }
}

int greedy_block_rows(int rows, double entries_per_row) {
  int length = lane_count;
  while (length < 256 && length * entries_per_row < HostConstants::fewest_entries_in_block) length *= 2;
  while (divide_up(rows, length) > HostConstants::most_blocks) length *= 2;
  return length;
}

std::vector<Stage> list_stages(int rows, const CyclicBlocks& blocks) {
  const int period = blocks.cycle.period;
  const std::int64_t block_rows = std::int64_t{blocks.slices} * lane_count;
  const std::int64_t count = divide_up(rows, block_rows);
  std::vector<Stage> stages;
  for (int first = 0; first < lesser<std::int64_t>(count, period); ++first) {
    Stage stage{first * blocks.slices, static_cast<int>(divide_up(count - first, period)), blocks.slices,
                period * blocks.slices};
    stage.colour = blocks.cycle.colour(first);
    stages.push_back(stage);
  }
  std::sort(stages.begin(), stages.end(), [](const Stage& i, const Stage& j) { return i.colour < j.colour; });
  return stages;
}

}  // namespace ksparse::detail
