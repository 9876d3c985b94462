#pragma once

// The machine constants of NVIDIA GPUs. "Measured" means on an H100 and an H200, with ksparse-bench. What a
// device can tell is asked of it (device.hpp).

#include <cstdint>

namespace ksparse::detail {

struct CudaConstants {
  // Sizes of work items.
  static constexpr std::int64_t interleaved_workers = 1 << 18;  // the threads that an H100 holds at once
  static constexpr std::int64_t entries_per_item = 32;          // one cache line of columns
  static constexpr std::int64_t rows_per_sum = 512;             // 16 loads for each lane
  static constexpr std::int64_t terms_per_sum = 256;            // 8 likewise
  static constexpr std::int64_t keys_per_sort = 512;            // 16 for each lane, and twice the digits
  static constexpr std::int64_t entries_per_scatter = 8;        // one sector of columns
  static constexpr std::int64_t entries_per_copy = 1024;        // 32 for each lane, and one atomic addition
  static constexpr int threads_per_slice = 32;
  static constexpr int warps_per_block = 4;        // one for each scheduler of a multiprocessor
  static constexpr int warps_per_chunk_block = 8;  // each block of a solve makes one atomic addition
  // For nodes of 1, 2 and 3 rows. Measured for 1: the best of 4, 6, 8 and 12 on meshes, and within 7% of it
  // on coarse levels. The others take about as many registers as leave room for 24 warps.
  static constexpr int entries_per_lane[] = {6, 3, 2};
  // measured: half-full chunks gain 4 to 20% at 100,000 or fewer, nothing at 360,000, and lose at a million
  static constexpr int entries_in_thin_stage = 250000;
  static constexpr int chunks_ahead = 8192;  // twice those under way; measured: 3 to 6% on large meshes
  static constexpr int polling_lanes = 8;    // measured: level from 0 to 16; 32 is up to six times as slow
  static constexpr int longest_csr_row =
      2048;  // a warp takes 11 turns for it; longer rows need SELL's segments
  static constexpr double fewest_lanes_in_use = 0.5;  // measured: SELL wins at 0.65, and CSR at 0.35
  // The share beyond 32,768 from the diagonal. Measured: CSR wins by 9 to 15% at 0.56, and loses at 0.
  static constexpr double most_far_columns = 0.45;
  static constexpr int slices_in_small_stage = 1;  // a warp takes slices one after the other
  static constexpr int cluster_size = 8;           // measured: larger clusters leave too few warps

  // The model of a sweep's time, from which a cyclic colouring is chosen.
  static constexpr double bytes_per_second = 3e12;          // measured on an H100
  static constexpr double seconds_per_colour = 6e-6;        // measured: two dependent launches
  static constexpr double seconds_per_block_colour = 1e-5;  // measured: the same, with solves within slices
  static constexpr double usable_cache = 0.76;  // measured: the share of L2 in which x survives a colour

  // The shapes of kernels, in warps for each multiprocessor.
  static constexpr int warps_in_one_wave = 33;    // measured: up to here latency sets a stage's time
  static constexpr int warps_in_small_stage = 9;  // measured: up to here several warps share a slice
  static constexpr int short_row = 8;  // measured: shorter rows gain from more warps, not more loads

  static constexpr int rows_in_full_colours = 1 << 20;  // 8 colours of one wave each, on an H100

  static constexpr int rows_in_piece = 2048;  // measured: level from 512 to 4,096
  // measured: 110,000 rows gain 4%, and 590,000 gain 23%
  static constexpr int fewest_rows_for_pieces = 1 << 17;
  static constexpr std::uint64_t bytes_permuted_in_pass =
      8 << 20;  // of a vector; measured: 5 MB gain, and 14 lose

  static constexpr std::uint64_t pooled_bytes = 64 << 20;  // a set-up's work on 4 million rows
};

}  // namespace ksparse::detail
