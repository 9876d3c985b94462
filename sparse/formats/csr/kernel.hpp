#pragma once

// Products and triangular solves in CSR, in plain Kokkos. Read this first: the other formats do the same,
// faster.

#include <ksparse/backend/host/block_progress.hpp>
#include <ksparse/backend/host/prefetch.hpp>
#include <ksparse/formats/csr/matrix.hpp>
#include <ksparse/formats/formula.hpp>

namespace ksparse::detail {

/// One stage. Each task has `threads` threads: one on the host, and elsewhere one for each lane. `Size` is
/// that of a node.
template <int Size, class Stored, class Device, class Formula>
struct CsrKernel {
  using Scalar = typename Formula::Scalar;
  static constexpr int threads = Constants<Device>::threads_per_slice;
  static constexpr bool prefetches = is_host<Device> && in_host_pass;

  CsrView<Stored> a;
  Operand<Scalar> x;
  Formula formula;
  Stage stage;
  const int* task_starts;
  const Span* spans;  // null if the rows stay in place
  Part part;
  bool backward;

  /// A row's products with the known vector, and with the one solved for.
  struct RowSums {
    Scalar known{};
    Scalar own{};

    KOKKOS_FORCEINLINE_FUNCTION void add(const Stored& value, const Scalar* known_x, const Scalar* own_x,
                                         std::int64_t column) {
      if (Formula::known > 0) known += convert<Scalar>(value) * known_x[column];
      own += convert<Scalar>(value) * own_x[column];
    }
    KOKKOS_FORCEINLINE_FUNCTION RowSums operator+(const RowSums& other) const {
      return {known + other.known, own + other.own};
    }
  };

  /// Long rows and blocks have several sums, so that no addition waits for the one before.
  template <bool AreLong>
  KOKKOS_FORCEINLINE_FUNCTION void multiply(const Stored* values, const int* columns, std::int64_t length,
                                            const Scalar* operand, RowSums (&sums)[Size]) const {
    if constexpr (prefetches) {
      prefetch_ahead(values, Size == 1 ? 192 : 0);
      prefetch_ahead(columns, 64);
    }
    std::int64_t k = 0;
    if constexpr (AreLong) {
      RowSums parts[4];
      for (; k + 4 <= length; k += 4) {
        prefetch_ahead(values + k + 16, 64);
        prefetch_ahead(columns + k + 16, 64);
        for (int j = 0; j < 4; ++j) parts[j].add(values[k + j], x.data, operand, columns[k + j]);
      }
      sums[0] = (parts[0] + parts[1]) + (parts[2] + parts[3]);
    }
    if constexpr (Size == 1) {
      for (; k < length; ++k) sums[0].add(values[k], x.data, operand, columns[k]);
    } else {
      RowSums parts[Size][Size];
      for (; k < length; ++k, values += Size * Size) {
        if constexpr (prefetches) prefetch_ahead(values, sizeof(Stored) * Size * Size);
        for (int j = 0; j < Size; ++j) {
          for (int r = 0; r < Size; ++r)
            parts[j][r].add(values[j * Size + r], x.data, operand, std::int64_t{columns[k]} * Size + j);
        }
      }
      for (int r = 0; r < Size; ++r)
        sums[r] = Size == 2 ? parts[0][r] + parts[1][r] : parts[0][r] + parts[1][r] + parts[Size - 1][r];
    }
  }

  /// Multiplies this thread's rows of a slice by one vector, or by a known one and the one solved for, and
  /// applies the formula to each. It is not inlined, so that its loops have all the registers.
  [[gnu::noinline]] KOKKOS_FUNCTION DotTerms solve_rows(int slice, int thread, std::int64_t vector) const {
    const Formula own = formula.loaded(slice);
    const Span rows = spans != nullptr ? spans[slice] : rows_of_slice(slice, a.size);
    // One thread follows the order in memory, which is that of the sweep. Several keep to their lanes.
    const std::ptrdiff_t way = part == Part::upper ? -1 : 1;
    const std::int64_t node = rows.first + (threads == 1 && way < 0 ? rows.count - 1 : thread);
    std::int64_t position = node * Size + (way < 0 ? Size - 1 : 0);
    std::int64_t row = a.row_of(node, part);
    const Indices offsets = a.offsets;
    if constexpr (prefetches) {
      own.each_input(vector, [&](const auto* array) {
        for (int r = 0; r < Size; ++r)
          SimdLanes().prefetch(array +
                               (std::int64_t{rows.first} * Size + way * HostConstants::prefetch_rows) +
                               r * lane_count);
      });
      offsets.visit([&](const auto* own_offsets) {
        SimdLanes().prefetch(own_offsets + row + HostConstants::prefetch_rows);
      });
    }
    const Scalar* const operand = x.data != nullptr ? x.vector(Formula::known + vector) : nullptr;
    if (thread >= rows.count) return {};
    const int count = threads == 1 ? rows.count : 1;
    const std::int64_t slot = offsets[row];
    const Stored* values = a.values + slot * Size * Size;
    const int* columns = a.columns + slot;
    // With the lengths at hand, a CPU soon finds out where it has mispredicted a row's end.
    std::int64_t lengths[lane_count / threads];
    offsets.visit([&](const auto* starts) {
      for (int k = 0; k < count; ++k)
        lengths[k] =
            operand != nullptr ? static_cast<std::int64_t>(starts[row + k + 1] - starts[row + k]) : 0;
    });
    DotTerms total;
    const auto solve = [&](auto are_long) {
      for (const std::int64_t* length = lengths; length < lengths + count; ++length, ++row) {
        typename Formula::Inputs inputs[Size];
        for (int r = 0; r < Size; ++r) inputs[r] = own.read(position + way * r, vector);
        RowSums sums[Size];
        multiply<decltype(are_long)::value>(values, columns, *length, operand, sums);
        values += *length * Size * Size;
        columns += *length;
        for (int r = 0; r < Size; ++r, position += way) {
          for (int j = 0; j < r && a.within != nullptr && operand != nullptr; ++j)
            sums[r].add(a.within[a.template within_at<Size>(row, r, j)], x.data, operand,
                        position - way * (r - j));
          const DotTerms terms = own.write(position, vector, inputs[r], sums[r].known, sums[r].own);
          total = {total.first + terms.first, total.second + terms.second};
        }
      }
    };
    if constexpr (Size == 1 && prefetches) {
      offsets[row + count] - slot > std::int64_t{HostConstants::short_row} * count ? solve(std::true_type())
                                                                                   : solve(std::false_type());
    } else {
      solve(std::false_type());
    }
    return total;
  }

  KOKKOS_FORCEINLINE_FUNCTION Span slices_of(std::int64_t item) const {
    const auto task = static_cast<int>(item / threads);  // in the order of memory
    return stage.slices_of(part == Part::upper ? stage.tasks - 1 - task : task, task_starts);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto thread = static_cast<int>(item % threads);
    Span slices = slices_of(item);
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

/// Calls use(kernel_for), where kernel_for(stage) makes a stage's kernel.
template <class Stored, class Device, class Scalar, class Formula, class Use>
void with_csr_kernels(const CsrMatrix<Stored, Device>& a, const Schedule<Device>& schedule, Pass pass,
                      const Operand<Scalar>& x, const Formula& formula, Use use) {
  with_node_size<takes_nodes<Stored, Device> && !Formula::by_blocks>(a.view().node_size, [&](auto size) {
    use([&](const Stage& stage) {
      return CsrKernel<decltype(size)::value, Stored, Device, Formula>{a.view(),
                                                                       x,
                                                                       formula,
                                                                       stage,
                                                                       schedule.task_starts.data(),
                                                                       data_or_null(schedule.spans),
                                                                       pass.part,
                                                                       pass.is_backward()};
    });
  });
}

template <class Sequence, class Stored, class Device, class Scalar, class Formula>
void launch_pass(Sequence& sequence, const CsrMatrix<Stored, Device>& a, const Schedule<Device>& schedule,
                 Pass pass, const Operand<Scalar>& x, const Formula& formula) {
  with_csr_kernels(a, schedule, pass, x, formula, [&](auto kernel_for) {
    pass.each_stage(schedule, [&](const Stage& stage) {
      sequence.launch_threads(std::int64_t{stage.tasks} * Constants<Device>::threads_per_slice,
                              kernel_for(stage));
    });
  });
}

/// A CPU takes all stages in one parallel region. Blocks need no barrier: each waits for its own neighbours.
template <class Space, class Stored, class Device, class Scalar, class Formula>
void launch_pass(HostSequence<Space>& sequence, const CsrMatrix<Stored, Device>& a,
                 const Schedule<Device>& schedule, Pass pass, const Operand<Scalar>& x,
                 const Formula& formula) {
  const bool has_blocks = pass.in_order && !schedule.block_neighbours.empty();
  BlockProgress progress(schedule.block_neighbours, schedule.block_colours.data(), pass.is_backward());
  with_csr_kernels(a, schedule, pass, x, formula, [&](auto kernel_for) {
    sequence.launch_stages(
        pass.stages(schedule), [&](int step) { return pass.stage(schedule, step).tasks; },
        [&](int step, std::int64_t first, std::int64_t last) {
          const auto kernel = kernel_for(pass.stage(schedule, step));
          for (std::int64_t item = first; item < last; ++item) {
            const int block = has_blocks ? kernel.slices_of(item).first / schedule.block_slices : 0;
            if (has_blocks) progress.await_neighbours(block);
            kernel(item);
            if (has_blocks) progress.finish(block);
          }
        },
        has_blocks ? Barriers::none : Barriers::between_stages);
  });
}

}  // namespace ksparse::detail
