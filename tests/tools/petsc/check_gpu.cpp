// Vectors and matrices that PETSc keeps on the GPU stay there. Run it with -on_gpu.

#include <array>
#include <cmath>

#include "copies.hpp"
#include "solver.hpp"

namespace {

const std::array<const char*, 4> preconditioners{
    "-pc_type ksparse", "-pc_type ksparse -pc_ksparse_diagonal l1 -pc_ksparse_kind cluster",
    "-pc_type ksparse -pc_ksparse_block_size 3",
    "-pc_type ksparse_multigrid -pc_ksparse_multigrid_coarsest_rows 10"};

bool is_parallel() {
  int size = 0;
  MPI_Comm_size(PETSC_COMM_WORLD, &size);
  return size > 1;
}

void expect_none(const Copies& copies, const std::string& work) {
  expect(copies.to_host == 0 && copies.to_gpu == 0,
         work + " copies nothing, but made " + std::to_string(copies.to_host) + " copies to the host and " +
             std::to_string(copies.to_gpu) + " to the GPU");
}

void read_on_host(Vec x) {
  const PetscScalar* values = nullptr;
  ok(VecGetArrayRead(x, &values));
  ok(VecRestoreArrayRead(x, &values));
}

/// Scaling leaves the only current values on the GPU, in this check and the others.
void the_counts_see_a_copy() {
  const Vector x(1);
  ok(VecScale(x, 2));
  expect(copies_during([&] { read_on_host(x); }).to_host == 1, "reading a vector on the host is counted");
}

void set_modes(Mat a, bool on_gpu) {
  const Vector mode(4, order, on_gpu);
  Vec modes[] = {mode};
  PetscScalar sum = 0;
  MatNullSpace space = nullptr;
  ok(VecSum(mode, &sum));
  ok(VecShift(mode, -sum / PetscReal{order}));
  ok(VecNormalize(mode, nullptr));
  ok(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_TRUE, 1, modes, &space));
  ok(MatSetNearNullSpace(a, space));
  ok(MatNullSpaceDestroy(&space));
}

void set_ups_and_applications_copy_nothing_and_agree_with_the_host() {
  for (const std::string options : preconditioners) {
    Mat a = make_matrix(MATAIJ);
    Mat on_host = make_matrix(MATAIJKSPARSE);
    set_modes(a, gpu_types);
    set_modes(on_host, false);
    const Solver ours(a, options);
    const Solver reference(on_host, options);
    const Vector b(1);
    const Vector x(2);
    const Vector host_b(1, order, false);
    const Vector expected(2, order, false);
    for (const std::string step : {"a set-up with ", "a refresh with "}) {
      for (Mat matrix : {a, on_host}) ok(MatScale(matrix, 2));
      for (Vec vector : {Vec(b), Vec(host_b)}) ok(VecScale(vector, 4));
      expect(copies_during([&] { ok(PCSetUp(ours.pc)); }).to_host == 0, step + options + " stays on the GPU");
      // The third is replayed as a graph.
      for (int repeat = 0; repeat < 3; ++repeat)
        expect_none(copies_during([&] { ok(PCApply(ours.pc, b, x)); }), "PCApply with " + options);
      ok(PCApply(reference.pc, host_b, expected));
      // The multigrid rounds to single precision, and the modes differ in their last bits.
      expect_equal(x, expected, "the host's types agree after " + (step + options),
                   options.find("multigrid") == std::string::npos ? 1e-12 : 1e-5);
    }
    ok(MatDestroy(&a));
    ok(MatDestroy(&on_host));
  }
}

void host_and_gpu_vectors_mix() {
  Mat a = make_matrix(MATAIJ);
  const Solver ours(a, "-pc_type ksparse -pc_ksparse_its 2");
  const Vector expected(2);
  ok(PCApply(ours.pc, Vector(1), expected));
  for (const bool is_input_on_gpu : {false, true}) {
    const Vector found(3, order, gpu_types && !is_input_on_gpu);
    ok(PCApply(ours.pc, Vector(1, order, gpu_types && is_input_on_gpu), found));
    expect_equal(found, expected, "one vector may be on the host");
  }
  ok(MatDestroy(&a));
}

/// Without a GPU-aware MPI, PETSc's scatter passes the ghosts through the host.
void a_solve_copies_only_what_petscs_scatter_does() {
  Mat a = make_matrix(MATAIJ);
  const Solver ours(a, "-pc_type ksparse -ksp_initial_guess_nonzero -ksp_max_it 5");
  const Vector b(1);
  const Vector x(2);
  ok(KSPSolve(ours.ksp, b, x));
  ok(MatMult(a, b, x));
  const Copies product = copies_during([&] { ok(MatMult(a, b, x)); });
  const Copies solve = copies_during([&] { ok(KSPSolve(ours.ksp, b, x)); });
  if (!is_parallel()) expect_none(solve, "a solve");
  expect(solve.bytes_to_host == 5 * product.bytes_to_host && solve.to_gpu == 5 * product.to_gpu,
         "five iterations copy as much as five products, not " + std::to_string(solve.bytes_to_host) +
             " bytes against " + std::to_string(product.bytes_to_host) + " each");
  ok(MatDestroy(&a));
}

void a_cycle_of_gamg_copies_nothing() {
  if (is_parallel()) return;
  Mat a = make_matrix(MATAIJ);
  const DefaultOptions defaults(
      "-mg_levels_ksp_type richardson -mg_levels_ksp_max_it 1 "
      "-mg_levels_pc_type ksparse -mg_coarse_pc_type ksparse");
  const Solver ours(a, "-pc_type gamg -pc_gamg_coarse_eq_limit 10 -pc_gamg_agg_nsmooths 0");
  const Vector b(1);
  const Vector x(2);
  PetscInt levels = 0;
  ok(PCApply(ours.pc, b, x));
  ok(PCMGGetLevels(ours.pc, &levels));
  expect(levels > 1, "GAMG has a level to smooth");
  expect_none(copies_during([&] { ok(PCApply(ours.pc, b, x)); }), "a cycle of GAMG");
  ok(MatDestroy(&a));
}

/// Each library has a queue of kernels when the other takes over, so a missing wait reads old values.
void the_streams_keep_their_order() {
  constexpr PetscInt rows = 1 << 21;
  constexpr int doublings = 100;
  Mat a = nullptr;
  PetscInt first = 0;
  PetscInt end = 0;
  ok(MatCreate(PETSC_COMM_WORLD, &a));
  ok(MatSetSizes(a, share(rows), share(rows), rows, rows));
  ok(MatSetType(a, gpu_types ? MATAIJCUSPARSE : MATAIJ));
  ok(MatSeqAIJSetPreallocation(a, 1, nullptr));
  ok(MatMPIAIJSetPreallocation(a, 1, nullptr, 0, nullptr));
  ok(MatGetOwnershipRange(a, &first, &end));
  for (PetscInt row = first; row < end; ++row) ok(MatSetValue(a, row, row, 4, INSERT_VALUES));
  assemble(a);
  const Solver ours(a, "-pc_type ksparse -pc_ksparse_lits 20");
  Vec b = nullptr;
  Vec x = nullptr;
  ok(MatCreateVecs(a, &x, &b));
  for (int round = 1; round <= 4; ++round) {
    PetscReal error = 0;
    ok(VecSet(b, round));
    for (int k = 0; k < doublings; ++k) ok(VecScale(b, 2));
    ok(PCApply(ours.pc, b, x));
    ok(VecShift(x, -std::ldexp(round, doublings - 2)));
    ok(VecNorm(x, NORM_INFINITY, &error));
    expect(error == 0, "x = b / 4 in round " + std::to_string(round));
  }
  ok(VecDestroy(&b));
  ok(VecDestroy(&x));
  ok(MatDestroy(&a));
}

}  // namespace

int main(int count, char** arguments) {
  return run(count, arguments,
             {the_counts_see_a_copy, set_ups_and_applications_copy_nothing_and_agree_with_the_host,
              host_and_gpu_vectors_mix, a_solve_copies_only_what_petscs_scatter_does,
              a_cycle_of_gamg_copies_nothing, the_streams_keep_their_order});
}
