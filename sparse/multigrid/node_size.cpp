#include <ksparse/multigrid/node_size.hpp>

#include <algorithm>
#include <cmath>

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

/// Whether a row sums to nearly zero over the places whose bits are set.
bool vanishes(int size, const double* sums, unsigned places) {
  double sum = 0;
  for (int place = 0; place < size; ++place) sum += (places >> place & 1) != 0 ? sums[place] : 0;
  return std::abs(sum) <= 0.005 * sums[size];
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

int true_node_size(int size, const std::vector<double>& sums) {
  const unsigned all = (1U << size) - 1;
  std::vector<const double*> inner;  // rows that no boundary or mass term keeps from summing to zero
  for (std::size_t first = 0; first < sums.size(); first += size + 1) {
    if (vanishes(size, &sums[first], all)) inner.push_back(&sums[first]);
  }
  if (4 * inner.size() * (size + 1) < sums.size()) return size;
  const auto is_null_vector = [&](unsigned places) {
    const std::size_t misfits = std::count_if(
        inner.begin(), inner.end(), [&](const double* row) { return !vanishes(size, row, places); });
    return 10 * misfits <= inner.size();
  };
  for (int divisor = 1; divisor < size; ++divisor) {
    bool explains = size % divisor == 0;
    for (unsigned places = all; explains && places > 0; --places) {
      const bool is_periodic = places >> divisor == (places & all >> divisor);
      explains = is_null_vector(places) == is_periodic;
    }
    if (explains) return divisor;
  }
  return size;
}

}  // namespace ksparse::detail
