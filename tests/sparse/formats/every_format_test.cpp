// Each feature of plans and smoothers, in each storage.

#include "support/blocks.hpp"

namespace testing {
namespace {

using ksparse::GaussSeidelOptions;
using ksparse::Mode;

GaussSeidelOptions stored_in(StorageKind storage, GaussSeidelOptions options = {}) {
  options.storage = storage;
  return options;
}

/// A matrix that fits every storage: a few diagonals with gaps, near and far, on 1 to 300 rows.
Sparse few_diagonals(Random& random, int ghosts, bool complex) {
  const int size = draw(random, 0, 3) == 0 ? draw(random, 1, 33) : draw(random, 34, 300);
  Sparse a{size + ghosts, std::vector<std::vector<Entry>>(size)};
  std::vector<int> offsets{0};
  for (int k = draw(random, 0, 9); k > 0; --k)
    offsets.push_back(draw(random, -1, 1) * draw(random, 1, 1 << k));
  std::sort(offsets.begin(), offsets.end());
  offsets.erase(std::unique(offsets.begin(), offsets.end()), offsets.end());
  for (int row = 0; row < size; ++row) {
    std::shuffle(offsets.begin(), offsets.end(), random);
    for (const int offset : offsets) {
      if (row + offset >= 0 && row + offset < size && (offset == 0 || draw(random, 0, 7) > 0))
        a.rows[row].push_back({row + offset, 1});
    }
    if (ghosts > 0 && draw(random, 0, 4) == 0) a.rows[row].push_back({size + draw(random, 0, ghosts - 1), 1});
  }
  return revalued(random, a, complex);
}

TEMPLATE_TEST_CASE("Every storage multiplies in every mode, and takes new values", "", double, Complex) {
  using M = MatrixOf<TestType>;
  const auto modes = {Mode::normal, Mode::transpose, Mode::conjugate, Mode::conjugate_transpose};
  for (const StorageKind storage : storages()) {
    ksparse::SpmvOptions options;
    options.storage = storage;
    for (int seed = 0; seed < seeds(12); ++seed) {
      CAPTURE(storage, seed);
      Random random(seed);
      Sparse a = seed % 4 == 0 ? laplacian(seed + 3, 2) : few_diagonals(random, 0, is_complex<TestType>);
      ksparse::SpmvPlan plan(Space(), upload<M>(a), options);
      check_products<TestType>(random, plan, a, modes);
      plan.update_values(Space(), upload<M>(a = revalued(random, a, is_complex<TestType>)));
      check_products<TestType>(random, plan, a, modes);
      CHECK(plan.choice().kind == storage);
      CHECK(plan.storage().entries() == upload<M>(a).nnz());
      if (storage != StorageKind::dia && seed < 6) check_random_product<M>(seed, options);
    }
  }
}

TEMPLATE_TEST_CASE("Every storage of a plan takes the same fingerprint of its values", "", double, Complex) {
  using M = MatrixOf<TestType>;
  const auto hash = [](const auto& plan) {
    return ksparse::detail::EngineAccess::of("test", plan).fingerprint().values;
  };
  for (int seed = 0; seed < seeds(8); ++seed) {
    Random random(seed);
    const Sparse before =
        seed % 2 == 0 ? laplacian(seed + 30, 2) : few_diagonals(random, 0, is_complex<TestType>);
    const Sparse after = revalued(random, before, is_complex<TestType>);
    std::set<std::pair<std::uint64_t, std::uint64_t>> found;
    for (const StorageKind storage : storages()) {
      ksparse::SpmvPlan plan(Space(), upload<M>(before), {ksparse::SpmvBackend::native, false, storage});
      const auto first = hash(plan);
      plan.update_values(Space(), upload<M>(after));
      found.emplace(first, hash(plan));
    }
    CAPTURE(seed);
    CHECK(found.size() == 1);
    CHECK(found.begin()->first != found.begin()->second);
  }
}

TEMPLATE_TEST_CASE("Sweeps in every storage match the reference, with every option that it takes", "", double,
                   Complex) {
  using M = MatrixOf<TestType>;
  for (const StorageKind storage : storages()) {
    for (int seed = 0; seed < seeds(is_complex<TestType> ? 12 : 40); ++seed) {
      CAPTURE(storage, seed);
      Random random(seed);
      const Sparse a = few_diagonals(random, seed % 2 * 20, is_complex<TestType>);
      CHECK(check_smoother<M>(random, a, stored_in(storage, random_free_options(random))).choice().kind ==
            storage);
      if (storage != StorageKind::dia) check_random_smoother<M>(2000 + seed, storage);
    }
  }
}

TEMPLATE_TEST_CASE("A NaN reaches only the rows that are coupled to it, in every storage", "", double,
                   Complex) {
  using M = MatrixOf<TestType>;
  for (const StorageKind storage : storages()) {
    for (int seed = 0; seed < seeds(12); ++seed) {
      CAPTURE(storage, seed);
      Random random(seed);
      const Sparse a = few_diagonals(random, 0, is_complex<TestType>);
      Vector given = random_vector(random, a.size(), is_complex<TestType>);
      given[seed % 2 == 0 ? 0 : draw(random, 0, a.size() - 1)] = nan;
      const auto in = vector_of<TestType>(given);
      const auto out = vector_of<TestType>(given);
      const auto agrees_with = [&](const Vector& expected) {
        const Vector found = download(out);
        return std::equal(found.begin(), found.end(), expected.begin(), [](Number own, Number other) {
          return std::isnan(other.real()) ? std::isnan(own.real()) : std::abs(own - other) < 1e-10;
        });
      };
      ksparse::SpmvOptions options;
      options.storage = storage;
      ksparse::SpmvPlan(Space(), upload<M>(a), options).apply(Space(), 1, in, 0, out);
      Vector expected(a.size());
      for (int row = 0; row < a.size(); ++row) {
        for (const Entry& entry : a.rows[row]) expected[row] += entry.value * given[entry.column];
      }
      CHECK(agrees_with(expected));

      const ksparse::GaussSeidel smoother(Space(), upload<M>(a), stored_in(storage));
      ksparse::SweepOptions forward;
      forward.direction = ksparse::Direction::forward;
      smoother.apply(Space(), in, out, forward);
      expected.assign(a.size(), 0);
      sweep(a, given, expected, smoother.ordering());
      CHECK(agrees_with(expected));
    }
  }
}

TEMPLATE_TEST_CASE("Fused CG takes the steps of plain CG in every storage", "", double, Complex) {
  for (const StorageKind storage : storages()) {
    for (int seed = 0; seed < seeds(4); ++seed) {
      CAPTURE(storage, seed);
      Random random(seed);
      const Sparse a = storage == StorageKind::dia || seed % 2 == 0 ? random_diagonals(random, 0)
                                                                    : random_mesh(random, 0, true);
      check_fused_steps<TestType>(random, a, seed < 2 ? 1 : 1.25, storage);
    }
  }
}

/// The largest error of symmetric sweeps from zero on `count` vectors. `held` is what the smoother should
/// hold of `a`.
double sweep_error(const ksparse::GaussSeidel<Matrix>& smoother, const Sparse& held, int count) {
  Random random(1);
  const auto b = random_columns(random, held.size(), count, false);
  const auto x = upload_columns<Vectors<double>>(b);
  smoother.apply(Space(), upload_columns<Vectors<double>>(b), x);
  const std::vector<int> order = smoother.ordering();
  double worst = 0;
  for (int j = 0; j < count; ++j) {
    Vector expected(held.size());
    sweep(held, b[j], expected, order);
    sweep(held, b[j], expected, {order.rbegin(), order.rend()});
    const double own = error(download(x, j), expected);
    worst = own <= worst ? worst : own;
  }
  return worst;
}

TEST_CASE("Every storage sweeps 9 and 17 vectors") {
  Random random(1);
  const Sparse a = revalued(random, laplacian(13, 3), false);
  for (const StorageKind storage : storages()) {
    CAPTURE(storage);
    const ksparse::GaussSeidel smoother(Space(), upload(a), stored_in(storage));
    for (const int count : {9, 17}) CHECK(sweep_error(smoother, a, count) < 1e-12);
  }
}

TEST_CASE("Single precision rounds the entries off the diagonal, and nothing else, in every storage") {
  Random random(1);
  Sparse a = laplacian(40, 2);
  Sparse rounded = a;
  for (int row = 0; row < a.size(); ++row) {
    for (std::size_t k = 0; k < a.rows[row].size(); ++k) {
      const double value = (a.rows[row][k].value *= 1 + draw(random, 1, 1000) / 7001.0).real();
      rounded.rows[row][k].value = a.rows[row][k].column == row ? value : static_cast<float>(value);
    }
  }
  for (const StorageKind storage : storages()) {
    CAPTURE(storage);
    GaussSeidelOptions options = stored_in(storage);
    options.precision = ksparse::Precision::single;
    const ksparse::GaussSeidel smoother(Space(), upload(a), options);
    CHECK(sweep_error(smoother, rounded, 1) < 1e-13);
    CHECK(sweep_error(smoother, a, 1) > 1e-10);
  }
}

TEST_CASE("Single precision refuses entries outside its range, and keeps the old ones") {
  const auto scaled = [](double factor) {
    Sparse a = laplacian(50, 1);
    for (int row = 0; row < a.size(); ++row) {
      for (Entry& entry : a.rows[row]) entry.value = factor * (entry.column == row ? 2.5 : -1);
    }
    return a;
  };
  GaussSeidelOptions options;
  options.precision = ksparse::Precision::single;
  ksparse::GaussSeidel smoother(Space(), upload(scaled(0x1p100)), options);
  for (const double factor : {1e39, 1e-46}) {
    CHECK_REFUSED(ksparse::GaussSeidel(Space(), upload(scaled(factor)), options),
                  "a, row 0: expected entries in the range of single precision, 1.2e-38 to 3.4e+38");
    CHECK_REFUSED(smoother.update_values(Space(), upload(scaled(factor))), "range of single precision");
  }
  CHECK(sweep_error(smoother, scaled(0x1p100), 1) < 1e-12);
  Sparse negligible = scaled(1);
  negligible.rows[7].push_back({30, 1e-60});
  CHECK(sweep_error(ksparse::GaussSeidel(Space(), upload(negligible), options), negligible, 1) < 1e-12);
}

TEST_CASE("A skipped row keeps its x beside a NaN, and passes none on, in every storage") {
  constexpr int size = 100;
  constexpr int skipped = 40;
  const int reach = GENERATE(1, 2);
  const int block_size = GENERATE(1, 2);
  // Only the skipped block is coupled to the rows before it.
  Sparse a{size, std::vector<std::vector<Entry>>(size)};
  for (int row = 0; row < size; ++row) {
    const bool is_skipped = row >= skipped && row < skipped + block_size;
    for (int column = std::max(0, row - reach); column <= std::min(size - 1, row + reach); ++column) {
      if (column < skipped && row >= skipped && !is_skipped) continue;
      a.rows[row].push_back({column, is_skipped && column / block_size == row / block_size ? 0
                                     : column == row                                       ? 8
                                                                                           : -1});
    }
  }
  Vector b(size, 1);
  b[skipped] = b[skipped - 1] = nan;
  for (const StorageKind storage : storages()) {
    if (storage == StorageKind::dia && block_size > 1) continue;
    GaussSeidelOptions options = stored_in(storage);
    options.missing_diagonal = ksparse::MissingDiagonal::skip;
    options.block_size = block_size;
    const ksparse::GaussSeidel smoother(Space(), upload(a), options);
    for (const auto guess : {ksparse::Guess::zero, ksparse::Guess::given}) {
      CAPTURE(storage, reach, block_size, guess);
      const auto x = vector_of(Vector(size, 3));
      smoother.apply(Space(), vector_of(b), x, {ksparse::Direction::symmetric, 1, guess, {}});
      const Vector found = download(x);
      CHECK(found[skipped] == Number(guess == ksparse::Guess::zero ? 0 : 3));
      CHECK(std::isnan(found[skipped - 1].real()));
      CHECK(std::all_of(found.begin() + skipped, found.end(),
                        [](Number own) { return std::isfinite(own.real()); }));
    }
  }
}

TEST_CASE("Sweeps of a large grid's points go in tiles on a CPU") {
  const Sparse a = to_sparse(ksparse::generate_host_matrix("stencil7", 53));
  GaussSeidelOptions options;
  options.kind = ksparse::SmootherKind::point;
  const auto matrix = upload(a);
  const ksparse::GaussSeidel smoother(Space(), matrix, options);
  const auto& schedule = ksparse::detail::EngineAccess::of("", smoother).parts().schedule;
  CHECK(schedule.tile_stages.empty() == !is_host);
  CHECK(sweep_error(smoother, a, 2) < 1e-12);

  const auto after_three_steps = [&](bool fused) {
    ksparse::SolveOptions how;
    how.max_iterations = 3;
    if (!fused) how.sum = [](double*, int) {};
    const auto x = vector_of(Vector(a.size()));
    ksparse::cg(Space(), ksparse::SpmvPlan(Space(), matrix), smoother, vector_of(Vector(a.size(), 1)), x,
                how);
    return download(x);
  };
  CHECK(error(after_three_steps(true), after_three_steps(false)) < 1e-10);
}

}  // namespace
}  // namespace testing
