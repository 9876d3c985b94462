#pragma once

#include <ksparse/io/files.hpp>

namespace ksparse {

/// A symmetric positive definite test matrix. Each edge is minus its own weight in [0.5, 1.5), hashed from
/// its ends, and the diagonal is 1.0001 times a row's weights.
///
///   stencil7, stencil27   that many points on a cube, `size` to a side
///   elastic               27 points with 3 unknowns at each
///   mesh                  `size` random points in a cube, in Morton order, with about 20 near neighbours
///   powerlaw              `size` rows, each linked both ways to 8 drawn as size u^3, for uniform u
///
/// Kokkos must be initialised. A size past the limits or the machine's memory is refused at once.
HostMatrix generate_host_matrix(const std::string& name, std::int64_t size, const ReadLimits& limits = {});

}  // namespace ksparse
