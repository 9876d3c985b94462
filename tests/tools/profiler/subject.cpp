// A Kokkos program for the tests to profile. Its arguments are a script: each is a step, as ACTION or
// ACTION=TEXT.
#include <Kokkos_Core.hpp>

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <thread>
#include <vector>

// NOLINTBEGIN(kokkos-label-format): this plays an application, whose labels are its own
namespace app {

using Text = const std::string&;
using Range = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>;
namespace profiling = Kokkos::Profiling;

struct Tag {};

template <class Scalar>
struct Solver {
  struct Sweep {
    void operator()(int /*row*/) const {}
    void operator()(Tag /*tag*/, int /*row*/) const {}
  };
};

void launch(Text label, const std::function<void()>& body) {
  Kokkos::parallel_for(label, Range(0, 1), [&](int) { body(); });
}

// Through `label`, which is empty, so that the lint has nothing to find here.
void launch_unlabelled(Text label) {
  Kokkos::parallel_for(label, Range(0, 1), Solver<double>::Sweep());
  Kokkos::parallel_for(label, Range(0, 1), Solver<float>::Sweep());
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Range::execution_space, Tag>(0, 1),
                       Solver<double>::Sweep());
  Kokkos::parallel_for(label, Range(0, 1), [](int) {});
}

void launch_twins(Text label) {
  Kokkos::parallel_for(label, Range(0, 1), Solver<int>::Sweep());
  Kokkos::parallel_for(label, Range(0, 1), Solver<int>::Sweep());
}

void reduce(Text label) {
  int sum = 0;
  Kokkos::parallel_reduce(label, Range(0, 4), [](int row, int& part) { part += row; }, sum);
}

void scan(Text label) {
  Kokkos::parallel_scan(label, Range(0, 4), [](int row, int& part, bool) { part += row; });
}

// Two arrays of 1 MiB, a copy and a fill; and then, once they are freed, a smaller array.
void copy(Text /*text*/) {
  using Array = Kokkos::View<double*, Kokkos::HostSpace>;
  {
    const Array from("from", 1 << 17), to("to", 1 << 17);
    Kokkos::deep_copy(to, from);
    Kokkos::deep_copy(to, 1.0);
  }
  const Array later("later", 1 << 16);
}

void announce_kernel(Text label) {
  std::uint64_t token = 0;
  profiling::beginParallelFor(label, 0, &token);
  profiling::endParallelFor(token);
}

void announce_from_threads(Text /*text*/) {
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) {
    thread = std::thread([] {
      for (int call = 0; call < 5000; ++call) {
        profiling::pushRegion("worker");
        announce_kernel("step" + std::to_string(call % 10));
        profiling::popRegion();
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

void announce_many(Text count) {
  for (int k = 0; k < std::stoi(count); ++k) announce_kernel("step " + std::to_string(k));
}

void elsewhere(const std::function<void()>& task) { std::thread(task).join(); }

// The last of each ends after all that this thread does.
void end_elsewhere(Text /*text*/) {
  for (int call = 0; call < 3; ++call) {
    std::uint64_t token = 0;
    profiling::pushRegion("handed");
    profiling::markEvent("work:bytes=8");
    profiling::beginParallelFor("async", 0, &token);
    elsewhere([&] { profiling::endParallelFor(token); });
    elsewhere(profiling::popRegion);
  }
}  // NOLINT(kokkos-unbalanced-region)

// Two that overlap, of which one stops on another thread and the other is left running.
void sections(Text /*text*/) {
  std::uint32_t io = 0;
  std::uint32_t whole = 0;
  profiling::createProfileSection("io", &io);
  profiling::createProfileSection("whole", &whole);
  profiling::startSection(io);
  profiling::startSection(whole);
  elsewhere([&] { profiling::stopSection(io); });
  profiling::stopSection(io);
  profiling::startSection(io);
  profiling::destroyProfileSection(io);
}

__attribute__((no_sanitize("null"))) void fault() {
  volatile int* volatile nowhere = nullptr;
  *nowhere = 1;
}

void overflow(volatile const char* above) {
  volatile char frame[1024] = {*above};
  if (frame[0] == 0) overflow(frame);
  frame[1] = 0;
}

void free_stranger(Text /*text*/) {
  const int block = 0;
  profiling::deallocateData(profiling::make_space_handle("Host"), "stranger", &block, 1 << 30);
}

void wait_for_signal(Text /*text*/) {
  std::cout << "waiting" << std::endl;  // NOLINT(performance-avoid-endl): the test waits for this line
  pause();
}

const std::map<std::string, std::function<void(Text)>> actions{
    {"push", [](Text name) { profiling::pushRegion(name); }},
    {"pop", [](Text) { profiling::popRegion(); }},
    {"for", [](Text label) { launch(label, [] {}); }},
    {"reduce", reduce},
    {"scan", scan},
    {"announce", announce_kernel},
    {"unlabelled", launch_unlabelled},
    {"twins", launch_twins},
    {"many", announce_many},
    {"elsewhere", end_elsewhere},
    {"sections", sections},
    {"copy", copy},
    {"free", free_stranger},
    {"threads", announce_from_threads},
    {"event", [](Text text) { profiling::markEvent(text); }},
    {"metadata", [](Text value) { Kokkos::Tools::declareMetadata("note", value); }},
    {"print", [](Text text) { std::cout << text << '\n'; }},
    {"wait", wait_for_signal},
    {"exit", [](Text status) { std::exit(std::stoi(status)); }},
    {"raise", [](Text number) { std::raise(std::stoi(number)); }},
    {"abort", [](Text) { std::abort(); }},
    {"fault", [](Text label) { launch(label, fault); }},
    {"overflow", [](Text text) { overflow(text.c_str()); }},
};

}  // namespace app

int main(int argc, char** argv) {
  Kokkos::initialize();
  int status = 0;
  for (const std::string& step : std::vector<std::string>(argv + 1, argv + argc)) {
    const std::string action = step.substr(0, step.find('='));
    const std::string text = step.substr(std::min(action.size() + 1, step.size()));
    if (action == "return") {
      status = std::stoi(text);
    } else {
      app::actions.at(action)(text);
    }
  }
  Kokkos::finalize();
  return status;
}
// NOLINTEND(kokkos-label-format)
