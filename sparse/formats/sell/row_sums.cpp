#include <ksparse/backend/host/complex_sums.hpp>
#include <ksparse/backend/host/prefetch.hpp>
#include <ksparse/formats/sell/kernel.hpp>

#ifdef KSPARSE_HOST_PASS
namespace ksparse::detail {
namespace {

/// The values that a pass over a slice asks for: `bytes` in each step, from `next` on.
struct Fetch {
  const char* next;
  int bytes;

  void step() {
    prefetch_ahead(next, bytes);
    next += bytes;
  }
};

template <class Stored, class Real>
void shared_real_sums(const SharedOffset* steps, int width, const Stored* values, const Real* x, Fetch fetch,
                      Sums<Real>& result) {
  using Values = typename Register<Real>::Values;
  constexpr std::ptrdiff_t size = register_bytes / sizeof(Real);
  constexpr int registers = lane_count / size;
  Values sums[registers];
  each_register<Real>([&](auto r) { sums[r] = Values{}; });
  for (int k = 0; k < width; ++k, values += lane_count) {
    fetch.step();
    const Real* own = x + steps[k].offset;
    each_register<Real>([&](auto r) {
      sums[r] += load_register<Real>(values + r * size) * load_masked(own, steps[k].mask, r);
    });
  }
  each_register<Real>([&](auto r) { store_register(result.lane + r * size, sums[r]); });
}

template <class Stored, class Scalar>
void shared_sums(const SharedOffset* steps, int width, const Stored* values, const Scalar* x, Fetch fetch,
                 Sums<Scalar>& result) {
  if constexpr (is_complex<Scalar>) {
    result = {};
    for (int k = 0; k < width; ++k, values += lane_count) {
      fetch.step();
      const Scalar* own = x + steps[k].offset;
      for (int lane = 0; lane < lane_count; ++lane) {
        if ((steps[k].mask >> lane & 1U) != 0) result[lane] += convert<Scalar>(values[lane]) * own[lane];
      }
    }
  } else {
    shared_real_sums(steps, width, values, x, fetch, result);
  }
}

/// Four consecutive slots of a narrow or wide slice.
template <class Column, class Real>
class SlotQuad {
 public:
  using Values = typename Register<Real>::Quad;

  template <class Stored>
  [[gnu::always_inline]] SlotQuad(const Stored* v, const Column* columns)
      : values_{Real(v[0]), Real(v[1]), Real(v[2]), Real(v[3])} {
    std::memcpy(words_, columns, sizeof words_);
  }

  [[gnu::always_inline]] void add_to(Values& sum, const Real* x) const {
    sum += values_ * Values{at(x, 0), at(x, 1), at(x, 2), at(x, 3)};
  }

  /// Only the first `count` slots, which is from -4 to 8.
  [[gnu::always_inline]] void add_to(Values& sum, const Real* x, int count) const {
    Bits mask;
    std::memcpy(&mask, masks + listed_step - count, sizeof mask);
    sum += (Values)((Bits)values_ & mask) *
           (Values)((Bits)Values{at(x, 0), at(x, 1), at(x, 2), at(x, 3)} & mask);
  }

 private:
  using Bits = typename Register<Real>::QuadBits;
  static constexpr int bits = 8 * sizeof(Column);
  alignas(64) static constexpr
      typename Register<Real>::Bit masks[2 * listed_step] = {-1, -1, -1, -1, -1, -1, -1, -1};

  /// Columns are loaded a word at a time, since loads are scarcer than shifts.
  [[gnu::always_inline]] Real at(const Real* x, int k) const {
    static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
    return x[static_cast<Column>(words_[k * bits / 64] >> k * bits % 64)];
  }

  Values values_;
  std::uint64_t words_[bits / 16];
};

/// The sums by rank. `rows` has the number of rows in each step. The registers in use fall with it, in a few
/// phases, and only the last ones are masked. So no branch depends on a single row's length.
template <bool PrefetchesX, class Column, class Stored, class Real>
void jagged_real_sums(const std::uint8_t* rows, const Stored* values, const Column* columns, const Real* x,
                      Sums<Real>& result) {
  constexpr int quads = lane_count / 4;
  typename Register<Real>::Quad sums[quads] = {};
  const auto phase = [&](auto in_use, auto unmasked) __attribute__((always_inline)) {
    for (; *rows > 4 * unmasked; values += *rows, columns += *rows, ++rows) {
      unrolled<in_use>([&](auto q) __attribute__((always_inline)) {
        if (q * 4 * sizeof(Stored) % 64 == 0) prefetch_ahead(values + 4 * q, 1);
        if (q * 4 * sizeof(Column) % 64 == 0) prefetch_ahead(columns + 4 * q, 1);
        unrolled<PrefetchesX ? 4 : 0>([&](auto j) __attribute__((always_inline)) {
          prefetch_line(x + columns[4 * q + j + HostConstants::prefetch_entries]);
        });
        const SlotQuad<Column, Real> slots(values + 4 * q, columns + 4 * q);
        q < unmasked ? slots.add_to(sums[q], x) : slots.add_to(sums[q], x, *rows - 4 * static_cast<int>(q));
      });
    }
  };
  phase(Int<8>(), Int<6>());
  phase(Int<6>(), Int<4>());
  phase(Int<4>(), Int<2>());
  phase(Int<2>(), Int<1>());
  phase(Int<1>(), Int<0>());
  unrolled<quads>([&](auto q) { std::memcpy(result.lane + 4 * q, &sums[q], sizeof sums[q]); });
}

/// The same sums for `Width` vectors, which share each load of the matrix. Four ranks at a time go through
/// all their steps, while the next slice is fetched.
template <int Width, class Column, class Stored, class Real>
void jagged_sums_together(const std::uint8_t* rows, const Stored* values, const Column* columns, int slots,
                          const Real* x, std::int64_t stride, Sums<Real>* results) {
  for (int first = 0; first < lane_count; first += 4) {
    typename Register<Real>::Quad sums[Width] = {};
    int slot = first;
    const std::uint8_t* step = rows;
    for (; *step >= first + 4; slot += *step++, slots += 4) {
      prefetch_line(values + slots);
      prefetch_line(columns + slots + 64);
      const SlotQuad<Column, Real> own(values + slot, columns + slot);
      unrolled<Width>([&](auto w) __attribute__((always_inline)) { own.add_to(sums[w], x + w * stride); });
    }
    for (; *step > first; slot += *step++) {
      const SlotQuad<Column, Real> own(values + slot, columns + slot);
      unrolled<Width>(
          [&](auto w) __attribute__((always_inline)) { own.add_to(sums[w], x + w * stride, *step - first); });
    }
    unrolled<Width>([&](auto w) { std::memcpy(results[w].lane + first, &sums[w], sizeof sums[w]); });
  }
}

/// A few ranks at a time go through all their steps, while the next slice is fetched.
template <class Column, class Stored, class Scalar>
void jagged_complex_sums(const std::uint8_t* rows, const Stored* values, const Column* columns, int slots,
                         const Scalar* x, Sums<Scalar>& result) {
  constexpr int group = 4;
  for (int first = 0; first < lane_count; first += group) {
    ComplexSums<Scalar, group> sums;
    for (int k = 0, slot = first; rows[k] > first; slot += rows[k++], slots += group) {
      prefetch_line(values + slots);
      prefetch_line(columns + slots + 64);
      sums.add(values + slot, columns + slot, x, (1U << lesser(rows[k] - first, +group)) - 1);
    }
    sums.store(result.lane + first);
  }
}

template <class Column, class Stored, class Scalar>
void listed_sums(const SellView<Stored>& a, const Slice& slice, const Scalar* x, std::int64_t stride,
                 int vectors, Sums<Scalar>* results) {
  constexpr int together = 4;
  const std::uint8_t* header = a.header(slice);
  const std::uint8_t* rows = header + lane_count;
  const Stored* values = a.values + slice.slot;
  const Column* columns = a.template columns<Column>(slice);
  Sums<Scalar> ranked[together];
  for (int done = 0, taken = 1; done < vectors; done += taken, x += taken * stride) {
    taken = !is_complex<Scalar> && done + together <= vectors ? together : 1;
    if constexpr (is_complex<Scalar>) {
      jagged_complex_sums(rows, values, columns, slice.slots, x, ranked[0]);
    } else if (taken > 1) {
      jagged_sums_together<together>(rows, values, columns, slice.slots, x, stride, ranked);
    } else if (a.prefetches_x) {
      jagged_real_sums<std::is_same_v<Column, Word>>(rows, values, columns, x, ranked[0]);
    } else {
      jagged_real_sums<false>(rows, values, columns, x, ranked[0]);
    }
    for (int w = 0; w < taken; ++w) {
      for (int rank = 0; rank < lane_count; ++rank) results[done + w][header[rank]] = ranked[w][rank];
    }
  }
}

}  // namespace

template <class Stored, class Scalar>
void sell_row_sums(const SellView<Stored>& a, const Slice& slice, const Operand<Scalar>& x,
                   std::int64_t first_vector, int vectors, Sums<Scalar>* sums) {
  if (x.data == nullptr) {
    std::fill_n(sums, vectors, Sums<Scalar>{});
    return;
  }
  if (slice.form == Form::shared) {
    // Several vectors share the fetching of the next slice, so that memory never idles.
    const Stored* values = a.values + slice.slot;
    const auto* next = reinterpret_cast<const char*>(vectors > 1 ? values + slice.slots : values);
    const int bytes = static_cast<int>(lane_count * sizeof(Stored) + vectors - 1) / vectors;
    for (int w = 0; w < vectors; ++w, next += std::ptrdiff_t{slice.width} * bytes) {
      shared_sums(a.steps(slice), slice.width, values, x.vector(first_vector + w) + slice.first,
                  {next, bytes}, sums[w]);
    }
  } else {
    const auto sum = slice.form == Form::narrow ? listed_sums<std::uint16_t, Stored, Scalar>
                                                : listed_sums<Word, Stored, Scalar>;
    sum(a, slice, x.vector(first_vector) + slice.base, x.stride, vectors, sums);
  }
  for (int lane = 0; slice.has_long_rows && lane < slice.lanes; ++lane) {
    for (int s = a.segment_starts[slice.first + lane]; s < a.segment_starts[slice.first + lane + 1]; ++s) {
      for (int w = 0; w < vectors; ++w) sums[w][lane] += x.segment_sums[s * x.count + first_vector + w];
    }
  }
}

#define KSPARSE_ROW_SUMS(Stored, Scalar)                                                                   \
  template void sell_row_sums(const SellView<Stored>&, const Slice&, const Operand<Scalar>&, std::int64_t, \
                              int, Sums<Scalar>*);
KSPARSE_FOR_SCALARS(KSPARSE_ROW_SUMS)

}  // namespace ksparse::detail
#endif
