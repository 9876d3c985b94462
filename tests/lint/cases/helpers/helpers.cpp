#include <Kokkos_Core.hpp>
#include "app.hpp"

void app::enter(const char* name) { Kokkos::Profiling::pushRegion(name); }
void app::leave() { Kokkos::Profiling::popRegion(); }
app::Span::Span(const char* name) { enter(name); }
app::Span::~Span() { leave(); }
