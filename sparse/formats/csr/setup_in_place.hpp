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

  static constexpr int batch = 512;

  /// The entries go in batches, so that no loop ends with each row. Every entry is written to the free slots
  /// at both ends, and its side only decides which of them is then taken.
  template <bool WithPattern, class Column>
  Copied copy(const Column* given_columns, std::int64_t block) const {
    constexpr int group = 8;
    const CopyBlock own = *this;  // a local copy, which the stores cannot alias
    const std::int64_t first = block << layout.block_bits;
    const std::int64_t last = lesser<std::int64_t>(a.rows, (block + 1) << layout.block_bits);
    const std::int64_t end = a.begin(last);
    auto front = static_cast<Offset>(a.begin(first));
    auto back = static_cast<Offset>(end);
    if (WithPattern) {
      offsets[layout.row_of(first, Part::lower)] = front;
      offsets[layout.row_of(first, Part::upper) + 1] = back;
    }
    Count hash = 0;
    for (std::int64_t start = front, row = first; row < last; start += batch) {
      const auto count = static_cast<int>(lesser<std::int64_t>(batch, end - start));
      const std::int64_t first_row = row;
      alignas(64) int sides[batch + label_stride];
      row = label_entries(own.a, row, last, start, count, sides, [](int of) { return of; });
      own.find_sides(given_columns + start, count, block_colours[block], sides);
      Offset fronts[batch + 1];  // before each entry
      Offset backs[batch + 1];
      fronts[0] = front;
      backs[0] = back;
      const auto move = [&](int k) {
        const Value value = own.given[start + k];
        hash += hash_of(value, start + k);
        own.values[front] = own.values[back - 1] = convert<Stored>(value);
        if (WithPattern)
          own.columns[front] = own.columns[back - 1] = static_cast<int>(given_columns[start + k]);
        front += sides[k] < 0 ? 1 : 0;
        back -= sides[k] > 0 ? 1 : 0;
        if (WithPattern) fronts[k + 1] = front;
        if (WithPattern) backs[k + 1] = back;
      };
      int k = 0;
      for (; k + group <= count; k += group) {
        prefetch_ahead(own.given + start + k, group * sizeof(Value));
        prefetch_ahead(given_columns + start + k, 1);
        for (int j = 0; j < group; ++j) move(k + j);
      }
      for (; k < count; ++k) move(k);
      for (std::int64_t ended = first_row; WithPattern && ended < row; ++ended) {
        own.offsets[own.layout.row_of(ended, Part::lower) + 1] = fronts[own.a.end(ended) - start];
        own.offsets[own.layout.row_of(ended, Part::upper)] = backs[own.a.end(ended) - start];
      }
    }
    return {hash, static_cast<Count>(front - a.begin(first) + end - back)};
  }

 private:
  /// Turns each entry's row into a number that is negative in the lower triangle, and positive in the upper.
  template <class Column>
  void find_sides(const Column* own_columns, int count, int colour, int* sides) const {
    const int rows = a.rows;
    alignas(64) int colours[batch];
    for (int k = 0; k < count; ++k)
      colours[k] = block_colours[lesser(static_cast<int>(own_columns[k]), rows - 1) >> layout.block_bits];
    for (int k = 0; k < count; ++k) {
      const auto column = static_cast<int>(own_columns[k]);
      const int within_block = column - sides[k];
      sides[k] = (colours[k] != colour ? colours[k] - colour : within_block) & -int{column < rows};
    }
  }
};

}  // namespace ksparse::detail
