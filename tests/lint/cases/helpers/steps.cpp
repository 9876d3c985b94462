#include <Kokkos_Core.hpp>
#include "app.hpp"

static void fill() { Kokkos::parallel_for("app::fill", 4, KOKKOS_LAMBDA(int) {}); }

void app::step() {
  enter("app::step");
  fill();
  leave();
}
void app::guarded() {
  const Span span("app::guarded");
  fill();
}
void app::leaky(bool early) {
  enter("app::leaky");
  if (early) return;  // finding: kokkos-unbalanced-region
  leave();
  Span("app::leaky");  // finding: kokkos-unbalanced-region
}

namespace timers {
void start(const char* name) { app::enter(name); }
void stop() { app::leave(); }
}  // namespace timers
void app::nested() {
  timers::start("app::nested");
  fill();
  timers::stop();
}

static void begin_phase() { Kokkos::Profiling::pushRegion("app::phase"); }
static void end_phase() { Kokkos::Profiling::popRegion(); }
void app::phased() {
  begin_phase();
  fill();
  end_phase();
}

void app::forgets() {
  enter("app::forgets");
}  // finding: kokkos-unbalanced-region
void calls_the_forgetful() {
  app::enter("outer");
  app::forgets();
  app::leave();
}
