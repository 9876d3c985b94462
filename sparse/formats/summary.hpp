#pragma once

#include <cstdint>

namespace ksparse {

/// How many entries a plan or a smoother keeps in each way.
struct StorageSummary {
  std::int64_t shared_offsets = 0;  ///< columns named once for the 32 rows of a slice
  std::int64_t narrow_columns = 0;  ///< 16-bit columns
  std::int64_t wide_columns = 0;    ///< 32-bit columns
  std::int64_t long_rows = 0;       ///< in rows that are split among threads
  std::int64_t padding = 0;         ///< stored zeros that are no entry
  std::int64_t mirrored = 0;        ///< of those with shared offsets: read from the other triangle
  std::int64_t node_blocks = 0;     ///< of those with 32-bit columns: in dense blocks, which have one each

  std::int64_t entries() const { return shared_offsets + narrow_columns + wide_columns + long_rows; }
  StorageSummary operator+(const StorageSummary& other) const {
    return {shared_offsets + other.shared_offsets,
            narrow_columns + other.narrow_columns,
            wide_columns + other.wide_columns,
            long_rows + other.long_rows,
            padding + other.padding,
            mirrored + other.mirrored,
            node_blocks + other.node_blocks};
  }
};

}  // namespace ksparse
