#pragma once

// The record of a solve, and the decisions that end it.
//
// A solve is a series of cycles. Each starts from the best iterate so far and its true residual, and runs on
// the method's own estimate. Only a true residual can make a solve converged. The right-hand sides go in
// step, but each has its own iteration count and its own end.
//
// No iterate is saved within a cycle. If one that fails has passed a much better iterate, it is run again
// as far as that one: a replay, whose iterations are not counted.

#include <ksparse/solvers/stopping_rule.hpp>

#include <optional>

namespace ksparse::detail {

/// What the solve must do with an iterate that has been judged.
enum class Verdict { leave, keep, restore_kept, restore_guess };

class Progress {
 public:
  struct Column {
    Column(const StoppingRule& given_rule, const Measure& start)
        : rule(given_rule), guess(start), kept(start) {}

    StoppingRule rule;
    Measure guess;
    Measure kept;  // of the best iterate
    std::optional<SolveStatus> status;
    int iterations = 0;
    bool out_of_range = false;
    bool has_broken_down = false;

    // Of the latest cycle. Estimates are in the rule's weighting, times `factor`.
    std::vector<double> estimates;
    std::optional<SolveStatus> fault;
    double factor = 1;
    double goal = 0;
    double latest = 0;
    std::size_t least = 0;         // the place of the least estimate
    std::size_t replay_steps = 0;  // still to go
    bool is_replaying = false;
    bool has_run = false;
    bool has_stepped = false;
    bool met_goal = false;
  };

  /// `epsilon` is that of the vectors' scalar type.
  Progress(Method method, const SolveOptions& options, double epsilon)
      : method_(method), options_(options), epsilon_(epsilon) {}

  /// Takes each right-hand side's relative tolerance and guess. `imbalance` is mean(D) mean(D^-1).
  void start(const std::vector<double>& tolerances, const std::vector<Measure>& guesses, double imbalance);
  /// False when every right-hand side has ended.
  bool begin_cycle();
  std::vector<Verdict> end_cycle(const std::vector<Measure>& measures);

  /// The right-hand sides that this cycle still works on. A copy, since they may leave while it is walked.
  std::vector<int> active() const { return active_; }
  const Column& column(int index) const { return columns_[index]; }

  /// Takes the relative residual after a step, in the column's weighting or in the caller's norm.
  void estimate(int column, double level) { estimate_in_norm(column, level * columns_[column].factor); }
  void estimate_in_norm(int column, double relative_residual);
  /// These end a right-hand side's part in the cycle. After `pause` it may have another.
  void pause(int column);
  void break_down(int column);
  /// Counts an iteration, drops the right-hand sides that are done, and says whether the cycle goes on.
  bool end_iteration();

  /// The right-hand side that failed with the largest residual.
  std::optional<int> worst_failure() const;
  /// All but the cause and the message.
  SolveReport report() const;

 private:
  Verdict judge(Column& column, const Measure& measure) const;
  bool goes_on(Column& column, bool has_stalled) const;
  bool ends_cycle(Column& column) const;

  Method method_;
  const SolveOptions& options_;
  double epsilon_;
  double imbalance_ = 1;
  std::vector<Column> columns_;
  std::vector<int> active_;
  std::vector<double> history_;
};

}  // namespace ksparse::detail
