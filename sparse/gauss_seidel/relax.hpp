#pragma once

// The row formulas of a sweep. All vectors but the caller's are in sweep order.

#include <ksparse/formats/formula.hpp>

namespace ksparse::detail {

/// A null vector or diagonal is zero, and a null inverse is one. `out` may be `in` or `old`.
template <class ScalarType, class Exact>
struct RelaxArrays {
  using Scalar = ScalarType;

  Scalar* out;
  const Scalar* in;
  const Scalar* old;
  RealOf<Scalar> keep;
  RealOf<Scalar> scale;
  const Exact* inverse;
  const Exact* diagonal = nullptr;
  Scalar* saved = nullptr;
  const Scalar* rhs = nullptr;
  std::int64_t stride = 0;  // from one vector to the next

  /// Whether it needs only the inverse and one vector, as both halves of a preconditioner's sweep do.
  bool is_simple() const {
    return inverse != nullptr && diagonal == nullptr && saved == nullptr &&
           (in == nullptr) != (old == nullptr);
  }

  /// The bytes that it moves for each row.
  double row_bytes(int block_size, std::int64_t count) const {
    const int vectors = 1 + (in != nullptr) + (old != nullptr) + (saved != nullptr ? 2 : 0);
    return static_cast<double>(vectors * count * sizeof(Scalar)) +
           ((inverse != nullptr) + (diagonal != nullptr)) * block_size * sizeof(Exact);
  }
};

///   out   = keep old + scale inverse (in - diagonal old - sum)
///   saved = rhs - sum
///
/// `Simple` drops the tests that is_simple() has made, and those for skipped rows.
template <class Scalar, class Exact, bool Simple>
struct Relax : RelaxArrays<Scalar, Exact>, PlainFormula {
  struct Inputs {
    Scalar inverse;
    Scalar in;
    Scalar old;
  };

  bool has_inverse;
  bool has_in;
  bool has_old;
  bool has_diagonal;
  bool has_saved;

  /// An absent array gets the address of `out`, and is not touched. A SIMD load from an unmapped page is slow
  /// even if its mask is empty.
  explicit Relax(const RelaxArrays<Scalar, Exact>& arrays)
      : RelaxArrays<Scalar, Exact>(arrays),
        has_inverse(arrays.inverse != nullptr),
        has_in(arrays.in != nullptr),
        has_old(arrays.old != nullptr),
        has_diagonal(arrays.diagonal != nullptr),
        has_saved(arrays.saved != nullptr) {
    if (!has_inverse) this->inverse = reinterpret_cast<const Exact*>(arrays.out);
    if (!has_in) this->in = Simple ? arrays.old : arrays.out;
    if (!has_old) this->old = arrays.out;
    if (!has_diagonal) this->diagonal = reinterpret_cast<const Exact*>(arrays.out);
    if (!has_saved) this->rhs = this->saved = arrays.out;
  }

  KOKKOS_FORCEINLINE_FUNCTION Relax loaded(int /*slice*/) const { return *this; }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each_input(std::int64_t vector, Visit visit) const {
    if (Simple || has_inverse) visit(this->inverse);
    if (has_in) visit(this->in + vector * this->stride);
    if (has_old) visit(this->old + vector * this->stride);
  }

  KOKKOS_FORCEINLINE_FUNCTION Inputs read(std::int64_t position, std::int64_t vector) const {
    const std::int64_t at = vector * this->stride + position;
    if constexpr (Simple) {
      const Scalar given = this->in[at];
      return {convert<Scalar>(this->inverse[position]), given, given};
    } else {
      return {has_inverse ? convert<Scalar>(this->inverse[position]) : Scalar(1),
              has_in ? this->in[at] : Scalar(), has_old ? this->old[at] : Scalar()};
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Affine<Scalar, !Simple> affine(std::int64_t position, const Inputs& row,
                                                             Scalar) const {
    const Scalar factor = this->scale * row.inverse;
    if constexpr (Simple) {
      return {(has_in ? factor : Scalar(this->keep)) * row.in, factor};
    } else {
      const Scalar own = has_diagonal ? convert<Scalar>(this->diagonal[position]) * row.old : Scalar();
      return {Affine<Scalar, true>{this->keep * row.old, factor}.at(own - row.in), factor};
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION DotTerms write(std::int64_t position, std::int64_t vector, const Inputs& row,
                                             Scalar known_sum, Scalar sum) const {
    const std::int64_t at = vector * this->stride + position;
    if (!Simple && has_saved) this->saved[at] = this->rhs[at] - sum;
    this->out[at] = affine(position, row, known_sum).at(sum);
    return {};
  }
};

/// A simple Relax that permutes on the way. It takes `in` from the caller's b, unless that has no data, and
/// likewise writes to the caller's x in place of `out`. It suits only a format whose solve does not read
/// `out`.
template <class Scalar, class Exact>
struct RelaxPermuting : Relax<Scalar, Exact, true> {
  using Base = Relax<Scalar, Exact, true>;
  struct Inputs : Base::Inputs {
    int row;
  };

  const int* rows;  // of each position
  Vectors<const Scalar> b;
  Vectors<Scalar> x;

  KOKKOS_FORCEINLINE_FUNCTION RelaxPermuting loaded(int /*slice*/) const { return *this; }

  KOKKOS_FORCEINLINE_FUNCTION Inputs read(std::int64_t position, std::int64_t vector) const {
    const int row = rows[position];
    const Scalar inverse = convert<Scalar>(this->inverse[position]);
    const Scalar given = b.data != nullptr ? b(row, vector) : this->in[vector * this->stride + position];
    return {{inverse, given, given}, row};
  }

  KOKKOS_FORCEINLINE_FUNCTION DotTerms write(std::int64_t position, std::int64_t vector, const Inputs& own,
                                             Scalar known_sum, Scalar sum) const {
    (x.data != nullptr ? x(own.row, vector) : this->out[vector * this->stride + position]) =
        this->affine(position, own, known_sum).at(sum);
    return {};
  }
};

/// Relax with blocks for `inverse` and `diagonal`. Each row of a block leaves its remainder, and the last to
/// be reached applies the inverse to them all.
template <class Scalar, class Exact>
struct RelaxBlocks : RelaxArrays<Scalar, Exact>, PlainFormula {
  static constexpr bool by_blocks = true;
  struct Inputs {};

  const int* rows;     // of each position
  const Span* spans;   // of each slice. A block's rows are in one lane of consecutive slices.
  std::int64_t swept;  // rows in all
  int size;
  int last;  // the row of a block that is reached last
  Scalar* remainders;
  int within = 0;  // the slice's row of each block, once `spans` starts at the blocks' first slice

  KOKKOS_FORCEINLINE_FUNCTION RelaxBlocks loaded(int slice) const {
    RelaxBlocks own = *this;
    own.within = rows[spans[slice].first] % size;
    own.spans += slice - own.within;
    return own;
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each_input(std::int64_t vector, Visit visit) const {
    if (this->in != nullptr) visit(this->in + vector * this->stride);
    if (this->old != nullptr) visit(this->old + vector * this->stride);
    for (int e = 0; e < size && this->inverse != nullptr; ++e) visit(this->inverse + e * swept);
  }

  KOKKOS_FORCEINLINE_FUNCTION Inputs read(std::int64_t, std::int64_t) const { return {}; }

  KOKKOS_FORCEINLINE_FUNCTION DotTerms write(std::int64_t position, std::int64_t vector, Inputs, Scalar,
                                             Scalar sum) const {
    const std::int64_t start = vector * this->stride;
    const std::int64_t lane = position - spans[within].first;
    const auto row_times = [&](const Exact* matrix, std::int64_t row, const Scalar* vectors) {
      Scalar total{};
      for (int e = 0; e < size; ++e)
        total += convert<Scalar>(matrix[e * swept + row]) * vectors[start + spans[e].first + lane];
      // A singular block that is skipped has an inverse of zeros, which takes no notice of a NaN.
      bool is_zero = total != total;  // NOLINT(misc-redundant-expression)
      for (int e = 0; is_zero && e < size; ++e) is_zero = matrix[e * swept + row] == Exact();
      return is_zero ? Scalar() : total;
    };
    Scalar rest = this->in != nullptr ? this->in[start + position] : Scalar();
    if (this->diagonal != nullptr && this->old != nullptr)
      rest -= row_times(this->diagonal, position, this->old);
    if (this->saved != nullptr) this->saved[start + position] = this->rhs[start + position] - sum;
    (this->inverse != nullptr ? remainders : this->out)[start + position] = rest - sum;
    for (int e = 0; e < size && within == last && this->inverse != nullptr; ++e) {
      const std::int64_t row = spans[e].first + lane;
      this->out[start + row] = (this->old != nullptr ? this->keep * this->old[start + row] : Scalar()) +
                               this->scale * row_times(this->inverse, row, remainders);
    }
    return {};
  }
};

}  // namespace ksparse::detail
