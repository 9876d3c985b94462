#pragma once

// Timing by interleaved rounds, so that a change in the machine's speed hits every entrant alike.

#include <functional>
#include <vector>

namespace bench {

using Task = std::function<void()>;

/// The milliseconds of one run, with the device idle before and after.
double time_once(const Task& task, int repeats = 1);

/// times[task][round], in milliseconds. A short task is repeated within each round.
std::vector<std::vector<double>> interleave(const std::vector<Task>& tasks, int rounds);

double median(std::vector<double> values);

/// The bytes that ksparse announces for one run of `task`.
double bytes_moved(const Task& task);

/// A kernel that only streams: eight arrays read for each one written.
struct Stream {
  Task run;
  double bytes;
};
Stream make_stream();

}  // namespace bench
