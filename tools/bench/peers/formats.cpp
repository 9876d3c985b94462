#include "formats.hpp"

#include <ksparse/backend/sort.hpp>

namespace bench {
namespace {

using ksparse::detail::counts_to_starts;
using ksparse::detail::range;
using Indices = Kokkos::View<int*, Device>;

template <class View>
View array(std::int64_t count) {
  return ksparse::detail::uninitialised<View>("KokkosSparse::bench::format", Space(), count);
}

}  // namespace

template <class Scalar>
std::optional<SlicedEll<Scalar>> to_sliced_ell(const Crs<Scalar>& a) {
  constexpr int height = SlicedEll<Scalar>::height;
  const Space space;
  const int rows = a.numRows();
  const int slices = (rows + height - 1) / height;
  const auto offsets = a.graph.row_map;
  const auto starts = array<Indices>(slices + 1);
  Kokkos::parallel_for(
      "KokkosSparse::bench::sliced_ell[count]", range(space, slices), KOKKOS_LAMBDA(std::int64_t slice) {
        int width = 0;
        for (auto row = slice * height; row < (slice + 1) * height && row < rows; ++row) {
          width = ksparse::detail::greater(width, offsets(row + 1) - offsets(row));
        }
        starts(slice) = width;
      });
  const std::int64_t slots = std::int64_t{height} * counts_to_starts(space, starts);
  if (slots > 3 * std::int64_t{a.nnz()} || slots > std::numeric_limits<int>::max()) return std::nullopt;
  SlicedEll<Scalar> ell{array<Indices>(slices + 1), array<Indices>(slots), array<Scalars<Scalar>>(slots)};
  const auto columns = a.graph.entries;
  const auto values = a.values;
  Kokkos::parallel_for(
      "KokkosSparse::bench::sliced_ell[fill]", range(space, std::int64_t{slices} * height),
      KOKKOS_LAMBDA(std::int64_t row) {
        const auto slice = row / height;
        if (row == 0) ell.slice_offsets(0) = 0;
        if (row % height == 0) ell.slice_offsets(slice + 1) = starts(slice + 1) * height;
        for (int k = 0; k < starts(slice + 1) - starts(slice); ++k) {
          const bool present = row < rows && offsets(row) + k < offsets(row + 1);
          const auto slot = std::int64_t{starts(slice) + k} * height + row % height;
          ell.columns(slot) = present ? columns(offsets(row) + k) : -1;
          ell.values(slot) = present ? values(offsets(row) + k) : Scalar(0);
        }
      });
  space.fence();
  return ell;
}

template <class Scalar>
Crs<Scalar> triangle_of(const Crs<Scalar>& a, Triangle triangle) {
  const Space space;
  const auto offsets = a.graph.row_map;
  const auto given_columns = a.graph.entries;
  const auto given_values = a.values;
  const int sign = triangle == Triangle::lower ? -1 : 1;
  const auto starts = array<Indices>(a.numRows() + 1);
  Kokkos::parallel_for(
      "KokkosSparse::bench::triangle[count]", range(space, a.numRows()), KOKKOS_LAMBDA(std::int64_t row) {
        int count = 0;
        for (int k = offsets(row); k < offsets(row + 1); ++k)
          count += sign * (given_columns(k) - row) >= 0 ? 1 : 0;
        starts(row) = count;
      });
  const auto columns = array<Indices>(counts_to_starts(space, starts));
  const auto values = array<Scalars<Scalar>>(static_cast<std::int64_t>(columns.size()));
  Kokkos::parallel_for(
      "KokkosSparse::bench::triangle[fill]", range(space, a.numRows()), KOKKOS_LAMBDA(std::int64_t row) {
        Scalar divisor = 1;  // the rows are sorted, so an upper one starts with its diagonal
        for (int k = offsets(row), at = starts(row); k < offsets(row + 1); ++k) {
          if (sign * (given_columns(k) - row) < 0) continue;
          if (sign > 0 && given_columns(k) == row) divisor = given_values(k);
          columns(at) = given_columns(k);
          values(at++) = given_values(k) / divisor;
        }
      });
  space.fence();
  return {"KokkosSparse::bench::triangle", a.numCols(), values,
          typename Crs<Scalar>::staticcrsgraph_type(columns, starts)};
}

template std::optional<SlicedEll<double>> to_sliced_ell(const Crs<double>&);
template std::optional<SlicedEll<Complex>> to_sliced_ell(const Crs<Complex>&);
template Crs<double> triangle_of(const Crs<double>&, Triangle);
template Crs<Complex> triangle_of(const Crs<Complex>&, Triangle);

}  // namespace bench
