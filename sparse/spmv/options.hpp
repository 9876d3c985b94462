#pragma once

#include <ksparse/choice/storage.hpp>

namespace ksparse {

/// op(A) in y = alpha op(A) x + beta y: N, T, C and H.
enum class Mode { normal, transpose, conjugate, conjugate_transpose };

/// Whose code a plan runs. A vendor's is there only if it was found when ksparse was built.
enum class SpmvBackend { native, cusparse, mkl };

struct SpmvOptions {
  SpmvBackend backend = SpmvBackend::native;
  /// Builds the stored transpose at set-up. Otherwise the first transposed product does, and waits for it.
  bool prepare_transpose = false;
  /// A storage that does not fit the matrix is refused. A vendor's is CSR.
  StorageKind storage = StorageKind::automatic;
  /// If not empty, each call runs in the region KokkosSparse::named[name].
  std::string name{};
};

namespace detail {

constexpr bool is_transposed(Mode mode) {
  return mode == Mode::transpose || mode == Mode::conjugate_transpose;
}
constexpr bool is_conjugated(Mode mode) {
  return mode == Mode::conjugate || mode == Mode::conjugate_transpose;
}
constexpr const char* letter_of(Mode mode) {
  return mode == Mode::normal ? "N" : mode == Mode::transpose ? "T" : mode == Mode::conjugate ? "C" : "H";
}

}  // namespace detail
}  // namespace ksparse
