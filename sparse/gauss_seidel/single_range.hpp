#pragma once

// Whether a matrix can be kept in single precision.

#include <ksparse/backend/tally.hpp>
#include <ksparse/gauss_seidel/options.hpp>
#include <ksparse/support/launch.hpp>
#include <ksparse/support/pattern.hpp>

#include <cfloat>

namespace ksparse::detail {

/// Whether the smoother's owner checks all values that it gives it.
enum class SingleRange { unknown, checked };

/// Refuses the first row in which an entry off the diagonal would overflow, or in which all are so small that
/// underflow would cost more than rounding.
template <class Device, class Value>
KSPARSE_HAS_LAMBDA void require_single_range(const char* function, const SpaceOf<Device>& space,
                                             const Pattern& a, const Value* values) {
  const auto first = make_tally<Device>(space, {none_found});
  Kokkos::parallel_for(
      "KokkosSparse::gauss_seidel::check_range", range(space, a.rows), KOKKOS_LAMBDA(std::int64_t row) {
        double diagonal = 0;
        double others = 0;
        for (std::int64_t k = a.begin(row); k < a.end(row); ++k) {
          double& largest = a.column(k) == row ? diagonal : others;
          if (magnitude(values[k]) <= DBL_MAX) largest = greater(largest, magnitude(values[k]));
        }
        if (others > FLT_MAX || (others > 0 && greater(diagonal, others) < FLT_MIN))
          keep_least(first(0), row);
      });
  if (const Count row = to_host(space, first)[0]; row != none_found)
    refuse_single(function, static_cast<std::int64_t>(row));
}

}  // namespace ksparse::detail
