#pragma once

#include <ksparse/formats/csr/one_off_cuda.hpp>
#include <ksparse/formats/point_rows.hpp>
#include <ksparse/spmv/operands.hpp>
#include <ksparse/support/labels.hpp>
#include <ksparse/support/region.hpp>

namespace ksparse {
namespace detail {

template <class Arrays, class Scalar>
void multiply_csr(const SpaceOf<typename Arrays::Device>& space, const Arrays& a,
                  const Operands<Scalar>& operands) {
  using Space = SpaceOf<typename Arrays::Device>;
  if (!begin_product("spmv", space, a.rows, a.cols, a.entries, operands)) return;
  const std::string& name = label("KokkosSparse::spmv::csr", letter_of(operands.mode));
  const auto entries = static_cast<double>(a.entries);
  const Work work = operands.work() +
                    Work{entries * (sizeof *a.values + sizeof *a.columns) + a.rows * sizeof *a.row_offsets,
                         entries * operands.y.count * (is_complex<Scalar> ? 8 : 2)};
  OneOffProduct<Arrays, Scalar> product{a,
                                        operands.x,
                                        {{}, operands.alpha, operands.beta, operands.y, nullptr, false},
                                        is_conjugated(operands.mode),
                                        nullptr};
  if (is_transposed(operands.mode)) {
    using Scatter = ScatterRows<Arrays, Scalar>;
    scale_output(space, operands);
    return Sequence<Space>::run(name, space, work, [&](auto& sequence) {
      sequence.launch_threads(divide_up(a.entries, Scatter::run), Scatter{product});
    });
  }
  const std::int64_t chunks = sums_chunks<Space> ? a.entries / chunk_length : 0;
  const Temporary<Scalar, Space> chunk_sums(space, chunks * operands.y.count);
  product.chunk_sums = chunk_sums.data();
  Sequence<Space>::run(name, space, work, [&](auto& sequence) {
    const std::int64_t items = divide_up(chunks, lane_count);
    sequence.launch(items, SumChunks<Arrays, Scalar>{product, items});
    launch_row_sums(sequence, product);
  });
}

#define KSPARSE_ONE_OFF(EXTERN, Value, Offset)                                                           \
  EXTERN template void multiply_csr(const SpaceOf<DefaultDevice>&, const PrecompiledCsr<Value, Offset>&, \
                                    const Operands<Value>&);
KSPARSE_FOR_PRECOMPILED(KSPARSE_ONE_OFF, extern)

}  // namespace detail

/// y = alpha op(A) x + beta y on the CSR arrays as they stand, which are not checked.
/// x and y are Views of rank 1 or 2 in any layout, and must not overlap. Sums are made in their scalar type.
/// If beta is zero y is not read, and if alpha is zero neither A nor x is. Launches on `space` and does not
/// fence.
template <class Matrix, class Alpha, class X, class Beta, class Y>
void spmv(const typename Matrix::execution_space& space, const Alpha& alpha, const Matrix& a, const X& x,
          const Beta& beta, const Y& y, Mode mode = Mode::normal) {
  static_assert(!detail::is_block_matrix<Matrix>, "a BsrMatrix needs an SpmvPlan");
  constexpr bool precompiled = detail::is_precompiled<detail::CsrOf<Matrix>, detail::ScalarOf<Y>>;
  const detail::Region region(precompiled ? "KokkosSparse::spmv[ETI]" : "KokkosSparse::spmv[noETI]");
  detail::multiply_csr(space, detail::borrow("spmv", a),
                       detail::make_operands<typename Matrix::execution_space>(alpha, x, beta, y, mode));
}

}  // namespace ksparse
