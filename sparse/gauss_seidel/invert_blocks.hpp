#pragma once

#include <ksparse/backend/tally.hpp>
#include <ksparse/gauss_seidel/options.hpp>
#include <ksparse/support/scalar.hpp>

#include <cfloat>

namespace ksparse::detail {

/// Inverts each block in place, by Gauss-Jordan elimination with row pivoting. A block that has no inverse
/// becomes zero, and is tallied.
template <class Exact>
struct InvertBlocks {
  enum { first_missing, missing, replaced };

  const int* positions;
  std::int64_t stride;
  int size;
  double threshold;
  bool replace;
  Exact* entries;
  Count* tally;

  /// Raises a pivot if that is wanted. False if it cannot be divided by.
  KOKKOS_FORCEINLINE_FUNCTION bool accept(Exact& pivot) const {
    const double length = magnitude(pivot);
    if (replace && length <= threshold) {
      pivot = length == 0 ? Exact(threshold) : pivot / length * threshold;
      keep_greatest(tally[replaced], 1);
      return true;
    }
    return length > greater(threshold, 1 / DBL_MAX) && length <= DBL_MAX;
  }

  KOKKOS_FUNCTION bool invert(const int* rows) const {
    const auto at = [&](int i, int j) -> Exact& { return entries[j * stride + rows[i]]; };
    const auto exchange = [](auto& one, auto& other) {
      const auto kept = one;
      one = other;
      other = kept;
    };
    // A pivot is judged against its own row, so that scaling the equations changes nothing.
    double scales[largest_block];
    std::uint8_t pivots[largest_block];
    for (int i = 0; i < size; ++i) {
      scales[i] = DBL_MIN;
      for (int j = 0; j < size; ++j) scales[i] = greater(scales[i], magnitude(at(i, j)));
    }
    for (int k = 0; k < size; ++k) {
      int best = k;
      for (int i = k + 1; i < size; ++i) {
        if (magnitude(at(i, k)) / scales[i] > magnitude(at(best, k)) / scales[best]) best = i;
      }
      pivots[k] = static_cast<std::uint8_t>(best);
      exchange(scales[k], scales[best]);
      for (int j = 0; j < size; ++j) exchange(at(k, j), at(best, j));
      if (!accept(at(k, k))) return false;
      const Exact inverse = Exact(1) / at(k, k);
      at(k, k) = Exact(1);
      for (int j = 0; j < size; ++j) at(k, j) *= inverse;
      for (int i = 0; i < size; ++i) {
        if (i == k) continue;
        const Exact factor = at(i, k);
        at(i, k) = Exact();
        for (int j = 0; j < size; ++j) {
          const Exact part = factor * at(k, j);
          at(i, j) -= part;
          // What is left of a pivot after cancellation down to rounding is no pivot.
          if (i > k && j > k && magnitude(at(i, j)) <= 4 * size * DBL_EPSILON * magnitude(part))
            at(i, j) = Exact();
        }
      }
    }
    for (int k = size - 1; k >= 0; --k) {
      for (int i = 0; i < size; ++i) exchange(at(i, k), at(i, pivots[k]));
    }
    return true;
  }

  KOKKOS_FUNCTION void note_missing(std::int64_t row) const {
    keep_least(tally[first_missing], row);
    add_to(tally[missing], Count{1});
  }

  /// The inverse of a block of one row.
  KOKKOS_FORCEINLINE_FUNCTION Exact point(int row, Exact pivot) const {
    if (accept(pivot)) return Exact(1) / pivot;
    note_missing(row);
    return Exact();
  }

  KOKKOS_FUNCTION void operator()(std::int64_t block) const {
    const int* rows = positions + block * size;
    if (rows[0] < 0 || invert(rows)) return;
    for (int k = 0; k < size * size; ++k) entries[k / size * stride + rows[k % size]] = Exact();
    note_missing(block * size);
  }
};

}  // namespace ksparse::detail
