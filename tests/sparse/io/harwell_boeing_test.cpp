#include "scratch.hpp"

using namespace file_tests;

namespace {

// The lower triangle of a 2 x 2 matrix: (1,1), (2,1), (2,2).
std::string triangle(const std::string& type, const std::string& format, const std::string& values) {
  return "A title\n3 1 1 1\n" + type + "  2 2 3 0\n(3I2)  (3I1)  " + format + "\n 1 3 4\n122\n" + values;
}

std::vector<double> values_by(const std::string& format, const std::string& values) {
  return read(triangle("RUA", format, values)).values;
}

using Values = std::vector<double>;

}  // namespace

TEST_CASE("each assembled Harwell-Boeing type is read") {
  const Complex z(2, 5);
  const std::string reals = " 1. 2. 3.\n";
  const std::string complexes = " 1. 0. 2.\n 5. 3. 0.\n";
  CHECK(dense(read(triangle("RUA", "(3F3.0)", reals))) == Dense{{1, 0}, {2, 3}});
  CHECK(dense(read(triangle("rra", "(3f3.0)", reals))) == Dense{{1, 0}, {2, 3}});
  CHECK(dense(read(triangle("RSA", "(3F3.0)", reals))) == Dense{{1, 2}, {2, 3}});
  CHECK(dense(read(triangle("RZA", "(3F3.0)", " 0. 2. 0.\n"))) == Dense{{0, -2}, {2, 0}});
  CHECK(dense(read(triangle("isa", "(3I2)", "11-233\n"))) == Dense{{11, -2}, {-2, 33}});
  CHECK(dense(read(triangle("PSA", "", ""))) == Dense{{1, 1}, {1, 1}});
  CHECK(dense(read(triangle("CSA", "(3F3.0)", complexes))) == Dense{{1, z}, {z, 3}});
  CHECK(dense(read(triangle("CHA", "(3F3.0)", complexes))) == Dense{{1, conj(z)}, {z, 3}});
}

TEST_CASE("fields are read by their width and by the rules of Fortran") {
  CHECK(values_by("(3D8.2)", "0.15D+01-.25D-010.35d+00\n") == Values{1.5, -0.025, 0.35});
  CHECK(values_by("(3E9.2)", " 0.15E 01 0.25-101  0.35+02\n") == Values{1.5, 0.25e-101, 35});
  CHECK(values_by("(3F4.2)", " 150-1251.25\n") == Values{1.5, -1.25, 1.25});
  CHECK(values_by("(2(1X,F3.1))", "|1.5|2.5\n|3.5\n") == Values{1.5, 2.5, 3.5});
  CHECK(values_by("( 3ES10.1E3 )", "  1.5E+000 -2.5E+001  3.5E-001\n") == Values{1.5, -25, 0.35});
  CHECK(values_by("(3F3.1)", "1.52.53.5 CARD0007\n") == Values{1.5, 2.5, 3.5});
}

TEST_CASE("a scale factor acts only on a number without an exponent") {
  for (const std::string format : {"(1P3E8.1)", "(1P,3E8.1)", "(3(1PE8.1))"}) {
    CHECK(values_by(format, " 1.5E+00     1.5      15\n") == Values{1.5, 0.15, 0.15});
  }
  CHECK(values_by("(-2P3F4.1)", " 1.5 2.5 3.5\n") == Values{150, 250, 350});
}

TEST_CASE("numbers narrower than their declared fields are read") {
  CHECK(values_by("(3E10.1)", "  1.5E+00 -2.5E+00 -3.5E+00\n") == Values{1.5, -2.5, -3.5});
}

TEST_CASE("right-hand sides and any title are passed over") {
  for (const std::string title : {"", "% 100", "RUA 5 is the title"}) {
    CHECK(
        dense(read(title +
                   "\n4 1 1 1 1\nRUA 1 1 1 0\n(2I2) (1I2) (1F4.1) (1F4.1)\nF 1 0\n 1 2\n 1\n 2.5\n 9.0\n")) ==
        Dense{{2.5}});
  }
}

TEST_CASE("a bad Harwell-Boeing file is an error with its line") {
  const std::string good = triangle("RUA", "(3F3.0)", " 1. 2. 3.\n");
  const auto error = [&](const char* from, const char* to) { return error_of(replaced(good, from, to)); };
  check_has(error("RUA", "RSE"), "a.mtx:3: type 'RSE' is elemental");
  check_has(error("RUA", "qua"), "values in another file");
  check_has(error("(3F3.0)", "(3A3)"), "a.mtx:4: the format of the values, '(3A3)', is not");
  check_has(error("(3F3.0)", "(999(999(999F3.0)))"), "is not a Fortran format");
  check_has(error("(3F3.0)", ""), "the format of the values is missing");
  check_has(error(" 1 3 4", " 0 2 3"), "a.mtx:5: the first column pointer is 0");
  check_has(error(" 1 3 4", " 1 5 4"), "fall from 5 to 4");
  check_has(error(" 1 3 4", " 1 3 5"), "3 entries, but the column pointers span 4");
  check_has(error("122", "123"), "a.mtx:6: row index 3 is past the last row, 2");
  check_has(error(" 3.\n", "\n"),
            "a.mtx:7: columns 7 to 9 should hold one of the 3 values, but they are blank");
  check_has(error(" 2.", "2,5"), "'2,5' is not a number");
  check_has(error(" 1. 2. 3.\n", ""), "3 values, but the file ends after 0");
  check_has(error_of(triangle("RUA", "(4F3.0)", " 1. 2. 3. 4.\n")), "3 values, but '4.' follows them");
  check_has(error("2 2 3 0", "2 2 9000000000000000000 0"), "GB of memory");
}
