#include "runtime.hpp"

#include "errors.hpp"

#include <ksparse/support/error.hpp>

#include <array>
#include <cstdlib>
#include <mutex>
#include <thread>

namespace ksparse::c {
namespace {

std::thread::id starting_thread;

/// Kokkos' OpenMP back end can be ended only by the thread that started it.
void finish_kokkos() {
  if (Kokkos::is_initialized() && std::this_thread::get_id() == starting_thread) Kokkos::finalize();
}

void start_kokkos() {
  // Its advice on binding threads would go into the application's output.
  std::string program = "ksparse";
  std::string quiet = "--kokkos-disable-warnings";
  std::array<char*, 3> arguments{program.data(), quiet.data(), nullptr};
  int count = 2;
  Kokkos::initialize(count, arguments.data());
  starting_thread = std::this_thread::get_id();
  // Registered last, so it runs before the CUDA runtime's own handler.
  std::atexit(finish_kokkos);
}

}  // namespace

Space running_space() {
  static std::mutex mutex;
  static bool has_run = false;
  const std::lock_guard lock(mutex);
  if (!Kokkos::is_initialized()) {
    if (has_run || detail::has_ended()) throw Error("Kokkos has ended, and cannot start again");
    start_kokkos();
  }
  has_run = true;
  return {};
}

}  // namespace ksparse::c

const char* ksparse_device_name() { return ksparse::c::Space::name(); }
