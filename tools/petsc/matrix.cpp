#include "matrix.hpp"

#include "errors.hpp"
#include "ksparse_petsc.h"
#include "products.hpp"
#include "ptap.hpp"

#include <petsc/private/matimpl.h>

#include <string>
#include <vector>

namespace ksparse::petsc {
namespace {

std::string converter_name(const std::string& from, const std::string& to) {
  return "MatConvert_" + from + "_" + to + "_C";
}

/// The types for which `matrix` holds a converter from the type `from`.
PetscErrorCode find_targets(Mat matrix, const std::string& from, std::vector<std::string>& targets) {
  const std::string start = "MatConvert_" + from + "_";
  const char** names = nullptr;
  int count = 0;
  PetscCall(PetscFunctionListGet(object_of(matrix)->qlist, &names, &count));
  for (int k = 0; k < count && names[k] != nullptr; ++k) {
    const std::string name = names[k];
    if (name.rfind(start, 0) == 0)
      targets.push_back(name.substr(start.size(), name.rfind('_') - start.size()));
  }
  return PetscFree(names);
}

template <bool parallel>
struct Subtype {
  static constexpr MatType base = parallel ? MATMPIAIJ : MATSEQAIJ;
  static constexpr MatType name = parallel ? MATMPIAIJKSPARSE : MATSEQAIJKSPARSE;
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
    // MatConvert finds a converter by the exact names of both types.
    std::vector<std::string> targets{base};
    PetscCall(find_targets(matrix, base, targets));
    for (const std::string& target : targets) {
      if (target == name) continue;
      PetscCall(PetscObjectComposeFunction(object_of(matrix), converter_name(name, target).c_str(),
                                           convert_from_ours));
    }
    install_products(matrix, parallel);
    PetscCall(install_ptap(matrix, parallel));
    return PetscObjectChangeTypeName(object_of(matrix), name);
  }

  static PetscErrorCode convert_to_ours(Mat from, MatType /*type*/, MatReuse reuse, Mat* to) {
    if (reuse == MAT_REUSE_MATRIX) return MatCopy(from, *to, SAME_NONZERO_PATTERN);
    if (reuse == MAT_INITIAL_MATRIX) PetscCall(MatDuplicate(from, MAT_COPY_VALUES, to));
    return guarded([&] { return derive(*to); });
  }

  /// The matrix has its base type while PETSc converts it.
  static PetscErrorCode convert_from_ours(Mat from, MatType type, MatReuse reuse, Mat* to) {
    remove_products(from, parallel);
    PetscCall(remove_ptap(from, parallel));
    PetscCall(PetscObjectChangeTypeName(object_of(from), base));
    const PetscErrorCode code = MatConvert(from, type, reuse, to);
    if (reuse != MAT_INPLACE_MATRIX || code != PETSC_SUCCESS)
      PetscCall(guarded([&] { return derive(from); }));
    PetscCall(code);
    return PETSC_SUCCESS;
  }

  static PetscErrorCode create(Mat matrix) {
    PetscCall(MatSetType(matrix, base));
    return guarded([&]() -> PetscErrorCode {
      // MatConvert looks for this in a new matrix of the wanted type.
      PetscCall(
          PetscObjectComposeFunction(object_of(matrix), converter_name(base, name).c_str(), convert_to_ours));
      return derive(matrix);
    });
  }
};

}  // namespace

PetscErrorCode create_sequential_matrix(Mat matrix) { return Subtype<false>::create(matrix); }
PetscErrorCode create_parallel_matrix(Mat matrix) { return Subtype<true>::create(matrix); }

}  // namespace ksparse::petsc
