#include <ksparse/backend/host/prefetch.hpp>
#include <ksparse/backend/host/simd.hpp>
#include <ksparse/formats/column_scans.hpp>
#include <ksparse/formats/schedule.hpp>

#ifdef KSPARSE_HOST_PASS
namespace ksparse::detail {
namespace {

/// Each hit adds its place to the low half of a word, and one to the high half.
constexpr int hit = no_place + 1;

int place_singly(const Pattern& a, int row) {
  int place = no_place;
  int hits = 0;
  for (std::int64_t k = 0, begin = a.begin(row), length = a.length(row); k < length; ++k) {
    if (a.columns[begin + k] != row) continue;
    place = static_cast<int>(lesser<std::int64_t>(k, no_place));
    ++hits;
  }
  return hits == 1 ? place : no_place;
}

/// For a short row. It reads up to a register past the row's end.
int place_in_registers(const int* columns, int length, int row) {
  using Ints = Register<float>::Bits;
  constexpr int size = sizeof(Ints) / sizeof(int);
  Ints places{};
  for (int k = 0; k < size; ++k) places[k] = k;
  Ints found{};
  for (int k = 0; k < length; k += size, places += size) {
    Ints loaded;
    std::memcpy(&loaded, columns + k, sizeof loaded);
    found += (loaded == row) & (places < length) & (places + hit);
  }
  int total = 0;
  for (int k = 0; k < size; ++k) total += found[k];
  return total / hit == 1 ? total - hit : no_place;
}

/// An odd number that no other index below 2^31 has.
std::uint32_t odd_hash(std::uint32_t index) {
  for (int round = 0; round < 2; ++round) {
    index = ((index + 1) * 0x2c1b3c6dU) & 0x7fffffffU;
    index ^= index >> 15;
  }
  return 2 * index + 1;
}

}  // namespace

ColumnScan scan_pairs(const Pattern& a, std::int64_t begin, std::int64_t end) {
  ColumnScan found{};
  a.columns.visit([&](const auto* columns) {
    using Unsigned = std::make_unsigned_t<std::decay_t<decltype(*columns)>>;
    const auto* own = reinterpret_cast<const Unsigned*>(columns);
    const std::int64_t whole = lesser(end, a.entries / 2);
    Count hash = whole < end ? hash_of_pair(own[2 * whole], own[2 * whole], whole) : 0;
    constexpr int line = 8;  // pairs
    std::int64_t pair = begin;
    const auto add = [&](std::int64_t at) { hash += hash_of_pair(own[2 * at], own[2 * at + 1], at); };
    for (; pair + line <= whole; pair += line) {
      prefetch_ahead(own + 2 * pair, 1);
      unrolled<line>([&](auto j) { add(pair + j); });
    }
    for (; pair < whole; ++pair) add(pair);
    Unsigned highest = 0;
    for (std::int64_t k = 2 * begin, last = lesser(2 * end, a.entries); k < last; ++k)
      highest = greater(highest, own[k]);
    found = {hash, highest};
  });
  return found;
}

void find_diagonal_places(const Pattern& a, int first, int last, std::uint16_t* places) {
  const auto* columns = static_cast<const int*>(a.columns.data);
  for (int row = first; row < last; ++row) {
    const std::int64_t length = a.length(row);
    const bool suits =
        !a.columns.wide && length <= longest_short_row && a.end(row) + register_bytes <= a.entries;
    if (suits) prefetch_ahead(columns + a.begin(row), 128);
    places[row] = static_cast<std::uint16_t>(
        suits ? place_in_registers(columns + a.begin(row), static_cast<int>(length), row)
              : place_singly(a, row));
  }
}

void mark_blocks(const Pattern& a, std::int64_t begin, std::int64_t end, int block_size,
                 std::uint16_t* seen) {
  constexpr int batch = 256;
  constexpr int group = 8;
  const auto ghosts = static_cast<int>(divide_up(a.rows, block_size));
  const double inverse = 1.0 / block_size;
  a.columns.visit([&, rows = a.rows](const auto* columns) {
    int blocks[batch + group];
    for (; begin < end; begin += batch) {
      const auto count = static_cast<int>(lesser<std::int64_t>(batch, end - begin));
      prefetch_ahead(columns + begin, batch * sizeof *columns);
      // A product with the inverse is faster than a division, and the half keeps it exact.
      for (int k = 0; k < count; ++k) {
        const auto column = static_cast<int>(columns[begin + k]);
        const auto block = static_cast<int>((column + 0.5) * inverse);
        blocks[k] = greater(block & -int{column < rows}, ghosts & -int{column >= rows});
      }
      std::fill_n(blocks + count, group, ghosts);
      for (int k = 0; k < count; k += group) {
        int own[group];
        unrolled<group>([&](auto j) { own[j] = blocks[k + j]; });
        unrolled<group>([&](auto j) { seen[own[j]] = 1; });
      }
    }
  });
}

Count sum_asymmetry(const Pattern& given, std::int64_t begin, std::int64_t end) {
  constexpr int batch = 512;
  const Pattern a = given;  // in registers, whatever the stores may alias
  Count total = 0;
  auto row = partition_point(a.rows, [&](std::int64_t r) { return a.end(r) <= begin; });
  for (; begin < end; begin += batch) {
    const auto count = static_cast<int>(lesser<std::int64_t>(batch, end - begin));
    // Each entry gets its row's hash, and one SIMD loop then takes them all.
    std::uint32_t of_rows[batch + label_stride];
    row = label_entries(a, row, a.rows, begin, count, of_rows, [](int of) { return odd_hash(of); });
    a.columns.visit([&](const auto* columns) {
      prefetch_ahead(columns + begin, batch * sizeof *columns);
      for (std::int64_t k = 0; k < count; ++k) {
        const auto column = static_cast<int>(columns[begin + k]);
        const auto own = static_cast<int>(odd_hash(column)) & -int{column < a.rows};
        const auto other = static_cast<int>(of_rows[k]);
        total +=
            static_cast<Count>(std::int64_t{(other & -int{other < own}) - (other & -int{other > own})} * own);
      }
    });
  }
  return total;
}

}  // namespace ksparse::detail
#endif
