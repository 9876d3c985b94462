#include <ksparse/storage/band_kernel.hpp>
#include <ksparse/storage/simd.hpp>

#ifndef __CUDA_ARCH__
namespace ksparse::detail {
namespace {

/// Prefetchers follow only so many streams, so a run is passed over once for each group of bands.
constexpr int largest_group = 9;

struct Group {
  Band bands[largest_group];
  int count;
  bool is_first;

  int reach() const { return std::abs(bands[count - 1].offset); }
};

/// Each group has bands from memory and bands from a cache.
Group take_group(const Band* bands, int count, int done) {
  const auto size = static_cast<int>(divide_up(count, divide_up(count, largest_group)));
  Group group{{}, lesser(size, count - done), done == 0};
  std::copy_n(bands + done, group.count, group.bands);
  return group;
}

/// The product of a run of slices with `Width` vectors.
template <int Width, class Stored, class Scalar>
struct BandRun {
  const BandValues<Stored>& a;
  const Operand<Scalar>& x;
  const ProductUpdate<Scalar>& update;
  std::int64_t first_vector;
  int begin;  // row
  int end;
  Sums<Scalar>* sums;  // between groups

  Scalar* sum_of(std::size_t row, std::ptrdiff_t w) const {
    return sums[(row - begin) / lane_count * Width + w].lane + row % lane_count;
  }

  void multiply() const {
    for (int done = 0; done < a.count;) {
      const Group group = take_group(a.bands, a.count, done);
      done += group.count;
      // Between these, all of the group's columns exist.
      int from = end;
      int to = end;
      bool is_written = false;
      if constexpr (!is_complex<Scalar>) {
        from = std::clamp(static_cast<int>(divide_up(group.reach(), lane_count)) * lane_count, begin, end);
        to = std::clamp((a.rows - group.reach()) / lane_count * lane_count, from, end);
        is_written = done == a.count && update.out.row_stride == 1;
        is_written ? add_in_registers<true>(group, from, to) : add_in_registers<false>(group, from, to);
      }
      add_at_edge(group, begin, from);
      add_at_edge(group, to, end);
      if (done < a.count) continue;
      finish(begin, is_written ? from : to);
      finish(to, end);
    }
  }

  /// Rows go a cache line or two at a time, so that all streams advance evenly, and y's among them if it
  /// `Writes`. Each load of values serves all vectors.
  template <bool Writes>
  [[gnu::noinline]] void add_in_registers(const Group group, int from, int to) const {
    using Values = typename Register<Scalar>::Values;
    constexpr std::ptrdiff_t size = register_bytes / sizeof(Scalar);
    constexpr int rows = (Width == 1 ? 128 : 64) / sizeof(Scalar);
    constexpr int lead = 2 * lane_count;
    const Stored* const values = a.values;
    const Scalar* const operand = x.vector(first_vector);
    const std::int64_t stride = x.stride;
    const ProductUpdate<Scalar> own = update;  // in registers, whatever the stores may alias
    const std::int64_t j = first_vector;
    for (std::int64_t first = from; first < to; first += rows) {
      Values held[Width][rows / size];
      const auto each_sum = [&](auto visit) {
        unrolled<Width>(
            [&](auto w) { unrolled<rows / size>([&](auto r) { visit(held[w][r], w, r * size); }); });
      };
      Scalar* const kept = sum_of(first, 0);
      each_sum([&](Values& sum, auto w, auto k) {
        sum = group.is_first ? Values{} : load_register<Scalar>(kept + w * lane_count + k);
      });
      // Several vectors are too many streams for the hardware to fetch.
      unrolled<Width == 1 ? 0 : Width>([&](auto w) {
        for (const int reach : {group.reach(), -group.reach()})
          __builtin_prefetch(operand + w * stride + first + lead + reach);
      });
      for (int b = 0; b < group.count; ++b) {
        const Stored* band = values + first + group.bands[b].start;
        const Scalar* part = operand + first + group.bands[b].offset;
        if (Width > 1) __builtin_prefetch(band + lane_count);
        each_sum([&](Values& sum, auto w, auto k) {
          sum += load_register<Scalar>(band + k) * load_register<Scalar>(part + w * stride + k);
        });
      }
      Values total{};
      each_sum([&](Values& sum, auto, auto) { total += sum; });
      if (!Writes || has_nan_in(total)) {
        each_sum([&](Values& sum, auto w, auto k) { store_register(kept + w * lane_count + k, sum); });
        if (Writes) finish(static_cast<int>(first), static_cast<int>(first) + rows);
      } else if (own.beta == 0) {
        each_sum([&](Values& sum, auto w, auto k) {
          store_register(own.out.column(j + w) + first + k, own.alpha * sum);
        });
      } else {
        each_sum([&](Values& sum, auto w, auto k) {
          const Values old = load_register<Scalar>(own.in.column(j + w) + first + k);
          store_register(own.out.column(j + w) + first + k, own.alpha * sum + own.beta * old);
        });
      }
    }
  }

  Scalar term(Band band, int row, int w) const {
    return convert<Scalar>(a.values[band.start + row]) * x.vector(first_vector + w)[row + band.offset];
  }

  void add_at_edge(const Group& group, int from, int to) const {
    for (int first = from; first < to; first += lane_count) {
      for (int w = 0; w < Width; ++w) {
        Scalar* const own = sum_of(first, w);
        if (group.is_first) std::fill_n(own, lane_count, Scalar());
        for (int b = 0; b < group.count; ++b) {
          const Band band = group.bands[b];
          const int last = lesser(first + lane_count, a.rows - greater(band.offset, 0));
          for (int row = greater(first, -band.offset); row < last; ++row)
            own[row - first] += term(band, row, w);
        }
      }
    }
  }

  Scalar sum_without_padding(int row, int w) const {
    Scalar sum{};
    for (int b = 0; b < a.count; ++b) {
      const Band band = a.bands[b];
      if (-row <= band.offset && band.offset < a.rows - row && !is_padding(a.values[band.start + row]))
        sum += term(band, row, w);
    }
    return sum;
  }

  /// Writes whole slices, or a part of one.
  [[gnu::noinline]] void finish(int from, int to) const {
    for (int first = from; first < to; first += lane_count) {
      const int count = lesser(+lane_count, to - first);
      for (int w = 0; w < Width; ++w) {
        Sums<Scalar> own;
        load(SimdLanes(), count, sum_of(first, w), 0, own);
        for (int lane = count == lane_count && !has_nan<Scalar>(own) ? count : 0; lane < count; ++lane) {
          if (std::isnan(real_part(own[lane]) + imaginary_part(own[lane])))
            own[lane] = sum_without_padding(first + lane, w);
        }
        update.write(SimdLanes(), first, count, first_vector + w, own);
      }
    }
  }
};

}  // namespace

template <class Stored, class Scalar>
void band_product(const BandValues<Stored>& a, int first_slice, int slices, const Operand<Scalar>& x,
                  const ProductUpdate<Scalar>& update) {
  // With few bands, more vectors at a time would add streams and save little.
  const int width = is_complex<Scalar> || x.count == 1 ? 1 : a.count > largest_group && x.count >= 4 ? 4 : 2;
  Sums<Scalar> sums[longest_band_run];
  for (int done = 0; done < slices; done += longest_band_run / width) {
    const int begin = (first_slice + done) * lane_count;
    const int end =
        lesser(a.rows, (first_slice + lesser(done + longest_band_run / width, slices)) * lane_count);
    std::int64_t j = 0;
    const auto take = [&](auto at_once) {
      for (; at_once <= width && j + at_once <= x.count; j += at_once)
        BandRun<decltype(at_once)::value, Stored, Scalar>{a, x, update, j, begin, end, sums}.multiply();
    };
    if constexpr (!is_complex<Scalar>) {
      take(Int<4>());
      take(Int<2>());
    }
    take(Int<1>());
  }
}

#define KSPARSE_BAND_PRODUCT(Stored, Scalar)                                              \
  template void band_product(const BandValues<Stored>&, int, int, const Operand<Scalar>&, \
                             const ProductUpdate<Scalar>&);
KSPARSE_FOR_SCALARS(KSPARSE_BAND_PRODUCT)

}  // namespace ksparse::detail
#endif
