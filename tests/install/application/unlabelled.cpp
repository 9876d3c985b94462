#include <Kokkos_Core.hpp>

void unlabelled() { Kokkos::parallel_for(1, KOKKOS_LAMBDA(int){}); }
