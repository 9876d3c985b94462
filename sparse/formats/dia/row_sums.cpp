// Padding is multiplied too, which spares a test. Should it meet an Inf or a NaN, the slice is redone
// without it.

#include <ksparse/backend/host/complex_sums.hpp>
#include <ksparse/formats/dia/kernel.hpp>

#include <utility>

#ifdef KSPARSE_HOST_PASS
namespace ksparse::detail {
namespace {

/// sums += a step, in the lanes of its mask whose columns exist.
template <class Stored, class Scalar>
void add_by_lane(const DiaSlice<Stored>& a, DiaStep step, const Scalar* x, Sums<Scalar>& sums) {
  const std::int64_t column = std::int64_t{a.first} + step.offset;
  const std::int64_t end = lesser<std::int64_t>(lane_count - __builtin_clz(step.mask), a.rows - column);
  for (auto lane = greater<std::int64_t>(__builtin_ctz(step.mask), -column); lane < end; ++lane) {
    const Stored value = a.values[step.slot + lane];
    if (!is_padding(value)) sums.lane[lane] += convert<Scalar>(value) * x[column + lane];
  }
}

template <class T>
inline void prefetch_lanes(const T* address) {
  for (std::size_t at = 0; at < lane_count; at += 64 / sizeof(T)) prefetch_line(address + at);
}

/// Whether all 32 columns of a step exist.
template <class Stored>
inline bool is_inside(const DiaSlice<Stored>& a, const DiaStep& step) {
  const std::int64_t column = std::int64_t{a.first} + step.offset;
  return column >= 0 && column <= a.rows - lane_count;
}

template <class Stored, class Real>
inline void real_sums(const DiaSlice<Stored>& a, StepRange range, std::int64_t ahead, const Real* x,
                      Sums<Real>& result) {
  using Values = typename Register<Real>::Values;
  constexpr std::ptrdiff_t size = register_bytes / sizeof(Real);
  constexpr int registers = lane_count / size;
  Values sums[registers];
  each_register<Real>([&](auto r) { sums[r] = Values{}; });
  // The link to the slice just before. A register of x would span two stores that are still under way.
  const DiaStep last = range.end > range.begin ? a.steps[range.end - 1] : DiaStep{};
  const bool is_linked = (last.mask == 1 || last.mask == 1U << (lane_count - 1)) && is_inside(a, last);
  bool leaves_matrix = false;
  for (int k = range.begin, end = range.end - (is_linked ? 1 : 0); k < end; ++k) {
    const DiaStep step = a.steps[k];
    const Stored* values = a.values + step.slot;
    const Real* own = x + a.first + step.offset;
    if (ahead != 0) prefetch_lanes(values + ahead);
    if (k == range.begin)
      prefetch_lanes(own + (a.forward ? 1 : -1) * HostConstants::prefetch_rows);  // the farthest
    if (!is_inside(a, step)) {
      leaves_matrix = true;
    } else if (step.mask == ~0U) {
      each_register<Real>([&](auto r) {
        sums[r] += load_register<Real>(values + r * size) * load_register<Real>(own + r * size);
      });
    } else {
      each_register<Real>([&](auto r) {
        sums[r] += load_register<Real>(values + r * size) * load_masked(own, step.mask, r);
      });
    }
  }
  if (is_linked) {
    const int lane = __builtin_ctz(last.mask);
    const Real term = static_cast<Real>(a.values[last.slot + lane]) * x[a.first + last.offset + lane];
    if (ahead != 0) prefetch_lanes(a.values + last.slot + ahead);
    Values high{};
    high[size - 1] = lane == 0 ? 0 : term;
    sums[0] += Values{lane == 0 ? term : 0};
    sums[registers - 1] += high;
  }
  each_register<Real>([&](auto r) { store_register(result.lane + r * size, sums[r]); });
  for (int k = range.begin; leaves_matrix && k < range.end; ++k) {
    if (!is_inside(a, a.steps[k])) add_by_lane(a, a.steps[k], x, result);
  }
}

template <class Stored, class Scalar>
inline void complex_sums(const DiaSlice<Stored>& a, StepRange range, std::int64_t ahead, const Scalar* x,
                         Sums<Scalar>& result) {
  constexpr int group = 8;  // lanes
  const auto is_whole = [&](const DiaStep& step) {
    return (step.mask & (step.mask - 1)) != 0 && is_inside(a, step);
  };
  for (int first = 0; first < lane_count; first += group) {
    ComplexSums<Scalar, group> sums;
    for (int k = range.begin; k < range.end; ++k) {
      const DiaStep step = a.steps[k];
      const Stored* values = a.values + step.slot + first;
      for (std::size_t at = 0; ahead != 0 && at < group; at += 64 / sizeof(Stored))
        prefetch_line(values + ahead + at);
      if (is_whole(step)) sums.add(values, x + a.first + step.offset + first, step.mask >> first);
    }
    sums.store(result.lane + first);
  }
  for (int k = range.begin; k < range.end; ++k) {
    if (!is_whole(a.steps[k])) add_by_lane(a, a.steps[k], x, result);
  }
}

/// The elements `Sources` of two registers, which are numbered through.
template <int... Sources, class Values>
inline Values shuffled(Values first, Values second) {
#ifdef __clang__
  return __builtin_shufflevector(first, second, Sources...);
#else
  return __builtin_shuffle(first, second, decltype(first < second){Sources...});
#endif
}

/// Composes each element's map, value -> x + gain value, with all earlier ones of its register. This is
/// Sklansky's scan: in each pair of runs, the later run takes the last map of the earlier one.
template <int Way, int Run, class Values, int... K>
inline void compose(Values& x, Values& gain, std::integer_sequence<int, K...> elements) {
  constexpr int size = sizeof...(K);
  if constexpr (Run < size) {
    const auto carried = [](Values own, Values identity) {
      return shuffled<(((K & Run) != 0) == (Way > 0) ? size + (K & -2 * Run) + Run - (Way > 0) : K)...>(
          identity, own);
    };
    x += gain * carried(x, Values{});
    gain *= carried(gain, Values{} + 1);
    compose<Way, 2 * Run>(x, gain, elements);
  }
}

/// Adds the inner sums, where each row is an affine map of the one before it. False, with nothing added, if
/// one is a NaN.
template <int Way, class Stored, class Real, int... K>
bool solve_chain(const Stored* values, const Sums<Real>& starts, const Sums<Real>& factors, Sums<Real>& sums,
                 std::integer_sequence<int, K...> elements) {
  using Values = typename Register<Real>::Values;
  constexpr std::ptrdiff_t size = sizeof...(K);
  constexpr int registers = lane_count / size;
  constexpr int end = Way > 0 ? size - 1 : 0;
  Values inner[registers];
  Values total{};
  Values last{};
  each_register<Real>([&](auto step) {
    const int r = Way > 0 ? step : registers - 1 - step;
    const Values links = load_register<Real>(values + r * size);
    Values x = load_register<Real>(starts.lane + r * size);
    Values gain = -load_register<Real>(factors.lane + r * size) * links;
    compose<Way, 1>(x, gain, elements);
    total += inner[r] =
        links * shuffled<(K == size - 1 - end ? K : size + K - Way)...>(last, x + gain * last);
    // The next register waits for one multiply-add only, and not for a shuffle too.
    last = splat<Real>(x[end]) + splat<Real>(gain[end]) * last;
  });
  if (has_nan_in(total)) return false;
  each_register<Real>([&](auto r) {
    store_register(sums.lane + r * size, load_register<Real>(sums.lane + r * size) + inner[r]);
  });
  return true;
}

template <int Way, class Stored, class Real>
bool solve_chain(const Stored* values, const Sums<Real>& starts, const Sums<Real>& factors,
                 Sums<Real>& sums) {
  return solve_chain<Way>(values, starts, factors, sums,
                          std::make_integer_sequence<int, register_bytes / sizeof(Real)>());
}

/// The same for complex rows, in turn. Only one product waits for the row before.
template <int Way, class Stored, class Real>
bool solve_chain(const Stored* values, const Sums<Kokkos::complex<Real>>& starts,
                 const Sums<Kokkos::complex<Real>>& factors, Sums<Kokkos::complex<Real>>& sums) {
  using Scalar = Kokkos::complex<Real>;
  Sums<Scalar> inner;
  Scalar last{};
  for (int step = 0; step < lane_count; ++step) {
    const int lane = Way > 0 ? step : lane_count - 1 - step;
    const auto link = convert<Scalar>(values[lane]);
    const Scalar gain = factors.lane[lane] * link;
    inner[lane] = link * last;
    last = Scalar((starts.lane[lane].real() - gain.real() * last.real()) + gain.imag() * last.imag(),
                  (starts.lane[lane].imag() - gain.real() * last.imag()) - gain.imag() * last.real());
  }
  if (has_nan<Scalar>(inner)) return false;
  for (int lane = 0; lane < lane_count; ++lane) sums[lane] += inner[lane];
  return true;
}

/// Adds the inner sums row by row, for any inner steps, and without padding.
template <class Stored, class Scalar>
void solve_by_rows(const DiaSlice<Stored>& a, const Sums<Scalar>& starts, const Sums<Scalar>& factors,
                   Sums<Scalar>& sums) {
  Sums<Scalar> x = starts;
  for (int step = 0; step < lane_count; ++step) {
    const int lane = a.forward ? step : lane_count - 1 - step;
    Scalar sum{};
    for (int k = a.ranges.inner.begin; k < a.ranges.inner.end; ++k) {
      const Stored value = a.values[a.steps[k].slot + lane];
      if ((a.steps[k].mask >> lane & 1U) != 0 && !is_padding(value))
        sum += convert<Scalar>(value) * x[lane + a.steps[k].offset];
    }
    sums[lane] += sum;
    x[lane] = Affine<Scalar, true>{x[lane], factors.lane[lane]}.at(sum);
  }
}

}  // namespace

template <class Stored, class Scalar>
void dia_row_sums(const DiaSlice<Stored>& a, StepRange range, std::int64_t ahead, const Scalar* x,
                  Sums<Scalar>& sums) {
  if constexpr (is_complex<Scalar>) {
    complex_sums(a, range, ahead, x, sums);
  } else {
    real_sums(a, range, ahead, x, sums);
  }
  if (!has_nan<Scalar>(sums)) return;
  sums = {};
  for (int k = range.begin; k < range.end; ++k) add_by_lane(a, a.steps[k], x, sums);
}

template <class Stored, class Scalar>
void dia_solve_within(const DiaSlice<Stored>& a, const Sums<Scalar>& x, const Sums<Scalar>& factors,
                      Sums<Scalar>& sums) {
  if (a.is_chain) {
    const Stored* links = a.values + a.steps[a.ranges.inner.begin].slot;
    if (a.forward ? solve_chain<1>(links, x, factors, sums) : solve_chain<-1>(links, x, factors, sums))
      return;
  }
  solve_by_rows(a, x, factors, sums);
}

#define KSPARSE_DIA_SUMS(Stored, Scalar)                                                            \
  template void dia_row_sums(const DiaSlice<Stored>&, StepRange, std::int64_t, const Scalar*,       \
                             Sums<Scalar>&);                                                        \
  template void dia_solve_within(const DiaSlice<Stored>&, const Sums<Scalar>&, const Sums<Scalar>&, \
                                 Sums<Scalar>&);
KSPARSE_FOR_SCALARS(KSPARSE_DIA_SUMS)

}  // namespace ksparse::detail
#endif
