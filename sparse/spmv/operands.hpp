#pragma once

// The arguments of a product, checked.

#include <ksparse/spmv/options.hpp>
#include <ksparse/support/vectors.hpp>

namespace ksparse::detail {

/// y = alpha op(A) x + beta y
template <class Scalar>
struct Operands {
  Scalar alpha;
  Vectors<const Scalar> x;
  Scalar beta;
  Vectors<Scalar> y;
  Mode mode;

  /// The traffic of the vectors.
  Work work() const {
    return {static_cast<double>((x.rows + y.rows * (beta == Scalar() ? 1 : 2)) * y.count * sizeof(Scalar)),
            0};
  }
};

template <class Space, class Alpha, class X, class Beta, class Y>
Operands<ScalarOf<Y>> make_operands(const Alpha& alpha, const X& x, const Beta& beta, const Y& y, Mode mode) {
  using Scalar = ScalarOf<Y>;
  return {convert<Scalar>(alpha), as_vectors<const Scalar, Space>(x), convert<Scalar>(beta),
          as_vectors<Scalar, Space>(y), mode};
}

template <class Space, class Scalar>
void scale_output(const Space& space, const Operands<Scalar>& operands) {
  if (operands.beta == Scalar(1)) return;
  combine("KokkosSparse::spmv::scale", space, Scalar(), operands.x, operands.beta, operands.y);
}

/// Refuses operands that do not fit, and finishes a product in which A plays no part. True if work remains.
template <class Space, class Scalar>
bool begin_product(const char* function, const Space& space, std::int64_t rows, std::int64_t cols,
                   std::int64_t entries, const Operands<Scalar>& operands) {
  const bool transposed = is_transposed(operands.mode);
  require_shape(function, "x", operands.x, transposed ? rows : cols, operands.x.count);
  require_shape(function, "y", operands.y, transposed ? cols : rows, operands.x.count);
  require_apart(function, "x and y", operands.y, operands.x);
  if (operands.y.rows * operands.y.count == 0) return false;
  if (operands.alpha != Scalar() && entries > 0 && operands.x.rows > 0) return true;
  scale_output(space, operands);
  return false;
}

}  // namespace ksparse::detail
