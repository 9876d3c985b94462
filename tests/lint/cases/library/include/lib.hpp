#pragma once
#include <Kokkos_Core.hpp>
#include <functional>
#include <memory>

namespace lib {

struct Timer {
  explicit Timer(const char* name);
  ~Timer();
};
struct Fill { KOKKOS_FUNCTION void operator()(int) const {} };

template <class Functor>
void launch(int n, const char* label, Functor functor) { Kokkos::parallel_for(label, n, functor); }

namespace Impl {
void bare_elsewhere();
void guarded_elsewhere();
void defined_nowhere();
template <class T> void second(T n) { Kokkos::parallel_for("a", n, Fill()); }
template <class T> void first(T n) { second(n); }
template <class T> void first_guarded(T n) { const Timer timer("a"); second(n); }
template <class T, bool precompiled> struct Layer { static void run(T n); };
template <class T> struct Layer<T, false> { static void run(T n) { second(n); } };
template <class T> struct Engine { void start(T n) { second(n); } };
template <class F> void timed(F body) { const Timer timer("a"); body(); }
template <class F> void untimed(F body) { body(); }
inline void timed_function(const std::function<void()>& body) { const Timer timer("a"); body(); }
struct Setup { Setup() { second(4); } };
struct Base { virtual void step() = 0; virtual ~Base() = default; };
struct Derived : Base { void step() override { second(4); } };
}  // namespace Impl
namespace inner { inline void hidden() { Impl::second(4); } }

void declared_here();
inline void crosses_files() { Impl::bare_elsewhere(); }  // finding: kokkos-missing-region
inline void region_on_the_way() { Impl::guarded_elsewhere(); }
inline void body_not_parsed() { Impl::defined_nowhere(); }  // undecided: kokkos-missing-region

template <class T> void delegates_twice(T n) { Impl::first(n); }  // finding: kokkos-missing-region
template <class T> void delegates_twice_guarded(T n) { Impl::first_guarded(n); }
template <class T> void specialised(T n) { Impl::Layer<T, T::eti>::run(n); }  // finding: kokkos-missing-region
template <class T> void unknown_member(T object) { object.compute(); }  // undecided: kokkos-missing-region
template <class T> void settled_member(T object) { object.start(4); }  // finding: kokkos-missing-region
template <class View> int accessor(const View& x) { return x.extent(0) + x.access(0, 0); }
template <class View> void found_in_kokkos(View x) { deep_copy(x, 0); }
template <class Team> KOKKOS_FUNCTION void device(const Team& team) {
  Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 4), Fill());
  team.team_barrier();
}

template <class T>
class Solver {
 public:
  explicit Solver(T n) { engine_->start(n); }  // finding: kokkos-missing-region
  void apply(T n) { helper(n); }  // finding: kokkos-missing-region
  T size() const { return size_; }

 private:
  void helper(T n) { Impl::second(n); }
  struct Secret { void run() { Impl::second(4); } };
  std::unique_ptr<Impl::Engine<T>> engine_;
  T size_;
};

inline void after_the_pop() {  // finding: kokkos-missing-region
  Kokkos::Profiling::pushRegion("a");
  Impl::second(4);
  Kokkos::Profiling::popRegion();
  Impl::second(4);
}
inline void one_branch(bool timed) {  // finding: kokkos-missing-region
  if (timed) Kokkos::Tools::pushRegion("a");
  Impl::second(4);
  if (timed) Kokkos::Tools::popRegion();
}
inline void region_in_another_build() {  // undecided: kokkos-missing-region
#ifdef PROFILING
  const Timer timer("a");
#endif
  Impl::second(4);
}
inline void recursive(int n) { if (n > 0) recursive(n - 1); }

inline void callback_guarded() { Impl::timed([] { Impl::second(4); }); }
inline void function_guarded() { Impl::timed_function([] { Impl::second(4); }); }
inline void callback_bare() { Impl::untimed([] { Impl::second(4); }); }  // finding: kokkos-missing-region
inline void harmless_callback() { Impl::untimed([] {}); }
template <class T> void dependent_callback(T n) { Impl::timed([n] { Impl::second(n); }); }
inline void lambda_runs_later() {
  const auto later = [] { Impl::second(4); };
  const Timer timer("a");
  later();
}
inline auto made_by_library() { return std::make_unique<Impl::Setup>(); }  // finding: kokkos-missing-region
inline void dispatched(Impl::Base& base) { base.step(); }  // finding: kokkos-missing-region
inline void through_wrapper() { launch(4, "a", Fill()); }  // finding: kokkos-missing-region

}  // namespace lib
