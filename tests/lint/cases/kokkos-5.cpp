#include <Kokkos_Graph.hpp>

using namespace Kokkos::Experimental;
struct Fill { void operator()(int) const {} };

void nodes(GraphNodeRef root, DeviceHandle device) {
  const auto task = [] {};
  root.then(ThenPolicy(), task);  // finding: kokkos-missing-label
  root.then("", task);  // finding: kokkos-missing-label
  root.then(task);  // finding: kokkos-missing-label
  root.then_host("", task);  // finding: kokkos-missing-label
  root.then("a", task).then("a", ThenPolicy(), task).then_host("a", task);
  root.then_parallel_for(node_props(device), 4, [](int) {});  // finding: kokkos-missing-label
  root.then_parallel_for(node_props(""), 4, Fill());  // finding: kokkos-missing-label
  root.then(node_props(), task);  // finding: kokkos-missing-label
  root.then_parallel_for(node_props("a"), 4, Fill());
  root.then(node_props(device, "a"), task);
  const auto held = node_props("a", device);
  root.then_parallel_for(held, 4, Fill());
}
void given(GraphNodeRef root, Kokkos::Impl::NodeCtorProps<const char*> properties) {
  root.then_parallel_for(properties, 4, Fill());
}

template <class Graph, class Future>
void never_instantiated(Graph graph, Future future) {
  auto root = graph.root_node();
  root.then("", [] {});  // finding: kokkos-missing-label
  root.then_parallel_for(node_props("a"), 4, Fill());
  future.then([] {});
}
struct Promise { void then(void (*)()); };
void someone_elses(Promise promise) { promise.then([] {}); }

void singles(Kokkos::Team team) {
  Kokkos::single([] {});  // finding: kokkos-missing-label
  Kokkos::single(Kokkos::SinglePolicy(), [] {});  // finding: kokkos-missing-label
  Kokkos::single("a", Kokkos::SinglePolicy(), [] {});
  Kokkos::single(Kokkos::PerTeam(team), [] {});
}
void on_a_team(Kokkos::Team team) { Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::Team>(team, 0, 4), Fill()); }
template <class Handle>
KOKKOS_FUNCTION void on_any_team(Handle team) { Kokkos::parallel_for(Kokkos::RangePolicy<Handle>(team, 0, 4), Fill()); }
