#pragma once

// The caller's CSR arrays as the library takes them: on the device, counted from 0, with one type of offset.

#include "errors.hpp"
#include "runtime.hpp"

#include <ksparse/gauss_seidel/options.hpp>
#include <ksparse/storage/wrap.hpp>
#include <ksparse/support/launch.hpp>
#include <ksparse/support/region.hpp>

namespace ksparse::c {

using Complex = Kokkos::complex<double>;
template <class Scalar>
using Matrix = WrappedCsr<Scalar, int, std::size_t>;

/// Whether the device needs its own copy of an array in this memory.
inline bool needs_copy(const char* argument, int memory) {
  return enumerator(argument, memory, KSPARSE_DEVICE) == KSPARSE_HOST && detail::is_gpu<Space>;
}

/// Refuses a `scalar` that is not the constant for `Scalar`.
template <class Scalar>
void require_scalar(const std::string& argument, int scalar) {
  const auto name = [](bool is_complex) { return is_complex ? "KSPARSE_COMPLEX" : "KSPARSE_REAL"; };
  const bool is_complex = enumerator(argument.c_str(), scalar, KSPARSE_COMPLEX) == KSPARSE_COMPLEX;
  if (is_complex != detail::is_complex<Scalar>) refuse(argument, name(!is_complex), name(is_complex));
}

/// Kokkos aligns a complex number to 16 bytes, and C and Fortran only to 8.
template <class T>
bool is_aligned(const void* data) {
  return reinterpret_cast<std::uintptr_t>(data) % alignof(T) == 0;
}

/// Copies bytes from the caller's `memory` to the device's, and waits.
inline void copy_in(const Space& space, int memory, void* to, const void* from, std::int64_t bytes) {
  const auto copy = memory == KSPARSE_HOST
                        ? detail::copy_and_wait<DefaultDevice, Kokkos::HostSpace, Space, char>
                        : detail::copy_and_wait<DefaultDevice, DefaultDevice, Space, char>;
  copy(space, static_cast<char*>(to), static_cast<const char*>(from), bytes);
}

template <class From, class To>
struct SubtractBase {
  const From* from;
  To* to;
  int base;

  // Unsigned, so that a faulty index cannot overflow. It stays out of range, and set-up refuses it.
  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    to[k] = static_cast<To>(static_cast<std::uint64_t>(from[k]) - base);
  }
};

/// Borrows the arrays that fit as they are, and holds copies of the others.
template <class Scalar>
class ImportedCsr {
 public:
  ImportedCsr(const Space& space, const ksparse_csr& a) : space_(space), a_(a) {
    const detail::Region region("KokkosSparse::import[ETI]");
    require_scalar<Scalar>("a.scalar", a.scalar);
    const bool has_int64 = enumerator("a.offset_type", a.offset_type, KSPARSE_INT64) == KSPARSE_INT64;
    if (a.base != 0 && a.base != 1) refuse("a.base", "0 or 1", std::to_string(a.base));
    require_arrays();
    const std::int64_t offset_count = a.rows > 0 ? a.rows + 1 : 0;
    const std::size_t* offsets = has_int64
                                     ? from_zero<std::size_t, std::size_t>(a.row_offsets, offset_count)
                                     : from_zero<std::int32_t, std::size_t>(a.row_offsets, offset_count);
    matrix_ = wrap_csr(a.rows, a.cols, a.entries, offsets, from_zero<std::int32_t, int>(a.columns, a.entries),
                       on_device<Scalar>(a.values, a.entries));
  }

  const Matrix<Scalar>& matrix() const { return matrix_; }

 private:
  void require_arrays() const {
    constexpr std::int64_t most = std::numeric_limits<int>::max();
    if (a_.rows < 0 || a_.cols < 0 || a_.rows > most || a_.cols > most) {
      refuse("a", "from 0 to " + std::to_string(most) + " rows and columns",
             std::to_string(a_.rows) + " x " + std::to_string(a_.cols));
    }
    const std::int64_t most_entries = a_.offset_type == KSPARSE_INT32 ? most : std::int64_t{1} << 56;
    if (a_.entries < 0 || a_.entries > most_entries)
      refuse("a.entries", "from 0 to " + std::to_string(most_entries), std::to_string(a_.entries));
    if (a_.rows > 0) required("a.row_offsets", static_cast<const char*>(a_.row_offsets));
    if (a_.entries > 0) required("a.columns", a_.columns);
    if (a_.entries > 0) required("a.values", static_cast<const char*>(a_.values));
  }

  template <class T>
  T* allocate(std::int64_t count) {
    return copies_.emplace_back().template reserve<T>("KokkosSparse::import::matrix", space_, count);
  }

  template <class T>
  const T* on_device(const void* array, std::int64_t count) {
    if (!needs_copy("a.memory", a_.memory) && is_aligned<T>(array)) return static_cast<const T*>(array);
    T* copy = allocate<T>(count);
    copy_in(space_, a_.memory, copy, array, count * sizeof(T));
    return copy;
  }

  template <class From, class To>
  const To* from_zero(const void* array, std::int64_t count) {
    const From* given = on_device<From>(array, count);
    if constexpr (std::is_same_v<From, To>) {
      if (a_.base == 0) return given;
    }
    To* indices = allocate<To>(count);
    Kokkos::parallel_for("KokkosSparse::import::indices", detail::range(space_, count),
                         SubtractBase<From, To>{given, indices, a_.base});
    return indices;
  }

  Space space_;
  ksparse_csr a_;
  std::vector<detail::Scratch<DefaultDevice>> copies_;
  Matrix<Scalar> matrix_;
};

/// Calls use(matrix). The library's errors count from 0, and say so to a caller who counts from 1.
template <class Scalar, class Use>
void with_matrix(const Space& space, const ksparse_csr& a, Use use) {
  const ImportedCsr<Scalar> imported(space, a);
  try {
    use(imported.matrix());
  } catch (const DiagonalError& error) {
    if (a.base == 0) throw;
    throw DiagonalError(
        error.what() + (" (row " + std::to_string(error.first_row() + 1)) + ", counted from 1)",
        error.first_row(), error.count());
  } catch (const Error& error) {
    if (a.base == 0 || std::string_view(error.what()).find("row ") == std::string_view::npos) throw;
    throw Error(error.what() + std::string(" (rows, columns and offsets are counted from 0 here)"));
  }
}

}  // namespace ksparse::c
