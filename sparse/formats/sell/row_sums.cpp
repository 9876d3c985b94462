#include <ksparse/backend/host/prefetch.hpp>
#include <ksparse/backend/host/simd.hpp>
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

/// Even and odd entries are summed apart, which halves the chain of dependent additions.
template <int Width, class Column, class Stored, class Scalar>
void listed_sums(const SellView<Stored>& a, const Slice& slice, const Scalar* x, std::int64_t stride,
                 Sums<Scalar>* sums) {
  const Stored* values = a.values + slice.slot;
  const Column* columns = a.template columns<Column>(slice);
  const std::uint8_t* lengths = a.lengths(slice);
  for (int lane = 0, lanes = slice.lanes; lane < lanes; ++lane) {
    const int length = lengths[lane];
    prefetch_ahead(values, 192);
    prefetch_ahead(columns, 64);
    Scalar even[Width] = {};
    Scalar odd[Width] = {};
    const auto add = [&](Scalar(&sum)[Width], int k) {
      for (int w = 0; w < Width; ++w) {
        // Far columns miss the caches, and rows mispredict too often to keep many loads in flight.
        if constexpr (sizeof(Column) == sizeof(Word))
          __builtin_prefetch(x + w * stride + columns[k + column_lead]);
        sum[w] += convert<Scalar>(values[k]) * x[w * stride + columns[k]];
      }
    };
    for (int k = 0; k + 1 < length; k += 2) {
      add(even, k);
      add(odd, k + 1);
    }
    if (length % 2 != 0) add(even, length - 1);
    for (int w = 0; w < Width; ++w) sums[w][lane] = even[w] + odd[w];
    values += length;
    columns += length;
  }
}

/// Returns the vectors done: a multiple of Width.
template <int Width, class Stored, class Scalar>
int listed_groups(const SellView<Stored>& a, const Slice& slice, const Scalar* x, std::int64_t stride,
                  int vectors, Sums<Scalar>* sums) {
  const auto sum = slice.form == Form::narrow ? listed_sums<Width, std::uint16_t, Stored, Scalar>
                                              : listed_sums<Width, Word, Stored, Scalar>;
  for (int w = 0; w + Width <= vectors; w += Width)
    sum(a, slice, x + w * stride + slice.base, stride, sums + w);
  return vectors - vectors % Width;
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
    int done = listed_groups<4>(a, slice, x.vector(first_vector), x.stride, vectors, sums);
    done += listed_groups<2>(a, slice, x.vector(first_vector + done), x.stride, vectors - done, sums + done);
    listed_groups<1>(a, slice, x.vector(first_vector + done), x.stride, vectors - done, sums + done);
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
