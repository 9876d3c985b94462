#pragma once

// The machine constants of CPUs. None depends on the number of threads, since no order or result may.
// "Measured" means on Xeons (Skylake to Emerald Rapids) and an EPYC (Zen 4), with ksparse-bench.

#include <cstdint>

namespace ksparse::detail {

struct HostConstants {
  // Sizes of work items. Each is some microseconds of work, which hides the cost of dealing it out.
  static constexpr std::int64_t interleaved_workers = 0;  // none: a worker takes consecutive indices
  static constexpr std::int64_t entries_per_item = 1 << 14;
  static constexpr std::int64_t rows_per_sum = 4096;
  static constexpr std::int64_t terms_per_sum = 16384;
  static constexpr std::int64_t keys_per_sort = 1 << 15;
  static constexpr std::int64_t entries_per_scatter = 4096;
  static constexpr std::int64_t entries_per_copy = 1 << 14;
  static constexpr int threads_per_slice = 1;
  static constexpr int chunks_per_launch = 256;     // measured: enough to even out uneven rows
  static constexpr int slices_in_small_stage = 12;  // measured: less work than an OpenMP barrier
  static constexpr int spins_before_yield = 1000;   // some tens of microseconds: longer than most items
  static constexpr int short_row = 20;     // measured: up to this mean, one sum for a row is the fastest
  static constexpr int cluster_size = 32;  // measured: within 6% of the sequential sweep's iterations

  // The model of a sweep's time, from which a cyclic colouring is chosen.
  static constexpr double bytes_per_second = 4e10;    // measured: between 2 cores and 16
  static constexpr double seconds_per_colour = 1e-5;  // measured: an OpenMP region on 16 cores

  // Orders in blocks and tiles.
  static constexpr int longest_over_mean = 16;  // a row that one thread takes whole: half a slice of others
  static constexpr int fewest_entries_in_block = 12000;  // measured: shorter ones take more colours
  static constexpr int most_blocks = 512;                // measured: 4,096 shorter ones are slower
  static constexpr int tasks_per_colour = 16;            // the most cores measured
  static constexpr double entries_per_tile = 800e3;      // measured: its x and its share of L2 fit
  static constexpr double rows_per_tile = 64e3;          // likewise
  static constexpr double slots_per_block = 1.6e6;       // measured: longer blocks converge no faster
  static constexpr int slots_in_cache = 1 << 14;         // 128 kB of doubles, which any L2 cache holds

  // Software prefetch.
  static constexpr int prefetch_bytes = 2048;   // measured: how far ahead a matrix is fetched
  static constexpr int prefetch_rows = 96;      // measured: likewise for vectors
  static constexpr int prefetch_entries = 128;  // measured: likewise for x at far columns; level to 256
  static constexpr int prefetch_streams = 9;    // measured: diagonals that the hardware follows at once
  // A longer x is prefetched at far columns. Measured on Zen 3: that costs 12% at 590,000 rows, and gains 25%
  // at 2.3 million. It changes little on Xeons.
  static constexpr int rows_in_cache = 1 << 20;
};

}  // namespace ksparse::detail
