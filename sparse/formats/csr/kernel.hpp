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

  /// Multiplies this thread's rows of a slice by one vector, or by a known one and the one solved for, and
  /// applies the formula to each. It is not inlined, so that its loops have all the registers.
  [[gnu::noinline]] KOKKOS_FUNCTION DotTerms solve_rows(int slice, int thread, std::int64_t vector) const {
    const Formula own = formula.loaded(slice);
    const Span rows = spans != nullptr ? spans[slice] : rows_of_slice(slice, a.size);
    // One thread follows the order in memory, which is that of the sweep. Several keep to their lanes.
    const std::ptrdiff_t way = part == Part::upper ? -1 : 1;
    std::int64_t position = rows.first + (threads == 1 && way < 0 ? rows.count - 1 : thread);
    std::int64_t row = a.row_of(position, part);
    if constexpr (is_host<Device>)
      own.each_input(vector, [&](const auto* array) {
        SimdLanes().prefetch(array + rows.first + way * HostConstants::prefetch_rows);
      });
    const Indices offsets = a.offsets;
    if constexpr (is_host<Device>)
      offsets.visit([&](const auto* own_offsets) {
        SimdLanes().prefetch(own_offsets + row + HostConstants::prefetch_rows);
      });
    const Scalar* const operand = x.data != nullptr ? x.vector(Formula::known + vector) : nullptr;
    const Stored* values = a.values + (thread < rows.count ? offsets[row] : 0);
    const int* columns = a.columns + (values - a.values);
    DotTerms total;
    for (int left = threads == 1 ? rows.count : thread < rows.count; left > 0;
         --left, ++row, position += way) {
      const std::int64_t length = operand != nullptr ? offsets[row + 1] - offsets[row] : 0;
      if constexpr (is_host<Device> && in_host_pass) {
        prefetch_ahead(values, 192);
        prefetch_ahead(columns, 64);
      }
      const auto inputs = own.read(position, vector);
      Scalar known_sum{};
      Scalar sum{};
      for (std::int64_t k = 0; k < length; ++k) {
        if (Formula::known > 0) known_sum += convert<Scalar>(values[k]) * x.data[columns[k]];
        sum += convert<Scalar>(values[k]) * operand[columns[k]];
      }
      values += length;
      columns += length;
      const DotTerms terms = own.write(position, vector, inputs, known_sum, sum);
      total = {total.first + terms.first, total.second + terms.second};
    }
    return total;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto thread = static_cast<int>(item % threads);
    Span slices = stage.slices_of(static_cast<int>(item / threads), task_starts);
    if (spans == nullptr)
      slices.count = lesser<int>(slices.count, divide_up(a.size, lane_count) - slices.first);
    for (int step = 0; step < slices.count; ++step) {
      const int slice = slices.first + (backward ? slices.count - 1 - step : step);
      for (std::int64_t vector = 0; vector < x.count - Formula::known; ++vector) {
        [[maybe_unused]] const DotTerms total = solve_rows(slice, thread, vector);
        if constexpr (Formula::dots > 0) {
          double* partial = formula.partial.sums + std::int64_t{slice} * threads + thread;
          partial[0] = total.first;
          if (Formula::dots > 1) partial[formula.partial.length] = total.second;
        }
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
