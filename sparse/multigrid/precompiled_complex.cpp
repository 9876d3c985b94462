#include <ksparse/multigrid/engine.hpp>

namespace ksparse::detail {

KSPARSE_PRECONDITIONER(, ChebyshevEngine, Kokkos::complex<double>)
KSPARSE_PRECONDITIONER(, MultigridEngine, Kokkos::complex<double>)

}  // namespace ksparse::detail
