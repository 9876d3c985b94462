#pragma once

// The C structs as the library's options. A null pointer gives the defaults.

#include <ksparse/ksparse.h>

#include <ksparse/gauss_seidel/options.hpp>
#include <ksparse/multigrid/options.hpp>
#include <ksparse/solvers/options.hpp>
#include <ksparse/spmv/options.hpp>

namespace ksparse::c {

SpmvOptions translate(const ksparse_plan_options* given);
GaussSeidelOptions translate(const ksparse_smoother_options* given);
SweepOptions translate(const ksparse_sweep_options* given);
/// These two leave out the options that are vectors.
MultigridOptions translate(const ksparse_multigrid_options* given);
SolveOptions translate(const ksparse_solve_options* given);

}  // namespace ksparse::c
