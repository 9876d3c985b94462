#include <ksparse/multigrid/node_size.hpp>

#include <algorithm>

namespace ksparse::detail {
namespace {

/// The share of stored entries in the blocks of `size` rows and columns that start at `shift`.
double block_fill(const PatternSample& sample, int size, int shift) {
  double entries = 0;
  double slots = 0;
  std::vector<int> blocks;
  const auto distinct = [&](std::size_t from) {
    std::sort(blocks.begin() + from, blocks.end());
    blocks.erase(std::unique(blocks.begin() + from, blocks.end()), blocks.end());
    return static_cast<double>(blocks.size() - from);
  };
  for (int run = 0; run < PatternSample::runs; ++run) {
    const int skipped = (size + shift - PatternSample::first_row(sample.rows, run) % size) % size;
    blocks.clear();
    for (int row = skipped; row < skipped + size; ++row) {
      const int* slot = &sample.slots[std::size_t(run * PatternSample::run_rows + row) * PatternSample::slot];
      const std::size_t from = blocks.size();
      blocks.insert(blocks.end(), slot + 1, slot + 1 + slot[0]);
      entries += distinct(from);
    }
    for (int& column : blocks) column = (column + size - shift) / size;
    slots += distinct(0) * size * size;
  }
  return entries / std::max(slots, 1.0);
}

}  // namespace

int guess_node_size(const PatternSample& sample) {
  int best = 1;
  double best_fill = 0;
  for (int size = 2; size <= PatternSample::largest_node; ++size) {
    if (sample.rows % size != 0) continue;
    const double fill = block_fill(sample, size, 0);
    // A multiple of a size is hardly less full only if it is the true one.
    if (fill < 0.55 || fill < 0.97 * best_fill) continue;
    if (fill < 1.35 * block_fill(sample, size, 1) && fill < 0.999) continue;
    best = size;
    best_fill = fill;
  }
  return best;
}

}  // namespace ksparse::detail
