#pragma once

// The sums of long rows' segments, which are made ahead of their stage.

#include <ksparse/formats/formula.hpp>
#include <ksparse/formats/sell/matrix.hpp>

namespace ksparse::detail {

template <class Stored, class Scalar>
struct SumSegments {
  using KeepsDirection = void;

  SellView<Stored> a;
  Operand<Scalar> x;
  int first_segment;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    const Segment segment = a.segments[first_segment + item];
    const Stored* values = a.values + segment.slot;
    const Word* columns = a.words + segment.word;
    lanes.await_previous_kernel();
    for (std::int64_t j = 0; j < x.count; ++j) {
      const Scalar* vector = x.vector(j);
      const auto sum = sum_over<Scalar>(lanes, 0, segment.slots, [&](std::int64_t k) {
        return convert<Scalar>(values[k]) * vector[columns[k]];
      });
      if (lanes.leads()) x.segment_sums[(first_segment + item) * x.count + j] = sum;
    }
  }
};

template <class Sequence, class Stored, class Scalar>
void launch_segments(Sequence& sequence, const SellView<Stored>& a, const Stage& stage,
                     const Operand<Scalar>& x) {
  if (x.data != nullptr)
    sequence.launch(stage.segments, SumSegments<Stored, Scalar>{a, x, stage.first_segment});
}

}  // namespace ksparse::detail
