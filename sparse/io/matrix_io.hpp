#pragma once

// Matrices and vectors between files, host memory and Kokkos' types. All of these wait for their copies.

#include <ksparse/io/files.hpp>
#include <ksparse/io/generators.hpp>
#include <ksparse/support/memory.hpp>
#include <ksparse/support/scalar.hpp>

namespace ksparse {
namespace detail {

/// A View whose k-th element is element(k), filled on the host.
template <class View, class Element>
View from_host(const char* label, std::int64_t count, Element element) {
  const auto view = uninitialised<View>(label, typename View::execution_space(), count);
  constexpr bool direct =
      Kokkos::SpaceAccessibility<Kokkos::HostSpace, typename View::memory_space>::accessible &&
      !is_gpu<typename View::device_type>;
  using Staging = Kokkos::View<typename View::value_type*, Kokkos::HostSpace>;
  const Staging staging = direct ? Staging(view.data(), count)
                                 : uninitialised<Staging>(label, Kokkos::DefaultHostExecutionSpace(), count);
  for (std::int64_t k = 0; k < count; ++k) staging(k) = element(k);
  if (!direct) Kokkos::deep_copy(view, staging);
  return view;
}

template <class Scalar>
Scalar value_at(const std::vector<double>& values, bool complex, std::int64_t k) {
  return complex ? from_parts<Scalar>(values[2 * k], values[2 * k + 1]) : from_parts<Scalar>(values[k], 0);
}

template <class Scalar>
void append_value(std::vector<double>& values, const Scalar& value) {
  values.push_back(real_part(value));
  if (is_complex<Scalar>) values.push_back(imaginary_part(value));
}

template <class Matrix>
ReadLimits limits_of() {
  return {std::numeric_limits<std::make_signed_t<typename Matrix::non_const_ordinal_type>>::max(),
          std::numeric_limits<std::make_signed_t<typename Matrix::non_const_size_type>>::max()};
}

/// Refuses values that `Scalar` cannot hold.
template <class Scalar>
void require_fit(const char* function, const std::string& argument, const std::vector<double>& values,
                 bool complex) {
  if (complex && !is_complex<Scalar>)
    refuse(function, argument, "real values, for a real scalar type", "complex ones");
  if constexpr (std::is_same_v<RealOf<Scalar>, float>) {
    for (const double value : values) {
      if (std::isfinite(value) && std::abs(value) > std::numeric_limits<float>::max()) {
        refuse(function, argument, "values that a float holds", "a larger one");
      }
    }
  }
}

template <class Matrix>
Matrix make_matrix(const char* function, const std::string& argument, const HostMatrix& host) {
  using Value = typename Matrix::non_const_value_type;
  using Ordinal = typename Matrix::non_const_ordinal_type;
  using Offset = typename Matrix::non_const_size_type;
  using Device = typename Matrix::device_type;
  using Graph = typename Matrix::staticcrsgraph_type;
  require_fit<Value>(function, argument, host.values, host.is_complex);
  const ReadLimits limits = limits_of<Matrix>();
  if (greater(host.rows, host.cols) > limits.max_dimension || host.entries() > limits.max_entries) {
    refuse(function, argument, "sizes that the index types hold",
           std::to_string(host.rows) + " x " + std::to_string(host.cols) + " with " +
               std::to_string(host.entries()) + " entries");
  }
  const auto offsets =
      from_host<Array<Offset, Device>>("KokkosSparse::matrix::row_offsets", host.row_offsets.size(),
                                       [&](auto k) { return static_cast<Offset>(host.row_offsets[k]); });
  const auto columns =
      from_host<Array<Ordinal, Device>>("KokkosSparse::matrix::columns", host.entries(),
                                        [&](auto k) { return static_cast<Ordinal>(host.column(k)); });
  const auto values = from_host<Array<Value, Device>>(
      "KokkosSparse::matrix::values", host.entries(),
      [&](auto k) { return value_at<Value>(host.values, host.is_complex, k); });
  return Matrix("KokkosSparse::matrix::csr", static_cast<Ordinal>(host.cols), values,
                Graph(columns, offsets));
}

}  // namespace detail

/// `Matrix` is a KokkosSparse::CrsMatrix that owns its arrays.
template <class Matrix>
Matrix to_matrix(const HostMatrix& host) {
  return detail::make_matrix<Matrix>("to_matrix", "the matrix", host);
}

/// Reads any file that read_host_matrix reads. A real file may be read as complex.
template <class Matrix>
Matrix read_matrix(const std::string& path) {
  return detail::make_matrix<Matrix>("read_matrix", path,
                                     read_host_matrix(path, detail::limits_of<Matrix>()));
}

/// One of generate_host_matrix's test matrices.
template <class Matrix>
Matrix generate_matrix(const std::string& name, std::int64_t size) {
  return to_matrix<Matrix>(generate_host_matrix(name, size, detail::limits_of<Matrix>()));
}

template <class Matrix>
HostMatrix to_host_matrix(const Matrix& a) {
  using Device = typename Matrix::device_type;
  const detail::SpaceOf<Device> space;
  Kokkos::fence();
  HostMatrix host{a.numRows(), a.numCols(), detail::is_complex<typename Matrix::non_const_value_type>, {}, {},
                  {},          {}};
  const auto offsets = detail::to_host<Device>(space, a.graph.row_map.data(), a.graph.row_map.size());
  host.row_offsets.assign(offsets.begin(), offsets.end());
  host.row_offsets.resize(host.rows + 1);
  const auto columns = detail::to_host<Device>(space, a.graph.entries.data(), host.entries());
  if (host.cols > std::numeric_limits<std::int32_t>::max()) {
    host.wide_columns.assign(columns.begin(), columns.end());
  } else {
    host.columns.assign(columns.begin(), columns.end());
  }
  for (const auto& value : detail::to_host<Device>(space, a.values.data(), host.entries())) {
    detail::append_value(host.values, value);
  }
  return host;
}

template <class Matrix>
void write_matrix(const std::string& path, const Matrix& a) {
  write_host_matrix(path, to_host_matrix(a));
}

/// `View` has rank 2, or rank 1 for a single column.
template <class View>
View to_vectors(const HostArray& host) {
  using Scalar = typename View::non_const_value_type;
  constexpr int rank = static_cast<int>(View::rank);
  detail::require_fit<Scalar>("to_vectors", "the array", host.values, host.is_complex);
  if (rank == 1 && host.cols != 1)
    detail::refuse("to_vectors", "the array", "1 column", std::to_string(host.cols));
  View view;
  const auto allocation =
      Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("KokkosSparse::vectors::values"));
  try {
    if constexpr (rank == 1) {
      view = View(allocation, host.rows);
    } else {
      view = View(allocation, host.rows, host.cols);
    }
  } catch (const std::exception&) {
    detail::out_of_memory("KokkosSparse::vectors::values", 1.0 * host.rows * host.cols * sizeof(Scalar),
                          View::memory_space::name());
  }
  const auto mirror = Kokkos::create_mirror_view(view);
  for (std::int64_t j = 0; j < host.cols; ++j) {
    for (std::int64_t i = 0; i < host.rows; ++i) {
      mirror.access(i, j) = detail::value_at<Scalar>(host.values, host.is_complex, j * host.rows + i);
    }
  }
  Kokkos::deep_copy(view, mirror);
  return view;
}

/// `view` has rank 1 or 2, in any layout.
template <class View>
HostArray to_host_array(const View& view) {
  using Device = typename View::device_type;
  Kokkos::fence();
  const auto span =
      detail::to_host<Device>(detail::SpaceOf<Device>(), view.data(), view.size() > 0 ? view.span() : 0);
  const std::int64_t stride =
      static_cast<int>(View::rank) == 1 ? 0 : view.stride(static_cast<int>(View::rank) - 1);
  HostArray host{static_cast<std::int64_t>(view.extent(0)),
                 static_cast<std::int64_t>(view.extent(1)),
                 detail::is_complex<typename View::non_const_value_type>,
                 {}};
  for (std::int64_t j = 0; j < host.cols; ++j) {
    for (std::int64_t i = 0; i < host.rows; ++i)
      detail::append_value(host.values, span[i * view.stride(0) + j * stride]);
  }
  return host;
}

template <class View>
View read_vectors(const std::string& path) {
  return to_vectors<View>(read_host_array(path));
}

template <class View>
void write_vectors(const std::string& path, const View& view) {
  write_host_array(path, to_host_array(view));
}

}  // namespace ksparse
