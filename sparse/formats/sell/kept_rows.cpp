#include <ksparse/backend/host/prefetch.hpp>
#include <ksparse/backend/host/simd.hpp>
#include <ksparse/formats/sell/kept_rows.hpp>

#include <array>
#include <cstring>

#ifdef KSPARSE_HOST_PASS
#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace ksparse::detail {

namespace {

struct GivenRow {
  std::int64_t begin;
  int length;
};

void read_singly(const SelectedRows source, Span span, const GivenRow* rows, KeptRows& kept) {
  std::size_t count = 0;
  for (int lane = 0, position = span.first; lane < span.count; ++lane, ++position) {
    const GivenRow given = rows[lane];
    for (int k = 0, row = source.row(position); k < given.length; ++k) {
      const int column = source.selection.column(row, position, source.a.column(given.begin + k));
      kept.columns[count] = column;
      kept.places[count] = static_cast<std::uint8_t>(k);
      count += column != Selection::dropped ? 1 : 0;
    }
    kept.starts[lane + 1] = static_cast<int>(count);
  }
}

/// For consecutive rows that keep all their entries and columns.
void read_whole(const Indices& columns, Span span, const GivenRow* rows, KeptRows& kept) {
  constexpr int stride = 32;
  static constexpr auto rising = [] {
    std::array<std::uint8_t, longest_short_row + 1> table{};
    for (std::size_t k = 0; k < table.size(); ++k) table[k] = static_cast<std::uint8_t>(k);
    return table;
  }();
  int count = 0;
  for (int lane = 0; lane < span.count; kept.starts[++lane] = count) {
    for (int place = 0; place < rows[lane].length; place += stride)
      std::memcpy(kept.places + count + place, &rising[place], stride);
    count += rows[lane].length;
  }
  columns.visit([&](const auto* given) {
    prefetch_ahead(given + rows[0].begin, count * static_cast<int>(sizeof *given));
    std::copy_n(given + rows[0].begin, count, kept.columns);
  });
}

#ifdef __AVX2__
using Ints [[gnu::vector_size(32)]] = int;

/// For each byte, the numbers of its set bits, one in each byte from the lowest up.
constexpr auto set_bits = [] {
  std::array<std::uint64_t, 256> table{};
  for (unsigned mask = 0; mask < table.size(); ++mask) {
    for (int bit = 7; bit >= 0; --bit) {
      if ((mask >> bit & 1U) != 0) table[mask] = table[mask] << 8 | bit;
    }
  }
  return table;
}();

/// Appends the chosen ones of a block that starts at `place` in its row. Returns the new count.
inline int append(KeptRows& kept, int count, Ints columns, int place, Ints chosen) {
  const int mask = _mm256_movemask_ps((__m256)chosen);
  const __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(static_cast<std::int64_t>(set_bits[mask])));
  const __m256i packed = _mm256_permutevar8x32_epi32((__m256i)columns, order);
  const std::uint64_t places = set_bits[mask] + place * 0x0101010101010101ULL;
  std::memcpy(kept.columns + count, &packed, sizeof packed);
  std::memcpy(kept.places + count, &places, sizeof places);
  return count + __builtin_popcount(mask);
}

/// Loops over all rows' blocks have no branch to mispredict, and so keep many loads in flight.
template <int Parts>
void read_in_blocks(const SelectedRows& source, Span span, const GivenRow* rows, KeptRows (&kept)[Parts]) {
  constexpr int block = KeptRows::block;
  constexpr int usual = 4;  // blocks that are listed for any row
  std::uint16_t blocks[lane_count * (longest_short_row / block + 1) + usual];  // 256 lane + place
  int listed = 0;
  for (int lane = 0; lane < span.count; ++lane) {
    const int own = greater(1, (rows[lane].length + block - 1) / block);
    for (int k = 0; k < greater(own, +usual); ++k)
      blocks[listed + k] = static_cast<std::uint16_t>(256 * lane + block * k);
    listed += own;
  }
  const Selection selection = source.selection;
  const auto* given = static_cast<const int*>(source.a.columns.data);
  alignas(Ints) int found[std::size(blocks)][block];
  Ints are_placed[std::size(blocks)];
  for (int k = 0; k < listed; ++k) {
    const GivenRow row = rows[blocks[k] / 256];
    const int place = blocks[k] % 256;
    const Ints present = Ints{0, 1, 2, 3, 4, 5, 6, 7} < row.length - place;
    const auto columns = (Ints)_mm256_maskload_epi32(given + row.begin + place, (__m256i)present);
    are_placed[k] = present & (columns < selection.placed);
    const Ints own = columns & are_placed[k];
    std::memcpy(found[k], &own, sizeof own);
  }
  // Plain loads are faster than gather instructions, and the barrier keeps them plain.
  for (int k = 0; k < listed && selection.positions != nullptr; ++k) {
    unrolled<block>([&](auto j) {
      found[k][j] = selection.positions[found[k][j]];
      asm volatile("" ::: "memory");
    });
  }
  int counts[Parts] = {};
  for (int k = 0; k < listed; ++k) {
    const int lane = blocks[k] / 256;
    const int place = blocks[k] % 256;
    Ints columns;
    std::memcpy(&columns, found[k], sizeof columns);
    const Ints placed = are_placed[k];
    for (int p = 0; p < Parts; ++p) {
      const Part part = Parts == 1 ? selection.part : p == 0 ? Part::lower : Part::upper;
      const Ints chosen = placed &
                          (columns > (part == Part::upper ? span.first + lane : Selection::dropped)) &
                          (columns < (part == Part::lower ? span.first + lane : INT_MAX));
      kept[p].starts[lane + 1] = counts[p] = append(kept[p], counts[p], columns, place, chosen);
    }
  }
}
#endif

template <int Parts>
void read_rows(SelectedRows source, Span span, const GivenRow* rows, KeptRows (&kept)[Parts]) {
  source.a.columns.visit([&](const auto* given) {
    for (int lane = 0; lane < span.count; ++lane) prefetch_row(given + rows[lane].begin, rows[lane].length);
  });
#ifdef __AVX2__
  const Selection& selection = source.selection;
  if (!source.a.columns.wide && selection.block_size == 1 && !selection.by_row_order)
    return read_in_blocks(source, span, rows, kept);
#endif
  for (KeptRows& part : kept) {
    read_singly(source, span, rows, part);
    source.selection.part = Part::upper;
  }
}

}  // namespace

template <int Parts>
void read_kept_rows(const SelectedRows& source, Span span, KeptRows (&kept)[Parts]) {
  GivenRow rows[lane_count];
  int longest = 0;
  bool has_long_rows = false;
  for (int lane = 0; lane < span.count; ++lane) {
    const int row = source.row(span.first + lane);
    const std::int64_t length = source.a.length(row);
    has_long_rows = has_long_rows || length > longest_short_row;
    rows[lane] = {source.a.begin(row), length > longest_short_row ? 0 : static_cast<int>(length)};
    longest = greater(longest, rows[lane].length);
  }
  const bool is_whole = source.selection.part == Part::whole && source.selection.positions == nullptr &&
                        source.rows == nullptr && !has_long_rows;
  is_whole ? read_whole(source.a.columns, span, rows, kept[0]) : read_rows(source, span, rows, kept);
  for (KeptRows& part : kept) {
    part.longest = longest;
    part.has_long_rows = has_long_rows;
    part.starts[0] = 0;
    std::fill(part.starts + span.count + 1, std::end(part.starts), part.starts[span.count]);
  }
}

template void read_kept_rows(const SelectedRows&, Span, KeptRows (&)[1]);
template void read_kept_rows(const SelectedRows&, Span, KeptRows (&)[2]);

}  // namespace ksparse::detail
#endif
