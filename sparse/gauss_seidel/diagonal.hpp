#pragma once

// A smoother's diagonal blocks and their inverses. A point smoother's blocks have one row.
// Entry e of the row at position p is at [e * positions + p], in double precision whatever the matrix's.

#include <ksparse/gauss_seidel/invert_blocks.hpp>
#include <ksparse/ordering/layout.hpp>
#include <ksparse/support/sequence.hpp>

namespace ksparse::detail {

/// Reads each row's part of its diagonal block into `blocks`, and into `divisors` the part to be inverted.
template <class Value>
struct ReadDiagonal {
  using Exact = DoubleOf<Value>;

  Pattern a;
  const Value* values;
  Vectors<const Value> own;  // the caller's diagonal, or empty
  const int* positions;
  std::int64_t stride;
  int size;
  bool l1;
  bool has_long_rows;
  Exact* blocks;
  Exact* divisors;

  KOKKOS_FORCEINLINE_FUNCTION Exact term(std::int64_t k, int column) const {
    return a.column(k) == column ? convert<Exact>(values[k]) : Exact();
  }
  KOKKOS_FORCEINLINE_FUNCTION double ghost(std::int64_t k) const {
    return a.column(k) >= a.rows ? magnitude(values[k]) : 0;
  }

  /// `sum(term)` adds term(k) over the row's entries.
  template <class Sum>
  KOKKOS_FORCEINLINE_FUNCTION void read_row(int row, bool writes, Sum sum) const {
    const int first = size > 1 ? row - row % size : row;
    for (int e = 0; e < size; ++e) {
      const Exact entry = sum([&](std::int64_t k) { return term(k, first + e); });
      Exact divisor = entry;
      if (first + e == row && own.data != nullptr) divisor = convert<Exact>(own(row, 0));
      if (first + e == row && l1) {
        const double extra = sum([&](std::int64_t k) { return ghost(k); });
        divisor += divisor == Exact() ? Exact(extra) : divisor * (extra / magnitude(divisor));
      }
      if (!writes) continue;
      blocks[e * stride + positions[row]] = entry;
      divisors[e * stride + positions[row]] = divisor;
    }
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    const auto first = static_cast<int>(item * lane_count);
    const int count = lesser(+lane_count, a.rows - first);
    lanes.in_turn(count, [&](int lane) {
      const int row = first + lane;
      if (positions[row] < 0 || a.length(row) > longest_short_row) return;
      read_row(row, true, [&](auto term_of) {
        decltype(term_of(0)) total{};
        KSPARSE_UNROLL_BY_8
        for (std::int64_t k = a.begin(row), end = a.end(row); k < end; ++k) total += term_of(k);
        return total;
      });
    });
    // Long rows are often neighbours, so they are dealt out in turn.
    for (std::int64_t next = item; has_long_rows && next < a.rows; next += divide_up(a.rows, lane_count)) {
      const auto row = static_cast<int>(next);
      if (positions[row] < 0 || a.length(row) <= longest_short_row) continue;
      read_row(row, lanes.leads(), [&](auto term_of) {
        return sum_over<decltype(term_of(0))>(lanes, a.begin(row), a.end(row), term_of);
      });
    }
  }
};

template <class Value, class Device>
struct Diagonal {
  using Exact = DoubleOf<Value>;

  Array<Exact, Device> blocks;
  Array<Exact, Device> inverses;
  bool is_inverted = true;  // whether `inverses` are those of `blocks`
  bool skips_rows = false;

  /// Changes nothing if it refuses the diagonal: the new one is first made in `scratch`.
  void read(const char* function, const SpaceOf<Device>& space, const Pattern& a, const Value* values,
            const Vectors<const Value>& own, const Layout<Device>& layout, const GaussSeidelOptions& options,
            const Array<Count, Device>& tally, Scratch<Device>* scratch) {
    using Invert = InvertBlocks<Exact>;
    const std::int64_t stride = layout.slicing.positions;
    const std::int64_t count = stride * options.block_size;
    Exact* new_blocks = nullptr;
    Exact* new_inverses = nullptr;
    if (scratch == nullptr) {
      new_blocks =
          (blocks = uninitialised<decltype(blocks)>("KokkosSparse::gauss_seidel::diagonal", count)).data();
      new_inverses =
          (inverses = uninitialised<decltype(blocks)>("KokkosSparse::gauss_seidel::inverse_diagonal", count))
              .data();
    } else {
      new_blocks = scratch->template reserve<Exact>("KokkosSparse::gauss_seidel::work", space, 2 * count);
      new_inverses = new_blocks + count;
    }
    const bool l1 = options.diagonal == DiagonalKind::l1 && a.cols > a.rows;
    launch_on_lanes("KokkosSparse::gauss_seidel::read_diagonal", space, divide_up(a.rows, lane_count),
                    ReadDiagonal<Value>{a, values, own, layout.positions.data(), stride, options.block_size,
                                        l1, layout.slicing.whole.segments > 0, new_blocks, new_inverses});
    copy_to_device<Device>(space, tally.data(), std::vector<Count>{none_found, 0, 0});
    Kokkos::parallel_for(
        "KokkosSparse::gauss_seidel::invert_diagonal", range(space, a.rows / options.block_size),
        Invert{layout.positions.data(), stride, options.block_size, options.diagonal_threshold,
               options.missing_diagonal == MissingDiagonal::replace, new_inverses, tally.data()});
    const auto found = to_host(space, tally);
    if (found[Invert::missing] > 0 && options.missing_diagonal != MissingDiagonal::skip) {
      refuse_diagonal(function, options, found[Invert::first_missing], found[Invert::missing]);
    }
    if (scratch != nullptr) {
      Steps<SpaceOf<Device>> steps{space};
      for (const auto& [from, to] :
           {std::pair(new_blocks, blocks.data()), std::pair(new_inverses, inverses.data())}) {
        transfer("KokkosSparse::gauss_seidel::keep_diagonal", steps,
                 Transfer<Exact>{{from, count, 1}, nullptr, {to, count, 1}, nullptr, count});
      }
    }
    skips_rows = found[Invert::missing] > 0;
    is_inverted = own.data == nullptr && !l1 && !skips_rows && found[Invert::replaced] == 0;
  }
};

}  // namespace ksparse::detail
