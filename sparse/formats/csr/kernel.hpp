#pragma once

// Products and triangular solves in CSR, in plain Kokkos. Read this first: the other formats do the same,
// faster.

#include <ksparse/backend/host/prefetch.hpp>
#include <ksparse/formats/csr/matrix.hpp>
#include <ksparse/formats/formula.hpp>

namespace ksparse::detail {

/// One stage. Each task has `threads` threads: one on the host, and elsewhere one for each lane.
template <class Stored, class Device, class Formula>
struct CsrKernel {
  using Scalar = typename Formula::Scalar;
  static constexpr int threads = Constants<Device>::threads_per_slice;

  CsrView<Stored> a;
  Operand<Scalar> x;
  Formula formula;
  Stage stage;
  const int* task_starts;
  const Span* spans;  // null if the rows stay in place
  Part part;
  bool backward;

  /// Multiplies a row by one vector, or by a known one and the one solved for, and applies the formula.
  KOKKOS_FORCEINLINE_FUNCTION DotTerms solve_row(int position, std::int64_t vector) const {
    const auto inputs = formula.read(position, vector);
    const std::int64_t row = a.row_of(position, part);
    const std::int64_t begin = a.offsets[row];
    const std::int64_t end = x.data != nullptr ? a.offsets[row + 1] : begin;
    if constexpr (is_host<Device> && in_host_pass) {
      prefetch_ahead(a.values + begin, 192);
      prefetch_ahead(a.columns + begin, 64);
    }
    Scalar known_sum{};
    Scalar sum{};
    for (std::int64_t k = begin; k < end; ++k) {
      const auto value = convert<Scalar>(a.values[k]);
      if (Formula::known > 0) known_sum += value * x.vector(0)[a.columns[k]];
      sum += value * x.vector(Formula::known + vector)[a.columns[k]];
    }
    return formula.write(position, vector, inputs, known_sum, sum);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    CsrKernel own = *this;  // a local copy, which the stores cannot alias
    own.formula = formula.loaded();
    const auto thread = static_cast<int>(item % threads);
    Span slices = stage.slices_of(static_cast<int>(item / threads), task_starts);
    if (spans == nullptr)
      slices.count = lesser<int>(slices.count, divide_up(a.size, lane_count) - slices.first);
    for (int step = 0; step < slices.count; ++step) {
      const int slice = slices.first + (backward ? slices.count - 1 - step : step);
      const Span rows = spans != nullptr ? spans[slice] : rows_of_slice(slice, a.size);
      DotTerms total;
      for (std::int64_t vector = 0; vector < own.x.count - Formula::known; ++vector) {
        for (int k = thread; k < rows.count; k += threads) {
          const DotTerms terms =
              own.solve_row(rows.first + (threads == 1 && own.backward ? rows.count - 1 - k : k), vector);
          total = {total.first + terms.first, total.second + terms.second};
        }
      }
      if constexpr (Formula::dots > 0) {
        double* partial = formula.partial.sums + std::int64_t{slice} * threads + thread;
        partial[0] = total.first;
        if (Formula::dots > 1) partial[formula.partial.length] = total.second;
      }
    }
  }
};

template <class Sequence, class Stored, class Device, class Scalar, class Formula>
void launch_pass(Sequence& sequence, const CsrMatrix<Stored, Device>& a, const Schedule<Device>& schedule,
                 Pass pass, const Operand<Scalar>& x, const Formula& formula) {
  using Kernel = CsrKernel<Stored, Device, Formula>;
  pass.each_stage(schedule, [&](const Stage& stage) {
    sequence.launch_threads(std::int64_t{stage.tasks} * Kernel::threads,
                            Kernel{a.view(), x, formula, stage, schedule.task_starts.data(),
                                   data_or_null(schedule.spans), pass.part, pass.is_backward()});
  });
}

}  // namespace ksparse::detail
