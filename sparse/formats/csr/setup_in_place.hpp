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

  /// The entries go in batches. A first loop finds their triangles, and a second copies them, so that no
  /// store's address waits for a chain of loads. An entry that neither triangle takes is written to a free
  /// slot.
  template <bool WithPattern, class Column>
  Copied copy(const Column* given_columns, std::int64_t block) const {
    constexpr std::int64_t batch = 512;
    constexpr int group = 8;
    const CopyBlock own = *this;  // a local copy, which the stores cannot alias
    const int bits = layout.block_bits;
    const std::int64_t first = block << bits;
    const std::int64_t last = lesser<std::int64_t>(a.rows, (block + 1) << bits);
    const std::int64_t end = a.begin(last);
    const auto rank_of = [&](std::int64_t row) {
      return (std::int64_t{own.block_colours[row >> bits]} << 32) + row;
    };
    std::int64_t front = a.begin(first);
    std::int64_t back = end;
    std::int64_t row = first;
    const auto end_row = [&](std::int64_t lower, std::int64_t upper) {
      if (!WithPattern) return;
      own.offsets[own.layout.row_of(row, Part::lower) + 1] = static_cast<Offset>(lower);
      own.offsets[own.layout.row_of(row, Part::upper)] = static_cast<Offset>(upper);
    };
    if (WithPattern) {
      offsets[layout.row_of(first, Part::lower)] = static_cast<Offset>(front);
      offsets[layout.row_of(first, Part::upper) + 1] = static_cast<Offset>(back);
    }
    Count hash = 0;
    for (std::int64_t start = front; row < last; start += batch) {
      const std::int64_t count = lesser(+batch, end - start);
      std::int64_t slots[batch];
      for (std::int64_t k = 0; row < last; ++row) {
        const std::int64_t rank = rank_of(row);
        const std::int64_t row_end = own.a.end(row) - start;
        prefetch_ahead(given_columns + start + k, 128);
        for (const std::int64_t stop = lesser(count, row_end); k < stop; ++k) {
          const std::int64_t other =
              rank_of(given_columns[start + k] < own.a.rows ? given_columns[start + k] : row);
          slots[k] = back - 1 + ((front - back + 1) & -std::int64_t{other < rank});
          front += other < rank ? 1 : 0;
          back -= other > rank ? 1 : 0;
        }
        if (row_end > count) break;
        end_row(front, back);
      }
      const auto move = [&](std::int64_t k, auto size) {
        std::int64_t targets[size];
        Value loaded[size];
        for (int j = 0; j < size; ++j) targets[j] = slots[k + j];
        for (int j = 0; j < size; ++j) hash += hash_of(loaded[j] = own.given[start + k + j], start + k + j);
        for (int j = 0; j < size; ++j) {
          own.values[targets[j]] = convert<Stored>(loaded[j]);
          if (WithPattern) own.columns[targets[j]] = static_cast<int>(given_columns[start + k + j]);
        }
      };
      std::int64_t k = 0;
      for (; k + group <= count; k += group) {
        prefetch_ahead(own.given + start + k + batch, group * sizeof(Value));
        move(k, Int<group>());
      }
      for (; k < count; ++k) move(k, Int<1>());
    }
    return {hash, static_cast<Count>(front - a.begin(first) + end - back)};
  }
};

}  // namespace ksparse::detail
