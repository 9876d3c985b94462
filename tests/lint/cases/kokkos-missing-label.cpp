#include <Kokkos_Core.hpp>
#include <Kokkos_Graph.hpp>
#include <string>

using Range = Kokkos::RangePolicy<>;
using Team = Kokkos::TeamPolicy<>::member_type;
struct Fill { KOKKOS_FUNCTION void operator()(int) const {} };
struct Sum { KOKKOS_FUNCTION void operator()(int, double&) const {} };
struct Scan { KOKKOS_FUNCTION void operator()(int, int&, bool) const {} };

void plain(int n, bool forward, const std::string& prefix) {
  double sum = 0;
  int total = 0;
  Kokkos::parallel_for(n, Fill());  // finding: kokkos-missing-label
  Kokkos::parallel_reduce(Range(0, n), Sum(), sum);  // finding: kokkos-missing-label
  Kokkos::parallel_scan(n, Scan(), total);  // finding: kokkos-missing-label
  Kokkos::parallel_for("", n, Fill());  // finding: kokkos-missing-label
  Kokkos::parallel_for(std::string(), n, Fill());  // finding: kokkos-missing-label
  Kokkos::parallel_for(forward ? "a" : "", n, Fill());  // finding: kokkos-missing-label
  const std::string blank;
  Kokkos::parallel_for(blank, n, Fill());  // finding: kokkos-missing-label
  std::string built;
  built += "a";
  Kokkos::parallel_for(built, n, Fill());
  Kokkos::parallel_for("a", n, Fill());
  Kokkos::parallel_for(forward ? "a" : "b", n, Fill());
  Kokkos::parallel_for(prefix.c_str(), n, Fill());
  Kokkos::parallel_reduce(prefix + "x", n, Sum(), sum);
  // Kokkos::parallel_for(n, Fill());
}

template <class Traits, class View>
void never_instantiated(View x, typename Traits::index n, const char* name) {
  using Anything = typename Traits::policy;
  typename Traits::functor functor(x, n);
  typename View::value_type sum;
  Kokkos::parallel_for(Anything(0, n), functor);  // finding: kokkos-missing-label
  Kokkos::parallel_for(n, functor);  // finding: kokkos-missing-label
  Kokkos::parallel_reduce(Anything(0, n), functor, sum);  // finding: kokkos-missing-label
  Kokkos::parallel_reduce(x.extent(0), functor, sum);  // finding: kokkos-missing-label
  Kokkos::parallel_reduce(n, KOKKOS_LAMBDA(int, double&){}, sum);  // finding: kokkos-missing-label
  Kokkos::parallel_scan(Anything(0, n), functor, sum);  // finding: kokkos-missing-label
  Kokkos::parallel_for(Traits::label, n, functor);
  Kokkos::parallel_reduce(Traits::label(), Range(0, 1), functor, sum);
  Kokkos::parallel_reduce(x.label() + "x", n, functor, sum);
  Kokkos::parallel_for(name, n, functor);
}

template <class Functor>
void by_lookup(Functor functor) {
  parallel_for(Range(0, 1), functor);  // finding: kokkos-missing-label
  parallel_for("a", Range(0, 1), functor);
  {
    using Kokkos::parallel_for;
    parallel_for(4, functor);  // finding: kokkos-missing-label
  }
}

template <class T>
void instantiated_twice() {
  Kokkos::parallel_for(4, KOKKOS_LAMBDA(T){});  // finding: kokkos-missing-label
}
template void instantiated_twice<int>();
template void instantiated_twice<long>();

template <class Member, class Inner>
struct Nested {
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    int sum = 0;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 4), [](int) {});
    Kokkos::parallel_reduce(Kokkos::ThreadVectorRange(team, 4), [](int, int&) {}, sum);
    const auto held = Kokkos::TeamVectorRange(team, 4);
    Kokkos::parallel_for(held, [](int) {});
    parallel_for(TeamThreadRange(team, 4), [](int) {});
  }
  KOKKOS_FUNCTION void over(const Inner& range) const { Kokkos::parallel_for(range, [](int) {}); }
};
void nested() { Kokkos::parallel_for("a", Kokkos::TeamPolicy<>(1, 1), Nested<Team, int>()); }

template <class Inner>
void unmarked_helper(const Inner& range) { Kokkos::parallel_for(range, [](int) {}); }
void calls_helper(const Team& team) { unmarked_helper(Kokkos::TeamThreadRange(team, 4)); }

template <class... Arguments>
void forwards_unused(Arguments... arguments) {
  Kokkos::parallel_for(arguments...);  // undecided: kokkos-missing-label
}
template <class... Arguments>
void forwards_label(Arguments... arguments) { Kokkos::parallel_for(arguments...); }
template <class... Arguments>
void forwards_none(Arguments... arguments) {
  Kokkos::parallel_for(arguments...);  // finding: kokkos-missing-label
}
void settles() {
  forwards_label("a", 4, Fill());
  forwards_none("a", 4, Fill());
  forwards_none(4, Fill());
}

#define LAUNCH(n) Kokkos::parallel_for(n, Fill())  // finding: kokkos-missing-label
#define TIMED(statement) statement
void macros() {
  LAUNCH(1);
  LAUNCH(2);
  TIMED(Kokkos::parallel_for(3, Fill()));  // finding: kokkos-missing-label
}

void graph(Kokkos::View<double> sum) {
  Kokkos::Experimental::create_graph(Kokkos::DefaultExecutionSpace(), [&](auto root) {
    auto first = root.then_parallel_for(4, Fill());  // finding: kokkos-missing-label
    first.then_parallel_reduce(4, Sum(), sum);  // finding: kokkos-missing-label
    first.then_parallel_for("a", 4, Fill());
    first.then_parallel_reduce("a", 4, Sum(), sum);
  });
}

namespace other {
template <class Functor>
void parallel_for(int, Functor) {}
struct Pool { template <class Functor> void parallel_for(int, Functor) {} };
template <class Functor, class AnyPool>
void not_kokkos(Functor functor, AnyPool pool) {
  parallel_for(4, functor);
  other::parallel_for(4, functor);
  pool.parallel_for(4, functor);
}
template void not_kokkos(Fill, Pool);
}  // namespace other

auto at_file_scope = [] { Kokkos::parallel_for(4, Fill()); };  // finding: kokkos-missing-label
void in_openmp_and_dead_code() {
#pragma omp parallel
  Kokkos::parallel_for(4, Fill());  // finding: kokkos-missing-label
  return;
  Kokkos::parallel_for(4, Fill());  // finding: kokkos-missing-label
}
