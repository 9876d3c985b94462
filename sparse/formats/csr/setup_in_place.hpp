#pragma once

// The host's set-up of two triangles whose rows stay in place, in one pass that counts nothing beforehand.
//
// A block of rows has the slots that it has in the caller's arrays. Its lower triangle fills them from the
// front, and its upper one from the back. So each block has one more offset than rows, in each triangle.

#include <ksparse/backend/host/prefetch.hpp>
#include <ksparse/formats/csr/view.hpp>
#include <ksparse/formats/inspect.hpp>

namespace ksparse::detail {

template <class Stored, class Value, class Offset>
struct CopyBlock {
  Pattern a;
  const Value* given;
  const int* block_colours;
  CsrView<Stored> layout;
  Offset* offsets;
  int* columns;
  Stored* values;

  struct Copied {
    Count hash;
    Count entries;
  };

  /// An entry that neither triangle takes is written to a free slot, which spares a branch.
  template <bool WithPattern, class Column>
  Copied copy(const Column* given_columns, std::int64_t block) const {
    const CopyBlock own = *this;  // a local copy, which the stores cannot alias
    const int bits = layout.block_bits;
    const std::int64_t first = block << bits;
    const std::int64_t last = lesser<std::int64_t>(a.rows, (block + 1) << bits);
    const auto rank_of = [&](std::int64_t row) {
      return (std::int64_t{own.block_colours[row >> bits]} << 32) + row;
    };
    std::int64_t front = a.begin(first);
    std::int64_t back = a.begin(last);
    Count hash = 0;
    if (WithPattern) {
      offsets[layout.row_of(first, Part::lower)] = static_cast<Offset>(front);
      offsets[layout.row_of(first, Part::upper) + 1] = static_cast<Offset>(back);
    }
    for (std::int64_t row = first, k = front; row < last; ++row) {
      const std::int64_t rank = rank_of(row);
      prefetch_ahead(own.given + k, 256);
      prefetch_ahead(given_columns + k, 128);
      for (const std::int64_t end = own.a.end(row); k < end; ++k) {
        const std::int64_t column = given_columns[k] < own.a.rows ? given_columns[k] : row;
        const std::int64_t other = rank_of(column);
        hash += hash_of(own.given[k], k);
        const std::int64_t slot = back - 1 + ((front - back + 1) & -std::int64_t{other < rank});
        own.values[slot] = convert<Stored>(own.given[k]);
        if (WithPattern) own.columns[slot] = static_cast<int>(column);
        front += other < rank ? 1 : 0;
        back -= other > rank ? 1 : 0;
      }
      if (!WithPattern) continue;
      own.offsets[own.layout.row_of(row, Part::lower) + 1] = static_cast<Offset>(front);
      own.offsets[own.layout.row_of(row, Part::upper)] = static_cast<Offset>(back);
    }
    return {hash, static_cast<Count>(front - a.begin(first) + a.begin(last) - back)};
  }
};

}  // namespace ksparse::detail
