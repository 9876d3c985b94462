#include <ksparse/backend/host/prefetch.hpp>
#include <ksparse/backend/host/simd.hpp>
#include <ksparse/multigrid/product.hpp>

#ifdef KSPARSE_HOST_PASS
namespace ksparse::detail {
namespace {

// A prolongator's rows have a few entries, so a loop over one would mispredict its end each time. Instead one
// long loop multiplies a batch of rows' entries, and each row then adds its terms eight at a time, under a
// mask.
constexpr int terms_at_once = 8;
constexpr int terms_in_batch = 1024;
constexpr int rows_in_batch = 256;

/// It reads up to `terms_at_once` past the end.
[[gnu::always_inline]] inline double add_terms(const double* terms, std::int64_t count) {
  using Quad = Register<double>::Quad;
  using Bits = Register<double>::QuadBits;
  alignas(64) static constexpr std::int64_t masks[2 * terms_at_once] = {-1, -1, -1, -1, -1, -1, -1, -1};
  Quad sum{};
  do {
    Bits loaded[2];
    Bits mask[2];
    unrolled<2>([&](auto q) {
      std::memcpy(&loaded[q], terms + 4 * q, sizeof(Bits));
      std::memcpy(&mask[q], masks + terms_at_once - lesser<std::int64_t>(count, terms_at_once) + 4 * q,
                  sizeof(Bits));
    });
    sum += (Quad)(loaded[0] & mask[0]) + (Quad)(loaded[1] & mask[1]);
    terms += terms_at_once;
  } while ((count -= terms_at_once) > 0);
  return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

}  // namespace

template <class Stored>
void multiply_scalar_rows(const BlockMatrix<Stored>& given, const double* x,
                          const RowUpdate<double>& given_update, int first, int last) {
  const BlockMatrix<Stored> a = given;  // in registers, whatever the stores may alias
  const RowUpdate<double> update = given_update;
  alignas(64) double terms[terms_in_batch + terms_at_once];
  alignas(64) double sums[rows_in_batch];
  const auto multiply = [&](std::int64_t begin, std::int64_t end) {
    constexpr int group = 8;
    std::int64_t k = begin;
    for (; k + group <= end; k += group) {
      prefetch_ahead(a.values + k, 1);
      prefetch_ahead(a.columns + k, 1);
      double operands[group];
      unrolled<group>([&](auto j) { operands[j] = x[a.columns[k + j]]; });
      unrolled<group>([&](auto j) { terms[k - begin + j] = a.values[k + j] * operands[j]; });
    }
    for (; k < end; ++k) terms[k - begin] = a.values[k] * x[a.columns[k]];
  };
  while (first < last) {
    const std::int64_t begin = a.begin(first);
    int rows = lesser(rows_in_batch, last - first);
    while (rows > 1 && a.begin(first + rows) - begin > terms_in_batch) rows = rows * 3 / 4;
    const std::int64_t end = a.begin(first + rows);
    if (end - begin <= terms_in_batch) {
      multiply(begin, end);
      for (int r = 0; r < rows; ++r)
        sums[r] = add_terms(terms + (a.begin(first + r) - begin), a.end(first + r) - a.begin(first + r));
    } else {
      sums[0] = 0;
      for (std::int64_t k = begin; k < end; k += terms_in_batch) {
        multiply(k, lesser(end, k + terms_in_batch));
        sums[0] += add_terms(terms, lesser<std::int64_t>(end - k, terms_in_batch));
      }
    }
    for (int r = 0; r < rows; ++r) {
      update(first + r, sums[r]);
      // Keeps the loop scalar. A vector loop would load from the update's null pointers under an empty mask,
      // which made a prolongation four times as slow with AVX-512.
      asm volatile("");
    }
    first += rows;
  }
}

template void multiply_scalar_rows(const BlockMatrix<float>&, const double*, const RowUpdate<double>&, int,
                                   int);
template void multiply_scalar_rows(const BlockMatrix<double>&, const double*, const RowUpdate<double>&, int,
                                   int);

}  // namespace ksparse::detail
#endif
