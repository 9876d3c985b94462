#include "matrix.hpp"

#include "errors.hpp"
#include "ksparse_petsc.h"
#include "local.hpp"

#include <petsc/private/matimpl.h>

#include <utility>

namespace ksparse::petsc {
namespace {

/// A sequential matrix's values as ksparse stores them. The first product after a change makes it again.
struct Copy {
  LocalProduct product;
  PetscObjectState state = -1;        // of the matrix when it was copied
  PetscObjectState owner_state = -1;  // of the parallel matrix whose diagonal block it is, if any
};

PetscErrorCode find_copy(Mat matrix, Copy** copy) {
  constexpr const char* name = "ksparse_copy";
  PetscObject container = nullptr;
  PetscCall(PetscObjectQuery(object_of(matrix), name, &container));
  if (container != nullptr) {
    return PetscContainerGetPointer(reinterpret_cast<PetscContainer>(container),
                                    reinterpret_cast<void**>(copy));
  }
  return guarded([&] { return attach(object_of(matrix), name, *copy = new Copy); });
}

/// z = op(A) x + y, where y may be z or null.
template <Mode mode>
PetscErrorCode multiply_add(Mat matrix, Vec x, Vec y, Vec z) {
  Copy* copy = nullptr;
  PetscObjectState state = 0;
  PetscCall(find_copy(matrix, &copy));
  PetscCall(PetscObjectStateGet(object_of(matrix), &state));
  BorrowedRows rows;
  PetscCall(rows.borrow(matrix));
  if (y != nullptr && y != z) PetscCall(VecCopy(y, z));

  const PetscScalar* input = nullptr;
  PetscScalar* output = nullptr;
  PetscCall(VecGetArrayRead(x, &input));
  PetscCall(y == nullptr ? VecGetArrayWrite(z, &output) : VecGetArray(z, &output));
  PetscCall(guarded([&]() -> PetscErrorCode {
    if (copy->state != state) copy->product.load(rows);
    copy->state = state;
    copy->product.apply(mode, input, y == nullptr ? 0 : 1, output);
    return PETSC_SUCCESS;
  }));
  PetscCall(y == nullptr ? VecRestoreArrayWrite(z, &output) : VecRestoreArray(z, &output));
  PetscCall(VecRestoreArrayRead(x, &input));
  return PetscLogFlops(2.0 * rows.entries());
}

template <Mode mode>
PetscErrorCode multiply(Mat matrix, Vec x, Vec y) {
  return multiply_add<mode>(matrix, x, nullptr, y);
}

struct Products {
  decltype(_MatOps::mult) plain;
  decltype(_MatOps::multadd) adding;
  decltype(_MatOps::multtranspose) transposed;
  decltype(_MatOps::multtransposeadd) transposed_adding;

  /// Gives these to `matrix`, and returns those that it had.
  Products install(Mat matrix) const {
    return {std::exchange(matrix->ops->mult, plain), std::exchange(matrix->ops->multadd, adding),
            std::exchange(matrix->ops->multtranspose, transposed),
            std::exchange(matrix->ops->multtransposeadd, transposed_adding)};
  }
};

constexpr Products sequential_products{multiply<Mode::normal>, multiply_add<Mode::normal>,
                                       multiply<Mode::transpose>, multiply_add<Mode::transpose>};
Products mpiaij_products{};  // PETSc does not export them by name

/// Runs MPIAIJ's own product, which overlaps the scatter with the diagonal block's. The block has our
/// products only meanwhile, since PETSc replaces it at will and changes its values without always marking it.
template <auto product, class... Vectors>
PetscErrorCode multiply_in_parallel(Mat matrix, Vectors... vectors) {
  Mat block = nullptr;
  Copy* copy = nullptr;
  PetscObjectState state = 0;
  PetscCall(MatMPIAIJGetSeqAIJ(matrix, &block, nullptr, nullptr));
  PetscCall(find_copy(block, &copy));
  PetscCall(PetscObjectStateGet(object_of(matrix), &state));
  if (std::exchange(copy->owner_state, state) != state) copy->state = -1;
  const Products own = sequential_products.install(block);
  const PetscErrorCode code = (mpiaij_products.*product)(matrix, vectors...);
  own.install(block);
  PetscCall(code);
  return PETSC_SUCCESS;
}

constexpr Products parallel_products{multiply_in_parallel<&Products::plain, Vec, Vec>,
                                     multiply_in_parallel<&Products::adding, Vec, Vec, Vec>,
                                     multiply_in_parallel<&Products::transposed, Vec, Vec>,
                                     multiply_in_parallel<&Products::transposed_adding, Vec, Vec, Vec>};

template <bool parallel>
struct Subtype {
  static constexpr MatType base = parallel ? MATMPIAIJ : MATSEQAIJ;
  static constexpr MatType name = parallel ? MATMPIAIJKSPARSE : MATSEQAIJKSPARSE;
  static constexpr const char* converter =
      parallel ? "MatConvert_mpiaij_mpiaijksparse_C" : "MatConvert_seqaij_seqaijksparse_C";
  static inline PetscErrorCode (*retrieve_base_values)(Mat) = nullptr;

  /// PETSc's own changes the values without marking the matrix.
  static PetscErrorCode retrieve_values(Mat matrix) {
    PetscCall(retrieve_base_values(matrix));
    return PetscObjectStateIncrease(object_of(matrix));
  }

  static PetscErrorCode derive(Mat matrix) {
    if (retrieve_base_values == nullptr) {
      PetscCall(PetscObjectQueryFunction(object_of(matrix), "MatRetrieveValues_C", &retrieve_base_values));
    }
    PetscCall(PetscObjectComposeFunction(object_of(matrix), "MatRetrieveValues_C", retrieve_values));
    if constexpr (parallel) {
      mpiaij_products = parallel_products.install(matrix);
    } else {
      sequential_products.install(matrix);
    }
    return PetscObjectChangeTypeName(object_of(matrix), name);
  }

  static PetscErrorCode convert(Mat from, MatType /*type*/, MatReuse reuse, Mat* to) {
    if (reuse == MAT_REUSE_MATRIX) return MatCopy(from, *to, SAME_NONZERO_PATTERN);
    if (reuse == MAT_INITIAL_MATRIX) PetscCall(MatDuplicate(from, MAT_COPY_VALUES, to));
    return derive(*to);
  }

  static PetscErrorCode create(Mat matrix) {
    PetscCall(MatSetType(matrix, base));
    // MatConvert looks for this in a new matrix of the wanted type.
    PetscCall(PetscObjectComposeFunction(object_of(matrix), converter, convert));
    return derive(matrix);
  }
};

}  // namespace

PetscErrorCode create_sequential_matrix(Mat matrix) { return Subtype<false>::create(matrix); }
PetscErrorCode create_parallel_matrix(Mat matrix) { return Subtype<true>::create(matrix); }

}  // namespace ksparse::petsc
