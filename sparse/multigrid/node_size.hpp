#pragma once

// Finds the unknowns at a node from a sample of the rows, also where zeros or constrained rows leave the
// blocks incomplete.

#include <vector>

namespace ksparse::detail {

/// Runs of consecutive rows, spread over a matrix.
struct PatternSample {
  static constexpr int runs = 24;
  static constexpr int run_rows = 24;  // any two nodes of the largest size fit
  static constexpr int row_entries = 256;
  static constexpr int slot = 1 + row_entries;
  static constexpr int largest_node = 8;

  int rows;  // of the matrix, at least run_rows
  /// A slot for each row: how many columns are sampled, and then those.
  std::vector<int> slots;

  static constexpr int first_row(int rows, int run) {
    return static_cast<int>((rows - run_rows) * (2LL * run + 1) / (2LL * runs));
  }
  static constexpr int row_at(int rows, int index) {
    return first_row(rows, index / run_rows) + index % run_rows;
  }
};

/// The size whose blocks are full, or else much fuller than blocks that start one row later. 1 if there is
/// none.
int guess_node_size(const PatternSample& sample);

/// High-order and discontinuous elements have full blocks too, and so have fields that exchange heat or mass.
/// But only in a true node is the constant for each unknown a null vector. So this returns the divisor of
/// `size` that explains which sums vanish, or else `size`. `sums` has size + 1 numbers for each sampled row:
/// its sum over the columns at each place in a block, and the sum of its magnitudes.
int true_node_size(int size, const std::vector<double>& sums);

}  // namespace ksparse::detail
