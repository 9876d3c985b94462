#pragma once

// The one place where a format and an ordering are chosen.

#include <ksparse/backend/backend.hpp>
#include <ksparse/choice/storage.hpp>
#include <ksparse/formats/selection.hpp>
#include <ksparse/ordering/diagonals.hpp>
#include <ksparse/ordering/orderings.hpp>

#include <functional>

namespace ksparse::detail {

enum class Purpose {
  product,
  sweep_in_any_order,  // the options let the rows stay in place
  sweep
};

struct Request {
  const char* function;  // for errors
  Purpose purpose;
  StorageKind storage;
  std::optional<Ordering> ordering;  // if the options leave no choice
  bool has_groups = false;           // clusters or diagonal blocks, whose rows one lane takes in turn
};

/// What is known of a matrix. A fact that costs a pass over it is a function, which is called at most once.
struct MatrixFacts {
  std::int64_t rows;
  std::int64_t cols;
  std::int64_t entries;
  std::int64_t longest_row;
  /// The rising distances from the main diagonal, unless there are more than `most`.
  std::function<std::optional<std::vector<int>>(int most, Search)> distances;
  bool misfits_dia = false;  // its set-up has met a duplicate, or a diagonal that the sample missed

  std::function<int()> node_size{};  // of find_nodes; empty if the options or the type rule nodes out
  std::function<bool()> has_symmetric_values{};  // for a product
  std::function<double()> lanes_in_use{};   // likewise: the share of a slice's rows that its mean step has
  std::function<bool()> has_far_columns{};  // likewise; empty where that does not count
  std::function<bool(StorageKind)> has_cyclic_colouring{};  // for a sweep in that storage
  std::function<bool()> has_few_block_colours{};            // for a sweep; of the nodes, if it has them
  std::function<bool()> has_nodes_on_grid{};                // likewise
};

struct Choice {
  StorageChoice storage;
  Ordering ordering = Ordering::none;
  std::vector<int> distances{};  // for DIA
  bool is_mirrored = false;      // whether a product's DIA keeps one triangle
  bool has_nodes = false;        // whether CSR's entries are blocks
};

/// Refuses a storage that was asked for and does not fit.
Choice choose(const Request& request, const MatrixFacts& facts, Backend backend);

/// The facts that products and sweeps share. It borrows `space` and `a`.
template <class Device>
MatrixFacts facts_of(const SpaceOf<Device>& space, const Pattern& a, std::int64_t longest_row) {
  return {a.rows, a.cols, a.entries, longest_row,
          [&](int most, Search search) -> std::optional<std::vector<int>> {
            const auto diagonals = find_diagonals<Device>(space, a, most, search);
            if (!diagonals) return std::nullopt;
            std::vector<int> distances;
            for (const OffDiagonal& diagonal : *diagonals) distances.push_back(diagonal.offset);
            return distances;
          }};
}

template <class Device>
KSPARSE_HAS_LAMBDA double share_of_lanes_in_use(const SpaceOf<Device>& space, const Pattern& a,
                                                const Array<Count, Device>& tally) {
  copy_to_device<Device>(space, tally.data(), std::vector<Count>{0});
  Kokkos::parallel_for(
      "KokkosSparse::inspect::slice_widths", range(space, divide_up(a.rows, lane_count)),
      KOKKOS_LAMBDA(std::int64_t slice) {
        const Span rows = rows_of_slice(static_cast<int>(slice), a.rows);
        std::int64_t width = 0;
        for (int k = 0; k < rows.count; ++k) width = greater(width, a.length(rows.first + k));
        add_to(tally(0), width * rows.count);
      });
  return static_cast<double>(a.entries + 1) / static_cast<double>(to_host(space, tally)[0] + 1);
}

/// Calls build(choice). If the format finds that the matrix does not fit it after all, it chooses again.
template <class Build>
Choice choose_and_build(const Request& request, MatrixFacts facts, Backend backend, Build build) {
  for (;; facts.misfits_dia = true) {
    Choice choice = choose(request, facts, backend);
    try {
      build(choice);
      return choice;
    } catch (const Misfit&) {  // NOLINT(bugprone-empty-catch): the next round knows of it
    }
  }
}

}  // namespace ksparse::detail
