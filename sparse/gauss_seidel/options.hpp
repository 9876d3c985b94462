#pragma once

#include <ksparse/choice/storage.hpp>
#include <ksparse/support/error.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace ksparse {

enum class SmootherKind {
  automatic,  ///< chosen by back end and matrix
  point,      ///< rows by colour
  cluster,    ///< compact clusters by colour, each swept in its rows' order
  two_stage,  ///< no colours: Jacobi iterations stand in for each triangular solve
  sequential  ///< equal to a sweep in natural order, with what parallelism that leaves
};

/// What becomes of a row whose diagonal is absent or no larger than the threshold, or of a singular block.
enum class MissingDiagonal {
  error,
  skip,    ///< its x is left as it is
  replace  ///< the diagonal is raised to the threshold, and keeps its sign
};

enum class DiagonalKind {
  matrix,  ///< a_ii, or the caller's own diagonal if one is given
  l1,      ///< that, enlarged by the sum of |a_ij| over the ghost columns
  dilu     ///< the pivots d of the incomplete factorisation (d + L) d^-1 (d + U), which a symmetric sweep
           ///< applies
};

enum class Precision { matrix, single };

struct GaussSeidelOptions {
  SmootherKind kind = SmootherKind::automatic;
  /// The most rows in a cluster. 0 chooses by back end.
  int cluster_size = 0;
  /// The rows in each diagonal block, which is inverted; at most 64. 0 means a BsrMatrix's own, or else 1.
  int block_size = 0;
  /// The damping of sweeps that name none, and so that of the smoother as a preconditioner.
  double omega = 1;

  /// The two-stage kind's Jacobi iterations for each triangle, and their damping.
  int inner_sweeps = 1;
  double inner_damping = 1;

  DiagonalKind diagonal = DiagonalKind::matrix;
  double diagonal_threshold = 0;
  MissingDiagonal missing_diagonal = MissingDiagonal::error;

  /// The precision in which the entries off the diagonal are kept. Sums are made in the vectors' own.
  Precision precision = Precision::matrix;

  /// The caller's colour for each row, or for each block of rows. Lower colours go first. For the point kind.
  std::optional<std::vector<int>> colours;
  /// The rows to sweep, in whole blocks. The others are treated as ghosts are.
  std::optional<std::vector<int>> rows;

  /// A storage that does not fit the matrix or the other options is refused.
  StorageKind storage = StorageKind::automatic;
  /// If not empty, each call runs in the region KokkosSparse::named[name].
  std::string name{};
};

enum class Direction { forward, backward, symmetric };

enum class Guess {
  zero,  ///< x is not read, and its ghosts are taken as zero
  given
};

struct SweepOptions {
  Direction direction = Direction::symmetric;
  int sweeps = 1;
  Guess guess = Guess::zero;
  /// x_i += omega residual_i / d_i. If absent, the smoother's own.
  std::optional<double> omega;
};

/// The order of a forward sweep. Clusters of one colour are not coupled, and run at once.
struct SweepOrder {
  std::vector<int> rows;
  std::vector<int> colour_starts;   ///< in `rows`, with its size last
  std::vector<int> cluster_starts;  ///< likewise
};

/// The error for rows, or blocks, whose diagonal cannot be divided by.
class DiagonalError : public Error {
 public:
  DiagonalError(const std::string& message, std::int64_t first_row, std::int64_t count)
      : Error(message), first_row_(first_row), count_(count) {}

  std::int64_t first_row() const { return first_row_; }
  std::int64_t count() const { return count_; }

 private:
  std::int64_t first_row_;
  std::int64_t count_;
};

namespace detail {

inline constexpr int largest_block = 64;

/// Refuses options that make no sense for a matrix of this shape, and fills in the automatic ones.
/// `rows` becomes the rising list of blocks.
GaussSeidelOptions resolve(GaussSeidelOptions options, std::int64_t rows, std::int64_t cols,
                           int own_block_size, int default_cluster_size);

void require_valid(const SweepOptions& options);

/// Throws the error for `count` rows or blocks that cannot be divided by.
[[noreturn]] void refuse_diagonal(const char* function, const GaussSeidelOptions& options,
                                  std::int64_t first_row, std::int64_t count);

/// Throws the error for a row that single precision cannot hold.
[[noreturn]] void refuse_single(const char* function, std::int64_t row);

constexpr const char* name_of(SmootherKind kind) {
  return kind == SmootherKind::cluster      ? "cluster"
         : kind == SmootherKind::two_stage  ? "two_stage"
         : kind == SmootherKind::sequential ? "sequential"
                                            : "point";
}

}  // namespace detail
}  // namespace ksparse
