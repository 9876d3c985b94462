#include "products.hpp"

#include "errors.hpp"
#include "local.hpp"
#include "runtime.hpp"
#include "short_rows.hpp"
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
  std::optional<ShortRows> short_rows;             // until the states change
  std::array<PetscObjectState, 2> states{-1, -1};  // of the matrix, and of the one whose block it is
  bool is_current = false;
  int products = 0;  // PETSc's own, since the states changed
};

/// `owner` is the parallel matrix whose block this is, or else `block` itself.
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
PetscErrorCode decide_on_plan(Mat owner, Mode mode, Copy& copy, bool* is_planned) {
  PetscObject level = nullptr;
  PetscCall(PetscObjectQuery(object_of(owner), level_mark, &level));
  if (copy.planning == Planning::always) {
    *is_planned = true;
  } else if (level != nullptr && copy.planning == Planning::automatic) {
    copy.product.reset();
    copy.runner = {};
    *is_planned = copy.is_current = false;
  } else {
    const int wait = copy.product ? products_before_refresh : products_before_set_up;
    *is_planned = mode == Mode::normal && owner->rmap->N == owner->cmap->N &&
                  (copy.is_current || ++copy.products > wait);
  }
  return PETSC_SUCCESS;
}

PetscErrorCode load_short_rows(Mat block, Copy& copy) {
  BorrowedRows rows;
  PetscCall(rows.borrow(block));
  ShortRows found;
  found.load(rows.on_host());
  if (found.is_loaded()) PetscCall(PetscInfo(block, "ksparse: short rows are multiplied entry by entry\n"));
  copy.short_rows = std::move(found);
  return PETSC_SUCCESS;
}

/// z = op(A) x + y, where y may be z or null.
template <Mode mode>
PetscErrorCode multiply_add_by_entries(Mat block, Vec x, Vec y, Vec z) {
  Copy* copy = nullptr;
  BorrowedRows rows;
  const PetscScalar* input = nullptr;
  PetscScalar* output = nullptr;
  PetscCall(find_copy(block, block, &copy));
  PetscCall(rows.borrow(block));
  if (y != z) PetscCall(y == nullptr ? VecSet(z, 0) : VecCopy(y, z));
  PetscCall(VecGetArrayRead(x, &input));
  PetscCall(VecGetArray(z, &output));
  copy->short_rows->add_product(rows.on_host(), mode, reinterpret_cast<const Scalar*>(input),
                                reinterpret_cast<Scalar*>(output));
  PetscCall(VecRestoreArray(z, &output));
  PetscCall(VecRestoreArrayRead(x, &input));
  return PetscLogFlops(2.0 * rows.entries);
}

/// The same.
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

template <auto multiply_add>
PetscErrorCode multiply_only(Mat block, Vec x, Vec y) {
  return multiply_add(block, x, nullptr, y);
}

struct Products {
  decltype(_MatOps::mult) plain;
  decltype(_MatOps::multadd) adding;
  decltype(_MatOps::multtranspose) transposed;
  decltype(_MatOps::multtransposeadd) transposed_adding;

  /// Gives these to `matrix`, and returns those that it had. Without any, it changes nothing.
  Products install(Mat matrix) const {
    if (plain == nullptr) return {};
    return {std::exchange(matrix->ops->mult, plain), std::exchange(matrix->ops->multadd, adding),
            std::exchange(matrix->ops->multtranspose, transposed),
            std::exchange(matrix->ops->multtransposeadd, transposed_adding)};
  }
};

template <auto normal, auto transposed>
constexpr Products products_from{multiply_only<normal>, normal, multiply_only<transposed>, transposed};

// PETSc does not export these by name.
Products seqaij_products{};
Products mpiaij_products{};

enum class Block { diagonal, off_diagonal };

/// Leaves `chosen` empty if PETSc's own product is to run.
PetscErrorCode choose_products(Mat owner, Mat block, Block which, Mode mode, Products* chosen) {
  Copy* copy = nullptr;
  // PETSc changes the values of a block without always marking the block.
  std::array<PetscObjectState, 2> states{};
  PetscCall(find_copy(owner, block, &copy));
  PetscCall(PetscObjectStateGet(object_of(block), &states[0]));
  PetscCall(PetscObjectStateGet(object_of(owner), &states[1]));
  if (std::exchange(copy->states, states) != states) {
    copy->short_rows.reset();
    copy->is_current = false;
    copy->products = 0;
  }
  bool is_planned = false;
  if (which == Block::diagonal) PetscCall(decide_on_plan(owner, mode, *copy, &is_planned));
  if (is_planned) {
    *chosen = products_from<multiply_add_by_plan<Mode::normal>, multiply_add_by_plan<Mode::transpose>>;
  } else if (which == Block::off_diagonal || owner->rmap->N != owner->cmap->N) {
    // An operator's own short rows are mostly a stencil's, whose ends are predicted.
    if (!copy->short_rows) PetscCall(guarded([&] { return load_short_rows(block, *copy); }));
    if (copy->short_rows->is_loaded())
      *chosen =
          products_from<multiply_add_by_entries<Mode::normal>, multiply_add_by_entries<Mode::transpose>>;
  }
  return PETSC_SUCCESS;
}

template <bool parallel, auto product, Mode mode, class... Vectors>
PetscErrorCode multiply(Mat matrix, Vectors... vectors) {
  Mat diagonal = matrix;
  Mat off_diagonal = nullptr;
  Products for_diagonal{};
  Products for_off_diagonal{};
  if (parallel) PetscCall(MatMPIAIJGetSeqAIJ(matrix, &diagonal, &off_diagonal, nullptr));
  PetscCall(choose_products(matrix, diagonal, Block::diagonal, mode, &for_diagonal));
  if (!parallel)
    return ((for_diagonal.plain != nullptr ? for_diagonal : seqaij_products).*product)(matrix, vectors...);
  PetscCall(choose_products(matrix, off_diagonal, Block::off_diagonal, mode, &for_off_diagonal));
  // MPIAIJ's own product overlaps the scatter with the diagonal block's. The blocks have our products only
  // meanwhile, since PETSc replaces them at will.
  const std::array own{for_diagonal.install(diagonal), for_off_diagonal.install(off_diagonal)};
  const PetscErrorCode code = (mpiaij_products.*product)(matrix, vectors...);
  own[0].install(diagonal);
  own[1].install(off_diagonal);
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
