#pragma once

// Which blocks of a multicolour ordering a triangular solve has finished.

#include <ksparse/backend/host/stages.hpp>

#include <vector>

namespace ksparse::detail {

class BlockProgress {
 public:
  BlockProgress(const std::vector<std::vector<int>>& neighbours, const int* colours, bool is_backward)
      : neighbours_(neighbours), colours_(colours), is_backward_(is_backward) {
    for (std::size_t k = 0; k < neighbours.size(); ++k)
      is_finished_[k].store(false, std::memory_order_relaxed);
  }

  /// Waits for those that the solve reaches earlier.
  void await_neighbours(int block) const {
    for (const int other : neighbours_[block]) {
      if ((colours_[other] < colours_[block]) != is_backward_)
        spin_until([&] { return is_finished_[other].load(std::memory_order_acquire); });
    }
  }

  void finish(int block) { is_finished_[block].store(true, std::memory_order_release); }

 private:
  const std::vector<std::vector<int>>& neighbours_;
  const int* colours_;
  bool is_backward_;
  std::atomic<bool> is_finished_[HostConstants::most_blocks];
};

}  // namespace ksparse::detail
