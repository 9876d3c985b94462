#include <ksparse/io/files.hpp>
#include <ksparse/io/removal_on_signal.hpp>
#include <ksparse/io/words.hpp>
#include <ksparse/support/error.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <iostream>
#include <memory>
#include <vector>

namespace ksparse::detail {
namespace {

namespace fs = std::filesystem;
using Write = std::function<void(std::ostream&)>;

[[noreturn]] void fail(const std::string& path, int error) {
  throw Error(
      fmt::format("{}: cannot write: {}", printable_path(path), std::generic_category().message(error)));
}

class Descriptor {
 public:
  Descriptor(const std::string& path, int number) : number_(number) {
    if (number < 0) fail(path, errno);
  }
  ~Descriptor() { close(number_); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  int number() const { return number_; }

 private:
  int number_;
};

// Writes through zlib, which compresses or passes the bytes on. The first failure throws.
class OutputBuffer : public std::streambuf {
 public:
  OutputBuffer(const std::string& path, int descriptor)
      : path_(path),
        file_(gzdopen(dup(descriptor), fs::path(path).extension() == ".gz" ? "wb" : "wT"), gzclose) {
    if (!file_) fail(path_, errno);
    setp(bytes_.data(), bytes_.data() + bytes_.size());
  }

  void finish() {
    drain();
    if (gzclose(file_.release()) != Z_OK) fail(path_, errno);
  }

 private:
  void drain() {
    const auto count = static_cast<int>(pptr() - pbase());
    if (gzwrite(file_.get(), pbase(), count) != count) fail(path_, errno);
    setp(pbase(), epptr());
  }

  int_type overflow(int_type c) override {
    drain();
    return c == traits_type::eof() ? 0 : sputc(traits_type::to_char_type(c));
  }

  const std::string& path_;
  std::vector<char> bytes_ = std::vector<char>(std::size_t{1} << 16);
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
};

void write_to(const std::string& path, int descriptor, const Write& write) {
  OutputBuffer buffer(path, descriptor);
  std::ostream out(&buffer);
  out.imbue(std::locale::classic());
  out.exceptions(std::ios::badbit | std::ios::failbit);
  write(out);
  buffer.finish();
}

// Where a chain of links ends, whether or not a file is there yet; or the link that names one of this
// process's descriptors, as /dev/stdout leads to /proc/self/fd/1.
struct Destination {
  fs::path file;
  std::optional<std::int64_t> descriptor;
};

Destination follow_links(const std::string& path) {
  constexpr int longest_chain = 40;
  fs::path file = path;
  for (int step = 0; step < longest_chain; ++step) {
    std::error_code error;
    if (fs::equivalent(file.parent_path(), "/dev/fd", error))
      return {file, to_integer(file.filename().string())};
    const fs::path target = fs::read_symlink(file, error);
    if (error) return {file, std::nullopt};
    file = file.parent_path() / target;
  }
  fail(path, ELOOP);
}

void write_beside_and_rename(const std::string& path, const fs::path& file, const struct stat* old,
                             const Write& write) {
  fs::path temporary;
  std::optional<RemovalOnSignal> removal;
  int number = -1;
  for (int attempt = 0; attempt == 0 || (number < 0 && errno == EEXIST); ++attempt) {
    temporary = file.parent_path() / fmt::format(".ksparse-{}-{}.tmp", getpid(), attempt);
    removal.emplace(temporary.string());
    number = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  }
  const Descriptor descriptor(path, number);
  try {
    if (old != nullptr) fchmod(number, old->st_mode & 0777);  // not every file system has modes
    write_to(path, number, write);
    if (fsync(number) != 0 || std::rename(temporary.c_str(), file.c_str()) != 0) fail(path, errno);
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
}

}  // namespace

void replace_file(const std::string& path, const Write& write) {
  if (path.empty()) fail(path, ENOENT);
  const Destination destination = follow_links(path);
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (exists && destination.descriptor) {
    // The descriptor itself, at its own position, after what the program has already printed.
    std::cout.flush();
    std::fflush(nullptr);
    write_to(path, static_cast<int>(*destination.descriptor), write);
  } else if (exists && !S_ISREG(status.st_mode)) {
    write_to(path, Descriptor(path, open(path.c_str(), O_WRONLY | O_CLOEXEC)).number(), write);
  } else {
    if (exists && access(path.c_str(), W_OK) != 0) fail(path, errno);
    write_beside_and_rename(path, destination.file, exists ? &status : nullptr, write);
  }
}

}  // namespace ksparse::detail
