#pragma once

// The whole public interface.

#include <ksparse/config/configuration.hpp>
#include <ksparse/gauss_seidel/gauss_seidel.hpp>
#include <ksparse/io/matrix_io.hpp>
#include <ksparse/multigrid/chebyshev.hpp>
#include <ksparse/multigrid/multigrid.hpp>
#include <ksparse/solvers/solvers.hpp>
#include <ksparse/spmv/one_off.hpp>
#include <ksparse/spmv/plan.hpp>
#include <ksparse/storage/wrap.hpp>
