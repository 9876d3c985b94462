#include "scratch.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstring>
#include <random>

using namespace file_tests;
using ksparse::detail::replace_file;
namespace fs = std::filesystem;

namespace {

std::vector<double> awkward_values() {
  std::vector<double> values{0.0, -0.0, 0x1p-1074, 0x1.fffffffffffffp1023, INFINITY, -INFINITY, NAN, 0.1};
  std::mt19937_64 random(5);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  while (values.size() < 6000) {
    const auto bits = random();
    double value = 0;
    std::memcpy(&value, &bits, sizeof value);
    if (!std::isnan(value)) values.push_back(value);
  }
  return values;
}

bool same_bits(const std::vector<double>& a, const std::vector<double>& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(double)) == 0;
}

void write_new(std::ostream& out) { out << "new"; }

}  // namespace

TEST_CASE("written files read back to the same bits") {
  const Scratch scratch;
  const auto values = awkward_values();
  const std::string path = scratch.path(GENERATE("a.mtx", "a.mtx.gz"));
  const bool is_complex = GENERATE(false, true);
  const int count = is_complex ? 3000 : 6000;

  ksparse::write_host_array(path, {count / 3, 3, is_complex, values});
  const auto array = ksparse::read_host_array(path);
  CHECK((array.rows == count / 3 && array.cols == 3 && array.is_complex == is_complex));
  CHECK(same_bits(array.values, values));

  ksparse::HostMatrix a{3, count, is_complex, {0, 7, 7, count}, {}, {}, values};
  for (int column = 0; column < count; ++column) a.columns.push_back(column);
  ksparse::write_host_matrix(path, a);
  const auto b = ksparse::read_host_matrix(path);
  CHECK((b.row_offsets == a.row_offsets && b.columns == a.columns && b.is_complex == is_complex));
  CHECK(same_bits(b.values, values));
  CHECK(content_of(path).substr(0, 2) == (fs::path(path).extension() == ".gz" ? "\x1f\x8b" : "%%"));
}

TEST_CASE("a matrix is written as general coordinates from 1") {
  const Scratch scratch;
  ksparse::write_host_matrix(scratch.path("a"), {2, 5000000000, false, {0, 0, 1}, {}, {4999999999}, {0.1}});
  CHECK(content_of(scratch.path("a")) == general("2 5000000000 1\n2 5000000000 0.1\n"));
}

TEST_CASE("inconsistent arrays are refused before anything is written") {
  const Scratch scratch;
  const auto error = [&](const ksparse::HostMatrix& a) {
    return error_from([&] { ksparse::write_host_matrix(scratch.path("a"), a); });
  };
  check_has(error({2, 2, false, {0, 1}, {0}, {}, {1}}), "row_offsets: expected 3 elements, given 2");
  check_has(error({2, 2, false, {0, 2, 1}, {0}, {}, {1}}), "offsets that rise");
  check_has(error({1, 2, false, {0, 1}, {2}, {}, {1}}), "indices below 2");
  check_has(error({1, 2, true, {0, 1}, {0}, {}, {1}}), "values: expected 2 elements");
  check_has(error_from([&] { ksparse::write_host_array(scratch.path("a"), {2, 2, false, {1}}); }),
            "expected 4");
  CHECK(scratch.files() == 0);
}

TEST_CASE("an existing file survives a failure") {
  const Scratch scratch;
  const auto path = scratch.save("old");
  const std::string much(1 << 18, 'x');
  SECTION("of the writer") {
    const auto give_up = [&](std::ostream& out) {
      out << much;
      throw ksparse::Error("gave up");
    };
    CHECK(error_from([&] { replace_file(path, give_up); }) == "gave up");
  }
  SECTION("of the disk") {
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit small{1000, before.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const auto early = error_from([&] { replace_file(path, [&](std::ostream& out) { out << much; }); });
    const auto late =
        error_from([&] { replace_file(path, [&](std::ostream& out) { out << much.substr(0, 1001); }); });
    setrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, handler);
    CHECK(early == path + ": cannot write: File too large");
    CHECK(late == early);
  }
  CHECK(content_of(path) == "old");
  CHECK(scratch.files() == 1);
}

TEST_CASE("a replaced file keeps its mode and the links to it") {
  const Scratch scratch;
  const auto mode = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(scratch.save("old", "file"), mode);
  fs::create_symlink("file", scratch.path("link"));
  replace_file(scratch.path("link"), write_new);
  CHECK(fs::is_symlink(scratch.path("link")));
  CHECK(content_of(scratch.path("file")) == "new");
  CHECK(fs::status(scratch.path("file")).permissions() == mode);
}

TEST_CASE("a place that cannot be written says why") {
  const Scratch scratch;
  check_has(error_from([&] { replace_file(scratch.folder(), write_new); }), "Is a directory");
  check_has(error_from([&] { replace_file(scratch.path("no/a"), write_new); }),
            "no/a: cannot write: No such file");
}

TEST_CASE("a named pipe is written in place") {
  const Scratch scratch;
  REQUIRE(mkfifo(scratch.path("pipe").c_str(), 0600) == 0);
  const int reader = open(scratch.path("pipe").c_str(), O_RDONLY | O_NONBLOCK);
  replace_file(scratch.path("pipe"), write_new);
  char text[8] = {};
  CHECK(::read(reader, text, 7) == 3);
  close(reader);
  CHECK(std::string(text) == "new");
}

TEST_CASE("standard output is added to even when it is a file") {
  const Scratch scratch;
  std::fflush(stdout);
  const int saved = dup(STDOUT_FILENO);
  const int log = open(scratch.path("log").c_str(), O_WRONLY | O_CREAT, 0600);
  dup2(log, STDOUT_FILENO);
  std::fputs("before ", stdout);
  const auto error = error_from([] { replace_file("/dev/stdout", write_new); });
  std::fputs(" after", stdout);
  std::fflush(stdout);
  dup2(saved, STDOUT_FILENO);
  close(saved);
  close(log);
  CHECK(error == "no error");
  CHECK(content_of(scratch.path("log")) == "before new after");
}
