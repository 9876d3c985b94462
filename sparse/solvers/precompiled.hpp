#pragma once

#include <ksparse/gauss_seidel/engine.hpp>
#include <ksparse/solvers/bicgstab.hpp>
#include <ksparse/solvers/fused_cg.hpp>
#include <ksparse/solvers/gmres.hpp>
#include <ksparse/solvers/minres.hpp>
#include <ksparse/solvers/relax.hpp>

namespace ksparse::detail {

#define KSPARSE_SOLVERS(EXTERN, Scalar)                                                  \
  EXTERN template SolveReport solve_by_cg(const System<Scalar, DefaultDevice>&);         \
  EXTERN template SolveReport solve_by_gmres(const System<Scalar, DefaultDevice>&);      \
  EXTERN template SolveReport solve_by_fgmres(const System<Scalar, DefaultDevice>&);     \
  EXTERN template SolveReport solve_by_bicgstab(const System<Scalar, DefaultDevice>&);   \
  EXTERN template SolveReport solve_by_minres(const System<Scalar, DefaultDevice>&);     \
  EXTERN template SolveReport solve_by_relaxation(const System<Scalar, DefaultDevice>&); \
  EXTERN template SolveReport solve_by_fused_cg(const System<Scalar, DefaultDevice>&,    \
                                                SmootherParts<Scalar, DefaultDevice>&);
KSPARSE_SOLVERS(extern, double)
KSPARSE_SOLVERS(extern, Kokkos::complex<double>)

}  // namespace ksparse::detail
