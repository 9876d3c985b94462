// Padding is multiplied too, which spares a test. Should it meet an Inf or a NaN, the slice is redone with
// one.

#include <ksparse/storage/simd.hpp>
#include <ksparse/storage/stripe_sums.hpp>

#include <utility>

#ifndef __CUDA_ARCH__
namespace ksparse::detail {
namespace {

/// sums += a step, in the lanes of its mask whose columns exist.
template <class Stored, class Scalar>
void add_by_lane(const StripeSlice<Stored>& a, StripeStep step, const Scalar* x, Sums<Scalar>& sums) {
  const std::int64_t column = std::int64_t{a.first} + step.offset;
  const std::int64_t end = lesser<std::int64_t>(lane_count - __builtin_clz(step.mask), a.rows - column);
  for (auto lane = greater<std::int64_t>(__builtin_ctz(step.mask), -column); lane < end; ++lane) {
    const Stored value = a.values[step.slot + lane];
    if (!is_padding(value)) sums.lane[lane] += convert<Scalar>(value) * x[column + lane];
  }
}

template <class T>
inline void prefetch_lanes(const T* address) {
  for (std::size_t at = 0; at < lane_count; at += 64 / sizeof(T)) __builtin_prefetch(address + at);
}

/// Whether all 32 columns of a step exist.
template <class Stored>
inline bool is_inside(const StripeSlice<Stored>& a, const StripeStep& step) {
  return static_cast<std::uint64_t>(std::int64_t{a.first} + step.offset) <=
         static_cast<std::uint64_t>(a.rows - lane_count);
}

template <class Stored, class Real>
inline void real_sums(const StripeSlice<Stored>& a, StepRange range, std::int64_t ahead, const Real* x,
                      Sums<Real>& result) {
  using Values = typename Register<Real>::Values;
  constexpr std::ptrdiff_t size = register_bytes / sizeof(Real);
  constexpr int registers = lane_count / size;
  Values sums[registers];
  each_register<Real>([&](auto r) { sums[r] = Values{}; });
  // The link to the slice just before. A register of x would span two stores that are still under way.
  const StripeStep last = range.end > range.begin ? a.steps[range.end - 1] : StripeStep{};
  const bool is_linked = (last.mask == 1 || last.mask == 1U << (lane_count - 1)) && is_inside(a, last);
  bool leaves_matrix = false;
  for (int k = range.begin, end = range.end - (is_linked ? 1 : 0); k < end; ++k) {
    const StripeStep step = a.steps[k];
    const Stored* values = a.values + step.slot;
    const Real* own = x + a.first + step.offset;
    if (ahead != 0) prefetch_lanes(values + ahead);
    if (k == range.begin)
      prefetch_lanes(own + (a.travel == Travel::forward ? vector_lead : -vector_lead));  // the farthest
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

/// Each element from `Reach` places earlier in the sweep, or from `fill` if there is none.
template <int Reach, class Values, int... K>
inline Values shifted(Values values, Values fill, std::integer_sequence<int, K...>) {
  constexpr int size = sizeof...(K);
  return Values{(K - Reach >= 0 && K - Reach < size ? values[(K - Reach + size) % size] : fill[K])...};
}

/// Composes each element's map, value -> x + gain value, with all earlier ones of its register.
template <int Way, int Reach, class Real, class Values>
inline void compose(Values& x, Values& gain) {
  constexpr int size = register_bytes / sizeof(Real);
  if constexpr (Reach < size) {
    x += gain * shifted<Way * Reach>(x, splat<Real>(0), std::make_integer_sequence<int, size>());
    gain *= shifted<Way * Reach>(gain, splat<Real>(1), std::make_integer_sequence<int, size>());
    compose<Way, 2 * Reach, Real>(x, gain);
  }
}

/// The inner sums, where each row is an affine map of the one before it.
template <int Way, class Stored, class Real>
void settle_chain(const Stored* values, const Sums<Real>& starts, const Sums<Real>& factors,
                  Sums<Real>& inner) {
  using Values = typename Register<Real>::Values;
  constexpr int size = register_bytes / sizeof(Real);
  Values last{};
  for (int done = 0; done < lane_count; done += size) {
    const int at = Way > 0 ? done : lane_count - size - done;
    const Values links = load_register<Real>(values + at);
    Values x = load_register<Real>(starts.lane + at);
    Values gain = -load_register<Real>(factors.lane + at) * links;
    compose<Way, 1, Real>(x, gain);
    x += gain * last;
    const Values sums = links * shifted<Way>(x, last, std::make_integer_sequence<int, size>());
    store_register(inner.lane + at, sums);
    last = splat<Real>(x[Way > 0 ? size - 1 : 0]);
  }
}

/// The same row by row, and without padding.
template <class Stored, class Scalar>
void settle_carefully(const Stored* links, Travel travel, const Sums<Scalar>& starts,
                      const Sums<Scalar>& factors, Sums<Scalar>& inner) {
  Scalar last{};
  for (int turn = 0; turn < lane_count; ++turn) {
    const int lane = travel == Travel::forward ? turn : lane_count - 1 - turn;
    inner[lane] = turn == 0 || is_padding(links[lane]) ? Scalar() : convert<Scalar>(links[lane]) * last;
    last = starts.lane[lane] - factors.lane[lane] * inner[lane];
  }
}

}  // namespace

template <class Stored, class Scalar>
void simd_stripe_sums(const StripeSlice<Stored>& a, StepRange range, std::int64_t ahead, const Scalar* x,
                      Sums<Scalar>& sums) {
  if constexpr (!is_complex<Scalar>) {
    real_sums(a, range, ahead, x, sums);
    if (!has_nan<Scalar>(sums)) return;
  }
  sums = {};
  for (int k = range.begin; k < range.end; ++k) add_by_lane(a, a.steps[k], x, sums);
}

template <class Stored, class Scalar>
void simd_settle(const StripeSlice<Stored>& a, const Sums<Scalar>& x, const Sums<Scalar>& factors,
                 Sums<Scalar>& sums) {
  const Stored* links = a.values + a.steps[a.ranges.inner.begin].slot;
  Sums<Scalar> inner;
  if constexpr (!is_complex<Scalar>) {
    a.travel == Travel::forward ? settle_chain<1>(links, x, factors, inner)
                                : settle_chain<-1>(links, x, factors, inner);
  }
  if (is_complex<Scalar> || has_nan<Scalar>(inner)) settle_carefully(links, a.travel, x, factors, inner);
  SimdLanes().each(lane_count, [&](int lane) { sums[lane] += inner[lane]; });
}

#define KSPARSE_STRIPE_SUMS(Stored, Scalar)                                                          \
  template void simd_stripe_sums(const StripeSlice<Stored>&, StepRange, std::int64_t, const Scalar*, \
                                 Sums<Scalar>&);                                                     \
  template void simd_settle(const StripeSlice<Stored>&, const Sums<Scalar>&, const Sums<Scalar>&,    \
                            Sums<Scalar>&);
KSPARSE_FOR_SCALARS(KSPARSE_STRIPE_SUMS)

}  // namespace ksparse::detail
#endif
