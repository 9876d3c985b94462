#include <ksparse/solvers/precompiled.hpp>

namespace ksparse::detail {

KSPARSE_SOLVERS(, Kokkos::complex<double>)

}  // namespace ksparse::detail
