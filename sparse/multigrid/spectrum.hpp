#pragma once

// The largest eigenvalue of D^-1 A, by Lanczos' method in the inner product of |D|. With B = D^-1 A,
//
//   v_k+1 = B v_k - (e_k / n_k) v_k - (n_k / n_k-1) v_k-1,   n_k = <v_k, v_k>,   e_k = <v_k, B v_k>.
//
// The kernels read those sums from device memory, so that only the last step waits for the device.

#include <ksparse/multigrid/product.hpp>
#include <ksparse/multigrid/survey.hpp>

#include <functional>

namespace ksparse::detail {

/// multiply(x, update) calls update(row, sum) with each row's sum of A x.
template <class Value>
using Multiply = std::function<void(const Value*, const RowUpdate<Value>&)>;

/// The largest eigenvalue of Lanczos' tridiagonal matrix, from n_0, e_0, n_1, e_1, ...
double largest_ritz_value(const std::vector<double>& sums);

/// An estimate from below, for a Hermitian matrix.
template <class Device, class Value>
KSPARSE_HAS_LAMBDA double estimate_largest_eigenvalue(Workspace<Device>& work, std::int64_t rows,
                                                      const RowSurvey<Value>& survey,
                                                      const Multiply<Value>& multiply, int steps) {
  constexpr std::int64_t run = Constants<Device>::rows_per_sum;
  const std::int64_t runs = divide_up(rows, run);
  const ArenaScope scope(work.arena);
  Value* v = work.template take<Value>(rows);
  Value* before = work.template take<Value>(rows);
  Value* product = work.template take<Value>(rows);
  auto* partial = work.template take<double>(2 * runs);
  auto* sums = work.template take<double>(2LL * steps);
  const Value* diagonal = survey.diagonal;
  for_each_row(
      "KokkosSparse::multigrid::lanczos[start]", work.space, {rows, rows}, KOKKOS_LAMBDA(std::int64_t row) {
        v[row] =
            (static_cast<double>(scramble(row, 1) >> 40) / (1 << 23) - 1) / ::sqrt(magnitude(diagonal[row]));
      });
  for (int step = 0; step < steps; ++step) {
    double* own = sums + 2LL * step;
    multiply(v, {product, -1, nullptr, 0, nullptr, survey.inverse});
    share_each_row(
        "KokkosSparse::multigrid::lanczos[dots]", work.space, {runs, rows},
        KOKKOS_LAMBDA(const Group<Device>& lanes, std::int64_t item) {
          double norm = 0;
          double energy = 0;
          KSPARSE_UNROLL_BY_4
          for (auto row = item * run + lanes.rank; row < lesser(rows, (item + 1) * run); row += lanes.size) {
            const Value weighted = magnitude(diagonal[row]) * v[row];
            norm += real_product(weighted, v[row]);
            energy += real_product(weighted, product[row]);
          }
          norm = lanes.sum(norm);
          energy = lanes.sum(energy);
          if (lanes.leads()) partial[item] = norm;
          if (lanes.leads()) partial[runs + item] = energy;
        });
    share_each_row(
        "KokkosSparse::multigrid::lanczos[totals]", work.space, {2, 2 * runs},
        KOKKOS_LAMBDA(const Group<Device>& lanes, std::int64_t series) {
          double total = 0;
          KSPARSE_UNROLL_BY_8
          for (std::int64_t k = lanes.rank; k < runs; k += lanes.size) total += partial[series * runs + k];
          total = lanes.sum(total);
          if (lanes.leads()) own[series] = total;
        });
    if (step + 1 == steps) break;
    for_each_row(
        "KokkosSparse::multigrid::lanczos[step]", work.space, {rows, rows}, KOKKOS_LAMBDA(std::int64_t row) {
          const Value next = product[row] - own[1] / own[0] * v[row];
          before[row] = step > 0 ? next - own[0] / own[-2] * before[row] : next;
        });
    std::swap(v, before);
  }
  const double estimate = largest_ritz_value(to_host<Device>(work.space, sums, 2LL * steps));
  // The trace of D^-1 A shows that some eigenvalue is at least 1.
  return greater(1.0, lesser(survey.largest_spread, estimate));
}

}  // namespace ksparse::detail
