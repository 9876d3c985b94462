#pragma once

// The orderings of a sweep, and what a caller can ask of one.

#include <optional>
#include <vector>

namespace ksparse::detail {

enum class Ordering {
  none,            // no row waits for another
  levels,          // equal to the natural order
  given_colours,   // the caller's
  cyclic_colours,  // each colour is every p-th vertex
  greedy_colours,
  cyclic_blocks,  // the rows stay in place, in blocks with such colours
  greedy_blocks
};

/// Whether a format cuts long rows into segments. It sums those ahead of their stage, so they cannot be in a
/// node.
enum class LongRows { whole, cut };

struct OrderRequest {
  std::optional<Ordering> ordering;  // if the options leave no choice
  int block_size = 1;
  int cluster_size = 1;                       // in rows
  const std::vector<int>* blocks = nullptr;   // the diagonal blocks to sweep, rising; null for all
  const std::vector<int>* colours = nullptr;  // the caller's, for each diagonal block
  int node_size = 1;                          // if the graph's vertices are nodes
};

}  // namespace ksparse::detail
