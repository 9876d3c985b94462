#pragma once

// The record of a solve, and the decisions that end it.
//
// A solve is a series of cycles. Each starts from the true residual, and runs on the method's own estimate of
// it. Only a true residual can make a solve converged.

#include <ksparse/solvers/options.hpp>

namespace ksparse::detail {

class Progress {
 public:
  /// `epsilon` is that of the vectors' scalar type.
  Progress(Method method, const SolveOptions& options, double epsilon)
      : method_(method), options_(options), epsilon_(epsilon) {}

  /// Takes the true relative residuals, and says whether to run a cycle from them.
  bool begin_cycle(const std::vector<double>& residuals);

  /// The right-hand sides that this cycle still works on.
  const std::vector<int>& active() const { return active_; }
  void estimate(int column, double relative_residual) { estimates_[column] = relative_residual; }
  /// Counts an iteration, drops the right-hand sides that are done, and says whether the cycle goes on.
  bool end_iteration();
  void break_down() { broken_ = true; }

  SolveReport finish();

 private:
  bool has_stalled(double residual);

  Method method_;
  const SolveOptions& options_;
  double epsilon_;
  SolveReport report_;
  std::vector<double> estimates_;
  std::vector<double> goals_;
  std::vector<int> active_;
  double ceiling_ = 0;  // a residual above it has diverged
  double best_ = 0;
  int best_iteration_ = 0;
  bool broken_ = false;
};

}  // namespace ksparse::detail
