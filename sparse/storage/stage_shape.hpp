#pragma once

// How a GPU runs a stage. The choice changes no result. Its limits were measured on Hopper.

#include <ksparse/storage/sliced_pattern.hpp>

namespace ksparse::detail {

/// How registers are spent: on many warps, or on many loads in flight in each of a few.
enum class Shape { many_warps, balanced, few_warps };

struct StageShape {
  Shape shape;
  bool fetches_early;  // into the L2 cache, which pays where latency counts and costs where bandwidth does
};

inline StageShape choose_shape(const StorageSummary& storage, int positions, const Stage& stage,
                               Travel travel, int width) {
  constexpr int warps_at_once = 4400;
  constexpr int short_row = 8;
  const double mean_row = static_cast<double>(storage.entries()) / greater(positions, 1);
  if (stage.positions == positions && stage.depth == 1) {
    return {mean_row < short_row || width > 2 ? Shape::many_warps : Shape::balanced,
            2 * storage.narrow_columns > storage.entries()};
  }
  if (stage.segments > 0) return {Shape::few_warps, true};  // a few rows set the time
  // A triangle's rows grow in the direction of travel, from nothing to twice the mean.
  const double middle = (stage.first_position + stage.positions / 2.0) / greater(positions, 1);
  const double row = 2 * mean_row * (travel == Travel::forward ? middle : 1 - middle);
  if (row < short_row) return {Shape::many_warps, true};
  return stage.tasks <= warps_at_once ? StageShape{Shape::few_warps, true}
                                      : StageShape{Shape::balanced, false};
}

}  // namespace ksparse::detail
