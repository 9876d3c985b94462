// A program that uses the bill of materials in the one way that its argument names.
#include <ksparse/config/configuration.hpp>
#include <ksparse/support/error.hpp>
#include <ksparse/support/region.hpp>

#include <Kokkos_Core.hpp>

#include <csignal>
#include <iostream>
#include <stdexcept>
#include <string>

// NOLINTBEGIN(kokkos-label-format): this plays an application, whose labels are its own
namespace app {

void overflow(volatile const char* above) {
  volatile char frame[1024] = {*above};
  if (frame[0] == 0) overflow(frame);
  frame[1] = 0;
}

__attribute__((noinline, no_sanitize("null"))) void fail(const std::string& how) {
  const ksparse::detail::Region outer("App::solve");
  const ksparse::detail::Region inner("App::sweep");
  volatile int* volatile nowhere = nullptr;
  if (how == "fault") *nowhere = 1;
  if (how == "overflow") overflow("");
  if (how == "abort") std::abort();
  if (how == "uncaught_other") throw std::out_of_range("row 7");
  ksparse::detail::refuse("spmv", "x", "3 rows", "2");
}

void print_entries() {
  for (const auto& entry : ksparse::configuration())
    std::cout << entry.section << '\t' << entry.key << '\t' << entry.value << '\n';
}

void print_report() {
  try {
    fail("caught");
  } catch (const ksparse::Error& error) {
    std::cout << error.report();
  }
}

}  // namespace app

int main(int argc, char** argv) {
  const std::string action = argc > 1 ? argv[1] : "";
  if (action == "uninitialised") {
    std::cout << ksparse::configuration_json();
    return 0;
  }
  Kokkos::initialize();
  if (action == "json") std::cout << ksparse::configuration_json();
  if (action == "entries") app::print_entries();
  if (action == "brief" || action == "verbose") ksparse::print_configuration(std::cout, action == "verbose");
  if (action == "region") const ksparse::detail::Region region("App::solve");
  if (action == "report") app::print_report();
  if (action == "at_finalize") ksparse::print_configuration_at_finalize();
  if (action == "handled") std::signal(SIGSEGV, [](int) { std::_Exit(42); });
  if (action == "fatal" || action == "handled") ksparse::report_fatal_errors();
  if (argc > 2) app::fail(argv[2]);
  std::cerr << "finalising\n";
  Kokkos::finalize();
}
// NOLINTEND(kokkos-label-format)
