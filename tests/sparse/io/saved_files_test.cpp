// Files as people save them, and as they pass them by mistake.
#include "scratch.hpp"

#include <unistd.h>

#include <clocale>
#include <locale>

using namespace file_tests;

namespace {

const std::string sample = general("2 2 2\n1 1 1.5\n2 1 -2\n");

std::string long_sample(int rows) {
  std::string text = general(std::to_string(rows) + " 1 " + std::to_string(rows) + "\n");
  for (int row = 1; row <= rows; ++row) text += std::to_string(row) + " 1 0.5\n";
  return text;
}

struct DecimalComma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\3"; }
};

}  // namespace

TEST_CASE("a path may hold spaces and accents and any extension") {
  CHECK(dense(ksparse::read_host_matrix(Scratch().save(sample, "ma matrice é.gz"))) ==
        Dense{{1.5, 0}, {-2, 0}});
}

TEST_CASE("line numbers hold for every line end wherever a read stops") {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    for (int shift = 0; shift < 14; ++shift) {
      const auto text = replaced(replaced(long_sample(7000), "7000 1 0.5", "7000 1 x"), "\n", end);
      CHECK(error_of(std::string(shift, ' ') + text) == "a.mtx:7002: 'x' is not a number");
    }
  }
}

TEST_CASE("a line may be long up to the limit") {
  CHECK(read(general("%" + std::string(1000000, 'x') + "\n1 1 0\n")).rows == 1);
  check_has(error_of(general("%" + std::string(1 << 20, 'x') + "\n1 1 0\n")), "a.mtx:2: the line is longer");
}

TEST_CASE("a pipe and a file of several gzip members are read") {
  CHECK(same(read(gzipped(sample.substr(0, 55)) + gzipped(sample.substr(55))), read(sample)));
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  REQUIRE(write(ends[1], sample.data(), sample.size()) > 0);
  close(ends[1]);
  CHECK(same(ksparse::read_host_matrix("/dev/fd/" + std::to_string(ends[0])), read(sample)));
  close(ends[0]);
}

TEST_CASE("a file that cannot be read says why") {
  const Scratch scratch;
  const auto error_at = [](const std::string& path) {
    return error_from([&] { ksparse::read_host_matrix(path); });
  };
  CHECK(error_at(scratch.folder()) == scratch.folder() + ": this is a folder, not a file");
  CHECK(error_at(scratch.path("a\nb")) == scratch.path("a\\x0ab: cannot open: No such file or directory"));
  CHECK(error_of("") == "a.mtx: the file is empty");
  CHECK(error_of(gzipped("")) == "a.mtx: the file is empty");
  check_has(error_of(" \n\n"), "the file is empty");
  check_has(error_of(std::string("\xff\xfe%\0%\0", 6)), "UTF-16");
  check_has(error_of(gzipped(std::string(257, '\0') + "ustar" + std::string(250, '\0'))), "tar archive");
  check_has(error_of("PK\x03\x04"), "zip archive");
  check_has(error_of(gzipped(gzipped(sample))), "gzipped twice");
  check_has(error_of(std::string("\177ELF\0\0", 6)), "binary data");
}

TEST_CASE("gzip data that is cut or damaged is never taken for a matrix") {
  for (const std::string& text : {sample, long_sample(20000)}) {
    std::string packed = gzipped(text);
    for (const std::size_t size : {std::size_t{5}, packed.size() / 2, packed.size() - 8, packed.size() - 1}) {
      CHECK(error_of(packed.substr(0, size)) == "a.mtx: the gzip data is truncated");
    }
    packed[packed.size() - 6] ^= 1;
    CHECK(error_of(packed) == "a.mtx: the gzip data is damaged");
  }
}

TEST_CASE("a locale with decimal commas changes nothing") {
  const Scratch scratch;
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new DecimalComma));
  setenv("LOCPATH", KSPARSE_TEST_LOCALES, 1);
  if (std::setlocale(LC_NUMERIC, "de_DE") == nullptr)
    WARN("no de_DE locale: only C++ streams have the comma");

  ksparse::write_host_array(scratch.path("x"), {1, 1, false, {1234.5}});
  ksparse::detail::replace_file(scratch.path("y"), [](std::ostream& out) { out << 1234.5; });
  CHECK(read(general("1 3 3\n1 1 1.5\n1 2 2.5D0\n1 3 1.5e-999\n")).values ==
        std::vector<double>{1.5, 2.5, 0});
  check_has(error_of(general("1 1 1\n1 1 1,5\n")), "'1,5' is not a number");

  std::locale::global(before);
  unsetenv("LOCPATH");
  CHECK(content_of(scratch.path("x")) == market("array real general", "1 1\n1234.5\n"));
  CHECK(content_of(scratch.path("y")) == "1234.5");
}
