#pragma once

// Prefix sums and a stable sort by integer keys: the deterministic building blocks of set-up.

#include <ksparse/backend/cuda/sort.hpp>
#include <ksparse/backend/sequence.hpp>
#include <ksparse/support/launch.hpp>
#include <ksparse/support/memory.hpp>

#include <numeric>
#include <utility>

namespace ksparse::detail {

template <class T, class Device>
KSPARSE_HAS_LAMBDA void fill(const SpaceOf<Device>& space, const Array<T, Device>& array, T value) {
  Kokkos::parallel_for(
      "KokkosSparse::support::fill", range(space, array.size()),
      KOKKOS_LAMBDA(std::int64_t k) { array(k) = value; });
}

template <class T, class Device>
Array<T, Device> filled(const char* label, const SpaceOf<Device>& space, std::int64_t count, T value) {
  auto array = uninitialised<Array<T, Device>>(label, space, count);
  fill(space, array, value);
  return array;
}

/// A prefix sum by two launches of parallel_for. Kokkos' own scan on OpenMP hangs inside a parallel region.
template <class Space, class T>
T scan_on_host(const Space& space, T* counts, std::int64_t last) {
  constexpr std::int64_t run = HostConstants::entries_per_item;
  std::vector<T> starts(divide_up(last, run));
  const auto scan = [](T* values, std::int64_t size, T total) {
    for (std::int64_t k = 0; k < size; ++k) total += std::exchange(values[k], T(total));
    return total;
  };
  for (const bool place : {false, true}) {
    Kokkos::parallel_for(
        "KokkosSparse::support::prefix_sum", range(space, starts.size()), [&](std::int64_t r) {
          const std::int64_t size = lesser(+run, last - r * run);
          starts[r] = place ? scan(counts + r * run, size, starts[r])
                            : std::accumulate(counts + r * run, counts + r * run + size, T());
        });
    space.fence();
    if (!place) counts[last] = scan(starts.data(), starts.size(), 0);
  }
  return counts[last];
}

template <class T>
struct PrefixSum {
  using value_type = T;
  T* counts;
  std::int64_t last;

  KOKKOS_FUNCTION void operator()(std::int64_t k, T& total, bool final) const {
    const T count = k < last ? counts[k] : 0;
    if (final) counts[k] = total;
    total += count;
  }
};

/// Turns n counts, followed by one spare element, into n + 1 starts. Returns the total.
template <class Space, class T, class Device>
T counts_to_starts(const Space& space, const Array<T, Device>& counts) {
  const auto last = static_cast<std::int64_t>(counts.size()) - 1;
  if constexpr (is_gpu<Device>) {
    Kokkos::parallel_scan("KokkosSparse::support::prefix_sum", range(space, last + 1),
                          PrefixSum<T>{counts.data(), last});
    return to_host<Device>(space, counts.data() + last, 1)[0];
  } else {
    return scan_on_host(space, counts.data(), last);
  }
}

/// The first k in [0, count) for which `holds(k)` is false, given that it is true before and false after.
template <class Holds>
KOKKOS_FORCEINLINE_FUNCTION std::int64_t partition_point(std::int64_t count, Holds holds) {
  std::int64_t low = 0;
  while (low < count) {
    const std::int64_t middle = low + (count - low) / 2;
    if (holds(middle)) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

/// Items by key: members[starts[key], starts[key + 1]) have that key.
template <class Index, class Device>
struct Groups {
  Array<Index, Device> starts;
  Array<Index, Device> members;

  int count() const { return static_cast<int>(starts.size()) - 1; }
};

/// One pass of a radix sort, by `bits` bits of the keys from `shift` on. It takes runs of the items.
template <class Item>
struct SortPass {
  using Index = Item;
  static constexpr int most_digits = 256;

  const int* keys;
  const Index* order;  // of the items; null for 0, 1, 2...
  std::int64_t count;
  std::int64_t run_length;
  std::int64_t runs;
  int shift;
  int bits;
  Index* cursors;
  Index* sorted = nullptr;  // null while it counts

  KOKKOS_FORCEINLINE_FUNCTION int digits() const { return 1 << bits; }
  KOKKOS_FORCEINLINE_FUNCTION Index item(std::int64_t k) const {
    return order != nullptr ? order[k] : static_cast<Index>(k);
  }
  KOKKOS_FORCEINLINE_FUNCTION int digit_of(Index own) const { return (keys[own] >> shift) & (digits() - 1); }
  KOKKOS_FORCEINLINE_FUNCTION Index& cursor(int digit, std::int64_t run) const {
    return cursors[digit * runs + run];
  }

  KOKKOS_FUNCTION void operator()(std::int64_t run) const {
    const SortPass own = *this;  // a local copy, which the stores cannot alias
    Index next[most_digits];
    for (int digit = 0; digit < own.digits(); ++digit)
      next[digit] = sorted != nullptr ? cursor(digit, run) : 0;
    for (std::int64_t k = run * run_length, end = lesser(count, k + run_length); k < end; ++k) {
      const Index at = next[own.digit_of(own.item(k))]++;
      if (own.sorted != nullptr) own.sorted[at] = own.item(k);
    }
    for (int digit = 0; digit < own.digits() && sorted == nullptr; ++digit) cursor(digit, run) = next[digit];
  }
};

template <class Space, template <class> class Sequence, class Pass>
void launch_sort_pass(Sequence<Space>& sequence, const Pass& pass) {
  sequence.launch_threads(pass.runs, pass);
}

/// Lists the items in `sorted`, by their keys in [0, highest]. Equal keys keep the order of `from`, or 0,
/// 1, 2... if that is null.
template <class Index, class Device>
void sort_by_keys(const SpaceOf<Device>& space, const Array<int, Device>& keys, int highest,
                  const Index* from, Index* sorted) {
  using Space = SpaceOf<Device>;
  int key_bits = 1;
  while ((highest >> key_bits) != 0) ++key_bits;
  const auto passes = static_cast<int>(divide_up(key_bits, 8));
  const auto bits = static_cast<int>(divide_up(key_bits, passes));
  const auto count = static_cast<std::int64_t>(keys.size());
  const std::int64_t run = greater<std::int64_t>(Constants<Device>::keys_per_sort, std::int64_t{2} << bits);
  const std::int64_t runs = divide_up(count, run);
  const Temporary<Index, Space> cursors(space, (runs << bits) + 1);
  const Temporary<Index, Space> spare(space, passes > 1 ? count : 0);
  for (int done = 0; done < passes; ++done) {
    SortPass<Index> pass{keys.data(), from, count, run, runs, done * bits, bits, cursors.data()};
    const auto launch = [&](auto& sequence) { launch_sort_pass(sequence, pass); };
    Sequence<Space>::run("KokkosSparse::sort::count", space, {}, launch);
    counts_to_starts(space, Array<Index, Device>(cursors.data(), (runs << bits) + 1));
    from = pass.sorted = (passes - done) % 2 == 1 ? sorted : spare.data();
    Sequence<Space>::run("KokkosSparse::sort::place", space, {}, launch);
  }
}

/// Groups items by their keys in [0, key_count]. Those with the key `key_count` belong to no group. A group
/// has the order of `given_order`, or a rising one if that is null.
template <class Index, class Device>
KSPARSE_HAS_LAMBDA Groups<Index, Device> group_by(const SpaceOf<Device>& space,
                                                  const Array<int, Device>& keys, int key_count,
                                                  const Index* given_order = nullptr) {
  const auto order = uninitialised<Array<Index, Device>>("KokkosSparse::sort::order", space, keys.size());
  sort_by_keys(space, keys, key_count, given_order, order.data());
  const auto starts =
      uninitialised<Array<Index, Device>>("KokkosSparse::sort::starts", space, key_count + 1LL);
  Kokkos::parallel_for(
      "KokkosSparse::sort::find_starts", range(space, key_count + 1LL), KOKKOS_LAMBDA(std::int64_t key) {
        starts(key) = static_cast<Index>(
            partition_point(keys.size(), [&](std::int64_t k) { return keys(order(k)) < key; }));
      });
  space.fence();
  return {starts, order};
}

}  // namespace ksparse::detail
