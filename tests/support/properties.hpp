#pragma once

// Seeded comparisons with the reference on random shapes, for any matrix type and vector scalar.

#include <algorithm>
#include <numeric>

#include "device.hpp"

namespace testing {

/// Blocks `use(view)` on columns that are laid out by rows or by columns, and returns what they then hold.
template <class Scalar, class Use>
std::vector<Vector> with_vectors(Random& random, const std::vector<Vector>& columns, Use use) {
  using Strided = Kokkos::View<Scalar**, Kokkos::LayoutStride, Device>;
  const Strided view =
      draw(random, 0, 2) == 0
          ? Strided(upload_columns<Kokkos::View<Scalar**, Kokkos::LayoutRight, Device>>(columns))
          : Strided(upload_columns<Vectors<Scalar>>(columns));
  use(view);
  std::vector<Vector> results(columns.size());
  for (std::size_t j = 0; j < columns.size(); ++j) results[j] = download(view, static_cast<int>(j));
  return results;
}

inline int draw_width(Random& random) { return std::vector{1, 1, 1, 1, 2, 3, 8, 17}[draw(random, 0, 7)]; }

/// Checks a plan for `a`, and the one-off product, in the given modes.
template <class Scalar, class M>
void check_products(Random& random, const ksparse::SpmvPlan<M>& plan, const Sparse& a,
                    std::initializer_list<ksparse::Mode> modes) {
  using ksparse::Mode;
  const Space space;
  for (const Mode mode : modes) {
    const Sparse turned = mode == Mode::normal || mode == Mode::conjugate ? a : transposed(a);
    const Sparse op = mode == Mode::normal || mode == Mode::transpose ? turned : conjugated(turned);
    const int width = a.size() > 10000 ? 1 : draw_width(random);
    const Number alpha(draw(random, 1, 5) / 2.0, is_complex<Scalar> ? draw(random, -1, 1) : 0);
    const Number beta = draw(random, -1, 1) * 1.0 * Number(2.5, is_complex<Scalar> ? 1 : 0);
    const auto x = random_columns(random, op.cols, width, is_complex<Scalar>);
    const auto y = random_columns(random, op.size(), width, is_complex<Scalar>);
    for (const bool planned : {false, true}) {
      std::vector<Vector> found;
      with_vectors<Scalar>(random, x, [&](const auto& x_view) {
        found = with_vectors<Scalar>(random, y, [&](const auto& y_view) {
          const auto factor = [](Number value) {
            return ksparse::detail::from_parts<Scalar>(value.real(), value.imag());
          };
          if (planned) return plan.apply(space, factor(alpha), x_view, factor(beta), y_view, mode);
          ksparse::spmv(space, factor(alpha), upload<M>(a), x_view, factor(beta), y_view, mode);
        });
      });
      for (int j = 0; j < width; ++j) {
        Vector expected = multiply(op, x[j]);
        for (int i = 0; i < op.size(); ++i) expected[i] = alpha * expected[i] + beta * y[j][i];
        CAPTURE(mode, planned, j, width);
        REQUIRE(error(found[j], expected) < tolerance<Scalar>);
      }
    }
  }
}

template <class M, class Scalar = typename M::value_type>
void check_random_product(int seed, const ksparse::SpmvOptions& options = {}) {
  using ksparse::Mode;
  CAPTURE(seed);
  constexpr bool complex = is_complex<typename M::value_type>;
  Random random(seed);
  Sparse a = random_matrix(random, complex, draw(random, 0, 1) * draw(random, 0, 500));
  if (draw(random, 0, 2) == 0) a = transposed(a);
  ksparse::SpmvPlan plan(Space(), upload<M>(a), options);
  if (options.storage != StorageKind::automatic) CHECK(plan.choice().kind == options.storage);
  check_products<Scalar>(random, plan, a, {Mode::normal, Mode::transpose});
  plan.update_values(Space(), upload<M>(a = revalued(random, a, complex)));
  check_products<Scalar>(random, plan, a, {Mode::conjugate, Mode::conjugate_transpose});
}

/// x += h, after Jacobi iterations from zero on (D / omega + the triangle before each row) h = b - A x.
inline void two_stage_sweep(const Sparse& a, const Vector& b, Vector& x, const std::vector<int>& order,
                            bool forward, double omega, const ksparse::GaussSeidelOptions& options,
                            const Vector& diagonal) {
  const int size = options.block_size;
  const Vector product = multiply(a, x);
  Sparse blocks{a.cols, std::vector<std::vector<Entry>>(a.size())};
  Sparse triangle = blocks;
  for (int row = 0; row < a.size(); ++row) {
    for (const Entry& entry : a.rows[row]) {
      if (entry.column / size == row / size) {
        blocks.rows[row].push_back(entry);
      } else if ((entry.column < row) == forward) {
        triangle.rows[row].push_back(entry);
      }
    }
  }
  Vector h(a.cols);
  for (int inner = 0; inner <= options.inner_sweeps; ++inner) {
    Vector rest = multiply(triangle, h);
    for (int row = 0; row < a.size(); ++row) rest[row] = b[row] - product[row] - rest[row];
    Vector step(a.cols);
    sweep(blocks, rest, step, order, omega, size, diagonal);
    for (int row = 0; row < a.size(); ++row) h[row] += options.inner_damping * (step[row] - h[row]);
  }
  for (int row = 0; row < a.size(); ++row) x[row] += h[row];
}

/// What a smoother's call should leave in x.
inline Vector expected_sweeps(const Sparse& a, const Vector& b, const Vector& given,
                              const std::vector<int>& order, const ksparse::GaussSeidelOptions& options,
                              const ksparse::SweepOptions& how, const Vector& diagonal, Vector& residual) {
  using ksparse::Direction;
  Vector x = how.guess == ksparse::Guess::zero ? Vector(a.cols) : given;
  const double omega = how.omega.value_or(options.omega);
  for (int half = 0; half < 2 * how.sweeps; ++half) {
    const bool forward = half % 2 == 0;
    if (how.direction == (forward ? Direction::backward : Direction::forward)) continue;
    if (options.kind == ksparse::SmootherKind::two_stage) {
      two_stage_sweep(a, b, x, order, forward, omega, options, diagonal);
    } else {
      sweep(a, b, x, forward ? order : std::vector(order.rbegin(), order.rend()), omega, options.block_size,
            diagonal);
    }
  }
  const Vector product = multiply(a, x);
  Vector result = given;
  for (const int row : order) {
    result[row] = x[row];
    residual[row] = b[row] - product[row];
  }
  return result;
}

inline ksparse::GaussSeidelOptions random_options(Random& random, int block_size, int rows) {
  using Kind = ksparse::SmootherKind;
  ksparse::GaussSeidelOptions options;
  options.kind = std::vector{Kind::point,   Kind::point,     Kind::cluster,
                             Kind::cluster, Kind::two_stage, Kind::sequential}[draw(random, 0, 5)];
  options.block_size = block_size;
  options.cluster_size = draw(random, 0, 40);
  options.omega = draw(random, 0, 1) == 0 ? 1 : 0.75;
  options.inner_sweeps = draw(random, 0, 3);
  options.inner_damping = draw(random, 0, 1) == 0 ? 1 : 0.875;
  if (draw(random, 0, 4) == 0) options.diagonal = ksparse::DiagonalKind::l1;
  if (draw(random, 0, 4) == 0) options.precision = ksparse::Precision::single;  // exact for these values
  if (draw(random, 0, 4) == 0) {
    options.rows.emplace();
    for (int row = rows - 1, wanted = 0; row >= 0; --row) {
      if (row % block_size == block_size - 1) wanted = draw(random, 0, 2);
      if (wanted > 0) options.rows->push_back(row);
    }
  }
  return options;
}

/// Options that leave the order to the smoother.
inline ksparse::GaussSeidelOptions random_free_options(Random& random) {
  auto options = random_options(random, 1, 0);
  options.kind = ksparse::SmootherKind::automatic;
  options.cluster_size = 0;
  options.rows.reset();
  return options;
}

/// Sets a smoother up on the pattern of `a`, renews its values, and checks random calls after each.
template <class M, class Scalar = typename M::value_type>
ksparse::GaussSeidel<M> check_smoother(Random& random, Sparse a, const ksparse::GaussSeidelOptions& options) {
  using Value = typename M::value_type;
  const Space space;
  const bool own_diagonal = draw(random, 0, 5) == 0;
  CAPTURE(a.size(), a.cols, options.kind, options.block_size, own_diagonal, options.rows.has_value());
  ksparse::GaussSeidel<M> smoother;
  for (int round = 0; round < 2; ++round) {
    a = revalued(random, a, is_complex<Value>);
    Vector diagonal(a.size());
    for (int row = 0; row < a.size(); ++row) diagonal[row] = a.at(row, row) * (own_diagonal ? 2.0 : 1.0);
    const auto given = vector_of<Value>(diagonal);
    if (own_diagonal) diagonal = download(given);
    if (round == 0) {
      smoother = own_diagonal ? ksparse::GaussSeidel(space, upload<M>(a), options, given)
                              : ksparse::GaussSeidel(space, upload<M>(a), options);
    } else {
      own_diagonal ? smoother.update_values(space, upload<M>(a), given)
                   : smoother.update_values(space, upload<M>(a));
    }
    for (int row = 0; row < a.size() && options.diagonal == ksparse::DiagonalKind::l1; ++row) {
      double ghosts = 0;
      for (const Entry& entry : a.rows[row]) ghosts += entry.column >= a.size() ? std::abs(entry.value) : 0;
      diagonal[row] *= 1 + ghosts / std::abs(diagonal[row]);
    }
    const std::vector<int> order = smoother.ordering();
    REQUIRE(order.size() == (options.rows ? options.rows->size() : a.rows.size()));

    for (int call = 0; call < (a.size() > 10000 ? 1 : 3); ++call) {
      ksparse::SweepOptions how;
      if (call > 0) {
        how = {static_cast<ksparse::Direction>(draw(random, 0, 2)),
               std::vector{0, 1, 1, 1, 2, 3}[draw(random, 0, 5)],
               static_cast<ksparse::Guess>(draw(random, 0, 1)),
               draw(random, 0, 1) == 0 ? std::optional(1.25) : std::nullopt};
      }
      const bool with_residual = call > 0 && draw(random, 0, 1) == 0;
      const int width = a.size() > 10000 ? 1 : std::min(draw_width(random), a.size() > 3000 ? 5 : 9);
      const auto b = random_columns(random, a.size(), width, is_complex<Scalar>);
      const auto x = random_columns(random, a.cols, width, is_complex<Scalar>);
      const auto b_view = upload_columns<Vectors<Scalar>>(b);
      const auto r_view = upload_columns<Vectors<Scalar>>(b);
      const auto found = with_vectors<Scalar>(random, x, [&](const auto& x_view) {
        // From zero a repeat changes nothing, and a GPU then replays it.
        for (int repeat = how.guess == ksparse::Guess::zero ? 3 : 1; repeat > 0; --repeat) {
          with_residual ? smoother.apply_with_residual(space, b_view, x_view, r_view, how)
                        : smoother.apply(space, b_view, x_view, how);
        }
      });
      for (int j = 0; j < width; ++j) {
        CAPTURE(round, how.direction, how.sweeps, how.guess, width, j);
        Vector residual = b[j];
        REQUIRE(error(found[j], expected_sweeps(a, b[j], x[j], order, options, how, diagonal, residual)) <
                tolerance<Scalar>);
        if (!with_residual) continue;
        Vector difference = download(r_view, j);
        for (int row = 0; row < a.size(); ++row) difference[row] -= residual[row];
        REQUIRE(norm(difference) < 10 * tolerance<Scalar> * (norm(b[j]) + norm(multiply(a, x[j]))));
      }
    }
  }
  return smoother;
}

template <class M, class Scalar = typename M::value_type>
void check_random_smoother(int seed, StorageKind storage = StorageKind::automatic) {
  CAPTURE(seed);
  Random random(seed);
  const int block_size = std::max(1, draw(random, -6, 5));
  const Sparse a = random_matrix(random, is_complex<typename M::value_type>,
                                 draw(random, 0, 1) * draw(random, 0, 200), block_size);
  auto options = random_options(random, block_size, a.size());
  options.storage = storage;
  const auto smoother = check_smoother<M, Scalar>(random, a, options);
  if (storage != StorageKind::automatic) CHECK(smoother.choice().kind == storage);
}

/// Diagonals that suit DIA, with holes, on any number of rows, sorted or not, with or without ghosts.
inline Sparse random_diagonals(Random& random, int ghosts, int more = 0) {
  const int size = draw(random, 1024, 2600) + 120 * more;
  Sparse a{size + ghosts, std::vector<std::vector<Entry>>(size)};
  std::vector<int> distances =
      std::vector<std::vector<int>>{{1}, {1}, {32}, {1, 2, 3}, {2, 31}}[draw(random, 0, is_host ? 2 : 4)];
  for (int far = draw(random, 0, 6) + more; far > 0; --far)
    distances.push_back(distances.back() + draw(random, 31, 64));
  for (int row = 0; row < size; ++row) {
    auto& entries = a.rows[row] = {{row, 1}};
    for (const int distance : distances) {
      for (const int column : {row - distance, row + distance}) {
        if (column >= 0 && column < size && draw(random, 0, 40) > 0) entries.push_back({column, 1});
      }
    }
    if (ghosts > 0 && draw(random, 0, 9) == 0) entries.push_back({size + draw(random, 0, ghosts - 1), 1});
    std::sort(entries.begin(), entries.end(),
              [](const Entry& i, const Entry& j) { return i.column < j.column; });
    if (draw(random, 0, 3) == 0) std::shuffle(entries.begin(), entries.end(), random);
  }
  return a;
}

/// The default smoother on such a matrix, which it keeps in DIA.
template <class M, class Scalar = typename M::value_type>
void check_random_dia(int seed) {
  CAPTURE(seed);
  Random random(seed);
  const Sparse a = random_diagonals(random, draw(random, 0, 1) * 50);
  const auto options = random_free_options(random);
  const auto smoother = check_smoother<M, Scalar>(random, a, options);
  CHECK(smoother.choice().kind == automatic_storage(StorageKind::dia));
  CHECK((smoother.kind() == ksparse::SmootherKind::cluster) == !is_portable);
}

/// Irregular rows that suit CSR: near neighbours and a few far ones, with no symmetry. Untidy rows are
/// unsorted, and have duplicates.
inline Sparse random_mesh(Random& random, int ghosts, bool tidy) {
  const int size = draw(random, 8300, 9000);
  Sparse a{size + ghosts, std::vector<std::vector<Entry>>(size)};
  for (int row = 0; row < size; ++row) {
    std::vector<int> columns{row};
    const auto link = [&](int column) {
      if (column >= 0 && column < a.cols) columns.push_back(column);
    };
    for (int k = draw(random, 0, 3); k > 0; --k) link(row + draw(random, -4, 4));
    for (int k = row % 1000 == 999 ? 240 : draw(random, 0, 4); k > 0; --k)
      link(row + draw(random, -200, 200));
    if (row % 1500 == 700) link(row - 600);
    if (ghosts > 0 && draw(random, 0, 9) == 0) link(size + draw(random, 0, ghosts - 1));
    std::shuffle(columns.begin(), columns.end(), random);
    if (tidy) {
      std::sort(columns.begin(), columns.end());
      columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
    }
    for (const int column : columns) a.rows[row].push_back({column, 1});
  }
  return a;
}

/// The default smoother on such a matrix, which a CPU keeps in CSR.
template <class M, class Scalar = typename M::value_type>
void check_random_csr(int seed) {
  CAPTURE(seed);
  Random random(seed);
  const Sparse a = random_mesh(random, seed % 2 * 50, seed % 3 > 0);
  const auto smoother = check_smoother<M, Scalar>(random, a, random_free_options(random));
  CHECK((smoother.kind() == ksparse::SmootherKind::cluster) == is_host);
  if (is_host) CHECK(smoother.choice().kind == StorageKind::csr);
}

/// Each entry becomes a block.
inline Sparse in_blocks(Random& random, const Sparse& nodes, int size) {
  Sparse a{nodes.cols * size, {}};
  for (const auto& node : nodes.rows) {
    std::vector<Entry> row;
    for (const Entry& entry : node) {
      for (int j = 0; j < size; ++j) row.push_back({entry.column * size + j, 1});
    }
    a.rows.insert(a.rows.end(), size, row);
  }
  return revalued(random, a, false);
}

/// Unsorted rows with up to `most` neighbours within `reach`, and now and then far more.
inline Sparse random_graph(Random& random, int size, int ghosts, int most, int reach) {
  Sparse a{size + ghosts, std::vector<std::vector<Entry>>(size)};
  for (int row = 0; row < size; ++row) {
    std::vector<int> columns{row};
    for (int k = draw(random, 0, row % 101 == 50 ? 8 * most : most); k > 0; --k)
      columns.push_back(std::clamp(row + draw(random, -reach, reach), 0, size - 1));
    if (ghosts > 0 && draw(random, 0, 4) == 0) columns.push_back(size + draw(random, 0, ghosts - 1));
    std::sort(columns.begin(), columns.end());
    columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
    std::shuffle(columns.begin(), columns.end(), random);
    for (const int column : columns) a.rows[row].push_back({column, 1});
  }
  return a;
}

}  // namespace testing
