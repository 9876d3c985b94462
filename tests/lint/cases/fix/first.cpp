#include "solver.hpp"

template void app::smooth<Kokkos::DefaultExecutionSpace>(int);
