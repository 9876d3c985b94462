#pragma once

// The orderings that permute a smoother's rows: nodes, then clusters of them, then colours, then tiles, then
// slices.

#include <ksparse/formats/inspect.hpp>
#include <ksparse/ordering/chunked_greedy.hpp>
#include <ksparse/ordering/clustering.hpp>
#include <ksparse/ordering/cyclic_colouring.hpp>
#include <ksparse/ordering/given_colouring.hpp>
#include <ksparse/ordering/layout.hpp>
#include <ksparse/ordering/levels.hpp>
#include <ksparse/ordering/orderings.hpp>
#include <ksparse/ordering/pieces.hpp>
#include <ksparse/ordering/sync_free_greedy.hpp>
#include <ksparse/ordering/tiles.hpp>

namespace ksparse::detail {

/// Whether a task's lanes keep in step, as SELL's do. Small stages can then be joined, and a CPU can have
/// tiles.
enum class Lockstep { no, yes };

/// The graph that is coloured. Its vertices are rows, diagonal blocks, nodes or clusters.
template <class Device>
class SweepGraph {
  using Space = SpaceOf<Device>;

 public:
  /// It borrows all its arguments.
  SweepGraph(const Space& space, const Pattern& a, std::int64_t longest_row, const OrderRequest& request,
             LongRows long_rows);

  /// Whether Ordering::cyclic_colours is possible. It must be asked before that is.
  bool has_cyclic_colouring();
  Schedule<Device> schedule(const char* function, Ordering ordering, Lockstep lockstep);

 private:
  void replace(const Graph<Device>& next);
  void symmetrise();
  Colouring<Device> colour(const char* function, Ordering ordering);

  const Space& space_;
  const Pattern& a_;
  std::int64_t longest_row_;  // of those that may be cut
  const OrderRequest& request_;
  Graph<Device> graph_;
  bool may_have_long_rows_;  // in that graph
  bool is_symmetric_ = false;
  Array<int, Device> listed_nodes_;  // if only some are swept
  Clusters<Device> clusters_;
  Grouping vertices_;  // as groups of nodes
  std::optional<Cycle> cycle_;
};

template <class Device>
SweepGraph<Device>::SweepGraph(const Space& space, const Pattern& a, std::int64_t longest_row,
                               const OrderRequest& request, LongRows long_rows)
    : space_(space),
      a_(a),
      longest_row_(long_rows == LongRows::cut ? longest_row : 0),
      request_(request),
      graph_{a, {}, {}},
      may_have_long_rows_(longest_row > longest_short_row) {
  // Rows with the same columns are swept by one lane in turn, which takes fewer colours.
  Grouping nodes{0, request.block_size, request.block_size};
  if (!request.ordering && request.block_size == 1 && request.blocks == nullptr &&
      longest_row_ <= longest_short_row) {
    const int size = find_node_size<Device>(space, a);
    if (request.cluster_size == 1 || request.cluster_size >= size) nodes.node_size = size;
  }
  nodes.groups = a.rows / nodes.node_size;
  Array<int, Device> numbers;
  if (request.blocks != nullptr) {
    std::vector<int> host(nodes.groups, -1);
    nodes.groups = static_cast<int>(request.blocks->size());
    for (int k = 0; k < nodes.groups; ++k) host[(*request.blocks)[k]] = k;
    nodes.members =
        (listed_nodes_ = to_device<Device>("KokkosSparse::schedule::row_set", space, *request.blocks)).data();
    nodes.group_of = (numbers = to_device<Device>("KokkosSparse::schedule::row_set", space, host)).data();
  }
  if (nodes.groups != a.rows && request.ordering != Ordering::none)
    replace(quotient<Device>(space, a, nodes));

  vertices_ = {nodes.groups};
  if (request.cluster_size / nodes.node_size > 1) {
    symmetrise();
    clusters_ = find_clusters<Device>(space, graph_.edges, request.cluster_size / nodes.node_size, a, nodes);
    vertices_ = clusters_.grouping();
    replace(quotient<Device>(space, graph_.edges, vertices_));
  }
  vertices_.node_size = nodes.node_size;
}

template <class Device>
void SweepGraph<Device>::replace(const Graph<Device>& next) {
  space_.fence();
  graph_ = next;
  may_have_long_rows_ = true;
}

template <class Device>
void SweepGraph<Device>::symmetrise() {
  if (!is_symmetric_ && !is_symmetric<Device>(space_, a_))
    replace(with_reversed_edges<Device>(space_, graph_.edges));
  is_symmetric_ = true;
}

template <class Device>
bool SweepGraph<Device>::has_cyclic_colouring() {
  SweepCost cost = sweep_cost<Device>(machine_of(space_), a_, graph_.vertices());
  cost.fixed /= request_.cluster_size;  // the order of the colours concerns only the clusters' surfaces
  return (cycle_ = find_cycle<Device>(space_, graph_.edges, cost)).has_value();
}

template <class Device>
Colouring<Device> SweepGraph<Device>::colour(const char* function, Ordering ordering) {
  if (ordering == Ordering::none)
    return {filled<int, Device>("KokkosSparse::colouring::colours", space_, vertices_.groups, 0), 1};
  if (ordering == Ordering::levels) return colour_by_levels<Device>(space_, graph_.edges);
  if (ordering == Ordering::given_colours)
    return take_colouring<Device>(function, space_, graph_.edges, *request_.colours, request_.blocks);
  if (ordering == Ordering::cyclic_colours)
    return colour_cyclically<Device>(space_, graph_.vertices(), *cycle_);
  symmetrise();
  if constexpr (is_portable<Device>) {
    return colour_by_jones_plassmann<Device>(space_, graph_.edges);
  } else {
    const auto long_rows =
        may_have_long_rows_ ? find_long_rows<Device>(space_, graph_.edges) : Array<int, Device>();
    if constexpr (is_host<Device>) {
      return colour_by_chunks<Device>(space_, graph_.edges, long_rows);
    } else {
      return colour_sync_free<Device>(space_, graph_.edges, long_rows);
    }
  }
}

template <class Device>
Schedule<Device> SweepGraph<Device>::schedule(const char* function, Ordering ordering, Lockstep lockstep) {
  Colouring<Device> colouring = colour(function, ordering);
  // A graph with long rows has hubs, and so no compact pieces.
  const bool takes_pieces = is_gpu<Device> && ordering == Ordering::greedy_colours &&
                            longest_row_ <= longest_short_row && is_scattered<Device>(space_, graph_.edges);
  const Temporary<int, Space> order(space_, takes_pieces ? graph_.vertices() : 0);
  if (takes_pieces) order_by_pieces<Device>(space_, graph_.edges, order.data());
  const auto laid_out = [&] {
    Schedule<Device> result = lay_out(space_, a_, longest_row_, vertices_, data_or_null(listed_nodes_),
                                      colouring, takes_pieces ? order.data() : nullptr);
    if (lockstep == Lockstep::yes) result.row_order = order_by_row(space_, result, a_.rows);
    return result;
  };
  if constexpr (is_host<Device>) {
    // Tiles pay only for points with shared offsets: other rows are too slow for x's traffic to count.
    const bool wants_tiles = lockstep == Lockstep::yes && ordering == Ordering::cyclic_colours &&
                             request_.cluster_size == 1 && longest_row_ <= longest_short_row;
    if (const auto tiling =
            wants_tiles ? choose_tiles(space_, a_, graph_.edges, colouring.count) : std::nullopt) {
      split_colours(space_, *tiling, colouring);
      Schedule<Device> tiled = laid_out();
      join_tiles(*tiling, tiled);
      return tiled;
    }
  }
  Schedule<Device> result = laid_out();
  result.colours = result.stages;
  if constexpr (!is_portable<Device>) {
    // On the host one thread has all the lanes.
    if (lockstep == Lockstep::yes || is_host<Device>)
      join_small_stages(result, static_cast<double>(a_.entries) * request_.node_size * request_.node_size /
                                    greater(a_.rows, 1));
  }
  return result;
}

extern template class SweepGraph<DefaultDevice>;

}  // namespace ksparse::detail
