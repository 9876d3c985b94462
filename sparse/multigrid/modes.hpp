#pragma once

// The near null space: the vectors that the smoother cannot reduce, and that the coarse levels must hold.

#include <ksparse/multigrid/product.hpp>
#include <ksparse/multigrid/sample.hpp>

namespace ksparse::detail {

/// A row with a smaller spread holds little but its diagonal, as identity and penalty rows do. The smoother
/// solves it, and no coarse level sees it.
inline constexpr float least_coupled_spread = 1.05F;

template <class Value>
struct Modes {
  Value* values = nullptr;  // row by row
  int count = 0;

  KOKKOS_FORCEINLINE_FUNCTION Value* row(std::int64_t index) const { return values + index * count; }
};

/// Reads an option's View of any real type, or of any scalar type if `Value` is complex.
template <class Value>
struct AnyVectors {
  const void* data;
  std::int64_t row_stride;
  std::int64_t stride;
  bool is_single;
  int parts;

  KOKKOS_FORCEINLINE_FUNCTION Value operator()(std::int64_t row, std::int64_t vector) const {
    const std::int64_t at = (row * row_stride + vector * stride) * parts;
    return from_parts<Value>(part(at), parts == 2 ? part(at + 1) : 0);
  }
  KOKKOS_FORCEINLINE_FUNCTION double part(std::int64_t at) const {
    return is_single ? static_cast<const float*>(data)[at] : static_cast<const double*>(data)[at];
  }
};

template <class Value, class Device>
AnyVectors<Value> any_vectors(const char* argument, const AnyView& view) {
  const AnyView::Description& given = view.description();
  const auto holds = [&](auto... scalars) { return ((*given.scalar == typeid(scalars)) || ...); };
  const bool has_two_parts = holds(Kokkos::complex<float>(), Kokkos::complex<double>());
  if (!holds(float(), double()) && !(has_two_parts && is_complex<Value>))
    refuse("Multigrid", argument, is_complex<Value> ? "real or complex values" : "real values",
           "another type");
  if (*given.memory_space != typeid(typename Device::memory_space))
    refuse("Multigrid", argument, "a View in the matrix's memory space", "one in another");
  return {given.data, given.row_stride, given.stride, holds(float(), Kokkos::complex<float>()),
          has_two_parts ? 2 : 1};
}

/// The translations, and then a rotation in each plane of two axes. They turn about the first node, so that a
/// body far from the origin loses no digits. A node's rows past the `dimensions` displacements are its angles
/// about the axes.
template <class Space, class Value>
KSPARSE_HAS_LAMBDA void write_rigid_body_modes(const Space& space, std::int64_t rows, int size,
                                               int dimensions, const AnyVectors<double>& points,
                                               const Modes<Value>& modes) {
  for_each_row(
      "KokkosSparse::multigrid::modes[rigid_body]", space, {rows, rows}, KOKKOS_LAMBDA(std::int64_t row) {
        const NodeRow at(row, size);
        Value* own = modes.row(row);
        for (int mode = 0; mode < modes.count; ++mode) own[mode] = mode == at.within ? 1 : 0;
        for (int mode = dimensions; mode < modes.count; ++mode) {
          const int axis = dimensions == 2 ? 2 : mode - 3;
          const int first = (axis + 1) % 3;
          const int second = (axis + 2) % 3;
          if (at.within == first) own[mode] = points(0, second) - points(at.node, second);
          if (at.within == second) own[mode] = points(at.node, first) - points(0, first);
        }
      });
}

/// The modes that the options give, in `arena`. None if they give none.
template <class Value, class Device>
KSPARSE_HAS_LAMBDA Modes<Value> read_modes(Workspace<Device>& work, Arena<Device>& arena,
                                           const MultigridOptions& options, std::int64_t rows, int size) {
  const bool has_points = options.coordinates.has_value() && size > 1;
  if (!has_points && !options.near_null_space.has_value()) return {};
  const char* argument = has_points ? "options.coordinates" : "options.near_null_space";
  const AnyView& view = has_points ? options.coordinates : options.near_null_space;
  const auto columns = static_cast<int>(view.description().count);
  const int count = has_points ? columns * (columns + 1) / 2 : columns;
  const Modes<Value> modes{arena.template take<Value>(work.space, rows * count), count};
  if (has_points) {
    write_rigid_body_modes(work.space, rows, size, columns, any_vectors<double, Device>(argument, view),
                           modes);
  } else {
    const auto given = any_vectors<Value, Device>(argument, view);
    for_each_row(
        "KokkosSparse::multigrid::modes[given]", work.space, {rows, rows}, KOKKOS_LAMBDA(std::int64_t row) {
          for (int mode = 0; mode < count; ++mode) modes.row(row)[mode] = given(row, mode);
        });
  }
  Count* first = work.upload(std::vector<Count>{none_found});
  for_each_row(
      "KokkosSparse::multigrid::modes[check]", work.space, {rows * count, 0}, KOKKOS_LAMBDA(std::int64_t k) {
        if (!(magnitude(modes.values[k]) <= DBL_MAX)) keep_least(*first, k / count / (has_points ? size : 1));
      });
  if (const Count row = to_host<Device>(work.space, first, 1)[0]; row != none_found)
    refuse("Multigrid", argument + (", row " + std::to_string(row)), "finite values", "a NaN or an infinity");
  return modes;
}

/// Jacobi steps on A v = 0, which fit a guess to rows that have been scaled. Dividing by the rows' sums
/// of magnitudes keeps them stable, and the weights are the inverse roots of a Chebyshev polynomial.
template <class Device, class Value>
KSPARSE_HAS_LAMBDA void relax_mode(Workspace<Device>& work, const BlockMatrix<Value>& a,
                                   const RowSurvey<Value>& rows, Value* mode) {
  constexpr int steps = 2;  // even, so that the last one writes `mode`
  constexpr double lowest = 0.25;
  const std::int64_t count = a.point_rows();
  const ArenaScope scope(work.arena);
  Value* other = work.template take<Value>(count);
  Value* inverse = work.template take<Value>(count);
  for_each_row(
      "KokkosSparse::multigrid::modes[divisors]", work.space, {count, count},
      KOKKOS_LAMBDA(std::int64_t row) {
        const double spread = rows.spread[row];
        inverse[row] = spread < least_coupled_spread ? Value() : rows.inverse[row] / spread;
      });
  for (int step = 0; step < steps; ++step) {
    const double root = (1 + lowest + (1 - lowest) * std::cos(M_PI * (step + 0.5) / steps)) / 2;
    multiply_blocks("KokkosSparse::multigrid::modes[relax]", work.space, a, mode,
                    RowUpdate<Value>{other, 1 / root, nullptr, 0, nullptr, inverse, 1, mode});
    std::swap(mode, other);
  }
}

/// sum_j |a_ij v_j| / |a_ii v_i|: the rows' spreads in the units in which the mode v is constant.
template <class Device, class Value>
KSPARSE_HAS_LAMBDA const float* spread_in_mode(Workspace<Device>& work, const BlockMatrix<Value>& a,
                                               const Value* diagonal, const Value* mode) {
  auto* spread = work.template take<float>(a.rows);
  share_each_row(
      "KokkosSparse::multigrid::modes[spread]", work.space, a.load(),
      KOKKOS_LAMBDA(const Group<Device>& lanes, std::int64_t row) {
        double sum = 0;
        for (auto k = a.begin(row) + lanes.rank; k < a.end(row); k += lanes.size)
          sum += magnitude(a.values[k] * mode[a.columns[k]]);
        sum = lanes.sum(sum);
        const double own = magnitude(diagonal[row] * mode[row]);
        if (lanes.leads()) spread[row] = own > 0 ? static_cast<float>(lesser(sum / own, double{FLT_MAX})) : 1;
      });
  return spread;
}

/// The finest level's modes: the given ones, or else a constant for each unknown of a node. They are zero in
/// rows that hold little but their diagonal. If a scalar problem's rows do not sum to zero, its mode is the
/// constant or D^-1/2, whichever fits them better, after a few Jacobi steps.
template <class Device, class Value>
KSPARSE_HAS_LAMBDA Modes<Value> finest_modes(Workspace<Device>& work, const BlockMatrix<Value>& a,
                                             RowSurvey<Value> rows, const RowSample& sample,
                                             Modes<Value> given) {
  const int size = a.height;
  const bool is_guessed = given.count == 0 && size == 1;
  const int count = given.count > 0 ? given.count : size;
  const Modes<Value> modes{work.template take<Value>(a.point_rows() * count), count};
  const ArenaScope scope(work.arena);
  if (is_guessed && sample.is_rescaled()) {
    for_each_row(
        "KokkosSparse::multigrid::modes[rescaled]", work.space, {a.rows, a.rows},
        KOKKOS_LAMBDA(std::int64_t row) { modes.values[row] = 1 / ::sqrt(magnitude(rows.diagonal[row])); });
    given = modes;
  }
  if (size == 1 && given.count == 1) rows.spread = spread_in_mode(work, a, rows.diagonal, given.values);
  for_each_row(
      "KokkosSparse::multigrid::modes[finest]", work.space, {a.point_rows(), a.point_rows() * count},
      KOKKOS_LAMBDA(std::int64_t row) {
        for (int mode = 0; mode < count; ++mode) {
          modes.row(row)[mode] = rows.spread[row] < least_coupled_spread ? Value()
                                 : given.count > 0 ? given.row(row)[mode]
                                                   : Value(mode == NodeRow(row, size).within ? 1 : 0);
        }
      });
  if (is_guessed && sample.is_unbalanced()) relax_mode(work, a, rows, modes.values);
  return modes;
}

}  // namespace ksparse::detail
