#include "plugin/early_end.hpp"

#include "signals.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>

namespace ksparse::prof {
namespace {

struct Signal {
  int number;
  const char* name;
  bool is_fault;  // the instruction repeats, and faults again, when the handler returns
  struct sigaction previous;
};

std::array<Signal, 11> signals{{{SIGSEGV, "SIGSEGV", true, {}},
                                {SIGBUS, "SIGBUS", true, {}},
                                {SIGFPE, "SIGFPE", true, {}},
                                {SIGILL, "SIGILL", true, {}},
                                {SIGABRT, "SIGABRT", false, {}},
                                {SIGTERM, "SIGTERM", false, {}},
                                {SIGINT, "SIGINT", false, {}},
                                {SIGHUP, "SIGHUP", false, {}},
                                {SIGQUIT, "SIGQUIT", false, {}},
                                {SIGPIPE, "SIGPIPE", false, {}},
                                {SIGXCPU, "SIGXCPU", false, {}}}};
void (*speak)(const char*, bool) = nullptr;
std::atomic<bool> is_speaking{false};
std::atomic<bool> has_spoken{false};

void on_signal(int number, siginfo_t* cause, void* /*context*/) {
  const int saved_errno = errno;
  for (const Signal& signal : signals) {
    if (signal.number != number) continue;
    // Threads of one kernel tend to fault together; the others must not end the process early.
    for (int waits = 0; is_speaking.exchange(true) && waits < 15; ++waits) sleep(1);
    if (!has_spoken.exchange(true)) speak(signal.name, true);
    sigaction(number, &signal.previous, nullptr);
    // A program with its own handler for a request to stop may carry on, and end some other way.
    if (!signal.is_fault && number != SIGABRT && signal.previous.sa_handler != SIG_DFL) has_spoken = false;
    is_speaking = false;
    if (!signal.is_fault || cause->si_code <= 0) raise(number);
  }
  errno = saved_errno;
}

}  // namespace

void on_early_end(void (*last_words)(const char*, bool)) {
  speak = last_words;
  std::atexit([] {
    if (!has_spoken) speak("exit", false);
  });

  detail::provide_spare_stack();
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigfillset(&action.sa_mask);
  for (Signal& signal : signals) {
    sigaction(signal.number, nullptr, &signal.previous);
    if (signal.previous.sa_handler != SIG_IGN) sigaction(signal.number, &action, nullptr);
  }
}

}  // namespace ksparse::prof
