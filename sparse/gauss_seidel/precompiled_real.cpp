#include <ksparse/gauss_seidel/sweeps.hpp>

namespace ksparse::detail {

KSPARSE_FOR_OFFSETS(KSPARSE_SMOOTHER, , double)

}  // namespace ksparse::detail
