#include <ksparse/spmv/one_off.hpp>
#include <ksparse/spmv/plan_engine.hpp>

namespace ksparse::detail {

KSPARSE_FOR_OFFSETS(KSPARSE_ONE_OFF, , double)
KSPARSE_FOR_OFFSETS(KSPARSE_PLAN, , double)

}  // namespace ksparse::detail
