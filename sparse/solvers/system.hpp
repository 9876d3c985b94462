#pragma once

#include <ksparse/solvers/options.hpp>
#include <ksparse/support/vectors.hpp>

namespace ksparse::detail {

/// The caller's system, without its types. The maps take contiguous vectors, as many as b has.
template <class Scalar, class Device>
struct System {
  using Map = std::function<void(Scalar* in, Scalar* out)>;

  const SpaceOf<Device>& space;
  Map multiply;
  Map precondition;
  Vectors<const Scalar> b;
  Vectors<Scalar> x;
  const SolveOptions& options;
  bool has_preconditioner;
  /// Writes the magnitudes of the operator's diagonal. Empty if they are not known.
  std::function<void(double* sizes)> read_diagonal;
};

/// The vectors of an option, which must be like x but for their number.
template <class Scalar, class Device>
Vectors<const Scalar> vectors_like_x(const char* function, const char* argument, const AnyView& view,
                                     std::int64_t rows) {
  const AnyView::Description& given = view.description();
  if (*given.scalar != typeid(Scalar) || *given.memory_space != typeid(typename Device::memory_space))
    refuse(function, argument, "a View with the scalar type and the memory space of x", "another");
  const Vectors<const Scalar> vectors{static_cast<const Scalar*>(given.data), given.rows, given.count,
                                      given.row_stride, given.stride};
  require_shape(function, argument, vectors, rows, given.count);
  return vectors;
}

}  // namespace ksparse::detail
