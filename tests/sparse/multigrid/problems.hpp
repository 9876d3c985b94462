#pragma once

// Finite elements on the unit square and cube, and plain operations on the matrices that they give.

#include <array>
#include <functional>

#include "support/reference.hpp"

namespace problems {

using reference::Sparse;
using reference::Vector;
using Point = std::array<double, 3>;

/// Tensor-product Lagrange elements.
struct Grid {
  int dimensions;
  int cells;  // along each axis
  int order = 1;

  int side() const { return cells * order + 1; }
  int nodes() const { return side() * side() * (dimensions == 3 ? side() : 1); }
  Point point(int node) const;
};

/// -div(k K grad u) with natural boundaries. K has the eigenvalue 1 along `angle` in the xy plane, and
/// `across` across it. k is `factor` at a cell's centre, or 1.
Sparse diffusion(const Grid& grid, const std::function<double(Point)>& factor = {}, double across = 1,
                 double angle = 0);
/// Linear elasticity with a Poisson's ratio of 0.3, and free boundaries.
Sparse elasticity(const Grid& grid);
enum class Differences { upwind, central };
/// A flow that circles in the square, against this much diffusion.
Sparse convection(int side, double diffusivity, Differences differences = Differences::upwind);
/// Upwind differences of a steady flow along the square's diagonal, at this cell Peclet number. The rows sum
/// to zero, and the left null vector falls off exponentially downstream.
Sparse drift(int side, double peclet);
/// Finite differences of -div grad u, on a square whose spacing grows by `ratio` along each axis.
Sparse stretched_differences(int side, double ratio);
/// The nodes as most codes number them: the vertices, then each edge's, and then each cell's. Only in 2D.
std::vector<int> nodes_by_entity(const Grid& grid);

enum class Constraint { identity_rows, identity_rows_and_columns, penalty };
/// Fixes the unknowns on the face x = 0: all of them, or only that one of each node.
Sparse clamped(Sparse a, const Grid& grid, Constraint how = Constraint::identity_rows_and_columns,
               int only = -1);

/// Only these rows and columns, in this order.
Sparse selected(const Sparse& a, const std::vector<int>& rows);
Sparse side_by_side(Sparse a, const Sparse& b);
/// With rising columns and no duplicates.
Sparse product(const Sparse& a, const Sparse& b);
/// The largest difference of two entries, over the largest entry of `expected`.
double difference(const Sparse& found, const Sparse& expected);
/// a_ij becomes change(i, j, a_ij).
Sparse changed(Sparse a, const std::function<reference::Number(int, int, reference::Number)>& change);

}  // namespace problems
