// The host's stages, on threads that the test starts itself.

#include <ksparse/backend/host/block_progress.hpp>

#include <numeric>

#include "support/device.hpp"

namespace testing {
namespace {

using ksparse::detail::Barriers;
using ksparse::detail::SharedStages;

/// With `at_once` false, one thread is given all the workers in turn, from the last.
void run_workers(SharedStages& stages, bool at_once) {
  std::vector<std::thread> threads;
  for (int worker = stages.workers() - 1; worker >= 0; --worker) {
    threads.emplace_back([&stages, worker] { stages.work(worker); });
    if (!at_once) threads.back().join();
  }
  for (std::thread& thread : threads) {
    if (at_once) thread.join();
  }
}

TEST_CASE("Each item of a stage runs once, after all those of the stage before") {
  const std::vector<int> sizes{3, 0, 1000, 1, 17, 256, 257, 2};
  std::vector<int> starts(sizes.size() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
  for (const int threads : {1, 2, 7, 40}) {
    for (const bool at_once : {false, true}) {
      CAPTURE(threads, at_once);
      std::vector<int> visits(starts.back());
      std::atomic<int> finished{0};
      std::atomic<int> early{0};
      SharedStages stages(
          static_cast<int>(sizes.size()), [&](int stage) { return sizes[stage]; },
          [&](int stage, std::int64_t first, std::int64_t last) {
            early += finished < starts[stage] ? 1 : 0;
            std::this_thread::yield();
            for (std::int64_t item = first; item < last; ++item, ++finished) ++visits[starts[stage] + item];
          },
          Barriers::between_stages, threads);
      CHECK(stages.workers() == threads);
      run_workers(stages, at_once);
      CHECK(early == 0);
      CHECK((visits == std::vector<int>(visits.size(), 1)));
    }
  }
}

TEST_CASE("Stages of single items wake no thread") {
  const SharedStages stages(
      5, [](int) { return 1; }, [](int, std::int64_t, std::int64_t) {}, Barriers::between_stages, 8);
  CHECK(stages.workers() == 1);
}

TEST_CASE("Without barriers, a block still follows its neighbours of earlier colours") {
  constexpr int colour_count = 4;
  constexpr int blocks = 120;  // in a ring
  std::vector<int> colours(blocks);
  std::vector<std::vector<int>> neighbours(blocks);
  for (int block = 0; block < blocks; ++block) {
    colours[block] = block % colour_count;
    neighbours[block] = {(block + blocks - 1) % blocks, (block + 1) % blocks};
  }
  for (const bool is_backward : {false, true}) {
    for (const bool at_once : {false, true}) {
      CAPTURE(is_backward, at_once);
      ksparse::detail::BlockProgress progress(neighbours, colours.data(), is_backward);
      std::vector<int> depths(blocks);
      SharedStages stages(
          colour_count, [](int) { return blocks / colour_count; },
          [&](int stage, std::int64_t first, std::int64_t last) {
            for (auto item = static_cast<int>(first); item < last; ++item) {
              const int block = item * colour_count + (is_backward ? colour_count - 1 - stage : stage);
              progress.await_neighbours(block);
              std::this_thread::yield();
              depths[block] = 1 + std::max(depths[neighbours[block][0]], depths[neighbours[block][1]]);
              progress.finish(block);
            }
          },
          Barriers::none, 7);
      run_workers(stages, at_once);
      for (int block = 0; block < blocks; ++block)
        CHECK(depths[block] == (is_backward ? colour_count - colours[block] : colours[block] + 1));
    }
  }
}

}  // namespace
}  // namespace testing
