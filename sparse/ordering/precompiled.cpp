#include <ksparse/ordering/sweep_layout.hpp>

namespace ksparse::detail {

template Layout<DefaultDevice> make_sweep_layout<DefaultDevice>(const char*, const SpaceOf<DefaultDevice>&,
                                                                const Pattern&, std::int64_t,
                                                                const LayoutRequest&);

}  // namespace ksparse::detail
