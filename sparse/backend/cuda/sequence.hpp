#pragma once

// Sequences on CUDA. They bypass Kokkos' launch for two things that it lacks: a kernel may start, and fetch
// its part of the matrix, while the one before it drains (compute capability 9.0 on); and a sequence that
// recurs is replayed as a graph (replays.hpp). A tool sees each sequence as one kernel.

#include <ksparse/backend/cuda/device.hpp>
#include <ksparse/backend/cuda/lanes.hpp>
#include <ksparse/support/launch.hpp>

#ifdef KSPARSE_CUDA
namespace ksparse::detail {

inline constexpr int warps_per_block = CudaConstants::warps_per_block;

/// The warps that a multiprocessor can hold (CUDA C++ Programming Guide, "Compute Capabilities").
#if __CUDA_ARCH__ == 750
inline constexpr int most_resident_warps = 32;
#else
inline constexpr int most_resident_warps = 48;  // or more
#endif

/// A kernel may bound its registers by naming how many warps should fit on a multiprocessor.
template <class Kernel, class = void>
inline constexpr int resident_warps = 16;
template <class Kernel>
inline constexpr int resident_warps<Kernel, std::void_t<decltype(Kernel::resident_warps)>> =
    Kernel::resident_warps < most_resident_warps ? Kernel::resident_warps : most_resident_warps;

/// A sequence's kernels take their items upwards and downwards in turn, so that each begins with what the L2
/// cache still holds. One that only prepares a few rows for the next leaves the direction as it is.
template <class Kernel, class = void>
inline constexpr bool reverses_direction = true;
template <class Kernel>
inline constexpr bool reverses_direction<Kernel, typename Kernel::KeepsDirection> = false;

// A kernel's arguments may hold a table, which must not be copied to each thread.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
#define KSPARSE_IN_PLACE __grid_constant__
#else
#define KSPARSE_IN_PLACE
#endif

/// Lets the next kernel start, once every block has called this.
__device__ __forceinline__ void release_next_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

template <class Kernel>
__global__ __launch_bounds__(warps_per_block* lane_count,
                             resident_warps<Kernel> /
                                 warps_per_block) void run_on_warps(const KSPARSE_IN_PLACE Kernel kernel,
                                                                    const std::int64_t items,
                                                                    const bool descends) {
  release_next_kernel();
  const unsigned block = descends ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
  // The shuffle tells the compiler that the item is the same in all lanes, which frees registers.
  const std::int64_t item =
      std::int64_t{block} * warps_per_block + __shfl_sync(WarpLanes::all, threadIdx.x / lane_count, 0);
  if (item < items) kernel(WarpLanes{static_cast<int>(threadIdx.x % lane_count)}, item);
}

template <class Kernel>
struct OnThreads {
  Kernel kernel;
  std::int64_t items;

  __device__ __forceinline__ void operator()(const WarpLanes& lanes, std::int64_t warp) const {
    lanes.await_previous_kernel();
    if (warp * lane_count + lanes.lane < items) kernel(warp * lane_count + lanes.lane);
  }
};

/// The instance's GPU must be current while a sequence is filled.
class CudaSequence {
 public:
  using Lanes = WarpLanes;

  CudaSequence(int device, cudaStream_t stream) : device_(device), stream_(stream) {}

  template <class Fill>
  static void run(const std::string& label, const Kokkos::Cuda& space, const Work& work, Fill fill) {
    const AnnouncedKernel announced(label, space, work);
    const OnDevice current(space);
    CudaSequence sequence(space.cuda_device(), space.cuda_stream());
    fill(sequence);
  }

  /// Not if the kernel would become a node of the caller's graph.
  void start_early() { has_previous_ = !is_captured(); }

  /// The multiprocessors times `warps`.
  int warps_on_device(int warps) {
    if (multiprocessors_ == 0) multiprocessors_ = describe_gpu(device_).multiprocessors;
    return multiprocessors_ * warps;
  }

  template <class Kernel>
  void launch(std::int64_t items, const Kernel& kernel, RequireIeeeArithmetic<Kernel> = {}) {
    if (items == 0) return;
    launch_blocks<run_on_warps<Kernel>>(divide_up(items, warps_per_block), warps_per_block, kernel, items,
                                        descends_);
    if (reverses_direction<Kernel>) descends_ = !descends_;
  }

  template <class Kernel>
  void launch_threads(std::int64_t items, const Kernel& kernel) {
    launch(divide_up(items, lane_count), OnThreads<Kernel>{kernel, items});
  }

  /// `Function` must wait for the previous kernel, as lane kernels do.
  template <auto Function, class... Arguments>
  void launch_blocks(std::int64_t blocks, int warps, const Arguments&... arguments) {
    cudaLaunchConfig_t configuration{};
    configuration.gridDim = static_cast<unsigned>(blocks);
    configuration.blockDim = warps * lane_count;
    configuration.stream = stream_;
    // Only code compiled with the matching wait may start early. Graphs can record that from CUDA 12.3 on.
    static const bool waits = compiled_capability(Function) >= 90;
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    configuration.attrs = &early;
    configuration.numAttrs = waits && has_previous_ && (CUDART_VERSION >= 12030 || !is_captured()) ? 1 : 0;
    check_cuda(cudaLaunchKernelEx(&configuration, Function, arguments...));
    has_previous_ = true;
  }

  bool is_captured() const {
    cudaStreamCaptureStatus capture{};
    check_cuda(cudaStreamIsCapturing(stream_, &capture));
    return capture != cudaStreamCaptureStatusNone;
  }

 private:
  template <class Function>
  static int compiled_capability(Function function) {
    cudaFuncAttributes attributes{};
    check_cuda(cudaFuncGetAttributes(&attributes, function));
    return attributes.ptxVersion;
  }

  int device_;
  cudaStream_t stream_;
  int multiprocessors_ = 0;
  bool has_previous_ = false;
  bool descends_ = false;
};

}  // namespace ksparse::detail
#endif
