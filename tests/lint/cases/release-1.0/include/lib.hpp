#include <Kokkos_Core.hpp>

namespace lib {
struct Timer { explicit Timer(const char* name); ~Timer(); };
void start(const char* name);
void stop();
int make_view(const char* label);
const char* with_options(const char* label);
template <class F> void launch(int n, const char* label, F f) { Kokkos::parallel_for(label, n, f); }

inline void bare(int n) { Kokkos::parallel_for(n, [](int) {}); }
inline void wrapped() { const Timer timer("Lib::wrapped"); launch(4, "", [](int) {}); }
inline void leaks(bool early) { start("Lib::leaks"); if (early) return; stop(); }
namespace inner {
inline void misnamed() { Kokkos::parallel_for(with_options("other"), 4, [](int) {}); }
inline int allocates() { return make_view(""); }  // NOLINT(kokkos-missing-label)
}  // namespace inner
}  // namespace lib
