// Gustavson's method, with each pattern found along with its values. A row of P^T A P is a row of R A, where
// R = P^T, times P. So R A is never stored.

#include "galerkin.hpp"

#include <ksparse/backend/host/prefetch.hpp>

#include <array>
#include <cstring>
#include <numeric>

namespace ksparse::petsc {
namespace {

/// An entry of each of `Width` rows.
template <int Width>
using Bundle = std::array<Scalar, Width>;

/// A sum of sparse rows. An unused column holds -0, which no sum is: each term has +0 added.
template <int Width>
class Accumulator {
 public:
  explicit Accumulator(PetscInt cols) : sums_(cols, unused()), columns_(cols + std::size_t{1}) {}

  /// Adds weight_of(t) times the row rows[t] of `a`, for each t. Its columns are moved by `shift`.
  template <class Weights>
  void add(const Rows a, PetscInt shift, const PetscInt* rows, PetscInt count, Weights weight_of) {
    constexpr PetscInt ahead = 4;
    if (a.entries == 0) return;
    const PetscInt* const offsets = a.offsets;
    Bundle<Width>* const sums = sums_.data() + shift;
    PetscInt* listed = columns_.data() + size_;
    for (PetscInt t = 0; t < count; ++t) {
      const PetscInt next = offsets[rows[std::min(t + ahead, count - 1)]];
      detail::prefetch_line(offsets + rows[std::min(t + 2 * ahead, count - 1)]);
      detail::prefetch_line(a.columns + next);
      detail::prefetch_line(a.values + next);
      detail::prefetch_line(a.values + next + 8);
      const Bundle<Width> weight = weight_of(t);
      // Without a branch, since nothing predicts which columns are new.
      for (PetscInt k = offsets[rows[t]], end = offsets[rows[t] + 1]; k < end; ++k) {
        const PetscInt column = a.columns[k];
        const Scalar value = a.values[k];
        Bundle<Width>& sum = sums[column];
        *listed = column + shift;
        listed += is_unused(sum) ? 1 : 0;
        for (int i = 0; i < Width; ++i) sum[i] += weight[i] * value + PetscReal{0};
      }
    }
    size_ = static_cast<PetscInt>(listed - columns_.data());
  }

  /// Adds this times `a` to `product`, and is then empty.
  void multiply_into(const Rows& a, Accumulator& product) {
    const auto take = [sums = sums_.data(), columns = columns_.data()](PetscInt t) {
      return std::exchange(sums[columns[t]], unused());
    };
    const PetscInt count = std::exchange(size_, 0);
    for (PetscInt t = 0; t < count && a.entries == 0; ++t) take(t);
    product.add(a, 0, columns_.data(), count, take);
  }

  /// Appends it as the rows with these numbers, and is then empty.
  void move_to(RowGroups& groups, const PetscInt* rows, const std::vector<PetscInt>& numbers) {
    const std::size_t length = std::exchange(size_, 0);
    if (length == 0) return;
    std::sort(columns_.data(), columns_.data() + length);
    for (int i = 0; i < Width; ++i) {
      groups.rows.push_back(rows[i]);
      for (std::size_t k = 0; k < length; ++k) groups.values.push_back(sums_[columns_[k]][i]);
    }
    for (std::size_t k = 0; k < length; ++k) {
      groups.columns.push_back(numbers[columns_[k]]);
      sums_[columns_[k]] = unused();
    }
    groups.offsets.push_back(groups.columns.size());
  }

 private:
  static Bundle<Width> unused() { return {Scalar(-PetscReal{0})}; }
  static bool is_unused(const Bundle<Width>& sum) {
    const PetscReal first = detail::real_part(sum[0]);
    const PetscReal marker = -PetscReal{0};
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): -0 == +0
    return std::memcmp(&first, &marker, sizeof first) == 0;
  }

  std::vector<Bundle<Width>> sums_;
  std::vector<PetscInt> columns_;  // those in use
  PetscInt size_ = 0;
};

/// The transpose of P's first `count` rows, with `Width` of its rows as one.
template <int Width>
struct Restriction {
  Restriction(const Rows& p, PetscInt count) : offsets(p.cols / Width + std::size_t{2}) {
    const PetscInt entries = count > 0 ? p.offsets[count] : 0;
    for (PetscInt k = 0; k < entries; k += Width) ++offsets[p.columns[k] / Width + 2];
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    columns.resize(entries / Width);
    values.resize(entries / Width);
    for (PetscInt row = 0; row < count; ++row) {
      for (PetscInt k = p.offsets[row]; k < p.offsets[row + 1]; k += Width) {
        const PetscInt slot = offsets[p.columns[k] / Width + 1]++;
        columns[slot] = row;
        std::copy_n(p.values + k, Width, values[slot].begin());
      }
    }
  }

  std::vector<PetscInt> offsets;
  std::vector<PetscInt> columns;
  std::vector<Bundle<Width>> values;
};

template <int Width>
RowGroups multiply(const Factors& factors) {
  const Rows& p = factors.p;
  const Restriction<Width> r(p, factors.own.count);
  Accumulator<Width> ra(p.count);
  Accumulator<Width> rap(p.cols);
  RowGroups groups;
  groups.height = Width;
  for (PetscInt node = 0; node < p.cols / Width; ++node) {
    const PetscInt first = r.offsets[node];
    const PetscInt count = r.offsets[node + 1] - first;
    const auto weight_of = [weights = r.values.data() + first](PetscInt t) { return weights[t]; };
    ra.add(factors.own, 0, r.columns.data() + first, count, weight_of);
    ra.add(factors.others, factors.own.cols, r.columns.data() + first, count, weight_of);
    ra.multiply_into(p, rap);
    rap.move_to(groups, factors.coarse.data() + std::ptrdiff_t{node} * Width, factors.coarse);
  }
  return groups;
}

/// Whether each row's entries come in runs of `Width` columns, which start at its multiples.
template <int Width>
bool has_groups(const Rows& p, PetscInt width) {
  if (width % Width != 0 || p.cols % Width != 0) return false;
  PetscInt misfits = 0;
  for (PetscInt row = 0; row < p.count; ++row) misfits |= p.offsets[row + 1] % Width;
  for (PetscInt k = 0; k < p.entries && misfits == 0; k += Width) {
    for (int j = 0; j < Width; ++j) misfits |= p.columns[k + j] ^ (p.columns[k] / Width * Width + j);
  }
  return misfits == 0;
}

}  // namespace

RowGroups galerkin_product(const Factors& factors, PetscInt width) {
  return has_groups<6>(factors.p, width)   ? multiply<6>(factors)
         : has_groups<3>(factors.p, width) ? multiply<3>(factors)
         : has_groups<2>(factors.p, width) ? multiply<2>(factors)
                                           : multiply<1>(factors);
}

}  // namespace ksparse::petsc
