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

}  // namespace

ColumnScan scan_pairs(const Pattern& a, std::int64_t begin, std::int64_t end) {
  ColumnScan found{};
  a.columns.visit([&](const auto* columns) {
    using Unsigned = std::make_unsigned_t<std::decay_t<decltype(*columns)>>;
    const auto* own = reinterpret_cast<const Unsigned*>(columns);
    const std::int64_t whole = lesser(end, a.entries / 2);
    Count hash = whole < end ? hash_of_pair(own[2 * whole], own[2 * whole], whole) : 0;
    for (std::int64_t pair = begin; pair < whole; ++pair) {
      prefetch_ahead(own + 2 * pair, 1);
      hash += hash_of_pair(own[2 * pair], own[2 * pair + 1], pair);
    }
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

}  // namespace ksparse::detail
#endif
