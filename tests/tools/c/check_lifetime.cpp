// The shared library starts Kokkos, on the main thread or another, and a handle outlives main.

#include <ksparse/ksparse.h>

#include <cstdio>
#include <string_view>
#include <thread>

namespace {

/// Constructed before Kokkos starts, and so destroyed after it has ended.
struct Holder {
  ksparse_plan* plan = nullptr;
  ~Holder() { ksparse_plan_destroy(&plan); }
} holder;

}  // namespace

int main(int argc, char** argv) {
  const int32_t offsets[] = {0, 1};
  const int32_t column = 0;
  const double value = 3;
  const double x = 2;
  double y = 0;
  const auto multiply = [&] {
    const ksparse_csr a{1, 1, 1, offsets, &column, &value, 0, KSPARSE_INT32, KSPARSE_REAL, KSPARSE_HOST};
    if (ksparse_plan_create(&a, nullptr, &holder.plan) != KSPARSE_SUCCESS ||
        ksparse_plan_apply(holder.plan, KSPARSE_NORMAL, 1, ksparse_vector(&x, 1), 0, ksparse_vector(&y, 1)) !=
            KSPARSE_SUCCESS) {
      std::puts(ksparse_message());
    }
  };
  if (argc > 1 && std::string_view(argv[1]) == "other") {
    std::thread(multiply).join();
  } else {
    multiply();
  }
  return y == 6 ? 0 : 1;
}
