#pragma once

// The oracle: plain sequential loops on plain matrices, in complex double whatever the type under test.

#include <complex>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace reference {

using Number = std::complex<double>;
using Vector = std::vector<Number>;
using Random = std::mt19937_64;

struct Entry {
  int column;
  Number value;
};

/// Rows may be unsorted and hold duplicates.
struct Sparse {
  int cols = 0;
  std::vector<std::vector<Entry>> rows;

  int size() const { return static_cast<int>(rows.size()); }
  Number at(int row, int column) const;
};

/// Zeros are not stored.
Sparse dense(const std::vector<Vector>& rows);
Sparse transposed(const Sparse& a);
Sparse conjugated(Sparse a);
/// 2 `dimensions` on the diagonal, and -1 for each neighbour.
Sparse laplacian(int side, int dimensions);
Vector multiply(const Sparse& a, const Vector& x);

/// x_block += omega D_block^-1 (b - A x)_block, for the blocks of the rows in `order`, each when first met.
/// `diagonal`, if not empty, replaces a_ii in D. A row whose D is zero is skipped.
void sweep(const Sparse& a, const Vector& b, Vector& x, const std::vector<int>& order, double omega = 1,
           int block_size = 1, const Vector& diagonal = {});

/// The largest difference over the largest magnitude; NaN if there is one.
double error(const Vector& found, const Vector& expected);
double norm(const Vector& x);
double relative_residual(const Sparse& a, const Vector& b, const Vector& x);

int draw(Random& random, int least, int most);
Vector random_vector(Random& random, int size, bool complex);

/// A shape for each seed: scattered, banded, of nodes, with long rows, with far columns; sorted or not.
/// Its values fit a float, and its diagonal dominates. `rows` is a multiple of `multiple`.
Sparse random_matrix(Random& random, bool complex, int ghosts = 0, int multiple = 1);
/// New values in the same places.
Sparse revalued(Random& random, Sparse a, bool complex);

}  // namespace reference
