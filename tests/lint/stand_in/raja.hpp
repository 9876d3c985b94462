#pragma once

// The shape of RAJA's launches, with each way of naming a kernel that its releases have had.

namespace RAJA {

struct Sequential {};
struct RangeSegment {
  RangeSegment(int begin, int end);
};
struct LaunchParams {};

namespace detail {
struct Name {};
}  // namespace detail
detail::Name Name(const char* name);

namespace expt {
struct KernelName {
  explicit KernelName(const char* name);
};
}  // namespace expt

inline namespace policy_by_value_interface {
template <class Policy, class Segment, class... Rest>
void forall(Policy /*policy*/, Segment /*segment*/, Rest&&... /*rest*/) {}
}  // namespace policy_by_value_interface

template <class Policy, class... Arguments>
void forall(Arguments&&... /*arguments*/) {}
template <class Policy, class... Rest>
void launch(const LaunchParams& /*parameters*/, Rest&&... /*rest*/) {}

}  // namespace RAJA
