#pragma once

// A GaussSeidel's set-up, for one kind of CSR arrays. sweeps.hpp has its calls.

#include <ksparse/choice/choose.hpp>
#include <ksparse/gauss_seidel/dilu.hpp>
#include <ksparse/gauss_seidel/order.hpp>
#include <ksparse/gauss_seidel/parts.hpp>
#include <ksparse/gauss_seidel/single_range.hpp>
#include <ksparse/ordering/blocks.hpp>
#include <ksparse/ordering/sweep_graph.hpp>
#include <ksparse/support/csr_arrays.hpp>
#include <ksparse/support/region.hpp>

namespace ksparse::detail {

/// The two calls of a multigrid cycle on one b. Between them, b and x stay in sweep order.
enum class Leg {
  none,
  down,  ///< leaves x where SmootherEngine::pending_x says
  up     ///< takes its guess from there
};

/// Row k of x is at data[positions[k]], or at data[k] if `positions` is null.
template <class Scalar>
struct PendingX {
  Scalar* data;
  const int* positions;
};

template <class Scalar>
struct SweepCall {
  Vectors<const Scalar> b;
  Vectors<Scalar> x;
  std::optional<Vectors<Scalar>> residual;
  SweepOptions options;
  Leg leg = Leg::none;  // any other needs one contiguous vector, and no ghosts
};

template <class Arrays>
class SmootherEngine {
 public:
  using Value = typename Arrays::Value;
  using Device = typename Arrays::Device;
  using Space = SpaceOf<Device>;
  using OwnDiagonal = std::optional<Vectors<const Value>>;

  SmootherEngine(const Space& space, const Arrays& a, int block_size, const GaussSeidelOptions& options,
                 const OwnDiagonal& diagonal, SingleRange range = SingleRange::unknown);
  ~SmootherEngine();

  void update_values(const Space& space, const Arrays& a, const OwnDiagonal& diagonal);
  template <class Scalar>
  void apply(const Space& space, const SweepCall<Scalar>& call);

  /// Where the down leg has left its answer, given the x of that call.
  template <class Scalar>
  PendingX<Scalar> pending_x(const Space& space, Scalar* x) {
    if (parts_->schedule.keeps_rows()) return {x, nullptr};
    return {parts_->scratch.template reserve<Scalar>("KokkosSparse::gauss_seidel::work", space, 0),
            data_or_null(parts_->schedule.positions)};
  }

  SmootherParts<Value, Device>& parts() { return *parts_; }
  int colours() const;
  SweepOrder order() const;
  StorageSummary storage() const;
  std::size_t bytes() const;

 private:
  void order_and_store(const Space& space, const Pattern& a, std::int64_t longest_row, Purpose purpose);
  void copy_values(const char* function, const Space& space, const Pattern& a, const Value* values,
                   const OwnDiagonal& diagonal, Scratch<Device>* scratch);

  std::unique_ptr<SmootherParts<Value, Device>> parts_;
  Array<Count, Device> tally_;
  SingleRange range_;
  bool has_own_diagonal_ = false;
};

template <class Arrays>
SmootherEngine<Arrays>::SmootherEngine(const Space& space, const Arrays& a, int block_size,
                                       const GaussSeidelOptions& given, const OwnDiagonal& diagonal,
                                       SingleRange range)
    : parts_(std::make_unique<SmootherParts<Value, Device>>()),
      tally_(make_inspection_tally<Device>(space)),
      range_(range) {
  constexpr const char* function = "GaussSeidel";
  Pattern pattern = pattern_of(function, a);
  GaussSeidelOptions& options = parts_->options =
      resolve(given, a.rows, a.cols, block_size, Constants<Device>::cluster_size);
  if (diagonal) require_shape(function, "diagonal", *diagonal, a.rows, 1);
  const Inspection found = inspect_pattern(function, space, pattern, tally_);
  parts_->region = named_region(options.name);
  parts_->fingerprint = found.fingerprint;
  parts_->diagonal.has_long_rows = found.longest_row > longest_short_row;

  const bool takes_blocks_of_rows =
      given.kind == SmootherKind::automatic ||
      (given.kind == SmootherKind::cluster && given.storage == StorageKind::dia);
  const bool is_free = takes_blocks_of_rows && given.cluster_size == 0 && options.block_size == 1 &&
                       !options.rows && !options.colours;
  order_and_store(space, pattern, found.longest_row, is_free ? Purpose::sweep_in_any_order : Purpose::sweep);
  if (parts_->schedule.keeps_rows()) {
    options.kind = SmootherKind::cluster;
    options.cluster_size = parts_->schedule.block_slices * lane_count * parts_->schedule.node_size;
  }
  options.rows.reset();
  options.colours.reset();
  copy_values(function, space, pattern, a.values, diagonal, nullptr);
}

template <class Arrays>
SmootherEngine<Arrays>::~SmootherEngine() = default;

/// Builds the triangles in the format that was chosen.
template <class Stored, class Device>
void build_triangles(const SpaceOf<Device>& space, [[maybe_unused]] StorageKind kind,
                     const TriangleSource<Device>& source, Triangles<Stored, Device>& triangles) {
  if constexpr (!is_portable<Device>) {
    if (kind == StorageKind::sell) return void(triangles = SellTriangles<Stored, Device>(space, source));
    if (kind == StorageKind::dia) return void(triangles = DiaTriangles<Stored, Device>(space, source));
  }
  triangles = CsrTriangles<Stored, Device>(space, source);
}

template <class Arrays>
void SmootherEngine<Arrays>::order_and_store(const Space& space, const Pattern& a, std::int64_t longest_row,
                                             Purpose purpose) {
  constexpr const char* function = "GaussSeidel";
  const GaussSeidelOptions& options = parts_->options;
  const bool is_two_stage = options.kind == SmootherKind::two_stage;
  OrderRequest order{{},
                     options.block_size,
                     options.cluster_size,
                     options.rows ? &*options.rows : nullptr,
                     options.colours ? &*options.colours : nullptr};
  if (is_two_stage) order.ordering = Ordering::none;
  if (options.kind == SmootherKind::sequential) order.ordering = Ordering::levels;
  if (options.colours) order.ordering = Ordering::given_colours;

  // The facts keep what they have worked out, for the ordering that is chosen.
  std::optional<SweepGraph<Device>> graph;
  std::optional<Schedule<Device>> blocks;
  const auto own_graph = [&](StorageKind kind) -> SweepGraph<Device>& {
    return graph ? *graph
                 : graph.emplace(space, a, longest_row, order,
                                 kind == StorageKind::sell ? LongRows::cut : LongRows::whole);
  };
  MatrixFacts facts = facts_of<Device>(space, a, longest_row);
  facts.has_cyclic_colouring = [&](StorageKind kind) { return own_graph(kind).has_cyclic_colouring(); };
  Nodes<Device> nodes;
  if (takes_nodes<Value, Device> && !order.ordering && !options.rows && options.block_size == 1 &&
      options.cluster_size == 1) {
    facts.node_size = [&] { return (nodes = find_nodes<Device>(space, a, DiagonalBlocks::one_each)).size; };
    facts.has_nodes_on_grid = [&] {
      return find_diagonals<Device>(space, nodes.blocks, most_diagonals / 2, Search::sample).has_value();
    };
  }
  if constexpr (is_host<Device>)
    facts.has_few_block_colours = [&] {
      return (blocks = schedule_greedy_blocks<Device>(space, nodes.size > 1 ? nodes.blocks : a, nodes.size))
          .has_value();
    };

  Schedule<Device>& schedule = parts_->schedule;
  const auto build = [&](const Choice& choice) {
    const StorageKind kind = choice.storage.kind;
    if (!choice.has_nodes) nodes = {};
    order.node_size = nodes.size;
    if (choice.has_nodes && choice.ordering != Ordering::greedy_blocks)
      graph.emplace(space, nodes.blocks, longest_row / nodes.size, order, LongRows::whole);
    schedule = choice.ordering == Ordering::cyclic_blocks
                   ? schedule_cyclic_blocks<Device>(machine_of(space), a.rows, choice.distances)
               : choice.ordering == Ordering::greedy_blocks
                   ? *blocks
                   : own_graph(kind).schedule(function, choice.ordering,
                                              kind == StorageKind::sell ? Lockstep::yes : Lockstep::no);
    space.fence();
    graph.reset();
    Selection selection{Part::whole, data_or_null(schedule.positions), a.rows, options.block_size,
                        is_two_stage};
    const TriangleSource<Device> source{a, longest_row, schedule, selection, choice.distances, nodes};
    if (parts_->is_single()) {
      build_triangles<SingleOf<Value>>(space, kind, source, parts_->single_triangles);
    } else {
      build_triangles<Value>(space, kind, source, parts_->triangles);
    }
    spread_over_rows(space, nodes.size, schedule);
    selection.positions = data_or_null(schedule.positions);
    if (schedule.size < a.cols) parts_->fixed = {space, a, schedule, selection.with(Part::fixed)};
  };
  parts_->choice = choose_and_build({function, purpose, options.storage, order.ordering,
                                     options.block_size > 1 || options.cluster_size > 1},
                                    facts, backend_of<Device>, build)
                       .storage;
}

/// With `scratch`, it changes nothing if it refuses the values. Waits for `space`.
template <class Arrays>
void SmootherEngine<Arrays>::copy_values(const char* function, const Space& space, const Pattern& a,
                                         const Value* values, const OwnDiagonal& diagonal,
                                         Scratch<Device>* scratch) {
  if (parts_->is_single() && range_ == SingleRange::unknown)
    require_single_range<Device>(function, space, a, values);
  Vectors<const Value> divisors = diagonal.value_or(Vectors<const Value>{});
  Array<Value, Device> pivots;
  if (parts_->options.diagonal == DiagonalKind::dilu) {
    pivots = dilu_pivots(space, a, values, divisors, parts_->schedule, parts_->options.diagonal_threshold);
    divisors = {pivots.data(), a.rows, 1};
  }
  parts_->diagonal.read(function, space, a, values, divisors, parts_->schedule, parts_->options, tally_,
                        scratch);
  has_own_diagonal_ = diagonal.has_value();
  if (!parts_->fixed.empty()) parts_->fixed.copy_values(space, a, values, nullptr, nullptr);
  parts_->fingerprint.values = parts_->visit(
      [&](auto& triangles) { return triangles.copy_values(space, parts_->schedule, a, values, tally_); });
}

template <class Arrays>
void SmootherEngine<Arrays>::update_values(const Space& space, const Arrays& a, const OwnDiagonal& diagonal) {
  constexpr const char* function = "GaussSeidel::update_values";
  if (has_own_diagonal_ && !diagonal) refuse(function, "diagonal", "the caller's own, as at set-up", "none");
  Pattern pattern = pattern_of(function, a);
  require_same_pattern(function, parts_->fingerprint,
                       inspect_pattern(function, space, pattern, tally_).fingerprint);
  if (diagonal) require_shape(function, "diagonal", *diagonal, a.rows, 1);

  const auto kind_of_diagonal = [&] {
    return std::pair(parts_->diagonal.is_inverted, parts_->diagonal.skips_rows);
  };
  const auto before = kind_of_diagonal();
  copy_values(function, space, pattern, a.values, diagonal, &parts_->scratch);
  if (kind_of_diagonal() != before) parts_->replays.forget();
}

template <class Arrays>
int SmootherEngine<Arrays>::colours() const {
  int count = 0;
  for (std::size_t k = 0; k < parts_->schedule.colours.size(); ++k)
    count += parts_->schedule.ends_colour(k) ? 1 : 0;
  return count;
}

template <class Arrays>
SweepOrder SmootherEngine<Arrays>::order() const {
  return describe_order(Space(), parts_->schedule);
}

template <class Arrays>
StorageSummary SmootherEngine<Arrays>::storage() const {
  return parts_->visit([](const auto& triangles) { return triangles.summary(); }) + parts_->fixed.summary();
}

template <class Arrays>
std::size_t SmootherEngine<Arrays>::bytes() const {
  return parts_->visit([](const auto& triangles) { return triangles.bytes(); }) + parts_->fixed.bytes() +
         parts_->schedule.bytes() +
         bytes_of(parts_->diagonal.blocks, parts_->diagonal.inverses, parts_->diagonal.places) +
         parts_->scratch.bytes();
}

}  // namespace ksparse::detail
