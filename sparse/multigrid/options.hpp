#pragma once

#include <ksparse/gauss_seidel/options.hpp>
#include <ksparse/support/any_view.hpp>

#include <iosfwd>

namespace ksparse {

struct ChebyshevOptions {
  /// The polynomial damps the error with this degree. From a zero guess it takes one product fewer.
  int degree = 3;
  /// It damps the eigenvalues of D^-1 A from the largest over this ratio, up to the largest.
  double eigenvalue_ratio = 30;
  /// An upper bound of those eigenvalues. 0 estimates it, again for each update_values.
  double largest_eigenvalue = 0;
  /// Of its plan.
  StorageKind storage = StorageKind::automatic;
  /// If not empty, each call runs in the region KokkosSparse::named[name].
  std::string name{};
};

enum class MultigridSmoother {
  automatic,               ///< by back end, level and symmetry
  gauss_seidel,            ///< a forward sweep on the way down, and a backward one on the way up
  symmetric_gauss_seidel,  ///< a symmetric sweep each way
  chebyshev
};

struct MultigridOptions {
  /// The unknowns at a node, which are consecutive rows. 0 takes them from `coordinates`, from a BsrMatrix,
  /// or else from the pattern.
  int block_size = 0;
  /// A View with a column for each vector that A maps to nearly zero, translations first. The default is a
  /// constant for each unknown of a node.
  AnyView near_null_space;
  /// A View with a row for each node and 2 or 3 columns, from which the rigid-body modes are made.
  AnyView coordinates;

  MultigridSmoother smoother = MultigridSmoother::automatic;
  int chebyshev_degree = 2;
  /// A coupling is strong if it is at least this share of its nodes' strongest. The default depends on the
  /// level and the near null space.
  std::optional<double> strength_threshold;
  /// A level with at most this many rows is solved directly. 0 chooses by back end.
  int coarsest_rows = 0;
  /// `single` is used only while all entries are within its range. Vectors and sums are always double.
  Precision precision = Precision::single;
  /// If not empty, each call runs in the region KokkosSparse::named[name].
  std::string name{};
};

struct LevelSummary {
  std::int64_t rows = 0;
  std::int64_t entries = 0;
  int block_size = 1;
  std::string smoother;   ///< "gauss-seidel", "symmetric-gauss-seidel", "chebyshev", "jacobi" or "direct"
  std::string storage;    ///< "sell", "dia", "csr" or "dense"
  std::size_t bytes = 0;  ///< with its transfers to the next level
};

struct MultigridSummary {
  std::vector<LevelSummary> levels;
  Precision precision = Precision::matrix;
  std::size_t bytes = 0;
  /// Why the last level is only smoothed although it needs more. Empty if coarsening went well.
  std::string warning;

  /// The entries, or the rows, of all levels over those of the first.
  double operator_complexity() const;
  double grid_complexity() const;
};

/// A table with a line for each level.
std::string to_string(const MultigridSummary& summary);
std::ostream& operator<<(std::ostream& stream, const MultigridSummary& summary);

namespace detail {

inline constexpr int most_modes = 32;  // unknowns at a node, and vectors of the near null space
inline constexpr int most_levels = 24;
inline constexpr int most_coarsest_rows = 4096;

void require_valid(const ChebyshevOptions& options);

/// Refuses options that make no sense for a matrix of this many rows. Returns the block size that they or a
/// BsrMatrix imply, or 0.
int resolve_block_size(const MultigridOptions& options, std::int64_t rows, int own_block_size);

void require_square(const char* function, std::int64_t rows, std::int64_t cols);

std::string describe_stall(int level, std::int64_t rows, std::int64_t coarse_rows);

/// "level_0", "level_1", ..., at addresses that never change.
const char* level_name(int level);

}  // namespace detail
}  // namespace ksparse
