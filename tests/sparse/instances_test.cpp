// Work stays on the execution space instance that it was given.

#include <future>

#include "support/device.hpp"
#include "support/events.hpp"

namespace testing {
namespace {

/// A product of a sweep, on one instance.
struct Worker {
  Space space;
  Sparse a;
  Matrix matrix = upload(a);
  Vector rhs = multiply(a, Vector(a.size(), 1));
  Kokkos::View<double*, Device> b = vector_of(rhs);
  Kokkos::View<double*, Device> x = vector_of(rhs);
  Kokkos::View<double*, Device> y = vector_of(rhs);
  Kokkos::View<double*, Device> z = vector_of(rhs);
  ksparse::SpmvPlan<Matrix> plan{space, matrix};
  ksparse::GaussSeidel<Matrix> smoother{space, matrix};

  void launch() const {
    smoother.apply(space, b, x);
    plan.apply(space, 1, x, 0, y);
    ksparse::spmv(space, 1, matrix, x, 0, z);
  }

  void check() const {
    Vector expected(a.size());
    const std::vector<int> order = smoother.ordering();
    sweep(a, rhs, expected, order);
    sweep(a, rhs, expected, {order.rbegin(), order.rend()});
    CHECK(error(download(y), multiply(a, expected)) < 1e-12);
    CHECK(error(download(z), multiply(a, expected)) < 1e-12);
  }
};

TEST_CASE("Applying makes no global fence") {
  const Worker worker{Space(), laplacian(60, 2)};
  worker.launch();
  events() = {};
  for (int repeat = 0; repeat < 3; ++repeat) worker.launch();
  CHECK(events().global_fences == 0);
  worker.check();
}

#ifdef KOKKOS_ENABLE_CUDA
TEST_CASE("Work on one stream ends while another stream is held up") {
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) REQUIRE(cudaStreamCreate(&stream) == cudaSuccess);
  {
    const Worker held{Space(streams[0]), laplacian(60, 2)};
    const Worker running{Space(streams[1]), laplacian(17, 3)};
    for (int repeat = 0; repeat < 2; ++repeat) {
      held.launch();
      running.launch();
    }
    for (const auto& vector : {held.y, held.z, running.y, running.z}) Kokkos::deep_copy(vector, 0.0);

    std::promise<void> release;
    std::future<void> released = release.get_future();
    const auto hold = [](void* future) {
      static_cast<std::future<void>*>(future)->wait_for(std::chrono::seconds(10));
    };
    REQUIRE(cudaLaunchHostFunc(streams[0], hold, &released) == cudaSuccess);
    // While a tool listens, Kokkos 4 fences the whole device around each launch.
    Kokkos::Tools::Experimental::pause_tools();
    held.launch();
    running.launch();
    running.space.fence();
    Kokkos::Tools::Experimental::resume_tools();
    CHECK(cudaStreamQuery(streams[0]) == cudaErrorNotReady);
    release.set_value();
    held.space.fence();
    held.check();
    running.check();
  }
  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
}
#elif defined(KSPARSE_HAVE_PARTITIONS) && defined(KOKKOS_ENABLE_OPENMP)
TEST_CASE("Two partitions work at once, each from its own thread") {
  const auto parts = Space().concurrency() > 1
                         ? Kokkos::Experimental::partition_space(Space(), std::vector{1, 1})
                         : std::vector<Space>(2);
  const Worker workers[] = {{parts[0], laplacian(60, 2)}, {parts[1], laplacian(17, 3)}};
  const auto run = [](const Worker* worker) {
    for (int repeat = 0; repeat < 20; ++repeat) worker->launch();
    worker->space.fence();
  };
  auto other = std::async(std::launch::async, run, &workers[0]);
  run(&workers[1]);
  other.get();
  for (const Worker& worker : workers) worker.check();
}
#endif

}  // namespace
}  // namespace testing
