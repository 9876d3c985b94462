#include <ksparse/backend/host/simd.hpp>
#include <ksparse/multigrid/spgemm_rows.hpp>

#include <array>

#ifdef KSPARSE_HOST_PASS
namespace ksparse::detail {
namespace {

// The right factor's rows are short and of varying lengths, so a loop over one would mispredict its end each
// time. Instead they are copied in strides into a batch that one long loop then takes, a group at a time. A
// group is from one row, so its columns differ and its loads need not wait for its stores. It is filled up
// with the spare column `right.cols`.
constexpr int group = 4;
constexpr int stride = 8;
constexpr int batch = 1024;
constexpr std::int64_t ahead = 12;  // entries of the left factor

/// Fills `columns` from the rows that a left row names. Calls copy(k, from, to) for each stride, and
/// take(first) for each group.
template <class Copy, class Take>
[[gnu::always_inline]] inline void in_batches(const BlockPattern& left, const BlockPattern& right, int row,
                                              const double* values, int* columns, Copy copy, Take take) {
  using Stride [[gnu::vector_size(stride * sizeof(int))]] = int;
  int count = 0;
  const auto flush = [&] {
    for (int first = 0; first < count; first += group) take(first);
    count = 0;
  };
  for (std::int64_t k = left.begin(row), end = left.end(row); k < end; ++k) {
    // The rows that are named next may lie anywhere.
    prefetch_line(right.offsets + left.columns[lesser(k + 2 * ahead, left.entries - 1)]);
    const std::int64_t next = right.begin(left.columns[lesser(k + ahead, left.entries - 1)]);
    prefetch_line(right.columns + next);
    if (values != nullptr) prefetch_line(values + next);
    std::int64_t from = right.begin(left.columns[k]);
    int remaining = right.length(left.columns[k]);
    for (;; from += stride, remaining -= stride) {
      Stride own;
      std::memcpy(&own, right.columns + from, sizeof own);
      own = Stride{0, 1, 2, 3, 4, 5, 6, 7} < remaining ? own : right.cols;
      std::memcpy(columns + count, &own, sizeof own);
      copy(k, from, count);
      count += lesser((remaining + group - 1) & -group, stride);
      if (count >= batch) flush();
      if (remaining <= stride) break;
    }
  }
  flush();
}

/// `sums` has a zero for each column, and is left so.
void multiply_scalars(const BlockMatrix<double> left, const BlockMatrix<double> right,
                      const BlockPattern product, int first, int last, double* values, double* sums) {
  alignas(64) int columns[batch + stride];
  alignas(64) double terms[batch + stride];
  for (int row = first; row < last; ++row) {
    in_batches(
        left, right, row, right.values, columns,
        [&](std::int64_t k, std::int64_t from, int to) {
          double scaled[stride];
          unrolled<stride>([&](auto j) { scaled[j] = left.values[k] * right.values[from + j]; });
          std::memcpy(terms + to, scaled, sizeof scaled);
        },
        [&](int at) {
          double next[group];
          unrolled<group>([&](auto j) { next[j] = sums[columns[at + j]] + terms[at + j]; });
          unrolled<group>([&](auto j) { sums[columns[at + j]] = next[j]; });
        });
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
  marks_.resize(right.cols + std::size_t{1}, -1);
  columns_.resize(right.cols + std::size_t{1});
  int* last_rows = marks_.data();  // that had each column
  int* listed = columns_.data();
  std::vector<int> found;
  found.reserve(left.begin(last) - left.begin(first));
  alignas(64) int columns[batch + stride];
  for (int row = first; row < last && static_cast<std::int64_t>(found.size()) <= most; ++row) {
    int length = 0;
    last_rows[right.cols] = row;
    in_batches(
        left, right, row, nullptr, columns, [](std::int64_t, std::int64_t, int) {},
        [&](int at) {
          int own[group];
          int before[group];
          unrolled<group>([&](auto j) { before[j] = last_rows[own[j] = columns[at + j]]; });
          unrolled<group>([&](auto j) { last_rows[own[j]] = row; });
          unrolled<group>([&](auto j) {
            listed[length] = own[j];
            length += before[j] != row ? 1 : 0;
          });
        });
    if (order == Order::rising) std::sort(listed, listed + length);
    found.insert(found.end(), listed, listed + length);
    lengths[row] = length;
  }
  return found;
}

template <class Value>
void RowMultiplier::multiply(const BlockMatrix<Value>& left, const BlockMatrix<Value>& right,
                             const BlockPattern& product, int first, int last, Value* values) {
  if constexpr (!is_complex<Value>) {
    if (left.is_scalar() && right.is_scalar()) {
      sums_.resize(right.cols + std::size_t{1});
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
