#include <ksparse/backend/host/simd.hpp>
#include <ksparse/multigrid/spgemm_rows.hpp>

#include <array>

#ifdef KSPARSE_HOST_PASS
#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace ksparse::detail {
namespace {

// The right factor's rows are short and of varying lengths, so a loop over one would mispredict its end each
// time. These loops take whole groups instead, and make all of a group's loads before its stores.

/// The right factor's rows that are named next may lie anywhere.
[[gnu::always_inline]] inline void prefetch_right_rows(const BlockPattern& left, const BlockPattern& right,
                                                       std::int64_t k, const double* values) {
  constexpr std::int64_t ahead = 12;  // entries of the left factor
  prefetch_line(right.offsets + left.columns[lesser(k + 2 * ahead, left.entries - 1)]);
  const std::int64_t next = right.begin(left.columns[lesser(k + ahead, left.entries - 1)]);
  prefetch_line(right.columns + next);
  if (values != nullptr) prefetch_line(values + next);
}

constexpr int columns_at_once = 16;

/// A bit for each of the 8 places from `first` on, which is set if its column's mark is that place.
[[gnu::always_inline]] inline Count find_last(const int* list, std::int64_t first, const int* marks) {
  const auto at = [&](int j) { return marks[list[first + j]]; };
#ifdef __AVX2__
  using Ints [[gnu::vector_size(8 * sizeof(int))]] = int;
  const Ints found{at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)};
  return _mm256_movemask_ps((__m256)(found == Ints{0, 1, 2, 3, 4, 5, 6, 7} + static_cast<int>(first)));
#else
  Count bits = 0;
  unrolled<8>([&](auto j) { bits |= Count{at(j) == static_cast<int>(first + j)} << j; });
  return bits;
#endif
}

/// Keeps the last of each column in a list, and returns how many those are. Each column's mark is set to its
/// last place. The list is filled up with the column `spare`.
std::int64_t keep_distinct(int* list, std::int64_t count, int* marks, int spare) {
  constexpr int group = 8;
  constexpr int word = 64;
  std::fill_n(list + count, group, spare);
  for (std::int64_t k = 0; k < count; k += group) {
    int own[group];
    unrolled<group>([&](auto j) { own[j] = list[k + j]; });
    unrolled<group>([&](auto j) { marks[own[j]] = static_cast<int>(k + j); });
  }
  marks[spare] = -1;
  std::int64_t kept = 0;
  for (std::int64_t first = 0; first < count; first += word) {
    Count is_last = 0;
    for (std::int64_t k = first, end = lesser(count, first + word); k < end; k += group)
      is_last |= find_last(list, k, marks) << (k - first);
    for (; is_last != 0; is_last &= is_last - 1) list[kept++] = list[first + __builtin_ctzll(is_last)];
  }
  return kept;
}

/// `sums` has a zero for each column, and is left so.
void multiply_scalars(const BlockMatrix<double> left, const BlockMatrix<double> right,
                      const BlockPattern product, int first, int last, double* values, double* sums) {
  constexpr int group = 4;
  for (int row = first; row < last; ++row) {
    for (std::int64_t k = left.begin(row), end = left.end(row); k < end; ++k) {
      prefetch_right_rows(left, right, k, right.values);
      const double factor = left.values[k];
      const int middle = left.columns[k];
      for (std::int64_t e = right.begin(middle), stop = right.end(middle); e < stop; e += group) {
        double* targets[group];
        double next[group];
        // The row's last entry stands in for those past its end, so its sum is only stored again.
        unrolled<group>([&](auto j) {
          const std::int64_t at = lesser(e + j, stop - 1);
          targets[j] = sums + right.columns[at];
          next[j] = *targets[j] + factor * right.values[at];
        });
        unrolled<group>([&](auto j) { *targets[j] = next[j]; });
      }
    }
    for (std::int64_t k = product.begin(row), end = product.end(row); k < end; ++k)
      values[k] = std::exchange(sums[product.columns[k]], 0);
  }
}

/// Blocks of Height x Inner times blocks of Inner x Width. A row of a block is padded to whole registers in
/// `sums`.
template <int Height, int Inner, int Width>
void multiply_in_registers(const BlockMatrix<double> left, const BlockMatrix<double> right,
                           const BlockPattern product, int first, int last, double* values, int* places,
                           std::vector<double>& room) {
  constexpr int lanes = register_bytes / sizeof(double);
  constexpr int registers = divide_up(Width, lanes);
  constexpr std::int64_t padded = std::int64_t{registers} * lanes;
  for (int node = first; node < last; ++node) {
    const int length = product.length(node);
    room.assign(length * padded * Height + lanes, 0);
    double* sums = room.data() + (-reinterpret_cast<std::uintptr_t>(room.data()) / sizeof(double)) % lanes;
    for (int k = 0; k < length; ++k) places[product.columns[product.begin(node) + k]] = k;
    const std::int64_t a_stride = std::int64_t{left.length(node)} * Inner;
    const double* a = left.values + left.begin(node) * Height * Inner;
    for (std::int64_t k = left.begin(node), end = left.end(node); k < end; ++k, a += Inner) {
      const int middle = left.columns[k];
      const std::int64_t b_stride = std::int64_t{right.length(middle)} * Width;
      const double* b = right.values + right.begin(middle) * Inner * Width;
      for (std::int64_t e = right.begin(middle), stop = right.end(middle); e < stop; ++e, b += Width) {
        double* target = sums + places[right.columns[e]] * padded * Height;
        unrolled<registers>([&](auto r) {
          Register<double>::Values block[Inner];
          unrolled<Inner>([&](auto m) { block[m] = load_register<double>(b + m * b_stride + r * lanes); });
          unrolled<Height>([&](auto i) {
            auto sum = load_register<double>(target + i * padded + r * lanes);
            unrolled<Inner>([&](auto m) { sum += a[i * a_stride + m] * block[m]; });
            std::memcpy(target + i * padded + r * lanes, &sum, sizeof sum);
          });
        });
      }
    }
    double* out = values + product.begin(node) * Height * Width;
    for (int i = 0; i < Height; ++i) {
      for (std::int64_t k = 0; k < length; ++k, out += Width)
        std::memcpy(out, sums + (k * Height + i) * padded, Width * sizeof(double));
    }
  }
}

template <class Value>
void multiply_any(const BlockMatrix<Value> left, const BlockMatrix<Value> right, const BlockPattern product,
                  int first, int last, Value* values, int* places) {
  const BlockMatrix<Value> result{product, left.height, right.width, values};
  const std::int64_t width = right.width;
  for (int node = first; node < last; ++node) {
    const int length = product.length(node);
    for (int k = 0; k < length; ++k) places[product.columns[product.begin(node) + k]] = k;
    for (int i = 0; i < left.height; ++i) {
      Value* out = values + result.start(node, i);
      std::fill_n(out, length * width, Value());
      const Value* a = left.row(node, i);
      for (std::int64_t k = left.begin(node), end = left.end(node); k < end; ++k) {
        const int middle = left.columns[k];
        const Value* b = right.row(middle, 0);
        for (int m = 0; m < left.width; ++m) {
          const Value factor = *a++;
          for (std::int64_t e = right.begin(middle), stop = right.end(middle); e < stop; ++e) {
            Value* target = out + places[right.columns[e]] * width;
            for (int j = 0; j < width; ++j) target[j] += factor * *b++;
          }
        }
      }
    }
  }
}

}  // namespace

std::vector<int> RowMultiplier::list(const BlockPattern& given_left, const BlockPattern& given_right,
                                     int first, int last, Order order, std::int64_t most,
                                     std::int64_t* lengths) {
  const BlockPattern left = given_left;  // in registers, whatever the stores may alias
  const BlockPattern right = given_right;
  marks_.resize(right.cols + std::size_t{1});
  std::vector<int> found;
  found.reserve(left.begin(last) - left.begin(first));
  for (int row = first; row < last && static_cast<std::int64_t>(found.size()) <= most; ++row) {
    std::int64_t count = 0;
    for (std::int64_t k = left.begin(row), end = left.end(row); k < end; ++k) {
      prefetch_right_rows(left, right, k, nullptr);
      const int* named = right.columns + right.begin(left.columns[k]);
      const int length = right.length(left.columns[k]);
      if (count + length + columns_at_once > static_cast<std::int64_t>(columns_.size())) {
        count = keep_distinct(columns_.data(), count, marks_.data(), right.cols);
        columns_.resize(greater<std::size_t>(columns_.size(), 2 * (count + length) + columns_at_once));
      }
      int copied = 0;
      do {
        std::memcpy(columns_.data() + count + copied, named + copied, columns_at_once * sizeof(int));
      } while ((copied += columns_at_once) < length);
      count += length;
    }
    int* const listed = columns_.data();
    lengths[row] = count = keep_distinct(listed, count, marks_.data(), right.cols);
    if (order == Order::rising) std::sort(listed, listed + count);
    found.insert(found.end(), listed, listed + count);
  }
  return found;
}

template <class Value>
void RowMultiplier::multiply(const BlockMatrix<Value>& left, const BlockMatrix<Value>& right,
                             const BlockPattern& product, int first, int last, Value* values) {
  if constexpr (!is_complex<Value>) {
    if (left.is_scalar() && right.is_scalar()) {
      sums_.resize(right.cols);
      return multiply_scalars(left, right, product, first, last, values, sums_.data());
    }
  }
  marks_.resize(right.cols);
  if constexpr (!is_complex<Value>) {
    // Elasticity in 2D and 3D, with and without its rotations.
    using Shape = std::array<int, 3>;
    const std::pair<Shape, decltype(&multiply_in_registers<2, 2, 2>)> kernels[] = {
        {{2, 2, 2}, multiply_in_registers<2, 2, 2>}, {{2, 2, 3}, multiply_in_registers<2, 2, 3>},
        {{3, 2, 3}, multiply_in_registers<3, 2, 3>}, {{3, 3, 3}, multiply_in_registers<3, 3, 3>},
        {{3, 3, 6}, multiply_in_registers<3, 3, 6>}, {{6, 3, 6}, multiply_in_registers<6, 3, 6>},
        {{6, 6, 6}, multiply_in_registers<6, 6, 6>}};
    for (const auto& [shape, kernel] : kernels) {
      if (shape == Shape{left.height, left.width, right.width})
        return kernel(left, right, product, first, last, values, marks_.data(), sums_);
    }
  }
  multiply_any(left, right, product, first, last, values, marks_.data());
}

template void RowMultiplier::multiply(const BlockMatrix<double>&, const BlockMatrix<double>&,
                                      const BlockPattern&, int, int, double*);
template void RowMultiplier::multiply(const BlockMatrix<Kokkos::complex<double>>&,
                                      const BlockMatrix<Kokkos::complex<double>>&, const BlockPattern&, int,
                                      int, Kokkos::complex<double>*);

}  // namespace ksparse::detail
#endif
