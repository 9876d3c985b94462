// The preconditioner against PCSOR, which sweeps in the same order as the sequential kind.

#include <array>
#include <cmath>

#include "solver.hpp"

namespace {

const std::string sequential = "-pc_type ksparse -pc_ksparse_kind sequential ";
const std::string sor = "-pc_type sor -mat_no_inode ";

void expect_same_application(const Solver& ours, const Solver& theirs, const std::string& when) {
  const Vector b(1);
  const Vector found(2);
  const Vector expected(3);
  ok(PCApply(ours.pc, b, found));
  ok(PCApply(theirs.pc, b, expected));
  expect_equal(found, expected, "PCApply agrees " + when);
}

void expect_same_iterations(const Solver& ours, const Solver& theirs, const std::string& when) {
  for (const PetscBool guess : {PETSC_FALSE, PETSC_TRUE}) {
    const Vector b(1);
    const Vector found(2);
    const Vector expected(2);
    ok(KSPSetInitialGuessNonzero(ours.ksp, guess));
    ok(KSPSetInitialGuessNonzero(theirs.ksp, guess));
    ok(KSPSolve(ours.ksp, b, found));
    ok(KSPSolve(theirs.ksp, b, expected));
    expect_equal(found, expected, (guess ? "Richardson from a guess agrees " : "Richardson agrees ") + when);
  }
}

void sweeps_equal_those_of_sor() {
  Mat a = make_matrix(MATAIJ);
  for (const std::string sweep : {"forward", "backward", "symmetric"}) {
    const std::array<std::pair<const char*, const char*>, 3> counts{
        {{"", ""},
         {"-pc_ksparse_its 2 -pc_ksparse_lits 3", "-pc_sor_its 2 -pc_sor_lits 3"},
         {"-pc_ksparse_omega 1.3", "-pc_sor_omega 1.3"}}};
    for (const auto& [our_counts, their_counts] : counts) {
      const std::string options = std::string(our_counts).append(" -pc_ksparse_sweep ").append(sweep);
      const Solver ours(a, sequential + options);
      const Solver theirs(a, (sor + their_counts).append(" -pc_sor_local_").append(sweep));
      expect_same_application(ours, theirs, "with " + options);
      expect_same_iterations(ours, theirs, "with " + options);
    }
  }
  ok(MatDestroy(&a));
}

/// A forward l1 sweep is x += (L + D + the ghosts' magnitudes)^-1 (b - A x): SOR on a matrix with that
/// diagonal.
void the_l1_diagonal_adds_the_ghosts() {
  Mat a = make_matrix(MATAIJ);
  Mat enlarged = make_matrix(MATAIJ);
  PetscInt first = 0;
  PetscInt end = 0;
  ok(MatGetOwnershipRange(a, &first, &end));
  for (PetscInt row = first; row < end; ++row) {
    PetscInt count = 0;
    const PetscInt* columns = nullptr;
    const PetscScalar* values = nullptr;
    PetscReal sum = 0;
    ok(MatGetRow(a, row, &count, &columns, &values));
    for (PetscInt k = 0; k < count; ++k)
      sum += columns[k] < first || columns[k] >= end ? PetscAbsScalar(values[k]) : 0;
    ok(MatRestoreRow(a, row, &count, &columns, &values));
    ok(MatSetValue(enlarged, row, row, row % 5 == 0 ? -sum : sum, ADD_VALUES));
  }
  assemble(enlarged);
  const Solver ours(a, sequential + "-pc_ksparse_diagonal l1 -pc_ksparse_sweep forward");
  // A monitor makes PETSc form the residual with the operator.
  const Solver theirs(a, sor + "-pc_sor_local_forward -ksp_monitor ascii:/dev/null");
  ok(KSPSetOperators(theirs.ksp, a, enlarged));
  expect_same_application(ours, theirs, "with the l1 diagonal");
  expect_same_iterations(ours, theirs, "with the l1 diagonal");
  ok(MatDestroy(&a));
  ok(MatDestroy(&enlarged));
}

void the_smoother_follows_its_matrix() {
  Mat a = make_matrix(MATAIJKSPARSE);
  Mat other = make_matrix(MATAIJ, order, 11);
  const Solver ours(a, sequential);
  const Solver theirs(a, sor);
  expect_same_iterations(ours, theirs, "at first");
  ok(MatScale(a, 2));
  expect_same_iterations(ours, theirs, "with new values");
  set_entry(a, 3, order - 9, 1);
  expect_same_iterations(ours, theirs, "with a new ghost on one rank");
  ok(MatAXPY(a, 1, other, DIFFERENT_NONZERO_PATTERN));
  expect_same_iterations(ours, theirs, "with a new pattern");
  ok(MatDestroy(&a));
  ok(MatDestroy(&other));
}

void a_reused_smoother_solves_the_new_system() {
  Mat a = make_matrix(MATAIJ);
  Mat old = make_matrix(MATAIJ);
  const Solver ours(a, sequential + "-ksp_reuse_preconditioner");
  const Solver theirs(a, sor + "-ksp_monitor ascii:/dev/null");
  ok(KSPSetOperators(theirs.ksp, a, old));
  ok(KSPSetUp(ours.ksp));
  set_entry(a, 3, order - 9, 1);
  ok(MatShift(a, 0.5));
  expect_same_iterations(ours, theirs, "when the preconditioner is reused");
  ok(MatDestroy(&a));
  ok(MatDestroy(&old));
}

PetscErrorCode keep_message(MPI_Comm, int, const char*, const char*, PetscErrorCode code, PetscErrorType type,
                            const char* message, void* kept) {
  if (type == PETSC_ERROR_INITIAL) *static_cast<std::string*>(kept) = message;
  return code;
}

void expect_refusal(const Solver& solver, const std::string& cause) {
  const Vector b(1);
  const Vector x(2);
  std::string message;
  ok(PetscPushErrorHandler(keep_message, &message));
  const PetscErrorCode code = PCApply(solver.pc, b, x);
  ok(PetscPopErrorHandler());
  expect(code != 0 && message.find(cause) != std::string::npos,
         "this rank hears \"" + cause + "\", not \"" + message + '"');
}

void every_rank_hears_of_one_ranks_fault_and_can_go_on() {
  Mat a = make_matrix(MATAIJ);
  const Solver ours(a, sequential);
  const Solver theirs(a, sor);
  ok(PCSetErrorIfFailure(ours.pc, PETSC_TRUE));
  expect_same_application(ours, theirs, "before the fault");
  set_entry(a, 141, 141, 0);
  expect_refusal(ours, "1 row has a zero, absent or non-finite diagonal");
  expect_refusal(ours, "global row 141); see -pc_ksparse_missing_diagonal");
  ok(PCSetOptionsPrefix(ours.pc, "outer_"));
  expect_refusal(ours, "see -outer_pc_ksparse_missing_diagonal");
  const Solver skipping(a, sequential + "-pc_ksparse_missing_diagonal skip");
  ok(PCSetUp(skipping.pc));
  set_entry(a, 141, 141, 5);
  expect_same_application(ours, theirs, "once the fault is mended");
  expect_refusal(Solver(a, sequential + "-pc_ksparse_omega -1"),
                 "omega: expected a positive number, given -1");
  ok(MatDestroy(&a));

  a = make_matrix(MATDENSE);
  expect_refusal(Solver(a, sequential), "expected a matrix of type aij");
  ok(MatDestroy(&a));
}

KSPConvergedReason reason_after_solving(const Solver& solver) {
  const Vector b(1);
  const Vector x(2);
  KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
  Mat a = nullptr;
  ok(KSPGetOperators(solver.ksp, &a, nullptr));
  ok(KSPSetOperators(solver.ksp, a, a));  // as SNES does in each step
  ok(KSPSolve(solver.ksp, b, x));
  ok(KSPGetConvergedReason(solver.ksp, &reason));
  return reason;
}

void a_numerical_failure_ends_the_solve_and_not_the_program() {
  const std::string krylov = " -ksp_max_it 100 -ksp_norm_type preconditioned -ksp_type ";
  const std::string ours = "-pc_type ksparse";
  const std::string level = "-pc_type mg -mg_levels_pc_type ksparse -mg_levels_ksp_type ";
  const std::string gmres = krylov + "gmres";
  const std::array solvers{ours,
                           ours + gmres,
                           ours + krylov + "bcgs",
                           ours + "_multigrid" + gmres,
                           level + "richardson" + gmres,
                           level + "chebyshev" + gmres,
                           "-pc_type bjacobi -sub_pc_type ksparse" + gmres};
  for (const std::string& options : solvers) {
    const DefaultOptions defaults(options);
    for (const double bad : {0.0, std::nan("")}) {
      Mat a = make_matrix(MATAIJ);
      const Solver solver(a, options);
      expect(reason_after_solving(solver) > 0, "a solve converges with " + options);
      set_entry(a, 141, 141, bad);
      const bool is_part = options.find(ours) != 0;
      for (int repeat = 0; repeat < 2; ++repeat) {
        const KSPConvergedReason reason = reason_after_solving(solver);
        expect(reason == KSP_DIVERGED_PC_FAILED || (is_part && reason == KSP_DIVERGED_NANORINF),
               "it fails on every rank with " + options + ", not " + KSPConvergedReasons[reason]);
      }
      set_entry(a, 141, 141, 5);
      if (options.find("chebyshev") != std::string::npos) ok(PCSetFailedReason(solver.pc, PC_NOERROR));
      expect(reason_after_solving(solver) > 0, "it converges again with " + options);
      ok(MatDestroy(&a));
    }
  }
  Mat a = make_matrix(MATAIJ);
  set_entry(a, 141, 142, 1e300);
  const Solver single(a, ours + " -pc_ksparse_precision single");
  PCFailedReason reason = PC_NOERROR;
  expect(reason_after_solving(single) == KSP_DIVERGED_PC_FAILED, "an entry beyond single precision fails");
  ok(PCGetFailedReason(single.pc, &reason));
  expect(reason == PC_FACTOR_NUMERIC_ZEROPIVOT, "the preconditioner has its reason");
  ok(MatDestroy(&a));
}

void a_row_of_zeros_is_skipped_and_hides_no_fault() {
  const PetscInt row = 141;
  Mat a = make_matrix(MATAIJ);
  Mat regular = make_matrix(MATAIJ);
  ok(MatZeroRows(a, 1, &row, 0, nullptr, nullptr));
  // A huge diagonal entry holds that row's x at zero.
  ok(MatZeroRows(regular, 1, &row, 1e200, nullptr, nullptr));
  const Solver ours(a, sequential);
  expect_same_application(ours, Solver(regular, sor), "with a row of zeros");
  set_entry(a, 140, 140, std::nan(""));
  expect(reason_after_solving(ours) == KSP_DIVERGED_PC_FAILED, "a NaN beside it fails");
  ok(MatDestroy(&a));
  ok(MatDestroy(&regular));
}

void baij_matrices_are_swept_by_blocks() {
  Mat a = make_matrix(MATBAIJ, order, 7, 3);
  Mat points = make_matrix(MATAIJ);
  const Solver ours(a, sequential + "-pc_ksparse_its 2");
  const Solver theirs(a, sor + "-pc_sor_its 2");
  expect_same_iterations(ours, theirs, "on BAIJ");
  expect_same_iterations(Solver(a, sequential + "-pc_ksparse_block_size 1"), Solver(points, sor),
                         "on BAIJ by points");
  // In PETSc 3.24, PCSOR keeps a BAIJ matrix's old inverses after MatShift, so it gets a new matrix.
  Mat shifted = make_matrix(MATBAIJ, order, 7, 3);
  for (Mat matrix : {a, shifted}) ok(MatShift(matrix, 0.5));
  expect_same_iterations(ours, Solver(shifted, sor + "-pc_sor_its 2"), "on BAIJ with new values");
  ok(MatDestroy(&shifted));
  ok(MatDestroy(&a));
  ok(MatDestroy(&points));
}

}  // namespace

int main(int count, char** arguments) {
  return run(count, arguments,
             {sweeps_equal_those_of_sor, the_l1_diagonal_adds_the_ghosts, the_smoother_follows_its_matrix,
              a_reused_smoother_solves_the_new_system, every_rank_hears_of_one_ranks_fault_and_can_go_on,
              a_numerical_failure_ends_the_solve_and_not_the_program,
              a_row_of_zeros_is_skipped_and_hides_no_fault, baij_matrices_are_swept_by_blocks});
}
