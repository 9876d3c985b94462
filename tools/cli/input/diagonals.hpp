#pragma once

// Diagonals that a solve takes from a square matrix.

#include <ksparse/io/host_matrix.hpp>
#include <ksparse/solvers/options.hpp>

namespace ksparse::cli {

/// |a_ii|, for the scaled residual. Under the automatic norm an entry that is negligible beside its
/// couplings, as in a regularised saddle point, counts as zero: no x could make its row's scaled residual
/// small.
HostArray diagonal_for_norm(const HostMatrix& a, ResidualNorm norm);

/// A diagonal that makes a symmetric sweep positive definite, whatever the signs of a Hermitian matrix's own:
/// |a_ii|, plus the Schur complement's sum of |a_ij|^2 / a_jj over positive a_jj where a_ii is not positive.
HostArray definite_diagonal(const HostMatrix& a);

}  // namespace ksparse::cli
