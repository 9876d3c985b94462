#pragma once

// The diagonals that a matrix or a graph lies on.

#include <ksparse/ordering/cycle.hpp>
#include <ksparse/ordering/graph.hpp>

namespace ksparse::detail {

enum class Search {
  all,    // every entry
  sample  // some 16,000 entries, so it may miss a diagonal that has few
};

/// The distances of a pattern's entries from the main diagonal, rising. A search of all weighs them too.
/// Nothing if there are more than `most`, which is at most 1024. Columns past the rows do not count.
template <class Device>
KSPARSE_HAS_LAMBDA std::optional<std::vector<OffDiagonal>> find_diagonals(const SpaceOf<Device>& space,
                                                                          const Pattern& edges, int most,
                                                                          Search search) {
  constexpr int table_bits = 12;
  constexpr int slots = 1 << table_bits;
  // A hash table of offsets, then their counts, then the number of offsets.
  const Temporary<int, SpaceOf<Device>> room(space, 2 * slots + 1);
  const Array<int, Device> table(room.data(), 2 * slots + 1);
  fill(space, table, 0);
  const std::int64_t length = search == Search::sample ? 8 : entry_run<Device>;
  const std::int64_t runs = divide_up(edges.entries, length);
  const std::int64_t items = search == Search::sample ? lesser<std::int64_t>(runs, 2048) : runs;
  const auto sampled = static_cast<unsigned>(0xffffffffU / (edges.rows / 2048 + 1));
  Kokkos::parallel_for(
      "KokkosSparse::inspect::find_diagonals", range(space, items), KOKKOS_LAMBDA(std::int64_t item) {
        int* const offsets = table.data();
        int& found = offsets[table.size() - 1];
        if (peek(found) > most) return;
        const auto run = items < runs ? static_cast<std::int64_t>(scramble(item, 0) % runs) : item;
        each_entry(edges, run, length, [&](std::int64_t k, int row) {
          const int column = edges.column(k);
          if (column >= edges.rows || column == row) return;
          const int offset = column > row ? column - row : row - column;
          unsigned slot = (static_cast<unsigned>(offset) * 0x9e3779b1U) >> (32 - table_bits);
          while (offsets[slot] != offset) {  // a stale read only sends us to the atomic
            if (peek(found) > most) return;
            int held = peek(offsets[slot]);
            if (held == 0) held = Kokkos::atomic_compare_exchange(&offsets[slot], 0, offset);
            if (held == 0) Kokkos::atomic_add(&found, 1);
            if (held == 0 || held == offset) break;
            slot = (slot + 1) % slots;
          }
          if (search == Search::all && static_cast<unsigned>(row) * 0x9e3779b1U <= sampled)
            Kokkos::atomic_add(&offsets[slots + slot], 1);
        });
      });
  const auto host = to_host(space, table);
  if (host.back() > most) return std::nullopt;
  std::vector<OffDiagonal> diagonals;
  for (int slot = 0; slot < slots; ++slot) {
    if (host[slot] != 0) diagonals.push_back({host[slot], static_cast<double>(host[slots + slot])});
  }
  std::sort(diagonals.begin(), diagonals.end(),
            [](const OffDiagonal& i, const OffDiagonal& j) { return i.offset < j.offset; });
  return diagonals;
}

extern template std::optional<std::vector<OffDiagonal>> find_diagonals<DefaultDevice>(
    const SpaceOf<DefaultDevice>&, const Pattern&, int, Search);

}  // namespace ksparse::detail
