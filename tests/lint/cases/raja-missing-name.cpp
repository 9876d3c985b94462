#include <raja.hpp>

using RAJA::Sequential;

void resolved(const RAJA::RangeSegment& range) {
  const auto body = [](int) {};
  const auto name = RAJA::Name("a");
  RAJA::forall<Sequential>(range, body);  // finding: raja-missing-name
  RAJA::forall(Sequential(), range, body);  // finding: raja-missing-name
  RAJA::launch<Sequential>(RAJA::LaunchParams(), body);  // finding: raja-missing-name
  RAJA::forall<Sequential>(range, RAJA::Name(""), body);  // finding: raja-missing-name
  RAJA::forall<Sequential>(range, RAJA::Name("a"), body);
  RAJA::forall<Sequential>(range, name, body);
  RAJA::forall<Sequential>(range, RAJA::expt::KernelName("a"), body);
  RAJA::launch<Sequential>(RAJA::LaunchParams(), "a", body);
  RAJA::forall<Sequential>(range, name, [&](int) { RAJA::forall<Sequential>(range, body); });
}

template <class Policy, class Range, class... Rest>
void dependent(Range range, Rest... rest) {
  RAJA::forall<Policy>(range, [](int) {});  // finding: raja-missing-name
  RAJA::forall<Policy>(range, RAJA::Name(Policy::name), [](int) {});
  RAJA::forall<Policy>(range, rest...);  // undecided: raja-missing-name
}

void launch(int rocket);
void not_raja() { launch(1); }
