#pragma once

// Block multicolour orderings. The rows stay in place, and are cut into blocks of whole slices, each of which
// is swept in natural order.

#include <ksparse/ordering/block_colouring.hpp>
#include <ksparse/ordering/cycle.hpp>

namespace ksparse::detail {

struct CyclicBlocks {
  int slices;  // in a block: one on a GPU, and on a CPU a thread's share of a colour
  Cycle cycle;
};

/// For a matrix on the diagonals at these distances from the main one.
CyclicBlocks choose_blocks(const Machine& machine, int rows, const std::vector<int>& distances);

/// A stage for each colour.
std::vector<Stage> list_stages(int rows, const CyclicBlocks& blocks);

template <class Device>
Schedule<Device> schedule_cyclic_blocks(const Machine& machine, int rows, const std::vector<int>& distances) {
  const CyclicBlocks blocks = choose_blocks(machine, rows, distances);
  Schedule<Device> schedule = unordered_schedule<Device>(rows);
  schedule.block_slices = blocks.slices;
  schedule.cycle = blocks.cycle;
  schedule.stages = schedule.colours = list_stages(rows, blocks);
  return schedule;
}

/// The rows in each block of a greedy ordering: a power of two.
int greedy_block_rows(int rows, double entries_per_row);

/// For the host. It needs a matrix whose neighbours mostly have near numbers, so that a block is coupled to
/// few others, and gives nothing for any other. The rows of `a` are nodes of `node_size`.
template <class Device>
std::optional<Schedule<Device>> schedule_greedy_blocks(const SpaceOf<Device>& space, const Pattern& a,
                                                       int node_size) {
  constexpr int fewest_rows = 4096;
  constexpr int most_colours = 32;
  constexpr int fewest_in_colour = 8;  // on average
  if (a.rows * node_size < fewest_rows) return std::nullopt;
  const int block_rows =
      greedy_block_rows(a.rows, static_cast<double>(a.entries) * node_size * node_size / a.rows);
  const auto most = lesser<int>(most_colours, divide_up(a.rows, block_rows) / fewest_in_colour);
  BlockColouring colouring = colour_blocks(space, a, block_rows, most);
  const std::vector<int>& colours = colouring.colours;
  if (colours.empty()) return std::nullopt;
  const int count = colouring.count();

  Schedule<Device> schedule = unordered_schedule<Device>(a.rows);
  schedule.block_slices = block_rows / lane_count;
  std::vector<int> starts;
  for (int colour = 0; colour < count; ++colour) {
    Stage stage{0, 0, schedule.block_slices, 0, static_cast<int>(starts.size())};
    for (int block = 0; block < static_cast<int>(colours.size()); ++block) {
      if (colours[block] == colour) starts.push_back(block * schedule.block_slices);
    }
    stage.tasks = static_cast<int>(starts.size()) - stage.first_task;
    stage.colour = colour;
    schedule.stages.push_back(stage);
  }
  schedule.colours = schedule.stages;
  schedule.block_neighbours = std::move(colouring.neighbours);
  schedule.task_starts = to_device<Device>("KokkosSparse::schedule::task_starts", space, starts);
  schedule.block_colours = to_device<Device>("KokkosSparse::colouring::colours", space, colours);
  return schedule;
}

}  // namespace ksparse::detail
