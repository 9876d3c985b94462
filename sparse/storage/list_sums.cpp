#include <ksparse/storage/list_sums.hpp>
#include <ksparse/storage/simd.hpp>

#ifndef __CUDA_ARCH__
namespace ksparse::detail {
namespace {

/// Calls use(lane, its sums) on each row in turn.
template <int Width, class Stored, class Scalar, class Use>
inline void each_row(const ListRows<Stored> a, const Scalar* x, std::int64_t stride, Use use) {
  const Stored* values = a.values;
  const int* columns = a.columns;
  const std::ptrdiff_t way = a.travel == Travel::forward ? 1 : -1;
  for (std::ptrdiff_t lane = way > 0 ? 0 : a.count - 1, left = a.count; left > 0; lane += way, --left) {
    const std::ptrdiff_t length = a.lengths[lane];
    prefetch_ahead(values, 192);
    prefetch_ahead(columns, 64);
    Scalar sums[Width] = {};
    for (std::ptrdiff_t k = 0; k < length; ++k) {
      unrolled<Width>([&](auto w) { sums[w] += convert<Scalar>(values[k]) * (x + w * stride)[columns[k]]; });
    }
    use(lane, sums);
    values += length;
    columns += length;
  }
}

}  // namespace

template <class Stored, class Scalar>
void list_sums(const ListRows<Stored>& a, const Scalar* x, Sums<Scalar>& sums) {
  each_row<1>(a, x, 0, [&](std::ptrdiff_t lane, const Scalar* own) { sums.lane[lane] = own[0]; });
}

template <int Width, class Stored, class Scalar>
void sweep_lists(const ListRows<Stored>& a, const Renewal<Scalar>& renewal, Scalar* x, std::int64_t stride,
                 Sums<Scalar>* sums) {
  Scalar* const renewed = x + (Width - 1) * stride + a.first;
  each_row<Width>(a, x, stride, [&](std::ptrdiff_t lane, const Scalar* own) {
    const Scalar factor = renewal.factors.lane[lane];
    Scalar base = renewal.bases.lane[lane];
    if (Width == 2) base -= factor * renewal.weight * own[0];
    renewed[lane] = base - factor * own[Width - 1];
    unrolled<Width>([&](auto w) { sums[w].lane[lane] = own[w]; });
  });
}

#define KSPARSE_LIST_SUMS(Stored, Scalar)                                                              \
  template void list_sums(const ListRows<Stored>&, const Scalar*, Sums<Scalar>&);                      \
  template void sweep_lists<1>(const ListRows<Stored>&, const Renewal<Scalar>&, Scalar*, std::int64_t, \
                               Sums<Scalar>*);                                                         \
  template void sweep_lists<2>(const ListRows<Stored>&, const Renewal<Scalar>&, Scalar*, std::int64_t, \
                               Sums<Scalar>*);
KSPARSE_FOR_SCALARS(KSPARSE_LIST_SUMS)

}  // namespace ksparse::detail
#endif
