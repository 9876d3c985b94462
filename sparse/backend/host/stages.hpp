#pragma once

// Stages of work items, which CPU threads share within one parallel region.
//
// In each stage a worker starts on its own run of the items, which keeps a matrix's parts in the same caches
// from call to call, and then steals from the others' runs. It only ever waits for items that are under way.
// So the stages end even if one thread is given all the workers in turn, as inside another region.

#include <ksparse/backend/host/constants.hpp>

#include <atomic>
#include <functional>
#include <thread>

namespace ksparse::detail {

enum class Barriers {
  between_stages,
  none  ///< a stage starts once all earlier items have started; an item waits for those that it needs
};

/// Spins, and gives the core away if that takes long, since the awaited thread may be waiting for it.
template <class Condition>
void spin_until(Condition holds) {
  for (int spins = 0; !holds(); ++spins) {
    if (spins >= HostConstants::spins_before_yield) std::this_thread::yield();
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
}

class SharedStages {
 public:
  using CountItems = std::function<std::int64_t(int stage)>;
  using RunItems = std::function<void(int stage, std::int64_t first, std::int64_t last)>;

  SharedStages(int stages, CountItems count_items, RunItems run_items, Barriers barriers, int threads);

  /// No more than the largest stage has work for.
  int workers() const { return workers_; }
  void work(int worker);

 private:
  struct alignas(64) Counter {
    std::atomic<std::int64_t> chunks;
  };

  int stages_;
  CountItems count_items_;
  RunItems run_items_;
  Barriers barriers_;
  int workers_ = 1;
  // Chunks are numbered through all stages, so no counter is ever reset.
  Counter finished_;
  Counter claimed_[HostConstants::chunks_per_launch];  // the end of what is taken of each worker's runs
};

}  // namespace ksparse::detail
