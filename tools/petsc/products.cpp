#include "products.hpp"

#include "errors.hpp"
#include "local.hpp"
#include "runtime.hpp"
#include "vectors.hpp"

#include <petsc/private/matimpl.h>

#include <array>
#include <optional>
#include <utility>

namespace ksparse::petsc {
namespace {

enum class Planning { automatic, square, always };
constexpr std::array plannings{"auto", "square", "always"};

// A set-up takes as long as 8 to 15 of PETSc's products, and a refresh 2 or 3. To wait for that many keeps
// the loss small if no more follow. It also passes over the 10 with which GAMG estimates an eigenvalue.
constexpr int products_before_set_up = 16;
constexpr int products_before_refresh = 3;

constexpr const char* level_mark = "ksparse_level";

/// A sequential matrix's values as ksparse stores them.
struct Copy {
  Planning planning = Planning::automatic;
  std::optional<LocalProduct> product;
  VectorRunner runner;
  std::array<PetscObjectState, 2> states{-1, -1};  // of the matrix, and of the one whose diagonal block it is
  bool is_current = false;
  int products = 0;  // PETSc's own, since the states changed
};

/// `owner` is the parallel matrix whose diagonal block this is, or else `block` itself.
PetscErrorCode find_copy(Mat owner, Mat block, Copy** copy) {
  constexpr const char* name = "ksparse_copy";
  PetscObject container = nullptr;
  PetscCall(PetscObjectQuery(object_of(block), name, &container));
  if (container != nullptr) {
    return PetscContainerGetPointer(reinterpret_cast<PetscContainer>(container),
                                    reinterpret_cast<void**>(copy));
  }
  PetscInt planning = 0;
  PetscCall(PetscOptionsGetEList(object_of(owner)->options, object_of(owner)->prefix, "-mat_ksparse_plan",
                                 plannings.data(), plannings.size(), &planning, nullptr));
  return guarded([&] {
    *copy = new Copy;
    (*copy)->planning = static_cast<Planning>(planning);
    return attach(object_of(block), name, *copy);
  });
}

/// Whether this product runs a plan. A stored transpose, and the plan of a rectangular matrix such as a
/// prolongator, gain too little for their memory.
PetscErrorCode decide(Mat owner, Mat block, Mode mode, bool* is_planned) {
  Copy* copy = nullptr;
  PetscObject level = nullptr;
  // PETSc changes the values of a diagonal block without always marking the block.
  std::array<PetscObjectState, 2> states{};
  PetscCall(find_copy(owner, block, &copy));
  PetscCall(PetscObjectQuery(object_of(owner), level_mark, &level));
  PetscCall(PetscObjectStateGet(object_of(block), &states[0]));
  PetscCall(PetscObjectStateGet(object_of(owner), &states[1]));
  if (std::exchange(copy->states, states) != states) {
    copy->is_current = false;
    copy->products = 0;
  }
  if (copy->planning == Planning::always) {
    *is_planned = true;
  } else if (level != nullptr && copy->planning == Planning::automatic) {
    copy->product.reset();
    copy->runner = {};
    *is_planned = copy->is_current = false;
  } else {
    const int wait = copy->product ? products_before_refresh : products_before_set_up;
    *is_planned = mode == Mode::normal && owner->rmap->N == owner->cmap->N &&
                  (copy->is_current || ++copy->products > wait);
  }
  return PETSC_SUCCESS;
}

/// z = op(A) x + y, where y may be z or null.
template <Mode mode>
PetscErrorCode multiply_add_by_plan(Mat block, Vec x, Vec y, Vec z) {
  Copy* copy = nullptr;
  PetscCall(find_copy(block, block, &copy));
  BorrowedRows rows;
  PetscCall(rows.borrow(block));
  if (y != nullptr && y != z) PetscCall(VecCopy(y, z));

  PetscCall(guarded([&]() -> PetscErrorCode {
    if (copy->is_current) return PETSC_SUCCESS;
    start_kokkos();
    rows.reach();
    if (!copy->product) copy->product.emplace();
    copy->product->load(rows);
    copy->is_current = true;
    return PETSC_SUCCESS;
  }));
  PetscCall(copy->runner.run(x, nullptr, z, y == nullptr ? Access::overwrite : Access::update,
                             [&](const VectorRunner::Arrays& arrays) {
                               copy->product->apply(mode, arrays.input, y == nullptr ? 0 : 1, arrays.output);
                             }));
  return PetscLogFlops(2.0 * rows.entries);
}

template <Mode mode>
PetscErrorCode multiply_by_plan(Mat block, Vec x, Vec y) {
  return multiply_add_by_plan<mode>(block, x, nullptr, y);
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

constexpr Products planned_products{multiply_by_plan<Mode::normal>, multiply_add_by_plan<Mode::normal>,
                                    multiply_by_plan<Mode::transpose>, multiply_add_by_plan<Mode::transpose>};
// PETSc does not export these by name.
Products seqaij_products{};
Products mpiaij_products{};

template <bool parallel, auto product, Mode mode, class... Vectors>
PetscErrorCode multiply(Mat matrix, Vectors... vectors) {
  Mat block = matrix;
  if (parallel) PetscCall(MatMPIAIJGetSeqAIJ(matrix, &block, nullptr, nullptr));
  bool is_planned = false;
  PetscCall(decide(matrix, block, mode, &is_planned));
  if (!is_planned) return ((parallel ? mpiaij_products : seqaij_products).*product)(matrix, vectors...);
  if (!parallel) return (planned_products.*product)(matrix, vectors...);
  // MPIAIJ's own product overlaps the scatter with the diagonal block's. The block has our products only
  // meanwhile, since PETSc replaces it at will.
  const Products own = planned_products.install(block);
  const PetscErrorCode code = (mpiaij_products.*product)(matrix, vectors...);
  own.install(block);
  PetscCall(code);
  return PETSC_SUCCESS;
}

template <bool parallel>
constexpr Products our_products{
    multiply<parallel, &Products::plain, Mode::normal, Vec, Vec>,
    multiply<parallel, &Products::adding, Mode::normal, Vec, Vec, Vec>,
    multiply<parallel, &Products::transposed, Mode::transpose, Vec, Vec>,
    multiply<parallel, &Products::transposed_adding, Mode::transpose, Vec, Vec, Vec>};

}  // namespace

void install_products(Mat matrix, bool is_parallel) {
  const Products own = (is_parallel ? our_products<true> : our_products<false>).install(matrix);
  // The first matrix is always a new one, which MatSetType has just given the base type.
  Products& base = is_parallel ? mpiaij_products : seqaij_products;
  if (base.plain == nullptr) base = own;
}

void remove_products(Mat matrix, bool is_parallel) {
  (is_parallel ? mpiaij_products : seqaij_products).install(matrix);
}

PetscErrorCode mark_as_level(Mat matrix) {
  return guarded([&] { return attach(object_of(matrix), level_mark, new bool(true)); });
}

}  // namespace ksparse::petsc
