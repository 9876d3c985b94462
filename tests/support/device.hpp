#pragma once

// The reference's matrices and vectors in Kokkos' types, and back.

#include <ksparse/ksparse.hpp>

#include "catch.hpp"
#include "reference.hpp"

namespace testing {

using namespace reference;
using Space = Kokkos::DefaultExecutionSpace;
using Device = ksparse::DefaultDevice;
using Complex = Kokkos::complex<double>;
template <class Value, class Ordinal = int, class Offset = int>
using MatrixOf = KokkosSparse::CrsMatrix<Value, Ordinal, Device, void, Offset>;
using Matrix = MatrixOf<double>;
template <class Scalar>
using Vectors = Kokkos::View<Scalar**, Kokkos::LayoutLeft, Device>;

using ksparse::StorageKind;

constexpr bool is_host = ksparse::detail::is_host<Space>;
constexpr bool is_portable = ksparse::detail::is_portable<Space>;

/// The storages that this back end has.
inline std::vector<StorageKind> storages() {
  if (is_portable) return {StorageKind::csr};
  return {StorageKind::sell, StorageKind::dia, StorageKind::csr};
}

/// What `automatic` gives where the tuned back ends give `tuned`.
constexpr StorageKind automatic_storage(StorageKind tuned) { return is_portable ? StorageKind::csr : tuned; }

/// How many seeds a property test takes. KSPARSE_TEST_QUICK is for runs that repeat the suite under a
/// sanitizer, a tool or an emulator, where each seed is slow and covers the same lines.
inline int seeds(int count) { return std::getenv("KSPARSE_TEST_QUICK") != nullptr ? (count + 3) / 4 : count; }

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
template <class Scalar>
constexpr bool is_complex = ksparse::detail::is_complex<Scalar>;
template <class Scalar>
constexpr double tolerance = sizeof(ksparse::detail::RealOf<Scalar>) == 4 ? 1e-4 : 1e-12;

template <class M = Matrix>
M upload(const Sparse& a) {
  constexpr bool complex = is_complex<typename M::value_type>;
  ksparse::HostMatrix host{a.size(), a.cols, complex, {0}, {}, {}, {}};
  for (const auto& row : a.rows) {
    for (const Entry& entry : row) {
      host.columns.push_back(entry.column);
      host.values.push_back(entry.value.real());
      if (complex) host.values.push_back(entry.value.imag());
    }
    host.row_offsets.push_back(static_cast<std::int64_t>(host.columns.size()));
  }
  return ksparse::to_matrix<M>(host);
}

inline Sparse to_sparse(const ksparse::HostMatrix& host) {
  Sparse a{static_cast<int>(host.cols), std::vector<std::vector<Entry>>(host.rows)};
  for (int row = 0; row < host.rows; ++row) {
    for (auto k = host.row_offsets[row]; k < host.row_offsets[row + 1]; ++k) {
      a.rows[row].push_back({host.columns[k], host.is_complex
                                                  ? Number(host.values[2 * k], host.values[2 * k + 1])
                                                  : host.values[k]});
    }
  }
  return a;
}

template <class View>
View upload_columns(const std::vector<Vector>& columns) {
  constexpr bool complex = is_complex<typename View::value_type>;
  ksparse::HostArray host{static_cast<std::int64_t>(columns.at(0).size()),
                          static_cast<std::int64_t>(columns.size()),
                          complex,
                          {}};
  for (const Vector& column : columns) {
    for (const Number& value : column) {
      host.values.push_back(value.real());
      if (complex) host.values.push_back(value.imag());
    }
  }
  return ksparse::to_vectors<View>(host);
}

template <class Scalar = double>
Kokkos::View<Scalar*, Device> vector_of(const Vector& values) {
  return upload_columns<Kokkos::View<Scalar*, Device>>({values});
}

template <class View>
Vector download(const View& view, int column = 0) {
  const ksparse::HostArray host = ksparse::to_host_array(view);
  Vector values;
  for (std::int64_t k = column * host.rows; k < (column + 1) * host.rows; ++k) {
    values.push_back(host.is_complex ? Number(host.values[2 * k], host.values[2 * k + 1]) : host.values[k]);
  }
  return values;
}

inline std::vector<Vector> random_columns(Random& random, int rows, int count, bool complex) {
  std::vector<Vector> columns(count);
  for (Vector& column : columns) column = random_vector(random, rows, complex);
  return columns;
}

/// The message of the ksparse::Error that `call` throws, or "no error".
template <class Call>
std::string error_of(Call call) {
  try {
    call();
  } catch (const ksparse::Error& error) {
    return error.what();
  }
  return "no error";
}

#define CHECK_REFUSED(call, text)                                   \
  do {                                                              \
    const std::string message = ::testing::error_of([&] { call; }); \
    INFO(message);                                                  \
    CHECK(message.find(text) != std::string::npos);                 \
  } while (false)

}  // namespace testing
