#pragma once

// The host's part of a step of Gram-Schmidt.
//
// A step reads the basis V twice, and has one global sum. The first pass gives s = V^H w, |w|^2, and the
// newest column of the Gram matrix G = V^H V, which rounding keeps from being I. The second pass takes
//
//   h = (2 I - G) s,   norm^2 = |w|^2 - h^H s,   v = (w - V h) / norm
//
// where h is G^-1 s to first order, as Gram-Schmidt done twice would give it. If the norm has lost too many
// digits by cancellation, both passes are repeated on w - V h.

#include <complex>
#include <vector>

namespace ksparse::detail {

/// The upper triangle of G, by columns.
using Gram = std::vector<std::vector<std::complex<double>>>;

struct Projection {
  using Number = std::complex<double>;

  std::vector<Number> factors;  // -h, of the latest pass
  std::vector<Number> column;   // of the Hessenberg matrix: h over all passes, and then the norm
  double square = 0;            // of w, before the latest pass

  /// `sums` has v_i^H w and v_i^H v for each of the `size` vectors and then for w, where v is the newest.
  void add(Gram& gram, const Number* sums, int size);
  bool has_cancelled(double epsilon) const;
  double inverse_norm() const { return column.back().real() > 0 ? 1 / column.back().real() : 0; }
};

}  // namespace ksparse::detail
