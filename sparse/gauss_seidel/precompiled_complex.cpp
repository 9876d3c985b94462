#include <ksparse/gauss_seidel/sweeps.hpp>

namespace ksparse::detail {

KSPARSE_FOR_OFFSETS(KSPARSE_SMOOTHER, , Kokkos::complex<double>)

}  // namespace ksparse::detail
