#include <ksparse/ordering/cycle.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ksparse::detail {
namespace {

constexpr int longest_optional_period = 64;
constexpr int largest_step = 32;

/// The symmetric sweep is M = A + L D^-1 U, and on a smooth vector the last term is the mean square of a
/// row's weight in U. CG's iterations grow with the root of that: it is 1/2 in natural order, and 0.71 for
/// red-black.
double estimate(const std::vector<OffDiagonal>& diagonals, const Cycle& cycle, const SweepCost& cost) {
  std::vector<double> by_distance(cycle.period);  // from a vertex's colour to its neighbour's
  for (const auto& [offset, weight] : diagonals) {
    const auto distance = static_cast<std::int64_t>(offset) * cycle.step % cycle.period;
    by_distance[distance] += weight;
    by_distance[cycle.period - distance] += weight;
  }
  double later = 0;
  double squares = 0;
  int neighbouring_colours = 0;
  for (const double weight : by_distance) {
    later += weight;
    squares += later * later;
    neighbouring_colours += weight > 0 ? 1 : 0;
  }
  return std::sqrt(squares / cycle.period) *
         (cost.fixed + cycle.period * cost.per_colour + neighbouring_colours * cost.per_neighbouring_colour);
}

}  // namespace

std::optional<Cycle> choose_cycle(const std::vector<OffDiagonal>& diagonals, const SweepCost& cost) {
  if (diagonals.empty()) return Cycle{1, 1};
  const int longest_period = 4 * static_cast<int>(diagonals.size()) + 8;
  std::optional<Cycle> best;
  double least = 0;
  for (int period = 2; period <= (best ? longest_optional_period : longest_period); ++period) {
    const auto joins_a_colour = [&](const OffDiagonal& diagonal) { return diagonal.offset % period == 0; };
    if (std::any_of(diagonals.begin(), diagonals.end(), joins_a_colour)) continue;
    for (int step = 1; step <= std::min(period / 2, largest_step); ++step) {
      if (std::gcd(step, period) != 1) continue;
      const double time = estimate(diagonals, {period, step}, cost);
      if (best && time >= least) continue;
      best = Cycle{period, step};
      least = time;
    }
  }
  return best;
}

}  // namespace ksparse::detail
