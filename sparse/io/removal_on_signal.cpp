#include <ksparse/io/removal_on_signal.hpp>

#include <unistd.h>

#include <atomic>
#include <climits>
#include <csignal>
#include <mutex>

namespace ksparse::detail {

/// Slots are reused and never freed, so that a handler may walk them while other threads write files.
struct RemovalOnSignal::Slot {
  static inline std::atomic<Slot*> first{nullptr};

  Slot* next = nullptr;
  std::atomic<bool> is_in_use{false};
  char path[PATH_MAX] = {};
};

namespace {

std::mutex mutex;
int guards = 0;

void replace_handlers(void (*from)(int), void (*to)(int)) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != from) continue;
    action.sa_handler = to;
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace

void RemovalOnSignal::remove_and_end(int signal) {
  for (const Slot* slot = Slot::first; slot != nullptr; slot = slot->next) {
    if (slot->is_in_use) unlink(slot->path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

RemovalOnSignal::RemovalOnSignal(const std::string& path) {
  const std::lock_guard lock(mutex);
  slot_ = Slot::first;
  while (slot_ != nullptr && slot_->is_in_use) slot_ = slot_->next;
  if (slot_ == nullptr) Slot::first = slot_ = new Slot{Slot::first};
  slot_->path[path.size() < PATH_MAX ? path.copy(slot_->path, path.size()) : 0] = '\0';
  slot_->is_in_use = true;
  if (guards++ == 0) replace_handlers(SIG_DFL, remove_and_end);
}

RemovalOnSignal::~RemovalOnSignal() {
  const std::lock_guard lock(mutex);
  slot_->is_in_use = false;
  if (--guards == 0) replace_handlers(remove_and_end, SIG_DFL);
}

}  // namespace ksparse::detail
