#pragma once

// Builds the SELL patterns of a whole matrix, or of its two triangles.

#include <ksparse/formats/sell/setup_cuda.hpp>
#include <ksparse/formats/sell/setup_host.hpp>

namespace ksparse::detail {

/// With two parts, they are the lower and the upper triangle. `operand_rows` is the length of the vectors
/// that they will multiply. A CPU works in `idle` if that is large enough. Waits for `space`.
template <int Parts, class Device>
std::array<SellPattern<Device>, Parts> build_sell(const SpaceOf<Device>& space, const Pattern& a,
                                                  const Schedule<Device>& schedule,
                                                  const Selection& selection, int operand_rows,
                                                  const Array<char, Device>& idle = {}) {
  std::array<SellPattern<Device>, Parts> patterns;
  if constexpr (!is_portable<Device>) {  // which has no SELL, although this is precompiled for it
    SellBuild<Parts, Device> build{space, schedule, operand_rows, idle, {}, {}};
    const std::int64_t each = SellDraft<Device>::room(schedule);
    const Temporary<std::int64_t, SpaceOf<Device>> room(space, Parts * each);
    for (int part = 0; part < Parts; ++part) {
      build.sources[part] = {a, selection, data_or_null(schedule.rows)};
      if (Parts == 2) build.sources[part].selection.part = part == 0 ? Part::lower : Part::upper;
      build.drafts[part] = {space, schedule, room.data() + part * each};
      build.drafts[part].pattern.operand_rows = operand_rows;
    }
    build_slices(typename Sequence<SpaceOf<Device>>::Lanes(), build);
    space.fence();
    for (int part = 0; part < Parts; ++part) patterns[part] = build.drafts[part].pattern;
  }
  return patterns;
}

#define KSPARSE_BUILD_SELL(EXTERN, Parts)                                                                   \
  EXTERN template std::array<SellPattern<DefaultDevice>, Parts> build_sell<Parts>(                          \
      const SpaceOf<DefaultDevice>&, const Pattern&, const Schedule<DefaultDevice>&, const Selection&, int, \
      const Array<char, DefaultDevice>&);
KSPARSE_BUILD_SELL(extern, 1)
KSPARSE_BUILD_SELL(extern, 2)

}  // namespace ksparse::detail
