// Calls from other threads than the one that started Kokkos.

#include <future>

#include "support/device.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace testing {
namespace {

/// Sets up a point smoother and a plan on a mesh, and returns a product of a sweep.
Vector set_up_and_apply(const Matrix& a, const Kokkos::View<double*, Device>& b,
                        const Kokkos::View<double*, Device>& x, const Kokkos::View<double*, Device>& y) {
  ksparse::GaussSeidelOptions options;
  options.kind = ksparse::SmootherKind::point;
  ksparse::GaussSeidel(Space(), a, options).apply(Space(), b, x);
  ksparse::SpmvPlan(Space(), a).apply(Space(), 1, x, 0, y, ksparse::Mode::transpose);
  return download(y);
}

TEST_CASE("Set-up works inside an OpenMP region, and on a thread of the caller's") {
  if (is_portable && !ksparse::detail::is_gpu<Space>) return;  // Kokkos' OpenMP teams need the first thread
  const auto a = ksparse::generate_matrix<Matrix>("mesh", 20000);
  const auto b = vector_of(Vector(20000, 1));
  const auto x = vector_of(Vector(20000));
  const auto y = vector_of(Vector(20000));
  const Vector expected = set_up_and_apply(a, b, x, y);
  REQUIRE(norm(expected) > 0);
#ifdef _OPENMP
  Vector inside;
  const int levels = omp_get_max_active_levels();
  if (KOKKOS_VERSION >= 50000) omp_set_max_active_levels(2);  // or it aborts any launch in a region
#pragma omp parallel num_threads(2)
#pragma omp single
  inside = set_up_and_apply(a, b, x, y);
  omp_set_max_active_levels(levels);
  CHECK((inside == expected));
#endif
  CHECK((std::async(std::launch::async, [&] { return set_up_and_apply(a, b, x, y); }).get() == expected));
}

TEST_CASE("Halves of one wide row-major array are apart, and shifted halves are not") {
  constexpr int half = 2000;
  const Kokkos::View<double**, Kokkos::LayoutRight, Device> both("KokkosSparse::Test::both", 3,
                                                                 std::size_t{2} * half);
  Kokkos::deep_copy(both, 1.0);
  const auto columns = [&](int first) {
    return Kokkos::subview(both, Kokkos::ALL, std::pair(first, first + half));
  };
  const Matrix a = upload(laplacian(3, 1));
  CHECK_REFUSED(ksparse::spmv(Space(), 1, a, columns(0), 0, columns(half - 1)), "Views that overlap");
  CHECK_REFUSED(ksparse::spmv(Space(), 1, a, columns(half), 0, columns(1)), "Views that overlap");
  ksparse::spmv(Space(), 1, a, columns(0), 0, columns(half));
  CHECK(download(both, 2 * half - 1) == Vector{1, 0, 1});
  CHECK(download(both, half - 1) == Vector{1, 1, 1});
}

}  // namespace
}  // namespace testing
