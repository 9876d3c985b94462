#include <ksparse/backend/host/stages.hpp>

#include <algorithm>

namespace ksparse::detail {

SharedStages::SharedStages(int stages, CountItems count_items, RunItems run_items, Barriers barriers,
                           int threads)
    : stages_(stages),
      count_items_(std::move(count_items)),
      run_items_(std::move(run_items)),
      barriers_(barriers) {
  const int most = std::min(threads, HostConstants::chunks_per_launch);
  for (int stage = 0; stage < stages && workers_ < most; ++stage)
    workers_ = static_cast<int>(std::clamp<std::int64_t>(count_items_(stage), workers_, most));
  finished_.chunks.store(0, std::memory_order_relaxed);
  for (int worker = 0; worker < workers_; ++worker)
    claimed_[worker].chunks.store(0, std::memory_order_relaxed);
}

void SharedStages::work(int worker) {
  std::int64_t start = 0;
  for (int stage = 0; stage < stages_; ++stage) {
    const std::int64_t items = count_items_(stage);
    if (items == 0) continue;
    if (workers_ == 1) {
      run_items_(stage, 0, items);
      continue;
    }
    const std::int64_t chunks = std::min<std::int64_t>(items, HostConstants::chunks_per_launch);
    const auto run_start = [&](int owner) { return start + (chunks * owner + workers_ - 1) / workers_; };
    const auto take_run = [&](int owner) {
      std::atomic<std::int64_t>& claimed = claimed_[owner].chunks;
      const std::int64_t first = run_start(owner);
      const std::int64_t last = run_start(owner + 1);
      std::int64_t taken = 0;
      for (std::int64_t seen = first < last ? claimed.load(std::memory_order_relaxed) : last; seen < last;) {
        const std::int64_t chunk = std::max(seen, first);
        if (!claimed.compare_exchange_weak(seen, chunk + 1, std::memory_order_relaxed)) continue;
        run_items_(stage, items * (chunk - start) / chunks, items * (chunk + 1 - start) / chunks);
        seen = chunk + 1;
        ++taken;
      }
      return taken;
    };
    std::int64_t taken = 0;
    for (int k = 0; k < workers_; ++k) taken += take_run((worker + k) % workers_);
    start += chunks;
    if (barriers_ == Barriers::none || stage + 1 == stages_) continue;
    if (taken > 0) finished_.chunks.fetch_add(taken, std::memory_order_release);
    spin_until([&] { return finished_.chunks.load(std::memory_order_acquire) >= start; });
  }
}

}  // namespace ksparse::detail
