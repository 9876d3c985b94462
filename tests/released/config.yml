version: 1
checks: [kokkos-missing-label]
