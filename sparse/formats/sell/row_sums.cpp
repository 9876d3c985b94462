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

/// The sums by rank. `rows` has the number of rows in each step. The registers in use fall with it, in a few
/// phases, and only the last ones are masked. So no branch depends on a single row's length.
template <class Column, class Stored, class Real>
void jagged_real_sums(const std::uint8_t* rows, const Stored* values, const Column* columns, const Real* x,
                      Sums<Real>& result) {
  using Values = typename Register<Real>::Quad;
  using Bits = typename Register<Real>::QuadBits;
  constexpr int quads = lane_count / 4;
  alignas(64) static constexpr
      typename Register<Real>::Bit masks[2 * listed_step] = {-1, -1, -1, -1, -1, -1, -1, -1};
  Values sums[quads] = {};
  const auto phase = [&](auto in_use, auto unmasked) __attribute__((always_inline)) {
    for (; *rows > 4 * unmasked; values += *rows, columns += *rows, ++rows) {
      const auto* mask_bits = masks + listed_step - (*rows - 4 * unmasked);
      unrolled<in_use>([&](auto q) __attribute__((always_inline)) {
        if (q * 4 * sizeof(Stored) % 64 == 0) prefetch_far(values + 4 * q);
        if (q * 4 * sizeof(Column) % 64 == 0) prefetch_far(columns + 4 * q);
        const Stored* v = values + 4 * q;
        // Columns are loaded a word at a time, since loads are scarcer than shifts.
        static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
        constexpr int bits = 8 * sizeof(Column);
        std::uint64_t words[bits / 16];
        std::memcpy(words, columns + 4 * q, sizeof words);
        const auto at = [&](int k) { return x[static_cast<Column>(words[k * bits / 64] >> k * bits % 64)]; };
        Values own{Real(v[0]), Real(v[1]), Real(v[2]), Real(v[3])};
        Values operand{at(0), at(1), at(2), at(3)};
        if (q >= unmasked) {
          Bits mask;
          std::memcpy(&mask, mask_bits + 4 * (q - unmasked), sizeof mask);
          own = (Values)((Bits)own & mask);
          operand = (Values)((Bits)operand & mask);
        }
        sums[q] += own * operand;
      });
    }
  };
  phase(Int<8>(), Int<6>());
  phase(Int<6>(), Int<4>());
  phase(Int<4>(), Int<2>());
  phase(Int<2>(), Int<1>());
  phase(Int<1>(), Int<0>());
  unrolled<quads>([&](auto q) { std::memcpy(result.lane + 4 * q, &sums[q], sizeof(Values)); });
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
void listed_sums(const SellView<Stored>& a, const Slice& slice, const Scalar* x, Sums<Scalar>& result) {
  const std::uint8_t* header = a.header(slice);
  const Stored* values = a.values + slice.slot;
  const Column* columns = a.template columns<Column>(slice);
  Sums<Scalar> ranked;
  if constexpr (is_complex<Scalar>) {
    jagged_complex_sums(header + lane_count, values, columns, slice.slots, x, ranked);
  } else {
    jagged_real_sums(header + lane_count, values, columns, x, ranked);
  }
  for (int rank = 0; rank < lane_count; ++rank) result[header[rank]] = ranked[rank];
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
    for (int w = 0; w < vectors; ++w) sum(a, slice, x.vector(first_vector + w) + slice.base, sums[w]);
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
