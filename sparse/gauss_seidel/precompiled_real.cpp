#include <ksparse/gauss_seidel/engine.hpp>

namespace ksparse::detail {

KSPARSE_FOR_OFFSETS(KSPARSE_SMOOTHER, , double)

}  // namespace ksparse::detail
