#pragma once

// Prefix sums and a stable sort by integer keys: the deterministic building blocks of set-up.

#include <ksparse/backend/sequence.hpp>
#include <ksparse/support/launch.hpp>
#include <ksparse/support/memory.hpp>

#include <numeric>
#include <utility>

namespace ksparse::detail {

template <class T, class Device>
KSPARSE_HAS_LAMBDA Array<T, Device> filled(const char* label, const SpaceOf<Device>& space,
                                           std::int64_t count, T value) {
  const auto array = uninitialised<Array<T, Device>>(label, space, count);
  Kokkos::parallel_for(
      "KokkosSparse::support::fill", range(space, count),
      KOKKOS_LAMBDA(std::int64_t k) { array(k) = value; });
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

/// Items by key: members[starts[key], starts[key + 1]) have that key, in rising order.
template <class Index, class Device>
struct Groups {
  Array<Index, Device> starts;
  Array<Index, Device> members;

  int count() const { return static_cast<int>(starts.size()) - 1; }
};

/// One pass of a radix sort: `order` (or 0, 1, 2... if it is empty) by `bits` bits of the keys from `shift`
/// on.
template <class Index, class Device>
KSPARSE_HAS_LAMBDA Array<Index, Device> sort_by_digit(const SpaceOf<Device>& space,
                                                      const Array<int, Device>& keys,
                                                      const Array<Index, Device>& order, int shift,
                                                      int bits) {
  const auto count = static_cast<std::int64_t>(keys.size());
  const int digits = 1 << bits;
  const std::int64_t run = greater<std::int64_t>(Constants<Device>::keys_per_sort, std::int64_t{2} * digits);
  const std::int64_t runs = divide_up(count, run);
  const Index* items = data_or_null(order);
  const Temporary<Index, SpaceOf<Device>> room(space, runs * digits + 1);
  const Array<Index, Device> cursors(room.data(), runs * digits + 1);
  const auto sorted = uninitialised<Array<Index, Device>>("KokkosSparse::sort::order", space, count);
  for (const bool place : {false, true}) {
    Kokkos::parallel_for(
        place ? "KokkosSparse::sort::place" : "KokkosSparse::sort::count", range(space, runs),
        KOKKOS_LAMBDA(std::int64_t r) {
          Index cursor[256];
          for (int digit = 0; digit < digits; ++digit) cursor[digit] = place ? cursors(digit * runs + r) : 0;
          for (std::int64_t k = r * run; k < lesser(count, (r + 1) * run); ++k) {
            const Index item = items != nullptr ? items[k] : static_cast<Index>(k);
            const Index at = cursor[(keys(item) >> shift) & (digits - 1)]++;
            if (place) sorted(at) = item;
          }
          for (int digit = 0; digit < digits && !place; ++digit) cursors(digit * runs + r) = cursor[digit];
        });
    if (!place) counts_to_starts(space, cursors);
  }
  space.fence();
  return sorted;
}

/// Groups items by their keys in [0, key_count]. Those with the key `key_count` belong to no group.
template <class Index, class Device>
KSPARSE_HAS_LAMBDA Groups<Index, Device> group_by(const SpaceOf<Device>& space,
                                                  const Array<int, Device>& keys, int key_count) {
  int key_bits = 1;
  while ((key_count >> key_bits) != 0) ++key_bits;
  const auto bits = static_cast<int>(divide_up(key_bits, divide_up(key_bits, 8)));
  Array<Index, Device> order;
  for (int shift = 0; shift < key_bits; shift += bits) order = sort_by_digit(space, keys, order, shift, bits);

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
