// What PETSc, hypre, AMGX, Lis, MATLAB, MFEM and spreadsheets write, of A = [4 1; 2 3] and b = (5, 6).

#include "scratch.hpp"

#include <cstring>

using namespace file_tests;

namespace {

using Values = std::vector<double>;
const Dense a_rows{{4, 1}, {2, 3}};
const std::string entries = "1 1 4\n1 2 1\n2 1 2\n2 2 3\n";

ksparse::HostArray array_of(const std::string& text, const std::string& name = "b.txt") {
  return ksparse::read_host_array(Scratch().save(text, name));
}

std::string array_error(const std::string& text, const std::string& name = "b.txt") {
  return error_from([&] { array_of(text, name); });
}

void check_system(const std::string& text) {
  const ksparse::HostSystem system = ksparse::read_host_system(Scratch().save(text));
  CHECK(dense(system.matrix) == a_rows);
  CHECK(system.rhs.value().values == Values{5, 6});
  CHECK(array_of(text).values == Values{5, 6});
}

std::string petsc_object(int width, const std::vector<std::int64_t>& integers, const Values& values) {
  std::string bytes;
  const auto put = [&](std::uint64_t bits, int count) {
    for (int k = count - 1; k >= 0; --k) bytes += static_cast<char>(bits >> 8 * k);
  };
  for (const std::int64_t integer : integers) put(integer, width);
  for (const double value : values) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    put(bits, 8);
  }
  return bytes;
}

std::string petsc_mat(int width, const Values& values = {4, 1, 2, 3}) {
  return petsc_object(width, {1211216, 2, 2, 4, 2, 2, 0, 1, 0, 1}, values);
}

std::string petsc_vec(int width, const Values& values = {5, 6}) {
  return petsc_object(width, {1211214, 2}, values);
}

}  // namespace

TEST_CASE("PETSc's binary files are read with either width of index") {
  for (const int width : {4, 8}) {
    check_system(petsc_mat(width) + petsc_vec(width));
    check_system(petsc_vec(width) + petsc_mat(width));
    check_system(gzipped(petsc_mat(width) + petsc_vec(width) + petsc_vec(width, {1, 1})));
    CHECK(!ksparse::read_host_system(Scratch().save(petsc_mat(width))).rhs);
    CHECK(array_of(petsc_vec(width)).values == Values{5, 6});
    const std::string dense_mat = petsc_object(width, {1211216, 2, 3, -1}, {1, 2, 3, 4, 5, 6});
    CHECK(array_of(dense_mat).values == Values{1, 4, 2, 5, 3, 6});
    const std::string complex = petsc_mat(width, {4, -1, 1, 0, 2, 0, 3, 0}) + petsc_vec(width, {5, 1, 6, 2});
    CHECK(dense(read(complex)) == Dense{{{4, -1}, 1}, {2, 3}});
    CHECK(array_of(complex).values == Values{5, 1, 6, 2});
  }
}

TEST_CASE("a PETSc file that is longer than the read buffer keeps its line-end bytes") {
  Values values(30000);
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = 1 / (1.0 + k);
  CHECK(array_of(petsc_object(4, {1211214, 30000}, values)).values == values);
}

TEST_CASE("a PETSc file that is cut or inconsistent is refused") {
  const std::string whole = petsc_mat(4) + petsc_vec(4);
  for (std::size_t size = 4; size < whole.size(); ++size) {
    if (size != petsc_mat(4).size()) check_has(error_of(whole.substr(0, size)), "cut short");
  }
  check_has(error_of(petsc_object(4, {1211216, 2, 2, 1, 1, 1, 0}, {1})), "do not add up to its 1 entries");
  check_has(error_of(petsc_object(4, {1211216, 2, 2, 1, 1, 0, 2}, {1})), "has column 2, outside 0 to 1");
  check_has(error_of(petsc_object(4, {1211216, -2, 2, 0}, {})), "declares -2 rows");
  check_has(error_of(petsc_object(8, {1211216, 3000000000, 2, 0}, {}), {INT32_MAX}),
            "3000000000 rows are beyond");
  check_has(error_of(petsc_object(8, {1211216, 2, 2, INT64_MAX}, {})), "GB of memory");
}

TEST_CASE("PETSc's text viewers are read") {
  const std::string heading = "Mat Object: 1 MPI process\n  type: seqaij\n";
  CHECK(dense(read(heading + "row 0: (0, 4.)  (1, 1.) \nrow 1: (0, 2.)  (1, 3.) \n")) == a_rows);
  check_has(error_of(heading + "row 0: (0, 4. + 1. i)\n"), "a.mtx:3: expected a column and a real value");
  check_has(error_of(heading + "row 0: (0, 4.)\nrow 2:\n"), "a.mtx:4: expected 'row 1:'");
  const std::string matlab =
      "%Mat Object: 1 MPI process\n% Size = 2 2 \nzzz = zeros(4,3);\nzzz = [\n" + entries;
  CHECK(dense(read(matlab + "];\n A = spconvert(zzz);\n")) == a_rows);
  check_has(error_of(matlab), "ends before the ] that closes 'zzz'");
  CHECK(array_of("Vec Object: 2 MPI processes\n  type: mpi\nProcess [0]\n5.\nProcess [1]\n6.\n").values ==
        Values{5, 6});
  CHECK(array_of("%Vec Object: 1 MPI process\nVec_0 = [\n5.0e+00\n6.0e+00\n];\n").values == Values{5, 6});
}

TEST_CASE("triplets are read from 0 or from 1, where the file shows which") {
  CHECK(dense(read(entries)) == a_rows);
  CHECK(dense(read(replaced(entries, " ", ","))) == a_rows);
  CHECK(dense(read("# i j v\n0 0 4\n0 1 1\n1.0e+00 0 2\n1 1 3\n")) == a_rows);
  CHECK(dense(read("% size 2 x 2\n" + entries + "2 2 0.0\n")) == a_rows);
  CHECK(dense(read("% size 2 x 3\n2 2 7\n")) == Dense{{0, 0, 0}, {0, 7, 0}});
  CHECK(dense(read("1 1 4 -1\n2 2 3 0\n")) == Dense{{{4, -1}, 0}, {0, 3}});
  for (const char* text : {"2 2 4\n3 3 1\n", "% size 3 x 3\n1 1 4\n2 2 1\n", "% size 2 x 2\n0 0 4\n2 2 1\n",
                           "0 1 4\n0 2 1\n1 1 2\n1 2 3\n"}) {
    check_has(error_of(text), "unclear whether the indices count from 0 or from 1");
  }
}

TEST_CASE("numbers that are not triplets are not taken for them") {
  check_has(error_of("2 2 4\n" + entries), "a.mtx:1: expected a Matrix Market banner");
  check_has(error_of("2 2 4\n" + entries), "before the size line '2 2 4'");
  check_has(error_of("4 1\n2 3\n"), "or lines of row, column and value, but found '4 1'");
  check_has(error_of("4 1 2\n1 3 1\n2 1 5\n"), "could be a dense matrix or triplets");
  check_has(error_of("1 1 4\n1.5 2 1\n"), "a.mtx:2: 1.5 is not a row index");
  check_has(error_of("1 1 4\n2 2\n"), "a.mtx:2: this line has 2 numbers");
  check_has(error_of("1 1 4\n2 2 1,5\n"), "a.mtx:2: '1,5' is not a number");
  check_has(error_of("% size 2 x 2\n2 3 1\n"), "past the declared size");
  check_has(error_of("1 1 1\n3000000000 1 1\nnever read", {INT32_MAX}),
            "a.mtx:2: 3000000000 rows are beyond");
}

TEST_CASE("Octave's text files keep their size, and are not taken for anything else") {
  const auto variable = [](const std::string& type, const std::string& rest) {
    return "# Created by Octave 7.3.0\n# name: A\n# type: " + type + "\n" + rest + "\n\n";
  };
  const std::string sparse = variable("sparse matrix", "# nnz: 2\n# rows: 3\n# columns: 3\n1 1 4.5\n2 2 3\n");
  CHECK(dense(read(sparse)) == Dense{{4.5, 0, 0}, {0, 3, 0}, {0, 0, 0}});
  check_has(error_of(replaced(sparse, "nnz: 2", "nnz: 3")), "calls for 3 entries, but the file holds 2");
  check_has(error_of(sparse + sparse), "a second variable starts here");
  check_has(array_error(sparse), "save full(b)");
  const std::string full = variable("matrix", "# rows: 2\n# columns: 3\n 1 1 5\n 2 2 6\n");
  CHECK(array_of(full).values == Values{1, 2, 1, 2, 5, 6});
  check_has(error_of(full), "t = [i j v]");
  check_has(error_of(variable("sparse complex matrix", "# nnz: 1\n# rows: 1\n# columns: 1\n1 1 (4,1)\n")),
            "real(v) imag(v)");
}

TEST_CASE("a faulty first value is not taken for a heading") {
  for (const std::string first : {"NA", "1+2i", "1.0.0", "(1+2j)"})
    check_has(array_error(first + "\n5\n6\n"), "b.txt:1: '" + first + "'");
  for (const std::string heading : {"e1", "1st", "-"})
    CHECK(array_of(heading + "\n5\n6\n").values == Values{5, 6});
}

TEST_CASE("hypre's IJ files are read, but one rank's part is not taken for the whole") {
  CHECK(dense(read("0 1 0 1\n0 0 4\n0 1 1\n1 1 3\n1 0 2\n")) == a_rows);
  CHECK(dense(read("1 2 1 2\n" + entries)) == a_rows);
  CHECK(array_of("0 1\n0 5\n1 6\n").values == Values{5, 6});
  for (const char* part : {"0 0 0 0\n0 0 4\n0 1 1\n", "1 1 1 1\n1 1 3\n1 0 2\n"})
    check_has(error_of(part), "one rank's part of a hypre IJ matrix");
}

TEST_CASE("AMGX's and Lis' right-hand sides are read") {
  check_system(general("%%AMGX rhs\n2 2 4\n" + entries + "5\n6\n"));
  check_system(general("%%NVAMG 1 1 rhs solution\n2 2 4\n" + entries + "2\n5\n6\n2\n1\n1\n"));
  check_system(general("2 2 4 1 0\n" + entries + "1 5\n2 6\n"));
  check_system(general("2 2 4 1 1\n" + entries + "1 5\n2 6\n1 1\n2 1\n"));
  CHECK(dense(read(general("%%AMGX rhs\n2 2 4\n" + entries))) == a_rows);
  CHECK(array_of("%%MatrixMarket vector coordinate real general\n2\n1 5\n2 6\n").values == Values{5, 6});
  check_has(error_of(general("%%AMGX rhs\n2 2 4\n" + entries + "5\n")), "does not make a vector of 2 rows");
  check_has(error_of(general("2 2 4 1 0\n" + entries + "2 6\n1 5\n")), "a.mtx:7: expected row 1");
}

TEST_CASE("plain columns are vectors") {
  CHECK(array_of("5.\n6.\n").values == Values{5, 6});
  for (const char* text :
       {"5 10\n6 12\n", "5\t10\r\n6\t12", "5;10\n6;12\n", "5, 10\n6, 12\n", "5.0,10\n6,12\n",
        "b,2b\n5,10\n6,12\n", "# saved\n\"5\",\"10\"\n\"6\",\"12\"\n,\n"}) {
    CAPTURE(text);
    CHECK(array_of(text).values == Values{5, 6, 10, 12});
  }
  CHECK(array_of("5,10\n6,12\n", "b.csv").cols == 2);
  CHECK(array_of("1 1 4\n2 2 3\n").values == Values{1, 2, 1, 2, 4, 3});
  check_has(array_error("5 10\n6\n"), "b.txt:2: this line has 1 columns, but the first has 2");
  CHECK(array_of("right-hand side\n5\n6\n").values == Values{5, 6});
  check_has(array_error("#N/A\n6\n"), "b.txt:1: '#N/A' is not a number");
  check_has(array_error("5\n#DIV/0!\n"), "b.txt:2: '#DIV/0!' is not a number");
  check_has(array_error("5.5,,1\n"), "b.txt:1: field 2 is empty");
  check_has(array_error(",b\n0,5.5\n"), "may hold row numbers");
  check_has(array_error("no\nnumbers\n"), "b.txt:1: expected a Matrix Market banner");
}

TEST_CASE("a comma that could be a decimal one is not guessed at") {
  for (const char* text :
       {"1,5\n2,25\n", "-1,5\n2\n", "1,05\n2,50\n", "1,5e+00\n", "1.234,5\n", "1,234.5\n", "b\n1,5\n"})
    check_has(array_error(text, "b.csv"), "or one number with a decimal comma");
  check_has(array_error("5,10\n6,12\n"), "b.txt:1: '5,10' could be several columns");
  check_has(array_error("1,5;2,5\n"), "write a decimal point, not a comma");
}

TEST_CASE("formats that are not read are named, with a way to convert them") {
  const std::string member =
      std::string("PK\x03\x04", 4) + std::string(22, '\0') + std::string("\x08\0\0\0data.npy", 12);
  check_has(error_of(member), "SciPy .npz file; convert it with: python3");
  check_has(error_of("MATLAB 5.0 MAT-file"), "MATLAB .mat file; convert its variable A with: python3");
  check_has(error_of("\x93NUMPY"), "NumPy .npy file");
}
