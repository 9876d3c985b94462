#pragma once

// The caller's rank-1 and rank-2 Views in any layout, reduced to one type that kernels take.

#include <ksparse/support/error.hpp>
#include <ksparse/support/launch.hpp>

#include <algorithm>
#include <numeric>
#include <string>

namespace ksparse::detail {

template <class Scalar>
struct Vectors {
  Scalar* data = nullptr;
  std::int64_t rows = 0;
  std::int64_t count = 0;
  std::int64_t row_stride = 1;
  std::int64_t stride = 0;  // from one vector to the next

  KOKKOS_FORCEINLINE_FUNCTION Scalar& operator()(std::int64_t row, std::int64_t vector) const {
    return data[row * row_stride + vector * stride];
  }
  KOKKOS_FORCEINLINE_FUNCTION Scalar* column(std::int64_t vector) const { return data + vector * stride; }
  Vectors only(std::int64_t vector) const { return {column(vector), rows, 1, row_stride, stride}; }
  Vectors<const Scalar> read_only() const { return {data, rows, count, row_stride, stride}; }
};

template <class View>
using ScalarOf = typename View::non_const_value_type;

/// `Scalar` is const for an input.
template <class Scalar, class Space, class View>
Vectors<Scalar> as_vectors(const View& view) {
  constexpr int rank = static_cast<int>(View::rank);
  static_assert(rank == 1 || rank == 2, "vectors are Views of rank 1 or 2");
  static_assert(std::is_convertible_v<typename View::value_type*, Scalar*>,
                "the vectors of one call have one scalar type, and an output is not const");
  static_assert(Kokkos::SpaceAccessibility<Space, typename View::memory_space>::accessible,
                "the vectors must be in memory that the execution space can reach");
  const auto rows = static_cast<std::int64_t>(view.extent(0));
  const auto row_stride = static_cast<std::int64_t>(rows > 1 ? view.stride(0) : 1);
  if constexpr (rank == 1) {
    return {view.data(), rows, 1, row_stride, 0};
  } else {
    return {view.data(), rows, static_cast<std::int64_t>(view.extent(1)), row_stride,
            static_cast<std::int64_t>(view.stride(1))};
  }
}

/// The distance between work vectors: whole cache lines, and no multiple of a page, so that the same row of
/// several vectors does not fall into one cache set.
constexpr std::int64_t work_stride(std::int64_t rows) { return (divide_up(rows, 32) | 1) * 32; }

template <class Scalar>
void require_shape(const char* function, const char* argument, const Vectors<Scalar>& vectors,
                   std::int64_t rows, std::int64_t count) {
  if (vectors.rows == rows && vectors.count == count) return;
  refuse(function, argument, std::to_string(rows) + " x " + std::to_string(count),
         std::to_string(vectors.rows) + " x " + std::to_string(vectors.count));
}

/// Whether two sets of vectors have an element in common. Interleaved columns of one array have none.
template <class Scalar>
bool overlap(const Vectors<const Scalar>& a, const Vectors<const Scalar>& b) {
  if (a.rows * a.count == 0 || b.rows * b.count == 0) return false;
  const std::less<const Scalar*> before;
  if (before(&a(a.rows - 1, a.count - 1), b.data) || before(&b(b.rows - 1, b.count - 1), a.data))
    return false;
  const std::int64_t a_step = greater<std::int64_t>(a.row_stride, 1);
  const std::int64_t b_step = greater<std::int64_t>(b.row_stride, 1);
  const std::int64_t period = b_step / std::gcd(a_step, b_step);  // of a's rows, modulo b's stride
  for (std::int64_t i = 0; i < a.count; ++i) {
    // With equal strides only i - j matters.
    for (std::int64_t j = 0; j < (i > 0 && a.stride == b.stride ? 1 : b.count); ++j) {
      const std::int64_t distance = a.column(i) - b.column(j);
      const std::int64_t first = distance >= 0 ? 0 : divide_up(-distance, a_step);
      for (std::int64_t row = first; row < lesser(a.rows, first + period); ++row) {
        const std::int64_t offset = distance + row * a.row_stride;
        if (offset % b_step == 0 && offset / b_step < b.rows) return true;
      }
    }
  }
  return false;
}

template <class Scalar, class Other>
void require_apart(const char* function, const char* arguments, const Vectors<Scalar>& output,
                   const Vectors<Other>& other) {
  if (overlap(output.read_only(), other.read_only())) {
    refuse(function, arguments, "separate memory", "Views that overlap");
  }
}

/// y = alpha x + beta y. A zero factor leaves its vector unread.
template <class Space, class Scalar>
KSPARSE_HAS_LAMBDA void combine(const std::string& label, const Space& space, Scalar alpha,
                                const Vectors<const Scalar>& x, Scalar beta, const Vectors<Scalar>& y) {
  const bool with_x = alpha != Scalar();
  const bool with_y = beta != Scalar();
  const auto elements = static_cast<double>(y.rows * y.count);
  announce({elements * sizeof(Scalar) * (1 + with_x + with_y), 2 * elements});
  Kokkos::parallel_for(
      label, range(space, y.rows), KOKKOS_LAMBDA(std::int64_t row) {
        for (std::int64_t j = 0; j < y.count; ++j) {
          y(row, j) = (with_x ? alpha * x(row, j) : Scalar()) + (with_y ? beta * y(row, j) : Scalar());
        }
      });
}

}  // namespace ksparse::detail
