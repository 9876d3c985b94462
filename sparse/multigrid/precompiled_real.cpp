#include <ksparse/multigrid/engine.hpp>

namespace ksparse::detail {

KSPARSE_PRECONDITIONER(, ChebyshevEngine, double)
KSPARSE_PRECONDITIONER(, MultigridEngine, double)

}  // namespace ksparse::detail
