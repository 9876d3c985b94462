#include <ksparse/choice/choose.hpp>
#include <ksparse/formats/dia/padding.hpp>

#include <fmt/format.h>

namespace ksparse {

const char* to_string(StorageKind kind) {
  return kind == StorageKind::sell  ? "sell"
         : kind == StorageKind::dia ? "dia"
         : kind == StorageKind::csr ? "csr"
                                    : "automatic";
}

namespace detail {
namespace {

constexpr std::int64_t fewest_rows_on_grid = 1024;

/// Why DIA is impossible, or else not worth while. Empty if neither, and `choice` then has its details.
std::string obstacle_to_dia(const Request& request, const MatrixFacts& facts, Backend backend,
                            Choice& choice) {
  constexpr double most_slots_in_sweep = 1.3;     // for each entry; SELL needs about that with its sources
  constexpr double most_slots_in_product = 0.75;  // since the mirrored values still come from a cache
  const bool is_asked = request.storage == StorageKind::dia;
  const bool is_product = request.purpose == Purpose::product;
  if (request.purpose == Purpose::sweep) return "the options fix an order, and DIA has its own";
  if (is_product && facts.rows != facts.cols) return "the matrix is not square";
  if (facts.misfits_dia)
    return is_asked ? "the matrix has duplicate entries"
                    : "some entries are duplicates, or lie off the common diagonals";
  if (!is_asked && facts.rows < fewest_rows_on_grid)
    return fmt::format("the matrix has fewer than {} rows", fewest_rows_on_grid);
  if (facts.longest_row > most_diagonals)
    return fmt::format("a row has more than {} entries", most_diagonals);
  const auto distances = facts.distances(most_diagonals / 2, is_asked ? Search::all : Search::sample);
  if (!distances) return fmt::format("the matrix lies on more than {} diagonals", most_diagonals);
  choice.distances = *distances;

  const auto side = static_cast<double>(distances->size());
  if (!is_asked && distances->empty()) return "the matrix is diagonal";
  if (is_product) {
    if (!is_asked && (side + 1) * facts.rows > most_slots_in_product * facts.entries)
      return "one triangle's diagonals would save too little";
    choice.is_mirrored = facts.has_symmetric_values();
    return is_asked || choice.is_mirrored ? "" : "the values are not symmetric";
  }
  if (is_asked) return "";
  if (2 * side * divide_up(facts.rows, lane_count) * lane_count >
      most_slots_in_sweep * (facts.entries - facts.rows))
    return "the diagonals have too many gaps";
  const auto is_near = [](int distance) { return distance > 1 && distance < lane_count; };
  if (backend == Backend::host && std::any_of(distances->begin(), distances->end(), is_near))
    return "rows need others from 2 to 31 before them, which is slow in DIA on a CPU";
  return "";
}

}  // namespace

Choice choose(const Request& request, const MatrixFacts& facts, Backend backend) {
  const StorageKind asked = request.storage;
  const auto refuse_storage = [&](const std::string& obstacle) {
    refuse(request.function, "options.storage", "a storage that fits",
           fmt::format("{}, but {}", to_string(asked), obstacle));
  };
  Choice choice;
  const auto chosen = [&](StorageKind kind, Ordering ordering, const std::string& reason) {
    choice.storage = {kind, asked == StorageKind::automatic ? reason : "it was asked for"};
    choice.ordering = ordering;
    return choice;
  };

  const bool is_portable = backend == Backend::portable;
  std::string obstacle = "the portable back end has only CSR";
  if (is_portable && asked != StorageKind::automatic && asked != StorageKind::csr) refuse_storage(obstacle);
  if (!is_portable && (asked == StorageKind::automatic || asked == StorageKind::dia)) {
    obstacle = obstacle_to_dia(request, facts, backend, choice);
    if (obstacle.empty()) {
      return chosen(
          StorageKind::dia, request.purpose == Purpose::product ? Ordering::none : Ordering::cyclic_blocks,
          fmt::format("the matrix {}lies on {} diagonals", choice.is_mirrored ? "is symmetric and " : "",
                      2 * choice.distances.size() + 1));
    }
    if (asked == StorageKind::dia) refuse_storage(obstacle);
  }

  // SELL shares a long row among threads. CSR gives it to one warp or thread, which must not hold up the
  // others.
  const bool is_host = backend == Backend::host;
  const bool has_long_rows = facts.longest_row > longest_short_row;
  const bool is_even = !has_long_rows || (is_host ? facts.longest_row * facts.rows <=
                                                        HostConstants::longest_over_mean * facts.entries
                                                  : facts.longest_row <= CudaConstants::longest_csr_row);
  const bool must_be_csr = is_portable || asked == StorageKind::csr;
  const bool may_be_csr = must_be_csr || (asked == StorageKind::automatic && is_even && !request.has_groups);
  const StorageKind general = must_be_csr ? StorageKind::csr : StorageKind::sell;
  const bool may_keep_rows =
      is_host && request.purpose == Purpose::sweep_in_any_order && may_be_csr && is_even;
  const char* const small = "the matrix is small, and CSR needs no launch for each colour";
  // A small matrix with long rows lies on few diagonals only for its size, and takes fewer greedy colours.
  if (backend == Backend::cuda && may_be_csr && request.purpose == Purpose::sweep_in_any_order &&
      facts.rows < fewest_rows_on_grid && facts.entries > CudaConstants::short_row * facts.rows) {
    choice.has_nodes = facts.node_size && facts.node_size() > 1;
    return chosen(StorageKind::csr, Ordering::greedy_colours, small);
  }

  if (const int size = may_be_csr && facts.node_size ? facts.node_size() : 1; size > 1) {
    const auto in_nodes = [&](Ordering ordering) {
      choice.has_nodes = true;
      return chosen(StorageKind::csr, ordering, fmt::format("the matrix consists of {0} x {0} blocks", size));
    };
    if (request.purpose == Purpose::product) return in_nodes(Ordering::none);
    if (may_keep_rows && facts.has_few_block_colours()) return in_nodes(Ordering::greedy_blocks);
    if (must_be_csr || has_long_rows || !facts.has_nodes_on_grid()) return in_nodes(Ordering::greedy_colours);
    return chosen(general,
                  facts.has_cyclic_colouring(general) ? Ordering::cyclic_colours : Ordering::greedy_colours,
                  obstacle);
  }

  const char* const long_rows = "the rows are long, and none stands out";
  if (request.purpose == Purpose::product) {
    if (backend == Backend::cuda && may_be_csr && facts.lanes_in_use() < CudaConstants::fewest_lanes_in_use)
      return chosen(StorageKind::csr, Ordering::none, "neighbouring rows differ much in length");
    // CSR's lanes load x along a row, where columns are nearer than between rows. Diagonals share offsets.
    if (may_be_csr && facts.has_far_columns && facts.rows == facts.cols && choice.distances.empty() &&
        facts.has_far_columns())
      return chosen(StorageKind::csr, Ordering::none, "the numbering is scattered");
    // SELL has a lane for each row, until that is long enough for segments.
    const bool is_dense = facts.entries * (is_host ? 1 : 2) > longest_short_row * facts.rows;
    return may_be_csr && is_dense && !is_portable ? chosen(StorageKind::csr, Ordering::none, long_rows)
                                                  : chosen(general, Ordering::none, obstacle);
  }
  const StorageKind kind = may_be_csr && has_long_rows ? StorageKind::csr : general;
  const Ordering ordering = request.ordering                   ? *request.ordering
                            : facts.has_cyclic_colouring(kind) ? Ordering::cyclic_colours
                                                               : Ordering::greedy_colours;
  if (may_keep_rows && ordering == Ordering::greedy_colours && facts.has_few_block_colours())
    return chosen(StorageKind::csr, Ordering::greedy_blocks,
                  "the matrix is irregular, and neighbouring rows have near numbers");
  if (kind != general) return chosen(kind, ordering, long_rows);
  // With short rows and colours that fill the device, SELL's lighter work for each row counts for more than
  // its barriers.
  const bool is_light = facts.entries <= CudaConstants::short_row * facts.rows &&
                        facts.rows > CudaConstants::rows_in_full_colours;
  if (backend == Backend::cuda && may_be_csr && !is_light &&
      (ordering == Ordering::greedy_colours || ordering == Ordering::levels))
    return chosen(StorageKind::csr, ordering,
                  "the order is irregular, and CSR needs no barrier between its colours");
  if (backend == Backend::cuda && may_be_csr && ordering == Ordering::cyclic_colours &&
      facts.rows < fewest_rows_on_grid)
    return chosen(StorageKind::csr, ordering, small);
  return chosen(general, ordering, obstacle);
}

}  // namespace detail
}  // namespace ksparse
