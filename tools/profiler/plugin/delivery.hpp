#pragma once

#include "model/selection.hpp"
#include "plugin/recording.hpp"

namespace ksparse::prof {

/// Gets a recording to the user: into the folder that `ksparse-prof run` collects, or else straight to
/// standard error and the output file. All that can be prepared is, since the process may end with a damaged
/// heap.
class Delivery {
 public:
  explicit Delivery(const Recording& recording);

  /// For a process in good health.
  void deliver(const char* ended) const;

  /// Safe in a signal handler.
  void deliver_from_handler(const char* ended) const;

  bool needs_trace() const { return format_ == "trace"; }

 private:
  void leave_in_file(const char* ended) const;
  void report(int snapshot) const;

  const Recording& recording_;
  bool is_collected_ = false;
  std::string format_;
  Selection selection_;
  std::string output_;      // where the user wants the profile, if anywhere
  std::string whole_file_;  // where a bare snapshot goes
  std::string part_file_;   // and where it is until it is whole
};

}  // namespace ksparse::prof
