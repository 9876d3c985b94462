#pragma once

// Sequences on CUDA. They bypass Kokkos' launch for two things that it lacks: a kernel may start, and fetch
// its part of the matrix, while the one before it drains (compute capability 9.0 on); and a sequence that
// recurs is replayed as a graph (replays_cuda.hpp). A tool sees each sequence as one kernel.

#include <ksparse/support/error.hpp>
#include <ksparse/support/lanes.hpp>
#include <ksparse/support/launch.hpp>

namespace ksparse::detail {

inline void check_cuda(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw Error(std::string("ksparse: CUDA: ") + cudaGetErrorString(status));
}

/// A kernel may bound its registers by naming how many warps should fit on a multiprocessor.
template <class Kernel, class = void>
inline constexpr int resident_warps = 16;
template <class Kernel>
inline constexpr int resident_warps<Kernel, std::void_t<decltype(Kernel::resident_warps)>> =
    Kernel::resident_warps;

/// A sequence's kernels go up and down in turn, so each begins with what the L2 cache still holds. One that
/// only prepares a few rows for the next is no turn.
template <class Kernel, class = void>
inline constexpr bool is_turn = true;
template <class Kernel>
inline constexpr bool is_turn<Kernel, typename Kernel::NoTurn> = false;

inline constexpr int warps_per_block = 4;

// A kernel's arguments may hold a table, which must not be copied to each thread.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
#define KSPARSE_IN_PLACE __grid_constant__
#else
#define KSPARSE_IN_PLACE
#endif

template <class Kernel>
__global__ __launch_bounds__(warps_per_block* lane_count,
                             resident_warps<Kernel> /
                                 warps_per_block) void run_on_warps(const KSPARSE_IN_PLACE Kernel kernel,
                                                                    const std::int64_t items,
                                                                    const bool descends) {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
  const unsigned block = descends ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
  // The shuffle tells the compiler that the item is the same in all lanes, which frees registers.
  const std::int64_t item =
      std::int64_t{block} * warps_per_block + __shfl_sync(WarpLanes::all, threadIdx.x / lane_count, 0);
  if (item < items) kernel(WarpLanes{static_cast<int>(threadIdx.x % lane_count)}, item);
}

class CudaSequence {
 public:
  static constexpr bool on_gpu = true;

  explicit CudaSequence(cudaStream_t stream) : stream_(stream) {}

  template <class Fill>
  static void run(const std::string& label, const Kokkos::Cuda& space, const Work& work, Fill fill) {
    const AnnouncedKernel announced(label, space, work);
    CudaSequence sequence(space.cuda_stream());
    fill(sequence);
  }

  /// Lets the first kernel start early too, unless it would become a node of the caller's graph.
  void start_early() {
    cudaStreamCaptureStatus capture{};
    check_cuda(cudaStreamIsCapturing(stream_, &capture));
    begun_ = capture == cudaStreamCaptureStatusNone;
  }

  template <class Kernel>
  void launch(std::int64_t items, const Kernel& kernel, double = 0) {
    if (items == 0) return;

    cudaLaunchConfig_t configuration{};
    configuration.gridDim = static_cast<unsigned>(divide_up(items, warps_per_block));
    configuration.blockDim = warps_per_block * lane_count;
    configuration.stream = stream_;
    // Only code compiled with the matching wait may start early.
    static const bool waits = compiled_capability(run_on_warps<Kernel>) >= 90;
    cudaLaunchAttribute start_early{};
    start_early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    start_early.val.programmaticStreamSerializationAllowed = 1;
    configuration.attrs = &start_early;
    configuration.numAttrs = waits && begun_ ? 1 : 0;
    check_cuda(cudaLaunchKernelEx(&configuration, run_on_warps<Kernel>, kernel, items, descends_));
    if (is_turn<Kernel>) descends_ = !descends_;
    begun_ = true;
  }

 private:
  template <class Function>
  static int compiled_capability(Function function) {
    cudaFuncAttributes attributes{};
    check_cuda(cudaFuncGetAttributes(&attributes, function));
    return attributes.ptxVersion;
  }

  cudaStream_t stream_;
  bool begun_ = false;
  bool descends_ = false;
};

}  // namespace ksparse::detail
