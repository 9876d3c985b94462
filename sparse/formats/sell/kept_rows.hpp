#pragma once

// How a CPU reads a slice's rows for set-up.

#include <ksparse/formats/sell/slice_form.hpp>

namespace ksparse::detail {

/// The kept entries of a slice's short rows, row by row.
struct KeptRows {
  static constexpr int block = 8;  // entries that are read at a time
  static constexpr int room = (lane_count + 1) * longest_short_row + block;  // a row more may be read

  int longest;  // of the short rows, kept or not
  bool has_long_rows;
  int starts[lane_count + 1];  // lanes past the slice's last have empty rows
  int columns[room];
  std::uint8_t places[room];  // in the CSR rows

  int length(int lane) const { return starts[lane + 1] - starts[lane]; }
};

/// Reads the source's part. With two results, that must be the lower triangle, and the upper one is read too.
template <int Parts>
void read_kept_rows(const SelectedRows& source, Span span, KeptRows (&kept)[Parts]);

}  // namespace ksparse::detail
