#pragma once

// When the answer for one right-hand side is good enough, and which of two answers is the better.

#include <ksparse/solvers/options.hpp>

namespace ksparse::detail {

/// An iterate's true residual r = b - A x. D holds the magnitudes of A's diagonal.
struct Measure {
  double residual = 0;         // |r| / |b|
  double scaled = 0;           // |D^-1 r| / |D^-1 b|
  double preconditioned = 0;   // |M r| / |M b|, if that is the norm
  double rounding = 0;         // epsilon |D x| / |b|: about the error in `residual`
  double scaled_rounding = 0;  // epsilon |x| / |D^-1 b|: about the error in `scaled`
  double in_null_space = 0;    // the part of |r| / |b| that was projected out
  bool out_of_range = false;   // x lost more than rounding when it was fitted to the caller's scalar type

  bool is_finite() const;
};

/// The norm that a method reduces: the rows' weights are 1, D^-1, or the larger of the two.
enum class Weighting { plain, scaled, both };

class StoppingRule {
 public:
  /// `tolerance` is relative, with the absolute one taken into account.
  StoppingRule(ResidualNorm norm, double tolerance, double epsilon);

  double tolerance() const { return tolerance_; }
  Weighting weighting() const { return weighting_; }

  /// The residual in the caller's norm.
  double in_norm(const Measure& measure) const;
  /// Whether the answer counts as converged.
  bool accepts(const Measure& measure) const;
  /// Whether there is nothing left to ask for. Once rows are weighted, that is more than `accepts`.
  bool is_satisfied(const Measure& measure) const;

  /// The residual in the norm that the method reduces, and the same with its rounding error added.
  double level(const Measure& measure) const;
  double bound(const Measure& measure) const;
  bool prefers(const Measure& one, const Measure& other) const;

  /// Under the automatic norm, has the method reduce the scaled residual too. False if nothing changes.
  bool weigh_rows();

 private:
  ResidualNorm norm_;
  double tolerance_;
  double scaled_limit_;
  Weighting weighting_;
};

}  // namespace ksparse::detail
