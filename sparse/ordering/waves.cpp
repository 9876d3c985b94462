#include <ksparse/ordering/waves.hpp>

namespace ksparse::detail {
namespace {

/// Gives a vertex the lowest colour that no neighbour has, unless `blocks(neighbour)` holds for one.
template <class Column, class Blocks>
int paint(const Waves waves, const Column* columns, int vertex, Blocks blocks) {
  constexpr unsigned window = 63;  // of colours; the last bit takes all others
  const std::int64_t begin = waves.edges.begin(vertex);
  const std::int64_t end = waves.edges.end(vertex);
  for (unsigned base = 0;; base += window) {
    Count taken = 0;
    bool is_blocked = false;
    for (std::int64_t k = begin; k < end; ++k) {
      const int other = columns[k] < waves.edges.rows ? static_cast<int>(columns[k]) : vertex;
      is_blocked |= blocks(other);
      taken |= Count{1} << lesser(static_cast<unsigned>(peek(waves.colours[other])) - base, +window);
    }
    if (is_blocked) return no_colour;
    const unsigned lowest = lowest_clear_bit(taken & ~(Count{1} << window));
    if (lowest < window) return waves.colours[vertex] = static_cast<int>(base + lowest);
  }
}

/// The same for those of [first, first + run_length) that have no colour yet. Returns the highest.
template <class Blocks>
int paint_run(const Waves waves, std::int64_t first, Blocks blocks) {
  const std::int64_t last = lesser<std::int64_t>(first + Waves::run_length, waves.edges.rows);
  int highest = no_colour;
  waves.edges.columns.visit([&](const auto* columns) {
    for (auto vertex = static_cast<int>(first); vertex < last; ++vertex) {
      if (waves.colours[vertex] == no_colour)
        highest = greater(highest, paint(waves, columns, vertex, blocks));
    }
  });
  return highest;
}

constexpr auto never = [](int) { return false; };

}  // namespace

int Waves::colour_run(std::int64_t run) const {
  const auto first = static_cast<int>(run * run_length);
  constexpr int wave_bits = (count - 1) * run_length;
  return paint_run(*this, first,
                   [first](int other) { return (((other ^ first) & wave_bits) == 0) & (other < first); });
}

int Waves::finish_wave(int wave) const {
  int highest = no_colour;
  for (std::int64_t run = wave; run * run_length < edges.rows; run += count)
    highest = greater(highest, paint_run(*this, run * run_length, never));
  return highest;
}

int Waves::colour_in_turn(const int* vertices, std::int64_t size) const {
  int highest = no_colour;
  edges.columns.visit([&](const auto* columns) {
    for (std::int64_t k = 0; k < size; ++k)
      highest = greater(highest, paint(*this, columns, vertices[k], never));
  });
  return highest;
}

}  // namespace ksparse::detail
