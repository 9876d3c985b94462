#pragma once

// The shape of a graph node in Kokkos 5.0, and of the launches and properties that later releases add.

#include <Kokkos_Core.hpp>

namespace Kokkos {
namespace Impl {
template <class... Properties>
struct NodeCtorProps {};
struct ThreadSingleStruct {};
struct TeamVectorRangeBoundariesStruct {};
template <class Handle>
struct ImplRangePolicy : TeamVectorRangeBoundariesStruct {};
}  // namespace Impl

struct Team {};
template <>
struct RangePolicy<Team> : Impl::ImplRangePolicy<Team> {
  RangePolicy(Team team, long begin, long end);
};

Impl::ThreadSingleStruct PerTeam(Team team);
struct SinglePolicy {};
template <class... Arguments>
void single(Arguments... /*arguments*/) {}

namespace Experimental {

struct ThenPolicy {};
struct DeviceHandle {};

template <class... Properties>
Impl::NodeCtorProps<Properties...> node_props(Properties... /*properties*/) {
  return {};
}

struct GraphNodeRef {
  template <class... Arguments>
  GraphNodeRef then(Arguments... /*arguments*/) const {
    return *this;
  }
  template <class Label, class Functor>
  GraphNodeRef then_host(Label /*label*/, Functor /*functor*/) const {
    return *this;
  }
  template <class... Arguments>
  GraphNodeRef then_parallel_for(Arguments... /*arguments*/) const {
    return *this;
  }
};

}  // namespace Experimental
}  // namespace Kokkos
