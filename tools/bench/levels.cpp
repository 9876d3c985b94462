// Matrices like the last levels of a multigrid: few rows, which may be long.

#include <array>
#include <cmath>
#include <random>

#include "contest.hpp"

namespace bench {
namespace {

/// Random points of a periodic cube, numbered along one axis. Those within a distance that gives rows of
/// about `length` are coupled.
ksparse::HostMatrix level(int rows, int length) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> draw;
  std::vector<std::array<double, 3>> points(rows);
  for (int row = 0; row < rows; ++row) points[row] = {1.0 * row / rows, draw(random), draw(random)};
  const double reach = std::cbrt(1.0 * length / rows) / 2;
  ksparse::HostMatrix a{rows, rows, false, {0}, {}, {}, {}};
  for (int row = 0; row < rows; ++row) {
    const auto is_near = [&](int other, int axis) {
      const double distance = std::abs(points[row][axis] - points[other][axis]);
      return std::min(distance, 1 - distance) <= reach;
    };
    for (int other = 0; other < rows; ++other) {
      if (is_near(other, 0) && is_near(other, 1) && is_near(other, 2)) a.columns.push_back(other);
    }
    const auto count = static_cast<double>(a.columns.size() - a.values.size());
    for (auto k = a.values.size(); k < a.columns.size(); ++k)
      a.values.push_back(a.columns[k] == row ? count : -1);
    a.row_offsets.push_back(static_cast<std::int64_t>(a.columns.size()));
  }
  return a;
}

}  // namespace

void race_levels(const std::vector<Peer>& peers, int rounds, const Report& report) {
  for (const auto& [rows, length] : {std::pair(100, 20),
                                     {100, 100},
                                     {720, 30},
                                     {720, 720},
                                     {3000, 50},
                                     {3000, 400},
                                     {10000, 50},
                                     {10000, 300}}) {
    Contest("level:" + std::to_string(rows) + "x" + std::to_string(length), level(rows, length), peers,
            rounds, report)
        .sgs();
  }
}

}  // namespace bench
