#include <ksparse/backend/host/simd.hpp>
#include <ksparse/formats/dia/product.hpp>

#ifdef KSPARSE_HOST_PASS
namespace ksparse::detail {
namespace {

/// Prefetchers follow only so many streams, so a run is passed over once for each group of diagonals.
constexpr int largest_group = HostConstants::prefetch_streams;

struct Group {
  DiagonalRef diagonals[largest_group];
  int count;
  bool is_first;

  int reach() const { return std::abs(diagonals[count - 1].offset); }
};

/// If the matrix is symmetric, each group has diagonals from memory and diagonals from a cache.
Group take_group(const DiagonalRef* diagonals, int count, int done) {
  const auto size = static_cast<int>(divide_up(count, divide_up(count, largest_group)));
  Group group{{}, lesser(size, count - done), done == 0};
  std::copy_n(diagonals + done, group.count, group.diagonals);
  return group;
}

/// The product of a run of slices with `Width` vectors.
template <int Width, class Stored, class Scalar>
struct DiaRun {
  const DiaView<Stored>& a;
  const Operand<Scalar>& x;
  const Product<Scalar>& formula;
  std::int64_t first_vector;
  int begin;  // row
  int end;
  Sums<Scalar>* sums;  // between groups

  Scalar* sum_of(std::size_t row, std::ptrdiff_t w) const {
    return sums[(row - begin) / lane_count * Width + w].lane + row % lane_count;
  }

  void multiply() const {
    for (int done = 0; done < a.count;) {
      const Group group = take_group(a.diagonals, a.count, done);
      done += group.count;
      // Between these, all of the group's columns exist.
      int from = end;
      int to = end;
      bool is_written = false;
      if constexpr (!is_complex<Scalar>) {
        from = std::clamp(static_cast<int>(divide_up(group.reach(), lane_count)) * lane_count, begin, end);
        to = std::clamp((a.rows - group.reach()) / lane_count * lane_count, from, end);
        is_written = done == a.count && formula.y.row_stride == 1;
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
    const Product<Scalar> own = formula;  // in registers, whatever the stores may alias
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
        const Stored* diagonal = values + first + group.diagonals[b].start;
        const Scalar* part = operand + first + group.diagonals[b].offset;
        for (std::size_t k = 0; k < rows; k += 64 / sizeof(Stored))
          __builtin_prefetch(diagonal + k + (Width == 1 ? lead : lane_count));
        each_sum([&](Values& sum, auto w, auto k) {
          sum += load_register<Scalar>(diagonal + k) * load_register<Scalar>(part + w * stride + k);
        });
      }
      Values total{};
      each_sum([&](Values& sum, auto, auto) { total += sum; });
      if (!Writes || has_nan_in(total)) {
        each_sum([&](Values& sum, auto w, auto k) { store_register(kept + w * lane_count + k, sum); });
        if (Writes) finish(static_cast<int>(first), static_cast<int>(first) + rows);
      } else {
        each_sum([&](Values& sum, auto w, auto k) {
          Scalar* const y = own.y.column(j + w) + first + k;
          store_register(y, own.result(sum, [y] { return load_register<Scalar>(y); }));
        });
      }
    }
  }

  Scalar term(DiagonalRef diagonal, int row, int w) const {
    return convert<Scalar>(a.values[diagonal.start + row]) *
           x.vector(first_vector + w)[row + diagonal.offset];
  }

  void add_at_edge(const Group& group, int from, int to) const {
    for (int first = from; first < to; first += lane_count) {
      for (int w = 0; w < Width; ++w) {
        Scalar* const own = sum_of(first, w);
        if (group.is_first) std::fill_n(own, lane_count, Scalar());
        for (int b = 0; b < group.count; ++b) {
          const DiagonalRef diagonal = group.diagonals[b];
          const int last = lesser(first + lane_count, a.rows - greater(diagonal.offset, 0));
          for (int row = greater(first, -diagonal.offset); row < last; ++row)
            own[row - first] += term(diagonal, row, w);
        }
      }
    }
  }

  Scalar sum_without_padding(int row, int w) const {
    Scalar sum{};
    for (int b = 0; b < a.count; ++b) {
      const DiagonalRef diagonal = a.diagonals[b];
      if (-row <= diagonal.offset && diagonal.offset < a.rows - row &&
          !is_padding(a.values[diagonal.start + row]))
        sum += term(diagonal, row, w);
    }
    return sum;
  }

  /// Writes whole slices, or a part of one.
  [[gnu::noinline]] void finish(int from, int to) const {
    for (int first = from; first < to; first += lane_count) {
      const int count = lesser(+lane_count, to - first);
      for (int w = 0; w < Width; ++w) {
        Sums<Scalar> own;
        std::copy_n(sum_of(first, w), count, own.lane);
        for (int lane = count == lane_count && !has_nan<Scalar>(own) ? count : 0; lane < count; ++lane) {
          if (std::isnan(real_part(own[lane]) + imaginary_part(own[lane])))
            own[lane] = sum_without_padding(first + lane, w);
        }
        for (int lane = 0; lane < count; ++lane)
          formula.write(first + lane, first_vector + w, {}, {}, own[lane]);
      }
    }
  }
};

}  // namespace

template <class Stored, class Scalar>
void dia_product(const DiaView<Stored>& a, int first_slice, int slices, const Operand<Scalar>& x,
                 const Product<Scalar>& formula) {
  // With few diagonals, more vectors at a time would add streams and save little.
  const int width = is_complex<Scalar> || x.count == 1 ? 1 : a.count > largest_group && x.count >= 4 ? 4 : 2;
  Sums<Scalar> sums[longest_dia_run];
  for (int done = 0; done < slices; done += longest_dia_run / width) {
    const int begin = (first_slice + done) * lane_count;
    const int end =
        lesser(a.rows, (first_slice + lesser(done + longest_dia_run / width, slices)) * lane_count);
    std::int64_t j = 0;
    const auto take = [&](auto at_once) {
      for (; at_once <= width && j + at_once <= x.count; j += at_once)
        DiaRun<decltype(at_once)::value, Stored, Scalar>{a, x, formula, j, begin, end, sums}.multiply();
    };
    if constexpr (!is_complex<Scalar>) {
      take(Int<4>());
      take(Int<2>());
    }
    take(Int<1>());
  }
}

#define KSPARSE_DIA_PRODUCT(Stored, Scalar) \
  template void dia_product(const DiaView<Stored>&, int, int, const Operand<Scalar>&, const Product<Scalar>&);
KSPARSE_FOR_SCALARS(KSPARSE_DIA_PRODUCT)

}  // namespace ksparse::detail
#endif
