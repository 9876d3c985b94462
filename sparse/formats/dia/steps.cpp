#include <ksparse/formats/dia/steps.hpp>

namespace ksparse::detail {

StepLists list_steps(const DiaShape& shape, const std::vector<int>& distances, int block_slices, Cycle cycle,
                     Part part) {
  const bool forward = part == Part::lower;
  const auto floor_of = [](std::int64_t count, int size) {
    return (count - (count < 0 ? size - 1 : 0)) / size;
  };
  const auto is_in_triangle = [&](std::int64_t other, int slice) {
    const int own = cycle.colour(slice / block_slices);
    const int colour = cycle.colour(floor_of(other, block_slices));
    return other != slice && (colour == own ? other < slice : colour < own) == forward;
  };
  const auto slot_of = [&](bool right, int k) {
    return (right ? shape.side_stride : 0) + std::int64_t{k} * lane_count;
  };
  StepLists lists;
  const auto keep = [&](const std::vector<DiaStep>& steps) {
    const auto begin = static_cast<int>(lists.steps.size());
    lists.steps.insert(lists.steps.end(), steps.begin(), steps.end());
    return StepRange{begin, static_cast<int>(lists.steps.size())};
  };
  std::vector<DiaStep> inner;
  for (int k = 0; k < shape.width && distances[k] < lane_count; ++k) {
    inner.push_back(forward ? DiaStep{slot_of(false, k), -distances[k], ~0U << distances[k]}
                            : DiaStep{slot_of(true, k), distances[k], ~0U >> distances[k]});
  }
  const StepRange inner_range = keep(inner);
  std::vector<DiaStep> before;
  for (int slice = 0; slice < block_slices * cycle.period; ++slice) {
    std::vector<DiaStep> all;
    std::vector<DiaStep> outer;
    // Near diagonals come last, since they wait for the slice just before.
    for (const bool right : {forward, !forward}) {
      for (int k = shape.width - 1; k >= 0; --k) {
        const int offset = right ? distances[k] : -distances[k];
        const std::int64_t other = slice + floor_of(offset, lane_count);
        const std::uint32_t low_lanes = ~0U >> (offset & (lane_count - 1));  // whose columns are in `other`
        DiaStep step{slot_of(right, k), offset,
                     (is_in_triangle(other, slice) ? low_lanes : 0) |
                         (is_in_triangle(other + 1, slice) ? ~low_lanes : 0)};
        if (step.mask != 0) outer.push_back(step);
        if (right != forward && distances[k] < lane_count) step.mask |= inner[k].mask;
        if (step.mask != 0) all.push_back(step);
      }
    }
    const auto same = [](const DiaStep& i, const DiaStep& j) { return i.slot == j.slot && i.mask == j.mask; };
    const bool repeats =
        slice > 0 && std::equal(outer.begin(), outer.end(), before.begin(), before.end(), same);
    lists.slices.push_back(repeats ? lists.slices.back() : SliceSteps{keep(all), inner_range, keep(outer)});
    before = std::move(outer);
  }
  return lists;
}

}  // namespace ksparse::detail
