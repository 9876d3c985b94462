#pragma once

// The back ends. Each has lanes, a sequence of launches, and a table of constants:
//   host      CPU threads with SIMD loops
//   cuda      NVIDIA GPUs, with warps, dependent launches and graphs
//   portable  plain Kokkos, for every other execution space

#include <ksparse/backend/compiler.hpp>
#include <ksparse/backend/cuda/constants.hpp>
#include <ksparse/backend/host/constants.hpp>
#include <ksparse/backend/portable/constants.hpp>

namespace ksparse::detail {

enum class Backend { host, cuda, portable };

/// Takes an execution space or a Kokkos::Device.
template <class Device>
inline constexpr Backend backend_of =
#if defined(KSPARSE_PORTABLE)
    Backend::portable;
#elif defined(KSPARSE_CUDA)
    std::is_same_v<SpaceOf<Device>, Kokkos::Cuda> ? Backend::cuda : Backend::host;
#else
    is_gpu<Device> ? Backend::portable : Backend::host;
#endif

template <class Device>
inline constexpr bool is_host = backend_of<Device> == Backend::host;
template <class Device>
inline constexpr bool is_cuda = backend_of<Device> == Backend::cuda;
template <class Device>
inline constexpr bool is_portable = backend_of<Device> == Backend::portable;

template <class Device>
using Constants = std::conditional_t<is_host<Device>, HostConstants,
                                     std::conditional_t<is_cuda<Device>, CudaConstants, PortableConstants>>;

/// What a GPU says of itself. The other back ends have zeros.
struct Machine {
  Backend backend;
  int multiprocessors = 0;
  double cache_bytes = 0;  // that a vector can count on
};

/// Deals [0, count) to a bounded number of workers: in runs on the host, and otherwise interleaved.
template <class Device>
class Share {
  static constexpr std::int64_t interleaved = Constants<Device>::interleaved_workers;

 public:
  explicit Share(std::int64_t count, std::int64_t run = HostConstants::entries_per_item)
      : count_(count), run_(run) {}

  std::int64_t workers() const {
    return interleaved > 0 ? lesser(count_, +interleaved) : divide_up(count_, run_);
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t begin(std::int64_t worker) const {
    return interleaved > 0 ? worker : worker * run_;
  }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t end(std::int64_t worker) const {
    return interleaved > 0 ? count_ : lesser(count_, (worker + 1) * run_);
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each(std::int64_t worker, Visit visit) const {
    const std::int64_t last = end(worker);
    KSPARSE_UNROLL_BY_8
    for (std::int64_t k = begin(worker); k < last; k += interleaved > 0 ? interleaved : 1) visit(k);
  }

 private:
  std::int64_t count_;
  std::int64_t run_;
};

}  // namespace ksparse::detail
