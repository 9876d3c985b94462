// What labels and regions cost a solve when no tool is loaded. A solve's kernels and regions are counted, and
// their naming is then timed alone, in turns with the solve. It is an upper bound: each kernel is charged all
// the steps that any kernel takes.
#include <ksparse/ksparse.hpp>

#include <algorithm>
#include <cstdio>

namespace {

namespace Tools = Kokkos::Tools::Experimental;
namespace detail = ksparse::detail;

int kernels = 0;
int regions = 0;

void name_alone() {
  for (int region = 0; region < regions; ++region) const detail::Region guard("KokkosSparse::cg[ETI]");
  for (int kernel = 0; kernel < kernels; ++kernel) {
    const std::string copy =
        detail::label("KokkosSparse::gauss_seidel::PSGS", "point", "forward", "fused_cg");
    detail::announce({});
    std::uint64_t id = 0;
    Kokkos::Profiling::beginParallelFor(copy, 0, &id);
    Kokkos::Profiling::endParallelFor(id);
  }
}

template <class Work>
double milliseconds(Work work) {
  const Kokkos::Timer timer;
  work();
  return 1e3 * timer.seconds();
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  using Matrix = KokkosSparse::CrsMatrix<double, int, ksparse::DefaultDevice>;
  const Kokkos::DefaultExecutionSpace space;
  const auto a = ksparse::generate_matrix<Matrix>("stencil27", 48);
  const ksparse::SpmvPlan plan(space, a);
  const ksparse::GaussSeidel smoother(space, a);
  const Kokkos::View<double*> b("KokkosSparse::Test::b", a.numRows()),
      x("KokkosSparse::Test::x", a.numRows());
  Kokkos::deep_copy(x, 1.0);
  plan.apply(space, 1.0, x, 0.0, b);
  const auto solve = [&] {
    Kokkos::deep_copy(x, 0.0);
    return milliseconds([&] { ksparse::cg(space, plan, smoother, b, x); });
  };

  const auto count_kernel = [](const char*, std::uint32_t, std::uint64_t*) { ++kernels; };
  Tools::set_begin_parallel_for_callback(count_kernel);
  Tools::set_begin_parallel_reduce_callback(count_kernel);
  Tools::set_push_region_callback([](const char*) { ++regions; });
  solve();
  Tools::pause_tools();

  std::vector<double> solves(21), namings(21);
  for (std::size_t turn = 0; turn < solves.size(); ++turn) {
    solves[turn] = solve();
    namings[turn] = milliseconds(name_alone);
  }
  std::printf("%d kernels and %d regions: solve %.3f ms, naming %.3f ms, %.3f%%\n", kernels, regions,
              median(solves), median(namings), 100 * median(namings) / median(solves));
}
