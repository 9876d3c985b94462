#pragma once

// The order of a smoother's rows: nodes, then clusters of them, then colours, then tiles, then slices.

#include <ksparse/ordering/clustering.hpp>
#include <ksparse/ordering/compact_runs.hpp>
#include <ksparse/ordering/cyclic_colouring.hpp>
#include <ksparse/ordering/given_colouring.hpp>
#include <ksparse/ordering/layout.hpp>
#include <ksparse/ordering/levels.hpp>
#include <ksparse/ordering/shuffled.hpp>
#include <ksparse/ordering/tiles.hpp>
#include <ksparse/ordering/waves.hpp>
#include <ksparse/storage/inspect.hpp>

namespace ksparse::detail {

enum class Schedule {
  colours,  // any colouring
  levels,   // the one that equals the natural order
  at_once   // none: no row waits for another
};

struct LayoutRequest {
  Schedule schedule = Schedule::colours;
  int block_size = 1;
  int cluster_size = 1;                       // in rows
  const std::vector<int>* blocks = nullptr;   // those to sweep, rising; null for all
  const std::vector<int>* colours = nullptr;  // the caller's, for each block
  bool may_keep_rows = false;
};

template <class Device>
Layout<Device> make_sweep_layout(const char* function, const SpaceOf<Device>& space, const Pattern& a,
                                 std::int64_t longest_row, const LayoutRequest& request) {
  // Rows with the same columns are swept by one lane in turn, which takes fewer colours.
  Grouping nodes{0, request.block_size, request.block_size};
  if (request.schedule == Schedule::colours && request.block_size == 1 && request.blocks == nullptr &&
      request.colours == nullptr && longest_row <= longest_short_row) {
    const int size = find_node_size<Device>(space, a);
    if (request.cluster_size == 1 || request.cluster_size >= size) nodes.node_size = size;
  }
  nodes.groups = a.rows / nodes.node_size;
  Array<int, Device> listed;
  Array<int, Device> numbers;
  if (request.blocks != nullptr) {
    std::vector<int> host(nodes.groups, -1);
    nodes.groups = static_cast<int>(request.blocks->size());
    for (int k = 0; k < nodes.groups; ++k) host[(*request.blocks)[k]] = k;
    nodes.members =
        (listed = to_device<Device>("KokkosSparse::layout::row_set", space, *request.blocks)).data();
    nodes.group_of = (numbers = to_device<Device>("KokkosSparse::layout::row_set", space, host)).data();
  }

  Graph<Device> graph{a, {}, {}};
  const auto replace_graph = [&](const Graph<Device>& next) {
    space.fence();
    graph = next;
  };
  if (nodes.groups != a.rows && request.schedule != Schedule::at_once) {
    replace_graph(quotient<Device>(space, a, nodes));
  }
  bool symmetric = false;
  const auto symmetrise = [&] {
    if (!symmetric && !is_symmetric<Device>(space, a))
      replace_graph(with_reversed_edges<Device>(space, graph.edges));
    symmetric = true;
  };

  Clusters<Device> clusters;
  Grouping units{nodes.groups};

  if (request.cluster_size / nodes.node_size > 1) {
    symmetrise();
    clusters = find_clusters<Device>(space, graph.edges, request.cluster_size / nodes.node_size);
    units = clusters.grouping();
    replace_graph(quotient<Device>(space, graph.edges, units));
  }
  units.node_size = nodes.node_size;

  Colouring<Device> colouring;
  std::optional<Tiling> tiling;
  SweepCost cost = sweep_cost<Device>(a, graph.vertices());
  cost.fixed /= request.cluster_size;  // the order of the colours concerns only the clusters' surfaces
  if (request.schedule == Schedule::at_once) {
    colouring = {filled<int, Device>("KokkosSparse::colouring::colours", space, nodes.groups, 0), 1};
  } else if (request.schedule == Schedule::levels) {
    colouring = colour_by_levels<Device>(space, graph.edges);
  } else if (request.colours != nullptr) {
    colouring = take_colouring<Device>(function, space, graph.edges, *request.colours, request.blocks);
  } else if (const auto cyclic = colour_cyclically<Device>(space, graph.edges, cost)) {
    colouring = *cyclic;
    // Tiles pay only for points with shared offsets: other rows are too slow for x's traffic to count.
    if constexpr (!is_gpu<Device>) {
      if (request.cluster_size == 1 && longest_row <= longest_short_row) {
        tiling = choose_tiles(space, a, graph.edges, colouring.count);
      }
      if (tiling) split_colours(space, *tiling, colouring);
    }
  } else if constexpr (is_gpu<Device>) {
    symmetrise();
    colouring = colour_shuffled<Device>(space, graph.edges);
  } else {
    if (request.may_keep_rows) {
      if (const auto runs = lay_out_compact_runs<Device>(space, a, longest_row)) return *runs;
    }
    symmetrise();
    colouring = colour_in_waves<Device>(space, graph.edges);
  }

  Layout<Device> layout = lay_out(space, a.rows, units, nodes.members, colouring);
  cut_long_rows(space, a, longest_row, layout.slicing);
  tiling ? join_tiles(*tiling, layout) : merge_small_stages(layout);
  return layout;
}

extern template Layout<DefaultDevice> make_sweep_layout<DefaultDevice>(const char*,
                                                                       const SpaceOf<DefaultDevice>&,
                                                                       const Pattern&, std::int64_t,
                                                                       const LayoutRequest&);

}  // namespace ksparse::detail
