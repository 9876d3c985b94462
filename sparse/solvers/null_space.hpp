#pragma once

// The projection P that removes the caller's null space. A solve with one is a solve of P A x = P b with the
// preconditioner P M. For a symmetric A that is the least-squares answer of least norm. For any other it
// still solves A x = b whenever b is in the range.

#include <ksparse/solvers/algebra.hpp>
#include <ksparse/solvers/system.hpp>

namespace ksparse::detail {

inline bool is_given(const NullSpace& null_space) {
  return null_space.constant || null_space.vectors.has_value();
}

template <class Scalar, class Device>
class NullSpaceProjection {
 public:
  /// Makes an orthonormal basis. `sizes` are those of the rows, and `in` and `out` work space, each like b.
  void set_up(const char* function, const System<Scalar, Device>& system, Algebra<Scalar, Device>& algebra,
              const double* sizes, Scalar* in, Scalar* out) {
    constexpr const char* argument = "options.null_space";
    const NullSpace& given = system.options.null_space;
    rows_ = system.b.rows;
    if (!is_given(given) || system.b.count == 0) return;
    Vectors<const Scalar> vectors;
    if (given.vectors.has_value())
      vectors = vectors_like_x<Scalar, Device>(function, argument, given.vectors, rows_);
    const std::int64_t candidates = vectors.count + (given.constant ? 1 : 0);
    basis_ = uninitialised<Array<Scalar, Device>>("KokkosSparse::solve::null_space", system.space,
                                                  candidates * rows_);
    for (std::int64_t j = 1; j < system.b.count; ++j) algebra.scale(0, in + j * rows_);
    for (std::int64_t k = 0; k < candidates; ++k) {
      const std::string name =
          k < vectors.count ? "vector " + std::to_string(k + 1) + " of " + std::to_string(vectors.count)
                            : "the constant";
      if (k < vectors.count) {
        combine<SpaceOf<Device>, Scalar>("KokkosSparse::solve::copy", system.space, Scalar(1),
                                         vectors.only(k), Scalar(), {in, rows_, 1});
      } else {
        algebra.fill_ones(in);
      }
      const double length = algebra.norms({{in}})[0].value();
      if (!std::isfinite(length))
        refuse(function, argument, "finite values", "a NaN or an infinity in " + name);
      if (length == 0) continue;
      algebra.scale(1 / length, in);
      system.multiply(in, out);
      if (algebra.norms({{out, 1, sizes}})[1].value() > slack) {
        refuse(function, argument, "vectors that the matrix maps to zero",
               name + ", which it does not map to zero");
      }
      add_to_basis(algebra, in);
    }
  }

  /// x = P x for `count` vectors. Returns the norm of what each has lost.
  std::vector<double> apply(Algebra<Scalar, Device>& algebra, Scalar* x, std::int64_t count) const {
    std::vector<double> removed(count);
    if (size_ == 0) return removed;
    constexpr int batch = Algebra<Scalar, Device>::batch;
    for (std::int64_t j = 0; j < count; ++j) {
      for (int first = 0; first < size_; first += batch)
        algebra.dot(vector(first), x + j * rows_, {}, lesser(batch, size_ - first), rows_);
    }
    std::vector<Number> factors = algebra.collect();
    for (std::size_t k = 0; k < factors.size(); ++k) {
      removed[k / size_] = std::hypot(removed[k / size_], std::abs(factors[k]));
      factors[k] = -factors[k];
    }
    for (std::int64_t j = 0; j < count; ++j) {
      for (int first = 0; first < size_; first += batch) {
        algebra.add_basis(&factors[j * size_ + first], lesser(batch, size_ - first), vector(first), rows_,
                          x + j * rows_);
      }
    }
    return removed;
  }

 private:
  /// The relative error that the caller's vectors may have, as those written with six digits do.
  static constexpr double slack = 1e-5;

  Scalar* vector(int index) const { return basis_.data() + index * rows_; }

  /// `unit` has length 1, and is used up. It is dropped if the basis spans it.
  void add_to_basis(Algebra<Scalar, Device>& algebra, Scalar* unit) {
    for (int pass = 0; pass < 2; ++pass) apply(algebra, unit, 1);
    const double length = algebra.norms({{unit}})[0].value();
    if (length > slack) algebra.add(1 / length, unit, 0, vector(size_++));
  }

  Array<Scalar, Device> basis_;
  std::int64_t rows_ = 0;
  int size_ = 0;
};

}  // namespace ksparse::detail
