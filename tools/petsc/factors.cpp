#include "factors.hpp"

#include <numeric>

namespace ksparse::petsc {
namespace {

/// A matrix's blocks on this rank. A sequential matrix has no `others`.
PetscErrorCode borrow_blocks(Mat matrix, BorrowedRows& own, BorrowedRows& others, const PetscInt** ghosts) {
  PetscBool is_parallel = PETSC_FALSE;
  PetscCall(PetscObjectBaseTypeCompare(object_of(matrix), MATMPIAIJ, &is_parallel));
  if (!is_parallel) return own.borrow(matrix);
  Mat diagonal = nullptr;
  Mat coupling = nullptr;
  PetscCall(MatMPIAIJGetSeqAIJ(matrix, &diagonal, &coupling, ghosts));
  PetscCall(own.borrow(diagonal));
  return others.borrow(coupling);
}

/// Collective. The rows with these global numbers, with global columns.
PetscErrorCode fetch_rows(Mat matrix, PetscInt count, const PetscInt* numbers, BorrowedRows& rows) {
  PetscMPIInt ranks = 0;
  PetscCallMPI(MPI_Comm_size(comm_of(matrix), &ranks));
  if (ranks == 1) return PETSC_SUCCESS;
  PetscInt cols = 0;
  IS wanted = nullptr;
  IS all = nullptr;
  Mat* fetched = nullptr;
  PetscCall(MatGetSize(matrix, nullptr, &cols));
  PetscCall(ISCreateGeneral(PETSC_COMM_SELF, count, numbers, PETSC_USE_POINTER, &wanted));
  PetscCall(ISCreateStride(PETSC_COMM_SELF, cols, 0, 1, &all));
  PetscCall(ISSetIdentity(all));
  PetscCall(MatCreateSubMatrices(matrix, 1, &wanted, &all, MAT_INITIAL_MATRIX, &fetched));
  PetscCall(rows.borrow(fetched[0]));
  PetscCall(MatDestroySubMatrices(1, &fetched));
  PetscCall(ISDestroy(&all));
  return ISDestroy(&wanted);
}

}  // namespace

template <class Number>
void GatheredFactors::append(const Rows& from, PetscInt row, Number number) {
  if (from.entries == 0) return;
  for (PetscInt k = from.offsets[row]; k < from.offsets[row + 1]; ++k) {
    columns_.push_back(number(from.columns[k]));
    values_.push_back(from.values[k]);
  }
}

PetscErrorCode GatheredFactors::gather(Mat given_a, Mat given_p) {
  BorrowedRows other_p;
  BorrowedRows ghost_p;
  const PetscInt* fine_ghosts = nullptr;
  const PetscInt* coarse_ghosts = nullptr;
  PetscInt first = 0;
  PetscCall(borrow_blocks(given_a, own_a_, other_a_, &fine_ghosts));
  PetscCall(borrow_blocks(given_p, own_p_, other_p, &coarse_ghosts));
  PetscCall(fetch_rows(given_p, other_a_.cols, fine_ghosts, ghost_p));
  PetscCall(MatGetOwnershipRangeColumn(given_p, &first, nullptr));
  own = own_a_.on_host();
  others = other_a_.on_host();
  p = own_p_.on_host();
  const Rows coupling = other_p.on_host();
  const Rows ghosts = ghost_p.on_host();

  const auto is_foreign = [&](PetscInt column) { return column < first || column >= first + p.cols; };
  std::vector<PetscInt> foreign(coarse_ghosts, coarse_ghosts + coupling.cols);
  std::copy_if(ghosts.columns, ghosts.columns + ghosts.entries, std::back_inserter(foreign), is_foreign);
  auto count = static_cast<PetscInt>(foreign.size());
  PetscCall(PetscSortRemoveDupsInt(&count, foreign.data()));
  foreign.resize(count);
  const auto rank_of = [&](PetscInt column) {
    return static_cast<PetscInt>(std::lower_bound(foreign.begin(), foreign.end(), column) - foreign.begin());
  };
  const PetscInt before = rank_of(first);
  coarse = foreign;
  const auto own_numbers = coarse.insert(coarse.begin() + before, p.cols, 0);
  std::iota(own_numbers, own_numbers + p.cols, first);
  if (ghosts.count == 0 && foreign.empty()) return PETSC_SUCCESS;

  const auto from_global = [&](PetscInt column) {
    return is_foreign(column) ? rank_of(column) + (column < first ? 0 : p.cols) : before + column - first;
  };
  std::vector<PetscInt> of_ghosts(coupling.cols);
  std::transform(coarse_ghosts, coarse_ghosts + coupling.cols, of_ghosts.begin(), from_global);

  const PetscInt entries = p.entries + coupling.entries + ghosts.entries;
  columns_.reserve(entries);
  values_.reserve(entries);
  offsets_.resize(p.count + ghosts.count + std::size_t{1});
  for (PetscInt row = 0; row < p.count + ghosts.count; ++row) {
    if (row < p.count) {
      append(p, row, [&](PetscInt column) { return before + column; });
      append(coupling, row, [&](PetscInt column) { return of_ghosts[column]; });
    } else {
      append(ghosts, row - p.count, from_global);
    }
    offsets_[row + 1] = static_cast<PetscInt>(columns_.size());
  }
  p = {
      p.count + ghosts.count, static_cast<PetscInt>(coarse.size()), entries, offsets_.data(), columns_.data(),
      values_.data()};
  return PETSC_SUCCESS;
}

}  // namespace ksparse::petsc
