#include <ksparse/solvers/stopping_rule.hpp>

#include <algorithm>
#include <cmath>

namespace ksparse::detail {
namespace {

double weigh(Weighting weighting, double plain, double scaled) {
  if (weighting == Weighting::both) return std::hypot(plain, scaled);
  return weighting == Weighting::plain ? plain : scaled;
}

}  // namespace

bool Measure::is_finite() const { return std::isfinite(residual + scaled + preconditioned + rounding); }

// The two relative residuals differ by at most the ratio of the largest diagonal entry to the least, so the
// limit costs a well-scaled system no iteration.
StoppingRule::StoppingRule(ResidualNorm norm, double tolerance, double epsilon)
    : norm_(norm),
      tolerance_(tolerance),
      scaled_limit_(std::max({tolerance, std::min(1000 * tolerance, std::sqrt(tolerance)), 1000 * epsilon})),
      weighting_(norm == ResidualNorm::automatic || norm == ResidualNorm::residual ? Weighting::plain
                                                                                   : Weighting::scaled) {}

double StoppingRule::in_norm(const Measure& measure) const {
  if (norm_ == ResidualNorm::preconditioned) return measure.preconditioned;
  return norm_ == ResidualNorm::scaled ? measure.scaled : measure.residual;
}

bool StoppingRule::accepts(const Measure& measure) const {
  return measure.is_finite() && in_norm(measure) <= tolerance_ &&
         (norm_ != ResidualNorm::automatic || measure.scaled <= scaled_limit_);
}

bool StoppingRule::is_satisfied(const Measure& measure) const {
  return accepts(measure) && (weighting_ != Weighting::both || measure.scaled <= tolerance_);
}

double StoppingRule::level(const Measure& measure) const {
  return weigh(weighting_, measure.residual, measure.scaled);
}

double StoppingRule::bound(const Measure& measure) const {
  return level(measure) + weigh(weighting_, measure.rounding, measure.scaled_rounding);
}

bool StoppingRule::prefers(const Measure& one, const Measure& other) const {
  if (accepts(one) != accepts(other)) return accepts(one);
  return one.is_finite() && bound(one) < bound(other);
}

bool StoppingRule::weigh_rows() {
  if (norm_ != ResidualNorm::automatic || weighting_ == Weighting::both) return false;
  weighting_ = Weighting::both;
  return true;
}

}  // namespace ksparse::detail
