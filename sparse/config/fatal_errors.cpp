#include <ksparse/config/configuration.hpp>
#include <ksparse/config/signals.hpp>
#include <ksparse/config/stack_trace.hpp>
#include <ksparse/support/error.hpp>
#include <ksparse/support/region.hpp>

#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <sstream>
#include <typeinfo>

namespace ksparse {
namespace {

struct FatalSignal {
  int number;
  const char* name;
  struct sigaction previous;
};

std::array<FatalSignal, 5> fatal_signals{{{SIGSEGV, "SIGSEGV", {}},
                                          {SIGBUS, "SIGBUS", {}},
                                          {SIGFPE, "SIGFPE", {}},
                                          {SIGILL, "SIGILL", {}},
                                          {SIGABRT, "SIGABRT", {}}}};
std::terminate_handler previous_terminate = nullptr;
const std::string* bill = nullptr;  // made beforehand, and never destroyed
std::atomic<bool> is_reported{false};
std::atomic<bool> is_writing{false};
volatile std::sig_atomic_t dying_of = 0;

using detail::say;

void give_up(int /*alarm*/) {
  say("  (not available: the heap is locked or damaged)\n");
  std::signal(dying_of, SIG_DFL);
  raise(dying_of);
}

// Only the stack trace allocates, so it comes last and has a few seconds.
void report_signal(const FatalSignal& signal) {
  say("ksparse: fatal signal ");
  say(signal.name);
  say("\n\nopen regions, innermost first\n");
  const detail::Region* region = detail::Region::innermost();
  if (region == nullptr) say("  none\n");
  for (; region != nullptr; region = region->parent()) {
    say("  ");
    say(region->name());
    say("\n");
  }
  say("\n");
  say(*bill);
  say("\nstack trace\n");
  dying_of = signal.number;
  const auto previous_alarm = std::signal(SIGALRM, give_up);
  alarm(5);
  std::array<void*, 64> addresses{};
  say(detail::describe_stack(addresses.data(), backtrace(addresses.data(), addresses.size())));
  alarm(0);
  std::signal(SIGALRM, previous_alarm);
}

void on_signal(int number, siginfo_t* cause, void* /*context*/) {
  for (const FatalSignal& signal : fatal_signals) {
    if (signal.number != number) continue;
    // Threads of one kernel tend to fault together; the others must not end the process early.
    for (int waits = 0; is_writing.exchange(true) && waits < 6; ++waits) sleep(1);
    if (!is_reported.exchange(true)) report_signal(signal);
    sigaction(number, &signal.previous, nullptr);
    is_writing = false;
  }
  if (cause->si_code <= 0) raise(number);  // a fault, unlike a sent signal, repeats itself on return
}

std::string report_of_current_exception() {
  if (!std::current_exception()) return Error("std::terminate was called").report();
  try {
    throw;
  } catch (const Error& error) {
    return "uncaught ksparse::Error: " + error.report();
  } catch (const std::exception& error) {
    return Error("uncaught " + detail::demangle(typeid(error).name()) + ": " + error.what()).report();
  } catch (...) {
    return Error("uncaught exception of an unknown type").report();
  }
}

[[noreturn]] void on_terminate() {
  if (!is_reported.exchange(true)) say("ksparse: " + report_of_current_exception());
  previous_terminate();
  std::abort();
}

void install() {
  std::ostringstream text;
  print_configuration(text, true);
  bill = new std::string(text.str());

  void* address = nullptr;
  backtrace(&address, 1);  // its first call loads a library, which a handler must not do

  detail::provide_spare_stack();
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (FatalSignal& signal : fatal_signals) sigaction(signal.number, &action, &signal.previous);
  previous_terminate = std::set_terminate(on_terminate);
}

}  // namespace

void report_fatal_errors() {
  static std::once_flag once;
  std::call_once(once, install);
}

}  // namespace ksparse
