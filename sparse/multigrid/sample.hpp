#pragma once

// What a sample of a level's rows says of its kind.

#include <ksparse/multigrid/survey.hpp>

namespace ksparse::detail {

/// Shares of the rows.
struct RowSample {
  double skew;        // a_ij - conj(a_ji) is more than rounding
  double convective;  // flow_between is as large as for upwind differences at a cell Peclet number of about 2
  double unbalanced;  // the row's sum is far from zero
  double rescaled;    // and is much nearer to it once the diagonal is scaled to 1

  bool is_convective() const { return convective > 0.02; }
  bool is_unbalanced() const { return unbalanced > 0.15; }
  /// The unknowns seem to be in different units.
  bool is_rescaled() const { return is_unbalanced() && rescaled > unbalanced / 2; }
};

/// How much a_ij and a_ji differ in the way that a flow makes them. Complex symmetric entries do not.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION double flow_between(const Value& entry, const Value& mirror) {
  return lesser(magnitude(entry - mirror), magnitude(entry - conjugate(mirror)));
}

template <class Value>
struct SampleRows {
  enum { skew_rows, convective_rows, unbalanced_rows, rescaled_rows, kinds };

  BlockMatrix<Value> a;
  RowSurvey<Value> rows;
  float least_spread;
  std::int64_t samples;
  Count* tally;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t sample) const {
    const auto jitter = static_cast<std::int64_t>(scramble(sample, 0) % a.point_rows());
    const std::int64_t row = (sample * a.point_rows() + jitter) / samples;
    if (rows.spread[row] < least_spread) return;
    const NodeRow at(row, a.height);
    Value sum{};
    Value scaled_sum{};
    double skew = 0;
    double flow = 0;
    double couplings = 0;
    a.for_each_entry(lanes, at, [&](std::int64_t column, const Value& entry) {
      sum += entry;
      scaled_sum += entry / ::sqrt(magnitude(rows.diagonal[column]));
      if (column == row || rows.spread[column] < least_spread) return;
      const Value mirror = a.entry(NodeRow(column, a.width), at);
      skew += magnitude(entry - conjugate(mirror));
      flow += flow_between(entry, mirror);
      couplings += magnitude(entry) + magnitude(mirror);
    });
    const double diagonal = magnitude(rows.diagonal[row]);
    couplings = lanes.sum(couplings) + 1e-3 * diagonal;
    skew = lanes.sum(skew) / couplings;
    flow = lanes.sum(flow) / couplings;
    const double imbalance = magnitude(lanes.sum(sum)) / diagonal;
    const double scaled_imbalance = magnitude(lanes.sum(scaled_sum)) / ::sqrt(diagonal);
    if (!lanes.leads()) return;
    if (skew > 1e-3) add_to(tally[skew_rows], 1);
    if (flow > 0.4) add_to(tally[convective_rows], 1);
    if (imbalance > 0.02) add_to(tally[unbalanced_rows], 1);
    if (imbalance > 0.02 && scaled_imbalance < imbalance / 2) add_to(tally[rescaled_rows], 1);
  }
};

/// Rows with less than `least_spread` are left out, and so are the couplings to them.
template <class Device, class Value>
RowSample sample_rows(Workspace<Device>& work, const BlockMatrix<Value>& a, const RowSurvey<Value>& rows,
                      float least_spread) {
  using Kernel = SampleRows<Value>;
  const std::int64_t samples = lesser<std::int64_t>(a.point_rows(), 512);
  Count* tally = work.upload(std::vector<Count>(Kernel::kinds));
  share_each_row("KokkosSparse::multigrid::sample_rows", work.space,
                 {samples, samples * a.point_entries() / a.point_rows()},
                 Kernel{a, rows, least_spread, samples, tally});
  const auto found = to_host<Device>(work.space, tally, Kernel::kinds);
  const auto share = [&](int kind) {
    return static_cast<double>(found[kind]) / static_cast<double>(samples);
  };
  return {share(Kernel::skew_rows), share(Kernel::convective_rows), share(Kernel::unbalanced_rows),
          share(Kernel::rescaled_rows)};
}

}  // namespace ksparse::detail
