#include "scratch.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

using namespace file_tests;

namespace {

const std::string folder = KSPARSE_MATRICES "/";

struct Expected {
  std::string file;
  std::int64_t rows = 0, cols = 0;
  double norm = 0;
};

std::vector<Expected> expected_rows() {
  std::ifstream table(folder + "expected.tsv");
  if (!table) {
    WARN("skipped: the public matrices are not in " + folder);
    return {};
  }
  std::string rest;
  std::getline(table, rest);
  std::vector<Expected> rows;
  for (Expected row; table >> row.file >> row.rows >> row.cols >> row.norm >> rest;) rows.push_back(row);
  REQUIRE(table.eof());
  REQUIRE_FALSE(rows.empty());
  return rows;
}

// |A x|, with x[j] = 1 + (j mod 7) / 8.
double norm_of_product(const ksparse::HostMatrix& a) {
  double squares = 0;
  for (std::int64_t row = 0; row < a.rows; ++row) {
    Complex sum = 0;
    for (auto k = a.row_offsets[row]; k < a.row_offsets[row + 1]; ++k) {
      sum += value_of(a, k) * (1 + static_cast<double>(a.column(k) % 7) / 8);
    }
    squares += std::norm(sum);
  }
  return std::sqrt(squares);
}

std::string in_case(std::string text, int (*convert)(int)) {
  for (char& c : text) c = static_cast<char>(convert(static_cast<unsigned char>(c)));
  return text;
}

}  // namespace

TEST_CASE("every public matrix has its shape and norm") {
  for (const Expected& row : expected_rows()) {
    CAPTURE(row.file);
    const auto a = ksparse::read_host_matrix(folder + row.file);
    CHECK(a.rows == row.rows);
    CHECK(a.cols == row.cols);
    CHECK(norm_of_product(a) == Approx(row.norm).epsilon(1e-12));
  }
}

TEST_CASE("every public matrix reads the same however it is saved") {
  for (const Expected& row : expected_rows()) {
    CAPTURE(row.file);
    if (std::filesystem::path(row.file).extension() == ".gz") continue;
    const std::string text = replaced(content_of(folder + row.file), "\r\n", "\n");
    if (text.size() > 1500000) continue;  // the larger ones add time and no dialect
    const auto a = read(text);
    CHECK(same(a, read(replaced(text, "\n", "\r"))));
    CHECK(same(a, read(gzipped("\xef\xbb\xbf" + in_case(replaced(text, "\n", "\r\n"), std::toupper)))));
    CHECK(same(a, read(in_case(replaced(text, "\n", " \t\n\n"), std::tolower))));
    CHECK(same(a, read(text.substr(0, text.find_last_not_of(" \n") + 1))));
  }
}
