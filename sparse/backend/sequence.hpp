#pragma once

// Launches, on whichever back end an execution space has.

#include <ksparse/backend/cuda/memory.hpp>
#include <ksparse/backend/cuda/replays.hpp>
#include <ksparse/backend/host/sequence.hpp>
#include <ksparse/backend/lanes.hpp>
#include <ksparse/backend/portable/memory.hpp>
#include <ksparse/backend/portable/sequence.hpp>

#include <tuple>

namespace ksparse::detail {

template <class Space>
struct Steps;

template <class Space, Backend = backend_of<Space>>
struct BackendTypes {
  using Sequence = std::conditional_t<is_host<Space>, HostSequence<Space>, PortableSequence<Space>>;
  template <class T>
  using Temporary = PlainTemporary<T, Space>;
  template <class T>
  using Mailbox = PlainMailbox<T, Space>;

  /// Runs calls that recur: `call(steps)` adds the sequences, and `key` holds all that their kernels'
  /// arguments depend on. Only CUDA has anything to remember.
  struct Replays {
    template <class Call, class... Key>
    void run(const Space& space, const std::tuple<Key...>& /*key*/, Call call) {
      Steps<Space> steps{space};
      call(steps);
    }
    void forget() {}
  };

  static Machine machine(const Space&) { return {backend_of<Space>}; }
};

#ifdef KSPARSE_CUDA
template <class Space>
struct BackendTypes<Space, Backend::cuda> {
  using Sequence = CudaSequence;
  template <class T>
  using Temporary = CudaTemporary<T>;
  template <class T>
  using Mailbox = CudaMailbox<T>;
  using Replays = CudaReplays;

  static Machine machine(const Space& space) { return describe_gpu(space.cuda_device()); }
};
#endif

template <class Space>
using Sequence = typename BackendTypes<Space>::Sequence;
template <class T, class Space>
using Temporary = typename BackendTypes<Space>::template Temporary<T>;
template <class T, class Space>
using Mailbox = typename BackendTypes<Space>::template Mailbox<T>;
template <class Space>
using Replays = typename BackendTypes<Space>::Replays;

template <class Space>
Machine machine_of(const Space& space) {
  return BackendTypes<Space>::machine(space);
}

/// The labelled sequences of one call, each added by `run(label, work, fill)`.
template <class Space>
struct Steps {
  const Space& space;

  template <class Fill>
  void run(const std::string& label, const Work& work, Fill fill) {
    Sequence<Space>::run(label, space, work, fill);
  }
};

/// A sequence of one lane kernel.
template <class Space, class Kernel>
void launch_on_lanes(const std::string& label, const Space& space, std::int64_t items, const Kernel& kernel,
                     const Work& work = {}) {
  Sequence<Space>::run(label, space, work, [&](auto& sequence) { sequence.launch(items, kernel); });
}

}  // namespace ksparse::detail
