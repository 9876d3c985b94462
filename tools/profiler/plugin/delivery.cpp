#include "plugin/delivery.hpp"

#include "formats/formats.hpp"
#include "model/load.hpp"
#include "model/output.hpp"
#include "plugin/snapshot.hpp"
#include "signals.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace ksparse::prof {
namespace {

using detail::say;

std::string setting(const char* variable, const char* otherwise = "") {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

// The program may change its working folder.
std::string absolute(const std::string& path) {
  std::error_code error;
  const auto full = std::filesystem::absolute(path, error);
  return error ? path : full.string();
}

int create(const std::string& path) {
  return open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
}

int snapshot_in_memory(const Recording& recording, const char* ended) {
  const int snapshot = memfd_create("ksparse-prof", MFD_CLOEXEC);
  if (snapshot >= 0) write_snapshot(recording, ended, snapshot);
  lseek(snapshot, 0, SEEK_SET);
  return snapshot;
}

// Runs `task` in a copy of the process, where a locked or damaged heap can only cost the copy its life.
template <class Task>
bool succeeds_in_child(Task task) {
  // fork() would take the allocator's locks, and run the handlers of MPI and CUDA. With no signal to send at
  // its end, the child also stays out of sight of the program's own wait().
  const auto child = static_cast<pid_t>(syscall(SYS_clone, 0, nullptr, nullptr, nullptr, nullptr));
  if (child == 0) {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int number : {SIGALRM, SIGABRT, SIGSEGV, SIGBUS}) std::signal(number, SIG_DFL);
    sigprocmask(SIG_SETMASK, &signals, nullptr);
    alarm(10);
    task();
    syscall(SYS_exit_group, 0);
  }
  int status = -1;
  return child > 0 && waitpid(child, &status, __WALL) == child && status == 0;
}

}  // namespace

Delivery::Delivery(const Recording& recording)
    : recording_(recording), format_(setting(variable::format, default_format)) {
  if (const std::string folder = setting(variable::collect); !folder.empty()) {
    const std::string stem =
        fmt::format("{}/{:020}-{}-{}", folder, recording.start_ns, recording.rank.value_or(0), getpid());
    whole_file_ = stem + ".json";
    part_file_ = stem + ".part";
    const int marker = create(part_file_);
    is_collected_ = marker >= 0;
    if (is_collected_) {
      close(marker);
      return;
    }
    say("ksparse-prof: this process cannot reach " + folder + ", so it reports by itself\n");
  }
  if (formats().count(format_) == 0) {
    say(fmt::format("ksparse-prof: {} is '{}', which is no format; using {}\n", variable::format, format_,
                    default_format));
    format_ = default_format;
  }
  if (const std::string text = setting(variable::top); !text.empty()) {
    std::size_t top = default_top;
    if (*std::from_chars(text.data(), text.data() + text.size(), top).ptr != '\0')
      say(fmt::format("ksparse-prof: {} is '{}', which is no whole number; using {}\n", variable::top, text,
                      top));
    selection_.top = top;
  }
  if (const std::string pattern = setting(variable::output); !pattern.empty())
    output_ = absolute(output_path(pattern));
  whole_file_ =
      output_.empty() || is_stream(output_) ? absolute(output_path("ksparse-profile.%p.json")) : output_;
  part_file_ = whole_file_ + ".part";
}

void Delivery::deliver(const char* ended) const {
  if (is_collected_) return leave_in_file(ended);
  std::fflush(stdout);
  const int snapshot = snapshot_in_memory(recording_, ended);
  report(snapshot);
  close(snapshot);
}

void Delivery::deliver_from_handler(const char* ended) const {
  if (is_collected_) return leave_in_file(ended);
  const int snapshot = snapshot_in_memory(recording_, ended);
  const bool is_reported = succeeds_in_child([&] { report(snapshot); });
  close(snapshot);
  if (is_reported) return;
  say("ksparse-prof: the process is too damaged to print its partial profile; `ksparse-prof report` reads ");
  say(whole_file_);
  say("\n");
  leave_in_file(ended);
}

void Delivery::leave_in_file(const char* ended) const {
  const int file = create(part_file_);
  const bool is_written = file >= 0 && write_snapshot(recording_, ended, file);
  if (close(file) == 0 && is_written && std::rename(part_file_.c_str(), whole_file_.c_str()) == 0) return;
  say("ksparse-prof: cannot write ");
  say(whole_file_);
  say("\n");
}

void Delivery::report(int snapshot) const try {
  const Profile profile = load_profiles({fmt::format("/proc/self/fd/{}", snapshot)});
  if (is_worth_printing(profile, !output_.empty()))
    say(render(profile, format_, Grouping::label, selection_));
  if (!output_.empty()) save(output_, render(profile, "json"));
} catch (const std::exception& error) {
  say(fmt::format("ksparse-prof: {}\n", error.what()));
}

}  // namespace ksparse::prof
