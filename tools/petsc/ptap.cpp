#include "ptap.hpp"

#include "errors.hpp"
#include "factors.hpp"
#include "runtime.hpp"

#include <petsc/private/matimpl.h>
#include <ksparse/support/region.hpp>

#include <array>
#include <utility>

namespace ksparse::petsc {
namespace {

PetscErrorCode compute(const Mat_Product& product, RowGroups& groups) {
  PetscInt width = 1;
  GatheredFactors factors;
  PetscCall(MatGetBlockSizes(product.B, nullptr, &width));
  PetscCall(factors.gather(product.A, product.B));
  start_kokkos();
  const detail::Region region("KokkosSparse::petsc::ptap");
  groups = galerkin_product(factors, width);
  return PetscInfo(product.A, "ksparse: MatPtAP in groups of %d rows\n", static_cast<int>(groups.height));
}

/// A row has room for this rank's entries, and in both its blocks for all that other ranks send.
PetscErrorCode preallocate(Mat result, const RowGroups& groups) {
  Mat p = result->product->B;
  PetscLayout rows = p->cmap;
  Vec sent = nullptr;
  PetscCall(MatCreateVecs(p, &sent, nullptr));
  std::vector<PetscInt> own(rows->n + std::size_t{1});
  std::vector<PetscInt> others(own.size());
  for (std::size_t k = 0; k < groups.rows.size(); ++k) {
    const PetscInt row = groups.rows[k];
    const PetscInt* begin = groups.columns.data() + groups.offsets[k / groups.height];
    const PetscInt* end = groups.columns.data() + groups.offsets[k / groups.height + 1];
    const auto length = static_cast<PetscInt>(end - begin);
    if (row >= rows->rstart && row < rows->rend) {
      own[row - rows->rstart] = static_cast<PetscInt>(std::count_if(
          begin, end, [&](PetscInt column) { return column >= rows->rstart && column < rows->rend; }));
      others[row - rows->rstart] = length - own[row - rows->rstart];
    } else {
      PetscCall(VecSetValue(sent, row, static_cast<PetscReal>(length), ADD_VALUES));
    }
  }
  const PetscScalar* received = nullptr;
  PetscCall(VecAssemblyBegin(sent));
  PetscCall(VecAssemblyEnd(sent));
  PetscCall(VecGetArrayRead(sent, &received));
  for (PetscInt row = 0; row < rows->n; ++row) {
    const auto more = static_cast<PetscInt>(PetscRealPart(received[row]));
    own[row] = std::min(own[row] + more, rows->n);
    others[row] = std::min(others[row] + more, rows->N - rows->n);
  }
  PetscCall(VecRestoreArrayRead(sent, &received));
  PetscCall(VecDestroy(&sent));

  PetscCall(MatSetSizes(result, rows->n, rows->n, rows->N, rows->N));
  if (rows->bs > 1) PetscCall(MatSetBlockSize(result, rows->bs));
  PetscCall(MatSetType(result, object_of(p)->type_name));
  PetscCall(MatSeqAIJSetPreallocation(result, 0, own.data()));
  PetscCall(MatMPIAIJSetPreallocation(result, 0, own.data(), 0, others.data()));
  return MatSetOption(result, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE);
}

/// It keeps nothing for the next call, which finds the pattern again.
PetscErrorCode fill_product(Mat result) {
  return guarded([&]() -> PetscErrorCode {
    RowGroups groups;
    PetscCall(compute(*result->product, groups));
    PetscCall(result->preallocated ? MatZeroEntries(result) : preallocate(result, groups));
    for (std::size_t k = 0; k + 1 < groups.offsets.size(); ++k) {
      const std::size_t first = groups.offsets[k];
      PetscCall(MatSetValues(result, groups.height, &groups.rows[k * groups.height],
                             static_cast<PetscInt>(groups.offsets[k + 1] - first), &groups.columns[first],
                             reinterpret_cast<const PetscScalar*>(&groups.values[first * groups.height]),
                             ADD_VALUES));
    }
    PetscCall(MatAssemblyBegin(result, MAT_FINAL_ASSEMBLY));
    return MatAssemblyEnd(result, MAT_FINAL_ASSEMBLY);
  });
}

/// MatPtAP has the values at its symbolic phase, so that leaves nothing to the first numeric one.
PetscErrorCode start_product(Mat result) {
  PetscCall(fill_product(result));
  result->ops->productnumeric = [](Mat own) -> PetscErrorCode {
    own->ops->productnumeric = fill_product;
    return PETSC_SUCCESS;
  };
  return PETSC_SUCCESS;
}

using Chooser = PetscErrorCode (*)(Mat);
std::array<Chooser, 2> base_choosers{};  // of seqaij and mpiaij, which PETSc does not export by name
constexpr const char* for_mixed_types = "MatProductSetFromOptions_anytype_C";

/// PETSc calls this if all the factors have our type.
template <bool parallel>
PetscErrorCode choose_product(Mat result) {
  PetscCall(base_choosers[parallel](result));
  const Mat_Product& product = *result->product;
  if (product.type != MATPRODUCT_PtAP || !product.api_user || result->preallocated || !product.A->assembled ||
      !product.B->assembled)
    return PETSC_SUCCESS;
  PetscBool has_algorithm = PETSC_FALSE;
  PetscBool rows_fit = PETSC_FALSE;
  PetscBool cols_fit = PETSC_FALSE;
  PetscCall(PetscOptionsHasName(object_of(result)->options, object_of(result)->prefix, "-matptap_via",
                                &has_algorithm));
  PetscCall(PetscLayoutCompare(product.A->rmap, product.B->rmap, &rows_fit));
  PetscCall(PetscLayoutCompare(product.A->cmap, product.B->rmap, &cols_fit));
  if (!has_algorithm && rows_fit && cols_fit) result->ops->productsymbolic = start_product;
  return PETSC_SUCCESS;
}

/// Otherwise it calls this, which does what PETSc would with aij in place of our type.
template <bool parallel>
PetscErrorCode choose_mixed_product(Mat result) {
  const Mat_Product& product = *result->product;
  Chooser chosen = nullptr;
  bool all_are_aij = true;
  for (Mat factor : {product.A, product.B, product.type == MATPRODUCT_ABC ? product.C : product.B}) {
    const Chooser own = factor->ops->productsetfromoptions;
    if (own == choose_product<parallel> || own == base_choosers[parallel]) continue;
    all_are_aij = false;
    if (chosen == nullptr) PetscCall(PetscObjectQueryFunction(object_of(factor), for_mixed_types, &chosen));
    if (chosen == choose_mixed_product<false> || chosen == choose_mixed_product<true>) chosen = nullptr;
  }
  if (all_are_aij) chosen = base_choosers[parallel];
  return chosen != nullptr ? chosen(result) : PETSC_SUCCESS;
}

}  // namespace

PetscErrorCode install_ptap(Mat matrix, bool is_parallel) {
  const Chooser own = std::exchange(matrix->ops->productsetfromoptions,
                                    is_parallel ? choose_product<true> : choose_product<false>);
  // The first matrix is always a new one, which MatSetType has just given the base type.
  if (base_choosers[is_parallel] == nullptr) base_choosers[is_parallel] = own;
  const Chooser mixed = is_parallel ? choose_mixed_product<true> : choose_mixed_product<false>;
  return PetscObjectComposeFunction(object_of(matrix), for_mixed_types, mixed);
}

PetscErrorCode remove_ptap(Mat matrix, bool is_parallel) {
  matrix->ops->productsetfromoptions = base_choosers[is_parallel];
  return PetscObjectComposeFunction(object_of(matrix), for_mixed_types, Chooser());
}

}  // namespace ksparse::petsc
