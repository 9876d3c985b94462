#include "problems.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace problems {
namespace {

using reference::Entry;
using Table = std::vector<std::vector<double>>;

Sparse empty(int rows) { return {rows, std::vector<std::vector<Entry>>(rows)}; }

Sparse merged(Sparse a) {
  for (auto& row : a.rows) {
    std::stable_sort(row.begin(), row.end(),
                     [](const Entry& i, const Entry& j) { return i.column < j.column; });
    std::vector<Entry> sums;
    for (const Entry& entry : row) {
      if (sums.empty() || sums.back().column != entry.column) sums.push_back({entry.column, 0});
      sums.back().value += entry.value;
    }
    row = sums;
  }
  return a;
}

/// The integrals over [0, 1] of the products of two basis functions, or of their derivatives.
Table integrals(int order, bool first_derived, bool second_derived) {
  const auto coefficients = [&](int node, bool derived) {
    std::vector<double> polynomial{1};
    for (int other = 0; other <= order; ++other) {
      if (other == node) continue;
      polynomial.push_back(0);
      for (std::size_t k = polynomial.size(); k-- > 0;)
        polynomial[k] = ((k > 0 ? order * polynomial[k - 1] : 0) - other * polynomial[k]) / (node - other);
    }
    for (int k = 0; derived && k <= order; ++k) polynomial[k] = k < order ? (k + 1) * polynomial[k + 1] : 0;
    return polynomial;
  };
  Table table(order + 1, std::vector<double>(order + 1));
  for (int i = 0; i <= order; ++i) {
    for (int j = 0; j <= order; ++j) {
      const auto first = coefficients(i, first_derived);
      const auto second = coefficients(j, second_derived);
      long double sum = 0;
      for (int m = 0; m <= order; ++m) {
        for (int n = 0; n <= order; ++n) sum += static_cast<long double>(first[m]) * second[n] / (m + n + 1);
      }
      table[i][j] = static_cast<double>(sum);
    }
  }
  return table;
}

int digit(int number, int base, int place) {
  return place == 0 ? number % base : digit(number / base, base, place - 1);
}

/// The form sum_pq tensor(i, p, j, q) d_p v_i d_q u_j, for `size` unknowns at a node.
Sparse assemble(const Grid& grid, int size, const std::function<double(int, int, int, int)>& tensor,
                const std::function<double(Point)>& factor) {
  const int base = grid.order + 1;
  const int axes = grid.dimensions;
  const int unknowns = base * base * (axes == 3 ? base : 1) * size;
  const Table tables[2][2] = {{integrals(grid.order, false, false), integrals(grid.order, false, true)},
                              {integrals(grid.order, true, false), integrals(grid.order, true, true)}};
  Table element(unknowns, std::vector<double>(unknowns));
  for (int i = 0; i < unknowns; ++i) {
    for (int j = i; j < unknowns; ++j) {
      for (int pair = 0; pair < axes * axes; ++pair) {
        double term = tensor(i % size, pair / axes, j % size, pair % axes);
        for (int axis = 0; axis < axes; ++axis) {
          term *= tables[axis == pair / axes][axis == pair % axes][digit(i / size, base, axis)]
                        [digit(j / size, base, axis)];
        }
        element[j][i] = element[i][j] += term;
      }
    }
  }
  Sparse a = empty(grid.nodes() * size);
  std::vector<int> rows(unknowns);
  for (int cell = 0; cell < grid.cells * grid.cells * (axes == 3 ? grid.cells : 1); ++cell) {
    Point centre{};
    for (int axis = 0; axis < axes; ++axis) centre[axis] = (digit(cell, grid.cells, axis) + 0.5) / grid.cells;
    for (int i = 0; i < unknowns; ++i) {
      int node = 0;
      for (int axis = axes - 1; axis >= 0; --axis)
        node = node * grid.side() + digit(cell, grid.cells, axis) * grid.order + digit(i / size, base, axis);
      rows[i] = node * size + i % size;
    }
    const double own = factor ? factor(centre) : 1;
    for (int i = 0; i < unknowns; ++i) {
      for (int j = 0; j < unknowns; ++j) a.rows[rows[i]].push_back({rows[j], own * element[i][j]});
    }
  }
  return merged(std::move(a));
}

}  // namespace

Point Grid::point(int node) const {
  Point place{};
  for (int axis = 0; axis < dimensions; ++axis) place[axis] = digit(node, side(), axis) / (side() - 1.0);
  return place;
}

Sparse diffusion(const Grid& grid, const std::function<double(Point)>& factor, double across, double angle) {
  const Point along{std::cos(angle), std::sin(angle), 0};
  return assemble(
      grid, 1,
      [&](int, int p, int, int q) { return (p == q ? across : 0) + (1 - across) * along[p] * along[q]; },
      factor);
}

Sparse elasticity(const Grid& grid) {
  return assemble(grid, grid.dimensions,
                  [](int i, int p, int j, int q) {
                    return 1.5 * (i == p && j == q) + (i == j && p == q) + (i == q && j == p);
                  },
                  {});
}

Sparse convection(int side, double diffusivity, Differences differences) {
  Sparse a = empty(side * side);
  for (int row = 0; row < a.size(); ++row) {
    const int place[] = {row % side, row / side};
    const double x = (place[0] + 1.0) / (side + 1);
    const double y = (place[1] + 1.0) / (side + 1);
    const double flow[] = {4 * x * (x - 1) * (1 - 2 * y), -4 * y * (y - 1) * (1 - 2 * x)};
    for (int axis = 0; axis < 2; ++axis) {
      for (const int step : {-1, 1}) {
        const double inflow = -step * flow[axis];
        const double weight = diffusivity * (side + 1) +
                              (differences == Differences::upwind ? std::max(0.0, inflow) : inflow / 2);
        a.rows[row].push_back({row, weight});
        if (place[axis] + step >= 0 && place[axis] + step < side)
          a.rows[row].push_back({row + step * (axis == 0 ? 1 : side), -weight});
      }
    }
  }
  return merged(std::move(a));
}

Sparse drift(int side, double peclet) {
  Sparse a = reference::laplacian(side, 2);
  for (int row = 0; row < a.size(); ++row) {
    reference::Number sum = 0;
    for (auto& entry : a.rows[row]) {
      if (entry.column == row) continue;
      entry.value -= std::max(0.0, entry.column < row ? peclet : -peclet);
      sum += entry.value;
    }
    a.rows[row].front().value = -sum;
  }
  return merged(std::move(a));
}

Sparse stretched_differences(int side, double ratio) {
  Sparse a = empty(side * side);
  const auto spacing = [&](int before) { return std::pow(ratio, static_cast<double>(before) / side); };
  for (int row = 0; row < a.size(); ++row) {
    for (const int stride : {1, side}) {
      const int place = row / stride % side;
      for (const int step : {-1, 1}) {
        const double weight = 2 / (spacing(place) + spacing(place + 1)) / spacing(place + (step + 1) / 2);
        a.rows[row].push_back({row, weight});
        if (place + step >= 0 && place + step < side) a.rows[row].push_back({row + step * stride, -weight});
      }
    }
  }
  return merged(std::move(a));
}

std::vector<int> nodes_by_entity(const Grid& grid) {
  const auto key = [&](int node) {
    const int x = node % grid.side();
    const int y = node / grid.side();
    return std::tuple(x % grid.order > 0, y % grid.order > 0, y / grid.order, x / grid.order, node);
  };
  std::vector<int> nodes(grid.nodes());
  std::iota(nodes.begin(), nodes.end(), 0);
  std::sort(nodes.begin(), nodes.end(), [&](int i, int j) { return key(i) < key(j); });
  return nodes;
}

Sparse selected(const Sparse& a, const std::vector<int>& rows) {
  Sparse part = empty(static_cast<int>(rows.size()));
  std::vector<int> places(a.size(), -1);
  for (int place = 0; place < part.size(); ++place) places[rows[place]] = place;
  for (int place = 0; place < part.size(); ++place) {
    for (const Entry& entry : a.rows[rows[place]]) {
      if (places[entry.column] >= 0) part.rows[place].push_back({places[entry.column], entry.value});
    }
  }
  return merged(std::move(part));
}

Sparse clamped(Sparse a, const Grid& grid, Constraint how, int only) {
  const int size = a.size() / grid.nodes();
  const auto is_fixed = [&](int row) {
    return row / size % grid.side() == 0 && (only < 0 || row % size == only);
  };
  for (int row = 0; row < a.size(); ++row) {
    auto& entries = a.rows[row];
    if (how == Constraint::penalty) {
      for (Entry& entry : entries) entry.value += entry.column == row && is_fixed(row) ? 1e30 : 0;
    } else if (is_fixed(row)) {
      entries = {{row, 1}};
    } else if (how == Constraint::identity_rows_and_columns) {
      entries.erase(
          std::remove_if(entries.begin(), entries.end(), [&](const Entry& e) { return is_fixed(e.column); }),
          entries.end());
    }
  }
  return a;
}

Sparse side_by_side(Sparse a, const Sparse& b) {
  for (auto row : b.rows) {
    for (Entry& entry : row) entry.column += a.cols;
    a.rows.push_back(row);
  }
  a.cols += b.cols;
  return a;
}

Sparse product(const Sparse& a, const Sparse& b) {
  Sparse c{b.cols, std::vector<std::vector<Entry>>(a.size())};
  for (int row = 0; row < a.size(); ++row) {
    for (const Entry& left : a.rows[row]) {
      for (const Entry& right : b.rows[left.column])
        c.rows[row].push_back({right.column, left.value * right.value});
    }
  }
  return merged(std::move(c));
}

double difference(const Sparse& found, const Sparse& expected) {
  if (found.size() != expected.size() || found.cols != expected.cols) return INFINITY;
  Sparse change = found;
  double largest = 0;
  for (int row = 0; row < found.size(); ++row) {
    for (const Entry& entry : expected.rows[row]) {
      change.rows[row].push_back({entry.column, -entry.value});
      largest = std::max(largest, std::abs(entry.value));
    }
  }
  double most = 0;
  for (const auto& row : merged(std::move(change)).rows) {
    for (const Entry& entry : row)
      most = std::isnan(std::abs(entry.value)) ? INFINITY : std::max(most, std::abs(entry.value));
  }
  return most / largest;
}

Sparse changed(Sparse a, const std::function<reference::Number(int, int, reference::Number)>& change) {
  for (int row = 0; row < a.size(); ++row) {
    for (Entry& entry : a.rows[row]) entry.value = change(row, entry.column, entry.value);
  }
  return a;
}

}  // namespace problems
