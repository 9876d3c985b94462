#include "reference.hpp"

#include <algorithm>
#include <cmath>

namespace reference {

Number Sparse::at(int row, int column) const {
  Number sum;
  for (const Entry& entry : rows[row]) sum += entry.column == column ? entry.value : 0;
  return sum;
}

Sparse dense(const std::vector<Vector>& rows) {
  Sparse a{static_cast<int>(rows.at(0).size()), {}};
  for (const Vector& row : rows) {
    a.rows.emplace_back();
    for (int column = 0; column < a.cols; ++column) {
      if (row[column] != 0.0) a.rows.back().push_back({column, row[column]});
    }
  }
  return a;
}

Sparse transposed(const Sparse& a) {
  Sparse result{a.size(), std::vector<std::vector<Entry>>(a.cols)};
  for (int row = 0; row < a.size(); ++row) {
    for (const Entry& entry : a.rows[row]) result.rows[entry.column].push_back({row, entry.value});
  }
  return result;
}

Sparse conjugated(Sparse a) {
  for (auto& row : a.rows) {
    for (Entry& entry : row) entry.value = std::conj(entry.value);
  }
  return a;
}

Sparse laplacian(int side, int dimensions) {
  const auto size = static_cast<int>(std::pow(side, dimensions));
  Sparse a{size, std::vector<std::vector<Entry>>(size)};
  for (int row = 0; row < size; ++row) {
    a.rows[row].push_back({row, 2.0 * dimensions});
    for (int step = 1; step < size; step *= side) {
      if (row / step % side > 0) a.rows[row].push_back({row - step, -1});
      if (row / step % side < side - 1) a.rows[row].push_back({row + step, -1});
    }
  }
  return a;
}

namespace {

Number row_product(const std::vector<Entry>& row, const Vector& x) {
  Number sum;
  for (const Entry& entry : row) sum += entry.value * x.at(entry.column);
  return sum;
}

/// Gaussian elimination on rows that end with their right-hand sides. Zeros if singular.
Vector solve(std::vector<Vector> rows) {
  const std::size_t size = rows.size();
  Vector x(size);
  for (std::size_t k = 0; k < size; ++k) {
    for (std::size_t i = k; i < size; ++i) {
      if (std::abs(rows[i][k]) > std::abs(rows[k][k])) std::swap(rows[i], rows[k]);
    }
    if (rows[k][k] == 0.0) return x;
    for (std::size_t i = 0; i < size; ++i) {
      const Number factor = i == k ? 0 : rows[i][k] / rows[k][k];
      for (std::size_t j = 0; j <= size; ++j) rows[i][j] -= factor * rows[k][j];
    }
  }
  for (std::size_t k = 0; k < size; ++k) x[k] = rows[k][size] / rows[k][k];
  return x;
}

}  // namespace

Vector multiply(const Sparse& a, const Vector& x) {
  Vector y;
  for (const auto& row : a.rows) y.push_back(row_product(row, x));
  return y;
}

void sweep(const Sparse& a, const Vector& b, Vector& x, const std::vector<int>& order, double omega,
           int block_size, const Vector& diagonal) {
  std::vector<bool> done(a.size());
  for (const int row : order) {
    const int first = row - row % block_size;
    if (done[first]) continue;
    done[first] = true;
    std::vector<Vector> system(block_size);
    for (int i = 0; i < block_size; ++i) {
      for (int j = 0; j < block_size; ++j) {
        system[i].push_back(i == j && !diagonal.empty() ? diagonal[first + i] : a.at(first + i, first + j));
      }
      system[i].push_back(b[first + i] - row_product(a.rows[first + i], x));
    }
    const Vector step = solve(system);
    for (int i = 0; i < block_size; ++i) x[first + i] += omega * step[i];
  }
}

double error(const Vector& found, const Vector& expected) {
  if (found.size() != expected.size()) return INFINITY;
  double difference = 0;
  double largest = 1e-300;
  for (std::size_t k = 0; k < found.size(); ++k) {
    if (std::isnan(std::abs(found[k] - expected[k]))) return NAN;
    difference = std::max(difference, std::abs(found[k] - expected[k]));
    largest = std::max(largest, std::abs(expected[k]));
  }
  return difference / largest;
}

double norm(const Vector& x) {
  double length = 0;
  for (const Number& value : x) length = std::hypot(length, std::abs(value));
  return length;
}

double relative_residual(const Sparse& a, const Vector& b, const Vector& x) {
  Vector r = multiply(a, x);
  for (std::size_t k = 0; k < r.size(); ++k) r[k] -= b[k];
  return norm(r) / norm(b);
}

int draw(Random& random, int least, int most) {
  return least + static_cast<int>(random() % (most - least + 1));
}

Vector random_vector(Random& random, int size, bool complex) {
  Vector x(size);
  for (Number& value : x)
    value = {draw(random, -999, 999) / 1024.0, complex ? draw(random, -999, 999) / 1024.0 : 0};
  return x;
}

Sparse revalued(Random& random, Sparse a, bool complex) {
  for (int row = 0; row < a.size(); ++row) {
    const Vector values = random_vector(random, static_cast<int>(a.rows[row].size()), complex);
    for (std::size_t k = 0; k < values.size(); ++k) {
      Entry& entry = a.rows[row][k];
      entry.value = values[k] + (entry.column == row ? 2.0 * static_cast<double>(values.size()) : 0);
    }
  }
  return a;
}

Sparse random_matrix(Random& random, bool complex, int ghosts, int multiple) {
  enum { scattered, banded, nodes, long_rows, far, shapes };
  const int shape = draw(random, 0, shapes - 1);
  const int node = shape == nodes ? draw(random, 2, 4) : 1;
  const int most = shape == far && draw(random, 0, 3) == 0 ? 80000 : draw(random, 0, 4) == 0 ? 40 : 3000;
  const int count =
      multiple * std::max(1, draw(random, most * 7 / 8 * (most > 3000), most) / multiple / node);
  const int width = count + (ghosts + node - 1) / node;
  std::vector<int> offsets(draw(random, 1, 6));
  for (int& offset : offsets) offset = draw(random, -60, 60);
  const bool symmetric = draw(random, 0, 1) == 0;
  const bool on_diagonals = shape == banded || (shape == nodes && draw(random, 0, 2) > 0);

  std::vector<std::vector<int>> graph(count);
  for (int i = 0; i < count; ++i) {
    const auto link = [&](int j) {
      if (j < 0 || j >= width) return;
      graph[i].push_back(j);
      if (symmetric && j < count && j != i) graph[j].push_back(i);
    };
    link(i);
    if (on_diagonals) {
      for (const int offset : offsets) link(draw(random, 0, 99) > 0 ? i + offset : -1);
      continue;
    }
    const bool is_long = shape == long_rows && draw(random, 0, 200) == 0;
    for (int k = is_long ? draw(random, 250, 3500) : draw(random, 0, most > 3000 ? 3 : 12); k > 0; --k) {
      link(draw(random, 0, width - 1));
    }
  }
  const bool tidy = draw(random, 0, 2) > 0;
  Sparse a{width * node, {}};
  for (auto& columns : graph) {
    std::shuffle(columns.begin(), columns.end(), random);
    if (tidy) {
      std::sort(columns.begin(), columns.end());
      columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
    }
    std::vector<Entry> row;
    for (const int column : columns) {
      for (int k = 0; k < node; ++k) row.push_back({column * node + k, 0});
    }
    a.rows.insert(a.rows.end(), node, row);
  }
  return revalued(random, a, complex);
}

}  // namespace reference
