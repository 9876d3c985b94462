#include <ksparse/spmv/one_off.hpp>
#include <ksparse/spmv/plan_engine.hpp>

namespace ksparse::detail {

KSPARSE_FOR_OFFSETS(KSPARSE_ONE_OFF, , Kokkos::complex<double>)
KSPARSE_FOR_OFFSETS(KSPARSE_PLAN, , Kokkos::complex<double>)

}  // namespace ksparse::detail
