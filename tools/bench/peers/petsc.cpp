// CG with PETSc's GAMG, and with hypre's BoomerAMG through PETSc. Both run in one process on the host.

#include "peer.hpp"

#ifdef KSPARSE_HAVE_PETSC
#include <petscksp.h>
#endif

#if defined(PETSC_USE_REAL_DOUBLE) && !defined(PETSC_USE_COMPLEX)
#include <cstdlib>
#include <memory>

namespace bench {
namespace {

void check_petsc(PetscErrorCode code) {
  if (code != 0) throw std::runtime_error("PETSc failed with error " + std::to_string(code));
}

/// Makes a PETSc object, and destroys it with its owner.
template <class Object, class Make>
auto own(PetscErrorCode (*destroy)(Object**), Make make) {
  Object* made = nullptr;
  check_petsc(make(&made));
  return std::shared_ptr<Object>(made, [destroy](Object* object) { destroy(&object); });
}

auto wrap_vector(const double* values, PetscInt size, PetscInt block_size) {
  return own(VecDestroy, [&](Vec* made) {
    return VecCreateSeqWithArray(PETSC_COMM_SELF, block_size, size, values, made);
  });
}

void start_petsc() {
  if (PetscInitializeCalled) return;
  check_petsc(PetscInitializeNoArguments());
  check_petsc(PetscPushErrorHandler(PetscReturnErrorHandler, nullptr));
  std::atexit([] { PetscFinalize(); });
}

WholeSolve prepare_solve(const HostSystem& system, const std::string& options) {
  if (system.a.is_complex) throw std::runtime_error("this PETSc is built for real matrices");
  start_petsc();
  const ksparse::HostMatrix& a = system.a;
  const auto rows = static_cast<PetscInt>(a.rows);
  const auto dimensions = static_cast<PetscInt>(system.coordinates.cols);
  const PetscInt block_size = std::max<PetscInt>(dimensions, 1);
  const std::vector<PetscInt> offsets(a.row_offsets.begin(), a.row_offsets.end());
  const std::vector<PetscInt> columns(a.columns.begin(), a.columns.end());
  const auto matrix = own(MatDestroy, [](Mat* made) { return MatCreate(PETSC_COMM_SELF, made); });
  check_petsc(MatSetSizes(matrix.get(), rows, rows, rows, rows));
  check_petsc(MatSetBlockSize(matrix.get(), block_size));
  check_petsc(MatSetType(matrix.get(), MATSEQAIJ));
  check_petsc(MatSeqAIJSetPreallocationCSR(matrix.get(), offsets.data(), columns.data(), a.values.data()));
  check_petsc(MatSetOption(matrix.get(), MAT_SPD, PETSC_TRUE));
  if (dimensions > 0) {
    std::vector<double> points(rows);
    for (PetscInt k = 0; k < rows; ++k)
      points[k] = system.coordinates.values[k % dimensions * system.coordinates.rows + k / dimensions];
    const auto vector = wrap_vector(points.data(), rows, dimensions);
    const auto modes = own(MatNullSpaceDestroy, [&](MatNullSpace* made) {
      return MatNullSpaceCreateRigidBody(vector.get(), made);
    });
    check_petsc(MatSetNearNullSpace(matrix.get(), modes.get()));
  }
  return [=, &system](std::vector<double>& x) {
    check_petsc(PetscOptionsClear(nullptr));
    check_petsc(PetscOptionsInsertString(
        nullptr,
        ("-ksp_type cg -ksp_norm_type unpreconditioned -ksp_rtol 1e-8 -ksp_max_it 500 " + options).c_str()));
    const auto solver = own(KSPDestroy, [](KSP* made) { return KSPCreate(PETSC_COMM_SELF, made); });
    check_petsc(KSPSetOperators(solver.get(), matrix.get(), matrix.get()));
    check_petsc(KSPSetFromOptions(solver.get()));
    check_petsc(KSPSolve(solver.get(), wrap_vector(system.b.data(), rows, block_size).get(),
                         wrap_vector(x.data(), rows, block_size).get()));
    PetscInt iterations = 0;
    check_petsc(KSPGetIterationNumber(solver.get(), &iterations));
    return static_cast<int>(iterations);
  };
}

Setting with_options(const std::string& name, const std::string& options) {
  return {name, {}, [options](const HostSystem& system) { return prepare_solve(system, options); }};
}

}  // namespace

std::vector<Peer> petsc_peers() {
  const std::string gamg = "-pc_type gamg";
  const std::string sor = " -mg_levels_ksp_type richardson -mg_levels_ksp_max_it 1 -mg_levels_pc_type sor";
  std::vector<Peer> peers{{"petsc",
                           "GAMG",
                           Role::multigrid,
                           {with_options("default", gamg), with_options("SOR", gamg + sor),
                            with_options("SOR, threshold 0.02", gamg + sor + " -pc_gamg_threshold 0.02")}}};
#ifdef PETSC_HAVE_HYPRE
  // Its defaults suit 2D. The others are what hypre's manual advises for 3D.
  const std::string boomer = "-pc_type hypre";
  const std::string hmis = boomer +
                           " -pc_hypre_boomeramg_coarsen_type HMIS -pc_hypre_boomeramg_interp_type ext+i"
                           " -pc_hypre_boomeramg_P_max 4 -pc_hypre_boomeramg_no_CF"
                           " -pc_hypre_boomeramg_relax_type_down SOR/Jacobi"
                           " -pc_hypre_boomeramg_relax_type_up backward-SOR/Jacobi";
  peers.push_back({"petsc",
                   "BoomerAMG",
                   Role::multigrid,
                   {with_options("default", boomer), with_options("HMIS", hmis),
                    with_options("HMIS, aggressive", hmis + " -pc_hypre_boomeramg_agg_nl 1")}});
#endif
  return peers;
}

}  // namespace bench
#else
std::vector<bench::Peer> bench::petsc_peers() { return {}; }
#endif
