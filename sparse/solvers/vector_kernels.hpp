#pragma once

// The kernels behind Algebra. A term is called as term(row, series), and its values are summed over the rows.

#include <ksparse/backend/lanes.hpp>
#include <ksparse/backend/tally.hpp>

#include <cfloat>

namespace ksparse::detail {

/// partial[series * runs + run] = the sum of term(k, series) over a run of rows.
template <class Total, class Term>
struct SumRuns {
  Term term;
  std::int64_t rows;
  std::int64_t run_length;
  std::int64_t series;
  Total* partial;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    const std::int64_t run = item / series;
    const std::int64_t own = item % series;
    const Total sum = sum_over<Total>(lanes, run * run_length, lesser(rows, (run + 1) * run_length),
                                      [own, of = term](std::int64_t k) { return of(k, own); });
    if (lanes.leads()) partial[own * divide_up(rows, run_length) + run] = sum;
  }
};

/// Each of several left vectors times `right`, and times `second` in the next series unless that is null.
template <class Scalar>
struct DotTerm {
  const Scalar* left;
  std::int64_t stride;
  const Scalar* right;
  const Scalar* second;

  KOKKOS_FORCEINLINE_FUNCTION DoubleOf<Scalar> operator()(std::int64_t k, std::int64_t series,
                                                          double weight = 1) const {
    const int pairs = second != nullptr ? 1 : 0;
    return conjugate(weight * convert<DoubleOf<Scalar>>(left[(series >> pairs) * stride + k])) *
           (weight * convert<DoubleOf<Scalar>>(((series & pairs) != 0 ? second : right)[k]));
  }
};

/// Row k weighs max(least, factor / sizes[k]) in an inner product, or 1 without sizes.
struct RowWeights {
  const double* sizes = nullptr;
  double least = 0;
  double factor = 0;
  KOKKOS_FORCEINLINE_FUNCTION double operator()(std::int64_t k) const {
    return greater(least, factor / sizes[k]);
  }
};

template <class Scalar>
struct WeightedDotTerm {
  DotTerm<Scalar> vectors;
  RowWeights weights;
  KOKKOS_FORCEINLINE_FUNCTION DoubleOf<Scalar> operator()(std::int64_t k, std::int64_t series) const {
    return vectors(k, series, weights(k));
  }
};

/// The squares of x in series 0, and in series 1 of x divided or multiplied by the sizes. Each series has its
/// factor, and `shift` is one more for both.
template <class Scalar>
struct SquareTerm {
  const Scalar* x;
  std::int64_t row_stride = 1;
  const double* sizes = nullptr;  // without them there is no series 1
  bool multiplies = false;
  double plain_factor = 1;
  double sized_factor = 1;
  double shift = 1;

  std::int64_t series() const { return sizes != nullptr ? 2 : 1; }
  KOKKOS_FORCEINLINE_FUNCTION double operator()(std::int64_t k, std::int64_t which) const {
    auto value = convert<DoubleOf<Scalar>>(x[k * row_stride]);
    if (which > 0) value *= multiplies ? sizes[k] : 1 / sizes[k];
    value = value * (which > 0 ? sized_factor : plain_factor) * shift;
    return real_product(value, value);
  }
};

template <class Scalar>
struct StepTerm {
  Scalar alpha;
  const Scalar* p;
  const Scalar* q;
  Scalar* x;
  Scalar* r;
  KOKKOS_FORCEINLINE_FUNCTION double operator()(std::int64_t k, std::int64_t) const {
    const Scalar residual = r[k] - alpha * q[k];
    x[k] += alpha * p[k];  // p may be r
    r[k] = residual;
    return real_product(residual, residual);
  }
};

/// 2^exponent as two factors, since the exponent may be twice what a double holds.
struct PowerOfTwo {
  double first;
  double second;

  explicit PowerOfTwo(int exponent)
      : first(std::ldexp(1.0, exponent / 2)), second(std::ldexp(1.0, exponent - exponent / 2)) {}
  template <class Scalar>
  KOKKOS_FORCEINLINE_FUNCTION Scalar times(const Scalar& value) const {
    return convert<Scalar>(convert<DoubleOf<Scalar>>(value) * first * second);
  }
};

/// y = power x, or y = power x - y
template <class Scalar>
struct Rescale {
  PowerOfTwo power;
  const Scalar* x;
  std::int64_t x_stride;
  Scalar* y;
  std::int64_t y_stride;
  bool subtracts;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t k) const {
    y[k * y_stride] = power.times(x[k * x_stride]) - (subtracts ? y[k * y_stride] : Scalar());
  }
};

/// Gives x the value that it will have when scaled out, and sums the squares of the changes times `factor`.
template <class Scalar>
struct RoundTripTerm {
  PowerOfTwo out;
  PowerOfTwo in;
  double factor;
  Scalar* x;
  KOKKOS_FORCEINLINE_FUNCTION double operator()(std::int64_t k, std::int64_t) const {
    const Scalar rounded = in.times(out.times(x[k]));
    const auto change = factor * convert<DoubleOf<Scalar>>(rounded - x[k]);
    x[k] = rounded;
    return real_product(change, change);
  }
};

/// y = scale (y + the sum of factors[i] times vector i), on 32 rows
template <class Scalar>
struct AddBasis {
  static constexpr int most = 16;
  const Scalar* basis;
  std::int64_t stride;
  int count;
  Scalar* y;
  std::int64_t rows;
  RealOf<Scalar> scale;
  Scalar factors[most];

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    const std::int64_t first = item * lane_count;
    const auto own = static_cast<int>(lesser<std::int64_t>(lane_count, rows - first));
    PerLane<Lanes, Scalar> sums;
    lanes.each(own, [&](int lane) { sums[lane] = y[first + lane]; });
    KSPARSE_UNROLL_BY_8
    for (int i = 0; i < count; ++i)
      lanes.each(own, [&](int lane) { sums[lane] += factors[i] * basis[i * stride + first + lane]; });
    lanes.each(own, [&](int lane) { y[first + lane] = scale * sums[lane]; });
  }
};

/// y = x / sizes
template <class Scalar>
struct DivideRows {
  const Scalar* x;
  const double* sizes;
  Scalar* y;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t k) const {
    y[k] = convert<Scalar>(convert<DoubleOf<Scalar>>(x[k]) * (1 / sizes[k]));
  }
};

/// Ones for the seed 0. Otherwise pseudo-random numbers of either sign, with magnitudes from 0.5 to 1.
template <class Scalar>
struct FillVector {
  Count seed;
  Scalar* y;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t k) const {
    const Count bits = scramble(k, seed);
    const double size = 0.5 + static_cast<double>(bits >> 41) / (1 << 24);
    y[k] = convert<Scalar>(seed == 0 ? 1.0 : bits % 2 == 0 ? size : -size);
  }
};

}  // namespace ksparse::detail
