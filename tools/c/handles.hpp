#pragma once

// What the opaque handles hold: one of the library's objects, for real or for complex numbers.

#include "vectors.hpp"

#include <ksparse/gauss_seidel/gauss_seidel.hpp>
#include <ksparse/multigrid/multigrid.hpp>
#include <ksparse/spmv/plan.hpp>

#include <variant>

namespace ksparse::c {

template <class Object>
struct ScalarIn;
template <template <class> class Kind, class Held>
struct ScalarIn<Kind<Held>> {
  using type = typename Held::non_const_value_type;
};

/// The scalar type of a plan or a preconditioner, or of a reference to one.
template <class Object>
using ScalarOf = typename ScalarIn<std::decay_t<Object>>::type;

/// Sets `*result` to a new handle that holds a Kind<Matrix>. options(Scalar()) gives its options.
template <template <class> class Kind, class Handle, class Options>
void create(const ksparse_csr* a, Options options, Handle*& result) {
  const ksparse_csr& given = required("a", a);
  const Space space = running_space();
  auto handle = std::make_unique<Handle>();
  const auto set_up = [&](auto scalar) {
    using Scalar = decltype(scalar);
    with_matrix<Scalar>(space, given, [&](const Matrix<Scalar>& matrix) {
      handle->object = Kind<Matrix<Scalar>>(space, matrix, options(scalar));
    });
  };
  given.scalar == KSPARSE_COMPLEX ? set_up(Complex()) : set_up(0.0);
  result = handle.release();
}

template <class Handle>
void update_values(Handle& handle, const ksparse_csr* a) {
  const Space space = running_space();
  std::visit(
      [&](auto& object) {
        with_matrix<ScalarOf<decltype(object)>>(
            space, required("a", a), [&](const auto& matrix) { object.update_values(space, matrix); });
      },
      handle.object);
}

}  // namespace ksparse::c

// NOLINTBEGIN(readability-identifier-naming): the C header's names

struct ksparse_plan {
  template <class Scalar>
  using Plan = ksparse::SpmvPlan<ksparse::c::Matrix<Scalar>>;

  std::variant<Plan<double>, Plan<ksparse::c::Complex>> object;
  ksparse::c::VectorRooms rooms;
};

struct ksparse_preconditioner {
  template <class Scalar>
  using Smoother = ksparse::GaussSeidel<ksparse::c::Matrix<Scalar>>;
  template <class Scalar>
  using Multigrid = ksparse::Multigrid<ksparse::c::Matrix<Scalar>>;

  std::variant<Smoother<double>, Smoother<ksparse::c::Complex>, Multigrid<double>,
               Multigrid<ksparse::c::Complex>>
      object;
  ksparse::c::VectorRooms rooms;
};

// NOLINTEND(readability-identifier-naming)
