#include "scratch.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

using namespace file_tests;

TEST_CASE("a symmetric file is expanded") {
  const auto p = read(market("coordinate real symmetric", "2 2 3\n1 1 2\n2 1 1\n2 2 2\n"));
  CHECK(p.entries() == 4);
  CHECK(dense(p) == Dense{{2, 1}, {1, 2}});
}

TEST_CASE("each symmetry has its own mirror image") {
  const Complex z(1, 2);
  CHECK(dense(read(market("coordinate real skew-symmetric", "2 2 1\n2 1 3\n"))) == Dense{{0, -3}, {3, 0}});
  CHECK(dense(read(market("coordinate complex hermitian", "2 2 1\n2 1 1 2\n"))) ==
        Dense{{0, conj(z)}, {z, 0}});
  CHECK(dense(read(market("coordinate complex symmetric", "2 2 1\n2 1 1 2\n"))) == Dense{{0, z}, {z, 0}});
  CHECK(dense(read(market("coordinate pattern symmetric", "2 2 1\n2 1\n"))) == Dense{{0, 1}, {1, 0}});
}

TEST_CASE("either triangle may hold a symmetric entry but not both") {
  CHECK(dense(read(market("coordinate real symmetric", "3 3 2\n1 2 5\n3 1 7\n"))) ==
        Dense{{0, 5, 7}, {5, 0, 0}, {7, 0, 0}});
  const auto error = error_of(market("coordinate real symmetric", "2 2 2\n2 1 5\n1 2 5\n"));
  check_has(error, "a.mtx:4: ");
  check_has(error, "(2, 1) and (1, 2)");
}

TEST_CASE("arrays run down the columns of the stored triangle") {
  const Complex z(2, 1);
  CHECK(dense(read(market("array real general", "2 3\n1\n2\n3\n4\n5\n6\n"))) == Dense{{1, 3, 5}, {2, 4, 6}});
  CHECK(dense(read(market("array integer symmetric", "2 2\n1\n2\n3\n"))) == Dense{{1, 2}, {2, 3}});
  CHECK(dense(read(market("array real skew-symmetric", "3 3\n1\n2\n3\n"))) ==
        Dense{{0, -1, -2}, {1, 0, -3}, {2, 3, 0}});
  CHECK(dense(read(market("array complex hermitian", "2 2\n1 0\n2 1\n3 0\n"))) ==
        Dense{{1, conj(z)}, {z, 3}});
}

TEST_CASE("zeros are kept from a sparse file and dropped from a dense one") {
  CHECK(read(general("2 2 2\n1 1 0\n2 2 1\n")).entries() == 2);
  CHECK(read(market("array real general", "2 2\n1\n0\n0\n1\n")).entries() == 2);
}

TEST_CASE("any file can be read as a dense array") {
  const auto values = [](const std::string& text) {
    return ksparse::read_host_array(Scratch().save(text)).values;
  };
  using Values = std::vector<double>;
  CHECK(values(general("3 2 3\n3 1 5\n1 2 1\n1 2 2\n")) == Values{0, 0, 5, 3, 0, 0});
  CHECK(values(market("array complex hermitian", "2 2\n1 0\n2 1\n3 0\n")) == Values{1, 0, 2, 1, 2, -1, 3, 0});
  CHECK(values(market("array real skew-symmetric", "2 2\n4\n")) == Values{0, 4, -4, 0});
  CHECK(values("%%MatrixMarket vector array real general\n2\n7\n8\n") == Values{7, 8});
  CHECK(values("%%MatrixMarket vector coordinate real general\n3 1\n2 8\n") == Values{0, 8, 0});
  check_has(error_from([&] { values(general("2000000000 2000000000 0\n")); }), "GB of memory");
}

TEST_CASE("a banner is read however it is spelled") {
  for (const std::string banner :
       {"  %%MatrixMarket matrix coordinate real general", "%MatrixMarket matrix coordinate real general",
        "%%MATRIXMARKET Matrix COORDINATE Real GENERAL", "%%matrixmarket\tmatrix coordinate float general",
        "\n% saved by hand\n%%MatrixMarket matrix coordinate double general  "}) {
    CHECK(dense(read(banner + "\n1 1 1\n1 1 2.5\n")) == Dense{{2.5}});
  }
}

TEST_CASE("entries are read in free format") {
  CHECK(dense(read(general("\r\n2 2 4\r\n1\t1\t.5\r\n\r\n% between\r\n  1 2 -.25 % beside\r\n+2 1 +3\r\n"
                           "2.000e+00 2 1.5D+00"))) == Dense{{0.5, -0.25}, {3, 1.5}});
}

TEST_CASE("numbers are read to the nearest double") {
  const auto value = [](const std::string& word) { return read(general("1 1 1\n1 1 " + word)).values.at(0); };
  CHECK(read(market("coordinate integer general", "1 1 1\n1 1 3000000000\n")).values.at(0) == 3e9);
  CHECK(value("0.1") == 0.1);
  CHECK(value("5.") == 5);
  CHECK(value("1.5-300") == 1.5e-300);
  CHECK(value("4.9e-324") == 0x1p-1074);
  CHECK(value("1e-999") == 0);
  CHECK(value("-Inf") == -INFINITY);
  CHECK(std::isnan(value("NaN")));
}

TEST_CASE("matrices without rows or columns or entries are read") {
  CHECK(read(general("0 0 0\n")).row_offsets == std::vector<std::int64_t>{0});
  CHECK(read(general("0 4 0\n")).cols == 4);
  CHECK(read(market("array real general", "2 0\n")).row_offsets == std::vector<std::int64_t>{0, 0, 0});
}

TEST_CASE("columns beyond 32 bits are kept whole") {
  const auto a = read(general("1 5000000000 2\n1 5000000000 1\n1 3 2\n"));
  CHECK(a.wide_columns == std::vector<std::int64_t>{2, 4999999999});
  CHECK(a.values == std::vector<double>{2, 1});
}

TEST_CASE("random entries come out sorted with their duplicates summed") {
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (int trial = 0; trial < 60; ++trial) {
    const bool is_hermitian = trial % 2 == 1;
    const auto rows = 1 + random() % 30;
    const auto cols = is_hermitian ? rows : 1 + random() % 30;
    const auto count = random() % 400;
    std::map<std::pair<std::int64_t, std::int64_t>, Complex> expected, found;
    std::ostringstream body;
    body << rows << ' ' << cols << ' ' << count << '\n';
    for (unsigned k = 0; k < count; ++k) {
      const auto i = random() % rows;
      const auto j = random() % (is_hermitian ? i + 1 : cols);
      const Complex z(static_cast<int>(random() % 99), is_hermitian ? static_cast<int>(random() % 9) : 0);
      body << i + 1 << ' ' << j + 1 << ' ' << z.real();
      if (is_hermitian) body << ' ' << z.imag();
      body << '\n';
      expected[{i, j}] += z;
      if (is_hermitian && i != j) expected[{j, i}] += conj(z);
    }
    const auto a =
        read(is_hermitian ? market("coordinate complex hermitian", body.str()) : general(body.str()));
    bool is_sorted = true;
    for (std::int64_t row = 0; row < a.rows; ++row) {
      for (auto k = a.row_offsets[row]; k < a.row_offsets[row + 1]; ++k) {
        is_sorted &= k == a.row_offsets[row] || a.column(k - 1) < a.column(k);
        found[{row, a.column(k)}] = value_of(a, k);
      }
    }
    CHECK(is_sorted);
    CHECK(found == expected);
  }
}

TEST_CASE("a wrong count is an error with both counts") {
  CHECK(error_of(general("2 2 3\n1 1 1\n2 2 1\n")) ==
        "a.mtx:2: the size line calls for 3 entries, but the file holds 2");
  CHECK(error_of(general("2 2 3\n1 1 1\n2 2 1\n1 2 1\n2 1 1\n")) ==
        "a.mtx:2: the size line calls for 3 entries, but the file holds 4");
  check_has(error_of(market("array real symmetric", "2 2\n1\n2\n2\n3\n")), "3 entries, but the file holds 4");
}

TEST_CASE("a bad entry is an error with its line") {
  const auto error = [](const std::string& entry) { return error_of(general("2 2 1\n%\n" + entry + "\n")); };
  CHECK(error("0 1 1") == "a.mtx:4: row index 0: the format counts from 1");
  CHECK(error("1 3 1") == "a.mtx:4: column index 3 is past the last column, 2");
  check_has(error("1 1 1,5"), "a.mtx:4: '1,5' is not a number: write a decimal point");
  check_has(error("1,1,5"), "put only blanks between numbers");
  check_has(error("1.5 1 1"), "'1.5' is not a row index");
  check_has(error("99999999999999999999 1 1"), "is not a row index");
  check_has(error("1 1"), "the value is missing");
  check_has(error("1 1 1 2"), "'2' is one word too many");
  check_has(error("1 1 1e999"), "beyond the range of double precision");
  check_has(error("1 1 \x1b[2J"), "'\\x1b[2J' is not a number");
  for (const std::string word : {"1.5x", "1e", "+-1", "1.2.3", "1.5-2", "-", "."}) {
    check_has(error("1 1 " + word), "is not a number");
  }
}

TEST_CASE("a header that contradicts itself or its entries is an error") {
  check_has(error_of(market("coordinate real", "1 1 0\n")), "a.mtx:1: the banner's symmetry is missing");
  check_has(error_of(market("coordinate quaternion general", "1 1 0\n")), "field is 'quaternion'");
  check_has(error_of(market("array pattern general", "1 1\n")), "an array cannot");
  check_has(error_of(market("coordinate real symmetric", "2 3 0\n")), "must be square, but this is 2 x 3");
  check_has(error_of(market("coordinate real skew-symmetric", "2 2 1\n2 2 1\n")),
            "a.mtx:3: entry (2, 2) is not zero");
  check_has(error_of(market("coordinate complex general", "1 1 1\n1 1 1\n")), "imaginary part is missing");
  check_has(error_of(market("coordinate pattern general", "1 1 1\n1 1 7\n")), "a pattern, without values");
  check_has(error_of(market("array real general", "2 2\n1 2\n3 4\n")), "one real value a line");
  check_has(error_of(general("% nothing more\n")), "ends before its size line");
  check_has(error_of(general("2 2\n")), "lacks the number of entries");
  check_has(error_of(general("-2 2 0\n")), "the number of rows must be");
  check_has(error_of("2 2 1\n1 1 1\n"), "a.mtx:1: expected a Matrix Market banner");
}

TEST_CASE("a size beyond the index type or the memory is refused at its line") {
  const ksparse::ReadLimits of_int{INT32_MAX, INT32_MAX};
  CHECK(error_of(general("3000000000 1 1\nnever read"), of_int) ==
        "a.mtx:2: 3000000000 rows are beyond the index type's limit of 2147483647");
  check_has(error_of(general("1 3000000000 0\n"), of_int), "3000000000 columns are beyond");
  check_has(error_of(general("9 9 3000000000\n"), of_int), "3000000000 entries are beyond");
  check_has(error_of(market("coordinate real symmetric", "2 2 1\n2 1 1\n"), {2, 1}),
            "2 entries in both triangles");
  check_has(error_of(general("99999999999999999999 1 1\n")), "beyond the limit of 9223372036854775807");
  check_has(error_of(market("array real general", "5000000000 5000000000\n")), "beyond the limit");
  for (const std::string size : {"9223372036854775807 1 0", "9 9 9000000000000000"}) {
    check_has(error_of(general(size)), "a.mtx:2: reading ");
    check_has(error_of(general(size)), "GB of memory, and the limit here is ");
  }
}
