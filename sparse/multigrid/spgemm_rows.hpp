#pragma once

// The inner loops of a sparse matrix product on a CPU. They read whole SIMD registers, so the right factor's
// arrays must come from an Arena, which leaves room past their ends.

#include <ksparse/multigrid/block_matrix.hpp>

namespace ksparse::detail {

/// Whether the rows of a product must have rising columns.
enum class Order { any, rising };

/// One thread's work arrays, for one product. Each call may throw std::bad_alloc.
class RowMultiplier {
 public:
  /// Writes the lengths of the product's rows [first, last), and returns their columns. It stops early once
  /// those are more than `most`.
  std::vector<int> list(const BlockPattern& left, const BlockPattern& right, int first, int last, Order order,
                        std::int64_t most, std::int64_t* lengths);

  /// Writes the values of those rows. `Value` is double or its complex form.
  template <class Value>
  void multiply(const BlockMatrix<Value>& left, const BlockMatrix<Value>& right, const BlockPattern& product,
                int first, int last, Value* values);

 private:
  std::vector<int> marks_;  // one for each column
  std::vector<int> columns_ =
      std::vector<int>(4096);  // of one row, with repeats; it grows when they are gone
  std::vector<double> sums_;
};

}  // namespace ksparse::detail
