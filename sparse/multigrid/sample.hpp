#pragma once

// What a sample of a level's rows says of its kind.

#include <ksparse/multigrid/survey.hpp>

namespace ksparse::detail {

/// Shares of the rows.
struct RowSample {
  double skew;        // a_ij - conj(a_ji) is more than rounding
  double convective;  // it is as large as upwind differences have it at a cell Peclet number of about 2
  double unbalanced;  // the row's sum is far from zero

  bool is_convective() const { return convective > 0.02; }
};

template <class Value>
struct SampleRows {
  enum { skew_rows, convective_rows, unbalanced_rows };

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
    double skew = 0;
    double couplings = 0;
    for (int k = lanes.rank; k < a.length(at.node); k += lanes.size) {
      const int other = a.columns[a.begin(at.node) + k];
      const std::int64_t place = a.find(other, at.node);
      for (int j = 0; j < a.width; ++j) {
        const Value entry = a.row(at.node, at.within)[std::int64_t{k} * a.width + j];
        sum += entry;
        if (other == at.node || rows.spread[std::int64_t{other} * a.width + j] < least_spread) continue;
        const Value mirror = place < 0 ? Value() : a.row(other, j)[place * a.width + at.within];
        skew += magnitude(entry - conjugate(mirror));
        couplings += magnitude(entry) + magnitude(mirror);
      }
    }
    const double diagonal = magnitude(rows.diagonal[row]);
    skew = lanes.sum(skew) / (lanes.sum(couplings) + 1e-3 * diagonal);
    sum = lanes.sum(sum);
    if (!lanes.leads()) return;
    if (skew > 1e-3) add_to(tally[skew_rows], 1);
    if (skew > 0.4) add_to(tally[convective_rows], 1);
    if (magnitude(sum) > 0.02 * diagonal) add_to(tally[unbalanced_rows], 1);
  }
};

/// Rows with less than `least_spread` are left out, and so are the couplings to them.
template <class Device, class Value>
RowSample sample_rows(Workspace<Device>& work, const BlockMatrix<Value>& a, const RowSurvey<Value>& rows,
                      float least_spread) {
  using Kernel = SampleRows<Value>;
  const std::int64_t samples = lesser<std::int64_t>(a.point_rows(), 512);
  Count* tally = work.upload(std::vector<Count>(3));
  share_each_row("KokkosSparse::multigrid::sample_rows", work.space,
                 {samples, samples * a.point_entries() / a.point_rows()},
                 Kernel{a, rows, least_spread, samples, tally});
  const auto found = to_host<Device>(work.space, tally, 3);
  const auto share = [&](int kind) {
    return static_cast<double>(found[kind]) / static_cast<double>(samples);
  };
  return {share(Kernel::skew_rows), share(Kernel::convective_rows), share(Kernel::unbalanced_rows)};
}

}  // namespace ksparse::detail
