#pragma once

// What a format does with the rows that it has multiplied. A row formula knows no format, and has:
//
//   Scalar                        the vectors' type
//   known                         1 if the first vector multiplied is complete before the sweep, and
//                                 the second is the one solved for; otherwise 0
//   dots                          how many sums over all rows it makes
//   loaded(slice)                 a copy for a slice, with what earlier kernels have left in device memory
//   each_input(vector, visit)     calls visit(array) on the arrays that read() loads from, for prefetch
//   read(position, vector)        the row's own Inputs, which need no other row of this pass
//   affine(position, inputs, k)   the row's new x as a function of its sum, given the known vector's sum k
//   write(position, vector, inputs, k, sum)   stores the results, and returns the row's terms of the dots
//
// A format gives write() the whole sum of the row, and leaves all stores to it.

#include <ksparse/formats/schedule.hpp>

#include <cmath>

namespace ksparse::detail {

/// The vectors that a format multiplies. Their elements are contiguous.
template <class Scalar>
struct Operand {
  const Scalar* data;  // null for zero vectors
  std::int64_t stride;
  std::int64_t count;
  Scalar* segment_sums;  // of the long rows: [segment * count + vector]

  KOKKOS_FORCEINLINE_FUNCTION const Scalar* vector(std::int64_t index) const { return data + index * stride; }
};

/// x = base - factor sum. Under `MaySkip`, a row with the factor 0 is skipped, and takes no notice even of a
/// NaN.
template <class Scalar, bool MaySkip = false>
struct Affine {
  Scalar base;
  Scalar factor;

  KOKKOS_FORCEINLINE_FUNCTION bool is_skipped() const { return MaySkip && factor == Scalar(); }
  KOKKOS_FORCEINLINE_FUNCTION Scalar at(const Scalar& sum) const {
    const Scalar own = is_skipped() ? Scalar() : sum;
#if defined(FP_FAST_FMA) && defined(KSPARSE_HOST_PASS)
    // The next row may wait for this. A compiler would rather fuse the product that makes `base`.
    if constexpr (!is_complex<Scalar>) return std::fma(-factor, own, base);
#endif
    return base - factor * own;
  }
};

struct DotTerms {
  double first = 0;
  double second = 0;
};

/// Where a format leaves its parts of the dots: `length` for the first, and then as many for the second.
struct PartialDots {
  double* sums = nullptr;
  std::int64_t length = 0;
};

/// What most formulas have.
struct PlainFormula {
  static constexpr int known = 0;
  static constexpr int dots = 0;
  /// Whether each lane must take the rows of a diagonal block in turn. Such a formula has no affine().
  static constexpr bool by_blocks = false;
};

/// Several vectors go through a slice this many at a time.
inline constexpr int vectors_at_once = 8;

/// Calls use(Int<Width>()), where Width is the number of vectors that a slice should take at a time.
template <class Formula, class Use>
void with_width([[maybe_unused]] std::int64_t vectors, Use use) {
  if constexpr (Formula::dots > 0) {
    use(Int<Formula::known + 1>());
  } else {
    vectors == 1 ? use(Int<1>()) : use(Int<vectors_at_once>());
  }
}

/// The rows and vectors that a set of lanes works on.
struct SliceTask {
  int slice;
  Span rows;
  std::int64_t first_vector;
  std::int64_t vectors;  // in all
};

/// Applies a formula to a slice, for the formats that have a lane for each row. `format` has:
///
///   reads_early               whether inputs should be loaded before the sums, or only prefetched
///   prefetch(inputs)          asks for a slice's part of an array
///   sum(sums)                 multiplies the slice by Width vectors
///   solve_within(sum, affine) adds the couplings within the slice that sum() had to leave out
template <int Width, class Lanes, class Formula, class Format>
KOKKOS_FORCEINLINE_FUNCTION void apply_formula(const Lanes& lanes, const Formula& given, const SliceTask task,
                                               const Format& format) {
  using Scalar = typename Formula::Scalar;
  constexpr int known = Formula::known;
  const Formula formula = given.loaded(task.slice);
  const std::int64_t first = task.rows.first;
  const auto vector_at = [&](int w) { return task.first_vector + w; };
  const auto exists = [&](int w) { return w == 0 || task.first_vector + w < task.vectors; };
  typename Formula::Inputs early{};  // a lane that reads early is a thread of its own
  if constexpr (Format::reads_early)
    lanes.each(task.rows.count, [&](int lane) { early = formula.read(first + lane, vector_at(0)); });
  KSPARSE_UNROLL
  for (int w = Format::reads_early ? 1 : 0; w < Width - known; ++w) {
    if (exists(w))
      formula.each_input(vector_at(w), [&](const auto* inputs) { format.prefetch(inputs + first); });
  }
  PerLane<Lanes, Scalar> sums[Width];
  format.sum(sums);
  [[maybe_unused]] PerLane<Lanes, double> terms[2];
  KSPARSE_UNROLL
  for (int w = 0; w < Width - known; ++w) {
    if (!exists(w)) break;
    const auto inputs = [&](int lane) {
      return Format::reads_early && w == 0 ? early : formula.read(first + lane, vector_at(w));
    };
    const auto known_sum = [&](int lane) { return known > 0 ? sums[0][lane] : Scalar(); };
    if constexpr (!Formula::by_blocks) {
      format.solve_within(sums[known + w], [&](int lane) {
        return formula.affine(first + lane, inputs(lane), known_sum(lane));
      });
    }
    lanes.each(task.rows.count, [&](int lane) {
      const DotTerms own =
          formula.write(first + lane, vector_at(w), inputs(lane), known_sum(lane), sums[known + w][lane]);
      if (Formula::dots > 0) terms[0][lane] = own.first;
      if (Formula::dots > 1) terms[1][lane] = own.second;
    });
  }
  if constexpr (Formula::dots > 0) {
    KSPARSE_UNROLL
    for (int d = 0; d < Formula::dots; ++d) {
      const double total = sum_of_first(lanes, task.rows.count, terms[d]);
      if (lanes.leads()) formula.partial.sums[d * formula.partial.length + task.slice] = total;
    }
  }
}

}  // namespace ksparse::detail
