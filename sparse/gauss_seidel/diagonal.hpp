#pragma once

// A smoother's diagonal blocks and their inverses. A point smoother's blocks have one row.
// Entry e of the row at position p is at [e * positions + p], in double precision whatever the matrix's.

#include <ksparse/backend/sequence.hpp>
#include <ksparse/formats/column_scans.hpp>
#include <ksparse/formats/schedule.hpp>
#include <ksparse/gauss_seidel/invert_blocks.hpp>

namespace ksparse::detail {

/// Reads each row's part of its diagonal block into `blocks`, and into `divisors` the part to be inverted.
/// Points are inverted at once.
template <class Value>
struct ReadDiagonal {
  static constexpr int resident_warps = is_complex<Value> ? 16 : 48;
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
  std::uint16_t* places;  // of the diagonal entries in their rows, or null
  bool knows_places;      // or else they are noted now
  InvertBlocks<Exact> invert;

  KOKKOS_FORCEINLINE_FUNCTION Exact term(std::int64_t k, int column) const {
    return a.column(k) == column ? convert<Exact>(values[k]) : Exact();
  }
  KOKKOS_FORCEINLINE_FUNCTION double ghost(std::int64_t k) const {
    return a.column(k) >= a.rows ? magnitude(values[k]) : 0;
  }

  /// Whether a row's diagonal entry, at its known place, is all that is needed of it.
  KOKKOS_FORCEINLINE_FUNCTION bool can_be_direct() const {
    return knows_places && !l1 && own.data == nullptr;
  }
  KOKKOS_FORCEINLINE_FUNCTION bool is_direct(int row) const {
    return can_be_direct() && places[row] != no_place;
  }

  KOKKOS_FORCEINLINE_FUNCTION void read_direct(int row) const {
    const auto entry = convert<Exact>(values[a.begin(row) + places[row]]);
    blocks[mapped(positions, row)] = entry;
    divisors[mapped(positions, row)] = invert.point(row, entry);
  }

  /// A CPU's loop over rows that are all swept and direct. False, with nothing done, if one is not.
  bool read_all_direct(int first, int count) const {
    if (!can_be_direct() || stride < a.rows) return false;
    if (std::count(places + first, places + first + count, no_place) > 0) return false;
    const ReadDiagonal local = *this;  // in registers, whatever the stores may alias
    for (int row = first; row < first + count; ++row) {
      // Each diagonal entry has a cache line of its own, and so have its results if the rows are permuted.
      const auto next = lesser<std::int64_t>(row + std::int64_t{2} * lane_count, local.a.rows - 1);
      prefetch_line(local.values + local.a.begin(next) + local.places[next]);
      if (local.positions != nullptr) {
        prefetch_line(local.blocks + local.positions[next]);
        prefetch_line(local.divisors + local.positions[next]);
      }
      local.read_direct(row);
    }
    return true;
  }

  /// `sum(term)` adds term(k) over the row's entries.
  template <class Sum>
  KOKKOS_FORCEINLINE_FUNCTION void read_row(int row, bool writes, Sum sum) const {
    const int first = size > 1 ? row - row % size : row;
    for (int e = 0; e < size; ++e) {
      int place = knows_places ? places[row] : no_place;
      if (places != nullptr && !knows_places) {
        // Each entry adds its place to the low half, and one to the high half.
        const std::int64_t found = sum([&, begin = a.begin(row)](std::int64_t k) {
          return a.column(k) == row ? (std::int64_t{1} << 32) + lesser<std::int64_t>(k - begin, no_place) : 0;
        });
        place = found >> 32 == 1 ? static_cast<int>(found & no_place) : no_place;
        if (writes) places[row] = static_cast<std::uint16_t>(place);
      }
      const Exact entry = place != no_place ? convert<Exact>(values[a.begin(row) + place])
                                            : sum([&](std::int64_t k) { return term(k, first + e); });
      Exact divisor = entry;
      if (first + e == row && own.data != nullptr) divisor = convert<Exact>(own(row, 0));
      if (first + e == row && l1) {
        const double extra = sum([&](std::int64_t k) { return ghost(k); });
        divisor += divisor == Exact() ? Exact(extra) : divisor * (extra / magnitude(divisor));
      }
      if (!writes) continue;
      blocks[e * stride + mapped(positions, row)] = entry;
      divisors[e * stride + mapped(positions, row)] = size == 1 ? invert.point(row, divisor) : divisor;
    }
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    const auto first = static_cast<int>(item * lane_count);
    const int count = lesser(+lane_count, a.rows - first);
    bool is_read = false;
    if constexpr (std::is_same_v<Lanes, SimdLanes> && in_host_pass) is_read = read_all_direct(first, count);
    lanes.each_scalar(is_read ? 0 : count, [&](int lane) {
      const int row = first + lane;
      if (mapped(positions, row) < 0) return;
      if (is_direct(row)) return read_direct(row);
      if (a.length(row) > longest_short_row) return;
      read_row(row, true, [&](auto term_of) {
        decltype(term_of(0)) total{};
        KSPARSE_UNROLL_BY_8
        for (std::int64_t k = a.begin(row), end = a.end(row); k < end; ++k) total += term_of(k);
        return total;
      });
    });
    if (!has_long_rows) return;
    // Long rows are often neighbours, so they are dealt out in turn.
    PerLane<Lanes, int> long_rows;
    lanes.each_scalar(lane_count, [&](int lane) {
      const std::int64_t row = item + lane * divide_up(a.rows, lane_count);
      const bool is_left = row < a.rows && a.length(row) > longest_short_row && mapped(positions, row) >= 0 &&
                           !is_direct(static_cast<int>(row));
      long_rows[lane] = is_left ? static_cast<int>(row) : -1;
    });
    for (int lane = 0; lane < lane_count; ++lane) {
      const int row = lanes.read(long_rows, lane);
      if (row < 0) continue;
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
  Array<std::uint16_t, Device> places;  // for points, so that new values need no pass over the columns
  bool is_inverted = true;              // whether `inverses` are those of `blocks`
  bool skips_rows = false;
  bool has_long_rows = false;  // set before the first read

  /// For the host. Other back ends find them as they read the diagonal.
  void find_places(const SpaceOf<Device>& space, const Pattern& a) const {
    const Share<Device> rows(places.size(), 1024);
    launch_on_lanes("KokkosSparse::gauss_seidel::find_diagonal", space, rows.workers(),
                    [&](const SimdLanes&, std::int64_t worker) {
                      find_diagonal_places(a, static_cast<int>(rows.begin(worker)),
                                           static_cast<int>(rows.end(worker)), places.data());
                    });
  }

  /// Changes nothing if it refuses the diagonal: the new one is first made in `scratch`.
  void read(const char* function, const SpaceOf<Device>& space, const Pattern& a, const Value* values,
            const Vectors<const Value>& own, const Schedule<Device>& schedule,
            const GaussSeidelOptions& options, const Array<Count, Device>& tally, Scratch<Device>* scratch) {
    using Invert = InvertBlocks<Exact>;
    const std::int64_t stride = schedule.size;
    const std::int64_t count = stride * options.block_size;
    Exact* new_blocks = nullptr;
    Exact* new_inverses = nullptr;
    if (scratch == nullptr) {
      const std::int64_t second = work_stride(count);
      const auto both =
          uninitialised<decltype(blocks)>("KokkosSparse::gauss_seidel::diagonal", space, second + count);
      new_blocks = (blocks = {both, std::pair(std::int64_t{0}, count)}).data();
      new_inverses = (inverses = {both, std::pair(second, second + count)}).data();
      if (options.block_size == 1)
        places =
            uninitialised<decltype(places)>("KokkosSparse::gauss_seidel::diagonal_places", space, a.rows);
    } else {
      new_blocks = scratch->template reserve<Exact>("KokkosSparse::gauss_seidel::work", space, 2 * count);
      new_inverses = new_blocks + count;
    }
    const bool l1 = options.diagonal == DiagonalKind::l1 && a.cols > a.rows;
    const Invert invert{data_or_null(schedule.positions),
                        stride,
                        options.block_size,
                        options.diagonal_threshold,
                        options.missing_diagonal == MissingDiagonal::replace,
                        new_inverses,
                        tally.data()};
    copy_to_device<Device>(space, tally.data(), std::vector<Count>{none_found, 0, 0});
    if constexpr (is_host<Device>) {
      if (scratch == nullptr) find_places(space, a);
    }
    launch_on_lanes(
        "KokkosSparse::gauss_seidel::read_diagonal", space, divide_up(a.rows, lane_count),
        ReadDiagonal<Value>{a, values, own, data_or_null(schedule.positions), stride, options.block_size, l1,
                            has_long_rows, new_blocks, new_inverses, data_or_null(places),
                            (scratch != nullptr || is_host<Device>) && places.size() > 0, invert});
    if (options.block_size > 1) {
      Kokkos::parallel_for("KokkosSparse::gauss_seidel::invert_diagonal",
                           range(space, a.rows / options.block_size), invert);
    }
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
