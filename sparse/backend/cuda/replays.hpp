#pragma once

// Calls that recur on CUDA, replayed as graphs. A call is one graph, or, while a profiling tool is loaded,
// one for each of its labelled sequences.

#include <ksparse/backend/cuda/sequence.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <tuple>
#include <vector>

#ifdef KSPARSE_CUDA
namespace ksparse::detail {

class CudaReplays {
  using Fill = std::function<void(CudaSequence&)>;

 public:
  class Steps {
   public:
    void run(const std::string& label, const Work& work, const Fill& fill) { add_(label, work, fill); }

   private:
    friend CudaReplays;
    std::function<void(const std::string&, const Work&, const Fill&)> add_;
  };

  template <class Call, class... Key>
  void run(const Kokkos::Cuda& space, const std::tuple<Key...>& key, Call call) {
    std::string bytes;
    std::apply(
        [&](const auto&... part) { (bytes.append(reinterpret_cast<const char*>(&part), sizeof part), ...); },
        key);
    const OnDevice current(space);
    Steps steps;
    if (Kokkos::Profiling::profileLibraryLoaded()) {
      int index = 0;
      steps.add_ = [&](const std::string& label, const Work& work, const Fill& fill) {
        const AnnouncedKernel announced(label, space, work);
        replay(space, bytes + std::to_string(index++), fill);
      };
      return call(steps);
    }
    replay(space, bytes, [&](CudaSequence& sequence) {
      steps.add_ = [&](const std::string&, const Work&, const Fill& fill) { fill(sequence); };
      call(steps);
    });
  }

  /// For when something outside the keys has changed.
  void forget() { entries_.clear(); }

 private:
  static constexpr std::size_t most_entries = 64;

  template <class Handle>
  using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

  struct Entry {
    std::string key;
    Owner<cudaGraphExec_t> graph;
  };

  /// The first run under a key is launched directly, so that arguments that never recur cost no graph.
  /// So is a run that the caller captures in a graph of its own.
  void replay(const Kokkos::Cuda& space, const std::string& key, const Fill& fill) {
    CudaSequence direct(space.cuda_device(), space.cuda_stream());
    const auto known =
        std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) { return entry.key == key; });
    if (known != entries_.end() && !direct.is_captured()) {
      if (!known->graph) known->graph = record(space.cuda_device(), fill);
      return check_cuda(cudaGraphLaunch(known->graph.get(), space.cuda_stream()));
    }
    if (known == entries_.end()) {
      if (entries_.size() == most_entries) entries_.erase(entries_.begin());
      entries_.push_back({key, {nullptr, cudaGraphExecDestroy}});
    }
    fill(direct);
  }

  /// Captures on a stream of its own, since the default stream cannot be captured.
  static Owner<cudaGraphExec_t> record(int device, const Fill& fill) {
    cudaStream_t stream = nullptr;
    check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    const Owner<cudaStream_t> stream_owner(stream, cudaStreamDestroy);
    check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    CudaSequence sequence(device, stream);
    fill(sequence);
    cudaGraph_t graph = nullptr;
    check_cuda(cudaStreamEndCapture(stream, &graph));
    const Owner<cudaGraph_t> graph_owner(graph, cudaGraphDestroy);
    cudaGraphExec_t executable = nullptr;
    check_cuda(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    return {executable, cudaGraphExecDestroy};
  }

  std::vector<Entry> entries_;
};

}  // namespace ksparse::detail
#endif
