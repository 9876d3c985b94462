#pragma once

// One pass over a level's rows: their diagonals, their sizes, and whether they can be used.

#include <ksparse/formats/inspect.hpp>
#include <ksparse/multigrid/block_matrix.hpp>
#include <ksparse/multigrid/options.hpp>

#include <cfloat>

namespace ksparse::detail {

template <class Value>
struct RowSurvey {
  const Value* diagonal = nullptr;
  const Value* inverse = nullptr;
  const float* spread = nullptr;  // sum_j |a_ij| / |a_ii|, with j = i
  double largest_spread = 0;      // which bounds the eigenvalues of D^-1 A, by Gershgorin's theorem
  bool fits_single = true;
};

/// A coarse row's `scale` is sum_i |t_i|^2 a_ii over the finest level's rows i that its basis vector t spans,
/// and its energy t^H A t is known only to `rounding` times that. An energy within that is the one of a null
/// vector. So is a small one of the wrong sign, as values that were written with few digits leave.
KOKKOS_FORCEINLINE_FUNCTION bool is_null_energy(double size, double real, double scale, double rounding) {
  return size <= (real * (scale < 0 ? -1 : 1) < 0 ? greater(1e-6, rounding) : rounding) * ::fabs(scale);
}

template <class Value>
struct SurveyRows {
  enum { first_bad_diagonal, bad_diagonals, first_not_finite, outside_single, largest_spread };

  BlockMatrix<Value> a;
  const double* scales;  // or null, on the finest level
  double rounding;
  Value* diagonal;
  Value* inverse;
  float* spread;
  Count* tally;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t row) const {
    const NodeRow at(row, a.height);
    const int* columns = a.columns + a.begin(at.node);
    const Value* values = a.row(at.node, at.within);
    const int length = a.length(at.node);
    Value own{};
    double others = 0;
    for (int k = lanes.rank; a.width == 1 && k < length; k += lanes.size) {
      own += columns[k] == at.node ? values[k] : Value();
      others += columns[k] == at.node ? 0 : magnitude(values[k]);
    }
    for (int k = lanes.rank; a.width > 1 && k < length; k += lanes.size) {
      const Value* block = values + std::int64_t{k} * a.width;
      const int skipped = columns[k] == at.node ? at.within : -1;
      if (skipped >= 0) own += block[skipped];
      double part = 0;
      for (int j = 0; j < a.width; ++j) part += j == skipped ? 0 : magnitude(block[j]);
      others += part;
    }
    own = lanes.sum(own);
    others = lanes.sum(others);
    if (!lanes.leads()) return;
    if (scales != nullptr && is_null_energy(magnitude(own), real_part(own), scales[row], rounding)) {
      own = scales[row];  // a coarse level owns its values, and has every diagonal block
      const_cast<Value*>(values)[std::int64_t{a.place_of(at.node, at.node)} * a.width + at.within] = own;
    }
    const double size = magnitude(own);
    if (!(size > 1 / DBL_MAX && size <= DBL_MAX)) {
      keep_least(tally[first_bad_diagonal], row);
      return add_to(tally[bad_diagonals], 1);
    }
    if (!(others <= DBL_MAX)) return keep_least(tally[first_not_finite], row);
    diagonal[row] = own;
    inverse[row] = Value(1) / own;
    const double ratio = 1 + others / size;
    spread[row] = static_cast<float>(lesser(ratio, double{FLT_MAX}));
    // The diagonal stays in double precision, so a penalty may have any size.
    const bool is_outside = others > 1e30 || ratio > 1e30 || (others > 0 && size < 1e-30);
    // An energy this far below its scale, as a jump in the coefficients leaves, would drown in single
    // precision's rounding.
    const bool is_faint = scales != nullptr && size < FLT_EPSILON * ::fabs(scales[row]);
    if (is_outside || is_faint) keep_greatest(tally[outside_single], 1);
    if (bits_of(ratio) > peek(tally[largest_spread])) keep_greatest(tally[largest_spread], bits_of(ratio));
  }
};

/// Refuses rows that cannot be divided by, or that are not finite. With `scales`, it first gives the rows of
/// null vectors a diagonal. A matrix without blocks may have rows in any order, with duplicates.
template <class Device, class Value>
RowSurvey<Value> survey_rows(const char* function, Workspace<Device>& work, const BlockMatrix<Value>& a,
                             const double* scales = nullptr, double rounding = 0) {
  using Kernel = SurveyRows<Value>;
  const std::int64_t rows = a.point_rows();
  const Kernel kernel{a,
                      scales,
                      rounding,
                      work.template take<Value>(rows),
                      work.template take<Value>(rows),
                      work.template take<float>(rows),
                      work.upload(std::vector<Count>{none_found, 0, none_found, 0, bits_of(1)})};
  share_each_row("KokkosSparse::multigrid::survey", work.space, a.point_load(), kernel);
  const auto found = to_host<Device>(work.space, kernel.tally, 5);
  const Count not_finite = found[Kernel::first_not_finite];
  if (scales != nullptr && (found[Kernel::bad_diagonals] > 0 || not_finite != none_found))
    refuse(function, "a", "values whose coarse levels neither overflow nor underflow", "others; scale it");
  if (found[Kernel::bad_diagonals] > 0)
    refuse_diagonal(function, {}, found[Kernel::first_bad_diagonal], found[Kernel::bad_diagonals]);
  if (not_finite != none_found)
    refuse(function, "a, row " + std::to_string(not_finite), "finite values", "a NaN or an infinity");
  RowSurvey<Value> survey{kernel.diagonal, kernel.inverse, kernel.spread, 0,
                          found[Kernel::outside_single] == 0};
  std::memcpy(&survey.largest_spread, &found[Kernel::largest_spread], sizeof(double));
  return survey;
}

/// The factor that enlarges a diagonal where the rest of its row outweighs it. A sweep or a Jacobi step that
/// divides by the result cannot build up an error along a flow.
KOKKOS_FORCEINLINE_FUNCTION double dominance_factor(float spread) { return greater(1.0, spread - 1.0); }

template <class Device, class Value>
KSPARSE_HAS_LAMBDA const Value* dominant_diagonal(Workspace<Device>& work, const RowSurvey<Value>& survey,
                                                  std::int64_t rows) {
  Value* divisors = work.template take<Value>(rows);
  for_each_row(
      "KokkosSparse::multigrid::dominant_diagonal", work.space, {rows, rows},
      KOKKOS_LAMBDA(std::int64_t row) {
        divisors[row] = survey.diagonal[row] * dominance_factor(survey.spread[row]);
      });
  return divisors;
}

template <class Space, class Value>
KSPARSE_HAS_LAMBDA void invert_dominant_diagonal(const Space& space, const RowSurvey<Value>& survey,
                                                 std::int64_t rows, Value* inverse) {
  for_each_row(
      "KokkosSparse::multigrid::dominant_diagonal[inverse]", space, {rows, rows},
      KOKKOS_LAMBDA(std::int64_t row) {
        inverse[row] = survey.inverse[row] / dominance_factor(survey.spread[row]);
      });
}

}  // namespace ksparse::detail
