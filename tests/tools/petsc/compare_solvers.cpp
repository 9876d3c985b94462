// Times CG with GAMG's default smoother, with ours, and with our multigrid, on the system of system_file.hpp.
// Each of -rounds N sets all of them up and solves with them in turn, and prints a table. The first round
// also pays for starting the libraries. For a GPU, give -mat_type aijcusparse.

#include <petsctime.h>

#include <algorithm>
#include <array>
#include <deque>
#include <limits>

#include "copies.hpp"
#include "solver.hpp"
#include "system_file.hpp"

namespace {

constexpr const char* common = "-ksp_type cg -ksp_rtol 1e-8 -ksp_max_it 500 -ksp_norm_type unpreconditioned ";
constexpr int solves = 5;

struct Variant {
  const char* name;
  const char* options;
};

constexpr std::array<Variant, 3> variants{
    {{"chebyshev", "-pc_type gamg"},
     {"ksparse",
      "-pc_type gamg -mg_levels_ksp_type richardson -mg_levels_ksp_max_it 1 -mg_levels_pc_type ksparse"},
     {"ksparse_multigrid", "-pc_type ksparse_multigrid"}}};

struct Cost {
  double seconds = std::numeric_limits<double>::infinity();
  Copies copies;
};

/// The dot product makes the host wait for the GPU, and the ranks for each other.
template <class Work>
Cost cost_of(Vec x, Work work) {
  const auto now = [&] {
    PetscScalar dot = 0;
    PetscLogDouble time = 0;
    ok(VecDot(x, x, &dot));
    ok(PetscTime(&time));
    return time;
  };
  const double start = now();
  const Copies copies = copies_during(work);
  return {now() - start, copies};
}

void run_round(const System& system) {
  std::deque<Solver> solvers;
  std::array<Cost, variants.size()> set_up;
  std::array<Cost, variants.size()> first;
  std::array<Cost, variants.size()> best;
  for (std::size_t k = 0; k < variants.size(); ++k) {
    const std::string options = std::string(common) + variants[k].options;
    const DefaultOptions defaults(options);
    KSP ksp = solvers.emplace_back(system.a, options).ksp;
    set_up[k] = cost_of(system.x, [&] { ok(KSPSetUp(ksp)); });
    first[k] = cost_of(system.x, [&] { ok(KSPSolve(ksp, system.b, system.x)); });
  }
  for (int solve = 0; solve < solves; ++solve) {
    for (std::size_t k = 0; k < variants.size(); ++k) {
      const Cost cost = cost_of(system.x, [&] { ok(KSPSolve(solvers[k].ksp, system.b, system.x)); });
      if (cost.seconds < best[k].seconds) best[k] = cost;
    }
  }
  ok(PetscPrintf(PETSC_COMM_WORLD,
                 "| Solver | Iterations | Set-up, ms | First solve | Later solve | "
                 "MB to the host in set-up | Copies to the host in a later solve | End |\n"
                 "|---|---|---|---|---|---|---|---|\n"));
  for (std::size_t k = 0; k < variants.size(); ++k) {
    PetscInt iterations = 0;
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    ok(KSPGetIterationNumber(solvers[k].ksp, &iterations));
    ok(KSPGetConvergedReason(solvers[k].ksp, &reason));
    ok(PetscPrintf(PETSC_COMM_WORLD, "| %s | %d | %.0f | %.1f | %.1f | %.1f | %.0f | %s |\n",
                   variants[k].name, static_cast<int>(iterations), 1e3 * set_up[k].seconds,
                   1e3 * first[k].seconds, 1e3 * best[k].seconds, set_up[k].copies.bytes_to_host / 1e6,
                   best[k].copies.to_host, KSPConvergedReasons[reason]));
  }
}

void compare() {
  PetscInt rounds = 3;
  ok(PetscOptionsGetInt(nullptr, nullptr, "-rounds", &rounds, nullptr));
  const System system;
  for (PetscInt round = 0; round < rounds; ++round) run_round(system);
}

}  // namespace

int main(int count, char** arguments) { return run(count, arguments, {compare}); }
