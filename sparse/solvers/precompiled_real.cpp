#include <ksparse/solvers/precompiled.hpp>

namespace ksparse::detail {

KSPARSE_SOLVERS(, double)

}  // namespace ksparse::detail
