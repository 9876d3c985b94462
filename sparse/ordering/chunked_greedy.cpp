#include <ksparse/backend/host/prefetch.hpp>
#include <ksparse/ordering/chunked_greedy.hpp>

#include <climits>

#if defined(__AVX2__) && defined(KSPARSE_HOST_PASS)
#define KSPARSE_GATHERS_COLOURS
#include <immintrin.h>
#endif

namespace ksparse::detail {
namespace {

#ifdef KSPARSE_GATHERS_COLOURS
/// The lowest colour that no neighbour has, or 31 if that is higher; no_colour if the vertex is blocked.
template <class Blocks>
int lowest_by_gathers(const ChunkedGreedy& greedy, const int* columns, std::int64_t length, Blocks blocks) {
  using Ints [[gnu::vector_size(32)]] = int;
  Ints taken{};
  for (int k = 0; k < length; k += 8) {
    const Ints present = Ints{0, 1, 2, 3, 4, 5, 6, 7} < static_cast<int>(length - k);
    const auto others = (Ints)_mm256_maskload_epi32(columns + k, (__m256i)present);
    const Ints inside = present & (others < greedy.edges.rows);
    const __m256i colours = _mm256_mask_i32gather_epi32(_mm256_set1_epi32(no_colour), greedy.colours,
                                                        (__m256i)others, (__m256i)inside, sizeof(int));
    // A shift by no_colour or by over 31 gives 0, and the sign is left for the blocks.
    taken |= ((Ints)_mm256_sllv_epi32(_mm256_set1_epi32(1), colours) & INT_MAX) | (inside & blocks(others));
  }
  const __m128i half = _mm256_castsi256_si128((__m256i)taken) | _mm256_extracti128_si256((__m256i)taken, 1);
  const auto pair = static_cast<std::uint64_t>(half[0] | half[1]);
  const auto all = static_cast<int>(pair | pair >> 32);
  return all < 0 ? no_colour : __builtin_ctz(~all);
}
#endif

/// Gives a vertex the lowest colour that no neighbour has, unless `blocks(neighbour)` holds for one.
template <class Column, class Blocks>
int colour_vertex(const ChunkedGreedy greedy, const Column* columns, int vertex, Blocks blocks) {
  constexpr unsigned window = 63;  // of colours; the last bit takes all others
  const std::int64_t begin = greedy.edges.begin(vertex);
  const std::int64_t end = greedy.edges.end(vertex);
  const auto neighbour = [&](std::int64_t k) {
    return columns[k] < greedy.edges.rows ? static_cast<int>(columns[k]) : vertex;
  };
  prefetch_ahead(columns + begin, 128);
#ifdef KSPARSE_GATHERS_COLOURS
  if constexpr (sizeof(Column) == sizeof(int)) {
    const int lowest = end - begin <= longest_short_row
                           ? lowest_by_gathers(greedy, columns + begin, end - begin, blocks)
                           : 31;
    if (lowest < 31) return lowest == no_colour ? no_colour : greedy.colours[vertex] = lowest;
  }
#endif
  for (unsigned base = 0;; base += window) {
    Count taken = 0;
    bool is_blocked = false;
    for (std::int64_t k = begin; k < end; ++k) {
      const int other = neighbour(k);
      is_blocked |= blocks(other) != 0;
      taken |= Count{1} << lesser(
                   static_cast<unsigned>(__atomic_load_n(greedy.colours + other, __ATOMIC_RELAXED)) - base,
                   +window);
    }
    if (is_blocked) return no_colour;
    const unsigned lowest = lowest_clear_bit(taken & ~(Count{1} << window));
    if (lowest < window) return greedy.colours[vertex] = static_cast<int>(base + lowest);
  }
}

/// The same for those of [first, first + chunk_length) that have no colour yet. Returns the highest.
template <class Blocks>
int colour_remaining(const ChunkedGreedy greedy, std::int64_t first, Blocks blocks) {
  const std::int64_t last = lesser<std::int64_t>(first + ChunkedGreedy::chunk_length, greedy.edges.rows);
  int highest = no_colour;
  greedy.edges.columns.visit([&](const auto* columns) {
    for (auto vertex = static_cast<int>(first); vertex < last; ++vertex) {
      if (greedy.colours[vertex] == no_colour)
        highest = greater(highest, colour_vertex(greedy, columns, vertex, blocks));
    }
  });
  return highest;
}

constexpr auto never = [](auto other) { return decltype(other){}; };

}  // namespace

int ChunkedGreedy::colour_chunk(std::int64_t chunk) const {
  const auto first = static_cast<int>(chunk * chunk_length);
  return colour_remaining(*this, first, [first](auto other) {
    constexpr int round_bits = (count - 1) * chunk_length;
    return (((other ^ first) & round_bits) == 0) & (other < first);
  });
}

int ChunkedGreedy::finish_round(int round) const {
  int highest = no_colour;
  for (std::int64_t chunk = round; chunk * chunk_length < edges.rows; chunk += count)
    highest = greater(highest, colour_remaining(*this, chunk * chunk_length, never));
  return highest;
}

int ChunkedGreedy::colour_in_turn(const int* vertices, std::int64_t size) const {
  // Long rows may need any number of colours, so they are marked in an array, in one pass.
  std::vector<int> taken_by(size + 1, -1);
  int highest = no_colour;
  for (std::int64_t k = 0; k < size; ++k) {
    const int vertex = vertices[k];
    each_neighbour(edges, vertex, [&](int other) { taken_by[colours[other] + 1] = vertex; });
    int colour = 0;
    while (colour <= highest && taken_by[colour + 1] == vertex) ++colour;
    highest = greater(highest, colours[vertex] = colour);
  }
  return highest;
}

}  // namespace ksparse::detail
