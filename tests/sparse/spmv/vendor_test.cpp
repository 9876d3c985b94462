#include "support/events.hpp"
#include "support/properties.hpp"

namespace testing {
namespace {

using ksparse::SpmvBackend;

void check_vendor(SpmvBackend backend, bool usable, const std::string& name, const std::string& tag) {
  if (!usable) {
    CHECK_REFUSED(ksparse::SpmvPlan(Space(), upload(laplacian(3, 2)), {backend}), name);
    return;
  }
  for (int seed = 0; seed < 12; ++seed) {
    check_random_product<Matrix>(seed, {backend});
    check_random_product<MatrixOf<Complex, int, std::size_t>>(100 + seed, {backend});
  }
  if (is_recording()) CHECK(events().regions.count("KokkosSparse::spmv[" + tag + "]") > 0);
}

TEST_CASE("A plan runs cuSPARSE by option, or says why it cannot") {
  check_vendor(SpmvBackend::cusparse, KSPARSE_HAVE_CUSPARSE, "cuSPARSE", "TPL_CUSPARSE");
}

TEST_CASE("A plan runs MKL by option, or says why it cannot") {
  check_vendor(SpmvBackend::mkl, KSPARSE_HAVE_MKL && !ksparse::detail::is_gpu<Space>, "MKL", "TPL_MKL");
}

}  // namespace
}  // namespace testing
