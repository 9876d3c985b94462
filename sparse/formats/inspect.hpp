#pragma once

// Checks of the caller's CSR arrays, and fingerprints that tell later whether a matrix is the same one.

#include <ksparse/backend/host/prefetch.hpp>
#include <ksparse/backend/lanes.hpp>
#include <ksparse/backend/sort.hpp>
#include <ksparse/backend/tally.hpp>
#include <ksparse/formats/column_scans.hpp>

#include <cstring>

namespace ksparse::detail {

struct Fingerprint {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;
  Count pattern = 0;  // 64-bit hashes of every index and every value with its place
  Count values = 0;

  bool same_pattern(const Fingerprint& other) const {
    return rows == other.rows && cols == other.cols && entries == other.entries && pattern == other.pattern;
  }
  bool same_matrix(const Fingerprint& other) const { return same_pattern(other) && values == other.values; }
};

struct Inspection {
  Fingerprint fingerprint;
  std::int64_t longest_row = 0;
};

template <class Device>
std::int64_t read_index(const SpaceOf<Device>& space, Indices indices, std::int64_t k) {
  if (indices.wide) return to_host<Device>(space, static_cast<const std::int64_t*>(indices.data) + k, 1)[0];
  return to_host<Device>(space, static_cast<const std::int32_t*>(indices.data) + k, 1)[0];
}

template <class Device>
Array<Count, Device> make_inspection_tally(const SpaceOf<Device>& space) {
  return uninitialised<Array<Count, Device>>("KokkosSparse::inspect::tally", space, 5);
}

/// A worker's share of the pairs of entries.
template <class Device>
KOKKOS_FORCEINLINE_FUNCTION ColumnScan scan_columns(const Pattern& a, const Share<Device>& pairs,
                                                    std::int64_t worker) {
  ColumnScan found{};
  if constexpr (is_host<Device> && in_host_pass) {
    found = scan_pairs(a, pairs.begin(worker), pairs.end(worker));
  } else {
    a.columns.visit([&](const auto* columns) {
      pairs.each(worker, [&](std::int64_t pair) {
        const Count first = columns[2 * pair];
        const Count second = columns[lesser(2 * pair + 1, a.entries - 1)];
        found.highest = greater(found.highest, greater(first, second));
        found.hash += hash_of_pair(first, second, pair);
      });
    });
  }
  return found;
}

/// Refuses invalid CSR, and sets `a.entries` to the number in use.
/// The fingerprint's `values` are left to the caller.
template <class Device>
KSPARSE_HAS_LAMBDA Inspection inspect_pattern(const char* function, const SpaceOf<Device>& space, Pattern& a,
                                              const Array<Count, Device>& tally) {
  enum { bad_row, longest, used, hash, bad_entry };
  copy_to_device<Device>(space, tally.data(), std::vector<Count>{none_found, 0, 0, 0, none_found});
  const Pattern given = a;
  const Share<Device> rows(given.rows);
  Kokkos::parallel_for(
      "KokkosSparse::inspect::row_offsets", range(space, rows.workers()), KOKKOS_LAMBDA(std::int64_t worker) {
        Count sum = 0;
        std::int64_t length = 0;
        rows.each(worker, [&](std::int64_t row) {
          const std::int64_t begin = given.begin(row);
          const std::int64_t end = given.end(row);
          if (end < begin || end > given.entries || (row == 0 && begin != 0)) {
            return keep_least(tally(bad_row), row);
          }
          if (row + 1 == given.rows) tally(used) = end;
          length = greater(length, end - begin);
          sum += mix(end, -2 - row);
        });
        keep_greatest(tally(longest), length);
        add_to(tally(hash), sum);
      });
  auto found = to_host(space, tally);
  if (const Count row = found[bad_row]; row != none_found) {
    refuse(function, "a, row " + std::to_string(row),
           "offsets that start at 0 and never fall or pass the " + std::to_string(a.entries) + " entries",
           std::to_string(read_index<Device>(space, a.row_offsets, row)) + " then " +
               std::to_string(read_index<Device>(space, a.row_offsets, row + 1)));
  }

  a.entries = static_cast<std::int64_t>(found[used]);
  const std::int64_t last = a.entries - 1;
  const Share<Device> pairs(divide_up(a.entries, 2));
  Kokkos::parallel_for(
      "KokkosSparse::inspect::columns", range(space, pairs.workers()), KOKKOS_LAMBDA(std::int64_t worker) {
        const ColumnScan scan = scan_columns(given, pairs, worker);
        add_to(tally(hash), scan.hash);
        if (scan.highest < static_cast<Count>(given.cols)) return;
        pairs.each(worker, [&](std::int64_t pair) {
          for (std::int64_t k = 2 * pair; k <= lesser(2 * pair + 1, last); ++k) {
            if (static_cast<Count>(given.columns[k]) < static_cast<Count>(given.cols)) continue;
            keep_least(tally(bad_entry), k);
            keep_least(tally(bad_row),
                       partition_point(given.rows, [&](std::int64_t row) { return given.end(row) <= k; }));
          }
        });
      });
  found = to_host(space, tally);
  if (found[bad_entry] != none_found) {
    refuse(function, "a, row " + std::to_string(found[bad_row]),
           "columns from 0 to " + std::to_string(a.cols - 1),
           std::to_string(read_index<Device>(space, a.columns, found[bad_entry])));
  }
  return {{a.rows, a.cols, a.entries, found[hash], 0}, static_cast<std::int64_t>(found[longest])};
}

extern template Inspection inspect_pattern(const char*, const SpaceOf<DefaultDevice>&, Pattern&,
                                           const Array<Count, DefaultDevice>&);

KOKKOS_FORCEINLINE_FUNCTION Count bits_of(double value) {
  Count bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

/// The k-th entry's term in the fingerprint of the values.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Count hash_of(const Value& value, std::int64_t k) {
  return mix(bits_of(real_part(value)), k) +
         (is_complex<Value> ? mix(bits_of(imaginary_part(value)), -2 - k) : 0);
}

/// A CPU's fingerprint of the values in [begin, end).
template <class Value>
Count hash_run(const Value* values, std::int64_t begin, std::int64_t end) {
  constexpr int line = 64 / sizeof(Value);
  Count sum = 0;
  for (; begin + line <= end; begin += line) {
    prefetch_ahead(values + begin, 1);
    for (int k = 0; k < line; ++k) sum += hash_of(values[begin + k], begin + k);
  }
  for (; begin < end; ++begin) sum += hash_of(values[begin], begin);
  return sum;
}

/// Adds the fingerprint of the values in [begin, end) to the lanes' sums, which also brings them into a
/// cache.
template <class Lanes, class Value>
KOKKOS_FORCEINLINE_FUNCTION void add_hashes([[maybe_unused]] const Lanes& lanes, const Value* values,
                                            std::int64_t begin, std::int64_t end,
                                            PerLane<Lanes, Count>& sums) {
  if constexpr (std::is_same_v<Lanes, SimdLanes> && in_host_pass) {
    sums[0] += hash_run(values, begin, end);
  } else {
    lanes.add_range(begin, end, sums, [&](std::int64_t k) { return hash_of(read_only(values + k), k); });
  }
}

/// A worker's share of the values.
template <class Device, class Value>
KOKKOS_FORCEINLINE_FUNCTION Count hash_share(const Value* values, const Share<Device>& entries,
                                             std::int64_t worker) {
  Count sum = 0;
  if constexpr (is_host<Device> && in_host_pass) {
    sum = hash_run(values, entries.begin(worker), entries.end(worker));
  } else {
    entries.each(worker, [&](std::int64_t k) { sum += hash_of(values[k], k); });
  }
  return sum;
}

template <class Device, class Value>
KSPARSE_HAS_LAMBDA Count hash_values(const SpaceOf<Device>& space, const Pattern& a, const Value* values,
                                     const Array<Count, Device>& tally) {
  copy_to_device<Device>(space, tally.data(), std::vector<Count>{0});
  const Share<Device> entries(a.entries);
  Kokkos::parallel_for(
      "KokkosSparse::inspect::values", range(space, entries.workers()),
      KOKKOS_LAMBDA(std::int64_t worker) { add_to(tally(0), hash_share(values, entries, worker)); });
  return to_host(space, tally)[0];
}

inline void require_same_pattern(const char* function, const Fingerprint& before, const Fingerprint& now) {
  if (now.same_pattern(before)) return;
  const auto describe = [](const Fingerprint& a) {
    return std::to_string(a.rows) + " x " + std::to_string(a.cols) + " with " + std::to_string(a.entries) +
           " entries";
  };
  refuse(function, "a", "the pattern of the set-up, " + describe(before),
         describe(now) == describe(before) ? "entries in other places" : describe(now));
}

/// The most rows, up to 8, such that the rows come in nodes of that many with identical columns.
template <class Device>
KSPARSE_HAS_LAMBDA int find_node_size(const SpaceOf<Device>& space, const Pattern& a) {
  constexpr int largest = 8;
  const Temporary<int, SpaceOf<Device>> room(space, largest + 1);
  const Array<int, Device> ruled_out(room.data(), largest + 1);
  fill(space, ruled_out, 0);
  Kokkos::parallel_for(
      "KokkosSparse::inspect::nodes", range(space, a.rows), KOKKOS_LAMBDA(std::int64_t index) {
        const auto row = static_cast<int>(index);
        if (row >= 2 * largest && ruled_out(0) != 0) return;
        const std::int64_t length = a.length(row);
        bool same = row > 0 && length == a.length(row - 1);
        for (std::int64_t k = a.begin(row), end = k + length; same && k < end; ++k) {
          same = a.columns[k] == a.columns[k - length];
        }
        if (same) return;
        bool any_left = false;
        for (int size = 2; size <= largest; ++size) {
          if (row % size != 0 && ruled_out(size) == 0) ruled_out(size) = 1;
          any_left = any_left || ruled_out(size) == 0;
        }
        if (!any_left) ruled_out(0) = 1;
      });
  const auto found = to_host(space, ruled_out);
  int size = largest;
  while (size > 1 && (found[size] != 0 || a.rows % size != 0 || a.cols % size != 0)) --size;
  return a.entries > 0 ? size : 1;
}

extern template int find_node_size<DefaultDevice>(const SpaceOf<DefaultDevice>&, const Pattern&);

}  // namespace ksparse::detail
