#pragma once

// The machine constants of the portable back end. They are not tuned. Each gives a thread so little work that
// a matrix of a million rows fills any GPU.

#include <cstdint>

namespace ksparse::detail {

struct PortableConstants {
  static constexpr std::int64_t interleaved_workers = 1 << 18;
  static constexpr std::int64_t entries_per_item = 32;
  static constexpr std::int64_t rows_per_sum = 64;
  static constexpr std::int64_t terms_per_sum = 64;
  static constexpr std::int64_t keys_per_sort = 64;
  static constexpr std::int64_t entries_per_scatter = 8;
  static constexpr std::int64_t entries_per_copy = 32;
  static constexpr int threads_per_slice = 32;
  static constexpr int cluster_size = 8;

  static constexpr double bytes_per_second = 1e12;
  static constexpr double seconds_per_colour = 1e-5;
};

}  // namespace ksparse::detail
