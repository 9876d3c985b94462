#pragma once

#include <ksparse/io/host_matrix.hpp>
#include <ksparse/io/matrix_file.hpp>

#include <vector>

namespace ksparse::detail {

/// Collects a file's entries, in any order, and turns them into sorted CSR without duplicates.
/// At its peak it holds 16 bytes for each stored real entry, beside the result.
class Assembler {
 public:
  /// Refuses a header whose matrix cannot fit in memory.
  Assembler(const TextInput& input, const MatrixHeader& header);

  void add(std::int64_t row, std::int64_t column, std::complex<double> value);
  HostMatrix finish();

 private:
  /// 32 bits an index, unless the dimension needs 64.
  struct Indices {
    bool is_wide = false;
    std::vector<std::int32_t> narrow;
    std::vector<std::int64_t> wide;

    void reserve(std::int64_t count) { is_wide ? wide.reserve(count) : narrow.reserve(count); }
    void push_back(std::int64_t i) {
      is_wide ? wide.push_back(i) : narrow.push_back(static_cast<std::int32_t>(i));
    }
    std::int64_t operator[](std::int64_t k) const { return is_wide ? wide[k] : narrow[k]; }
  };

  HostMatrix group_by_row(Symmetry symmetry) const;
  void refuse_entries_stored_twice() const;

  const TextInput& input_;
  MatrixHeader header_;
  Indices rows_, columns_;
  std::vector<double> values_;  // none for a pattern
  std::int64_t count_ = 0;
  std::int64_t first_line_below_ = 0;  // where each triangle first appears, or 0
  std::int64_t first_line_above_ = 0;
};

}  // namespace ksparse::detail
