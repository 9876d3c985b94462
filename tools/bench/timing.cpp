#include "timing.hpp"

#include <ksparse/backend/sort.hpp>
#include <ksparse/support/launch.hpp>

#include <algorithm>
#include <chrono>
#include <cstring>

#include "peers/peer.hpp"

namespace bench {

double time_once(const Task& task, int repeats) {
  Kokkos::fence();
  const auto start = std::chrono::steady_clock::now();
  for (int repeat = 0; repeat < repeats; ++repeat) task();
  Kokkos::fence();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() /
         repeats;
}

std::vector<std::vector<double>> interleave(const std::vector<Task>& tasks, int rounds) {
  constexpr double shortest_sample = ksparse::detail::is_gpu<Space> ? 10 : 40;
  std::vector<int> repeats(tasks.size(), 1);
  std::vector<std::vector<double>> times(tasks.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t k = 0; k < tasks.size(); ++k) {
      double time = time_once(tasks[k], repeats[k]);
      if (round == 0 && time < 3 * shortest_sample) {  // that one warmed up
        tasks[k]();
        repeats[k] = static_cast<int>(std::min(shortest_sample / time_once(tasks[k]), 1e4)) + 1;
        time = time_once(tasks[k], repeats[k]);
      }
      times[k].push_back(time);
    }
  }
  return times;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

double bytes_moved(const Task& task) {
  namespace Tools = Kokkos::Tools::Experimental;
  static double total = 0;
  total = 0;
  const auto callbacks = Tools::get_callbacks();
  Tools::set_profile_event_callback([](const char* event) {
    constexpr std::string_view prefix = "work:bytes=";
    if (std::string_view(event).substr(0, prefix.size()) == prefix)
      total += std::strtod(event + prefix.size(), nullptr);
  });
  task();
  Tools::set_callbacks(callbacks);
  return total;
}

namespace {

constexpr int stream_arrays = 8;

struct AddArrays {
  Vector data;
  std::int64_t length;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    double sum = 0;
    for (int array = 1; array <= stream_arrays; ++array) sum += data(array * length + k);
    data(k) = sum;
  }
};

}  // namespace

Stream make_stream() {
  constexpr std::int64_t length = (std::int64_t{ksparse::detail::is_gpu<Space> ? 32 : 16} << 20) + 1056;
  constexpr std::int64_t count = (stream_arrays + 1) * length;
  const AddArrays add{
      ksparse::detail::filled<double, Device>("KokkosSparse::bench::stream", Space(), count, 1.5), length};
  return {[add] {
            Kokkos::parallel_for("KokkosSparse::bench::stream", ksparse::detail::range(Space(), add.length),
                                 add);
          },
          static_cast<double>(count * sizeof(double))};
}

}  // namespace bench
