#pragma once

// What the scaled residual divides each row by: the magnitude of its diagonal entry. Where that is zero or
// unknown, the largest magnitude that the row gives with a few random vectors stands in for it.

#include <ksparse/solvers/algebra.hpp>
#include <ksparse/solvers/system.hpp>

namespace ksparse::detail {

/// False if the size or its inverse is near the end of the range.
KOKKOS_FORCEINLINE_FUNCTION bool is_usable_size(double size) { return size > 1e-305 && size < 1e305; }

/// sizes[k] = |entries[places[k] * stride]|, or 0 for unknown if that is no larger than `threshold`.
template <class Value>
struct ReadSizes {
  const Value* entries;  // or null, if all are unknown
  const int* places;     // or null, for k
  std::int64_t stride;
  double threshold;
  double* sizes;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t k) const {
    const std::int64_t place = places != nullptr ? places[k] : k;
    const double size = entries != nullptr && place >= 0 ? magnitude(entries[place * stride]) : 0;
    sizes[k] = size > threshold && is_usable_size(size) ? size : 0;
  }
};

template <class Space, class Value>
void read_row_sizes(const Space& space, std::int64_t rows, const ReadSizes<Value>& read) {
  announce({static_cast<double>(rows * (sizeof(Value) + sizeof(double))), 0});
  Kokkos::parallel_for("KokkosSparse::solve::row_sizes", range(space, rows), read);
}

/// An unknown size holds minus its estimate so far, until the last product. An empty row gets 1.
template <class Scalar>
struct EstimateSizes {
  const Scalar* product;
  bool is_last;
  double* sizes;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t k) const {
    if (sizes[k] > 0) return;
    const double size = greater(-sizes[k], magnitude(product[k]));
    sizes[k] = !is_last ? -size : is_usable_size(size) ? size : 1;
  }
};

/// The series are the sizes, their inverses (infinite if one is unknown), and ones.
struct SizeTerm {
  const double* sizes;
  KOKKOS_FORCEINLINE_FUNCTION double operator()(std::int64_t k, std::int64_t series) const {
    return series == 0 ? sizes[k] : series == 1 ? 1 / sizes[k] : 1;
  }
};

/// Fills `sizes`, and returns mean(sizes) mean(1 / sizes), which is 1 if they are all equal. `in` and `out`
/// are work space, each like b.
template <class Scalar, class Device>
double find_row_sizes(const char* function, const System<Scalar, Device>& system,
                      Algebra<Scalar, Device>& algebra, Scalar* in, Scalar* out, double* sizes) {
  const std::int64_t rows = system.b.rows;
  const std::int64_t count = system.b.count;
  Vectors<const Scalar> given;
  if (system.options.diagonal.has_value()) {
    given = vectors_like_x<Scalar, Device>(function, "options.diagonal", system.options.diagonal, rows);
    require_shape(function, "options.diagonal", given, rows, 1);
  }
  if (given.count == 0 && system.read_diagonal) {
    system.read_diagonal(sizes);
  } else {
    read_row_sizes(system.space, rows, ReadSizes<Scalar>{given.data, nullptr, given.row_stride, 0, sizes});
  }
  const auto sum_up = [&] {
    algebra.queue("KokkosSparse::solve::imbalance", SizeTerm{sizes}, 3, algebra.work(1, 3));
    return algebra.collect();
  };
  // The sums are over all ranks, so either all of them multiply or none does.
  std::vector<Number> sums = sum_up();
  if (std::isinf(sums[1].real()) && count > 0) {
    constexpr std::int64_t probes = 3;
    for (std::int64_t probe = 0; probe < probes; ++probe) {
      if (probe % count == 0) {
        for (std::int64_t j = 0; j < count; ++j) algebra.fill_random(1 + probe + j, in + j * rows);
        system.multiply(in, out);
      }
      algebra.for_rows("KokkosSparse::solve::row_sizes[estimated]",
                       EstimateSizes<Scalar>{out + probe % count * rows, probe + 1 == probes, sizes},
                       algebra.work(3, 1));
    }
    sums = sum_up();
  }
  const double all_rows = greater(sums[2].real(), 1.0);
  return greater(1.0, sums[0].real() / all_rows * (sums[1].real() / all_rows));
}

}  // namespace ksparse::detail
