// More than 2^31 entries. It needs 50 GB, so it runs only when named: sparse_tests [large]

#include "support/device.hpp"

namespace testing {
namespace {

using Large = MatrixOf<double, int, std::size_t>;
using Column = Kokkos::View<double*, Device>;
using Rows = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>;
constexpr std::int64_t band_rows = 21500000;
constexpr std::int64_t band_width = 101;

/// A band that wraps around.
Large make_band(const Column& b) {
  const Kokkos::View<std::size_t*, Device> offsets("KokkosSparse::Test::offsets", band_rows + 1);
  const Kokkos::View<int*, Device> columns("KokkosSparse::Test::columns", band_rows * band_width);
  const Column values("KokkosSparse::Test::values", band_rows * band_width);
  Kokkos::parallel_for(
      "KokkosSparse::Test::band", Rows(0, band_rows * band_width), KOKKOS_LAMBDA(std::int64_t k) {
        const std::int64_t row = k / band_width;
        columns(k) = static_cast<int>((row + k % band_width - band_width / 2 + band_rows) % band_rows);
        values(k) = columns(k) == row ? 300 : -1 - static_cast<double>(k % 977) / 1024;
        if (columns(k) != row) return;
        offsets(row + 1) = (row + 1) * band_width;
        b(row) = 1 + static_cast<double>(row % 89);
      });
  return {"KokkosSparse::Test::band", band_rows, values, Large::staticcrsgraph_type(columns, offsets)};
}

/// The rows whose sum of a_ij x_j, over the columns that do not come after them, differs from y_i.
std::int64_t wrong_rows(const Large& a, const Kokkos::View<int*, Device>& places, const Column& x,
                        const Column& y) {
  std::int64_t wrong = 0;
  Kokkos::parallel_reduce(
      "KokkosSparse::Test::check", Rows(0, band_rows),
      KOKKOS_LAMBDA(std::int64_t row, std::int64_t& count) {
        double rest = y(row);
        for (std::int64_t k = row * band_width; k < (row + 1) * band_width; ++k) {
          if (places(a.graph.entries(k)) <= places(row)) rest -= a.values(k) * x(a.graph.entries(k));
        }
        count += rest * rest < 1e-18 ? 0 : 1;
      },
      wrong);
  return wrong;
}

TEST_CASE("More than 2^31 entries go through a product and a sweep", "[.large]") {
  const Space space;
  const Column b("KokkosSparse::Test::b", band_rows);
  const Column x("KokkosSparse::Test::x", band_rows);
  const Kokkos::View<int*, Device> places("KokkosSparse::Test::places", band_rows);
  const Large a = make_band(b);
  REQUIRE(a.nnz() > std::size_t{1} << 31);
  REQUIRE(wrong_rows(a, places, b, x) > band_rows / 2);

  ksparse::spmv(space, 1, a, b, 0, x);
  CHECK(wrong_rows(a, places, b, x) == 0);
  Kokkos::deep_copy(x, 0.0);
  ksparse::SpmvPlan(space, a).apply(space, 1, b, 0, x);
  CHECK(wrong_rows(a, places, b, x) == 0);

  const ksparse::GaussSeidel smoother(space, a);
  smoother.apply(space, b, x, {ksparse::Direction::forward, 1, ksparse::Guess::zero, {}});
  const auto host_places = Kokkos::create_mirror_view(places);
  int place = 0;
  for (const int row : smoother.ordering()) host_places(row) = place++;
  Kokkos::deep_copy(places, host_places);
  CHECK(wrong_rows(a, places, x, b) == 0);
}

}  // namespace
}  // namespace testing
