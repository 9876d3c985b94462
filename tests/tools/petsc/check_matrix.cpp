// The products of aijksparse against those of aij.

#include <array>
#include <functional>
#include <vector>

#include "support.hpp"

namespace {

void expect_ours(Mat a, const std::string& when) {
  MatType type = nullptr;
  ok(MatGetType(a, &type));
  expect(std::string(type).find(MATAIJKSPARSE) == 3, "the type is aijksparse " + when);
}

void expect_same_products(Mat ours, Mat theirs, const std::string& when) {
  PetscInt rows = 0;
  PetscInt cols = 0;
  ok(MatGetSize(theirs, &rows, &cols));
  expect_ours(ours, when);
  // By default a plan takes over only after some products.
  for (int round = 0; round < 8; ++round) {
    const bool transposed = round == 0 || round == 7;
    const auto multiply = transposed ? MatMultTranspose : MatMult;
    const auto multiply_add = transposed ? MatMultTransposeAdd : MatMultAdd;
    const std::string claim = (transposed ? "transposed products agree " : "products agree ") + when;
    const PetscInt outputs = transposed ? cols : rows;
    const Vector x(1, transposed ? rows : cols);
    const Vector y(2, outputs);
    const Vector found(3, outputs);
    const Vector expected(4, outputs);
    ok(multiply(ours, x, found));
    ok(multiply(theirs, x, expected));
    expect_equal(found, expected, claim);
    ok(multiply_add(ours, x, found, found));
    ok(multiply_add(theirs, x, expected, expected));
    expect_equal(found, expected, claim + ", added in place");
    ok(multiply_add(ours, x, y, found));
    ok(multiply_add(theirs, x, y, expected));
    expect_equal(found, expected, claim + ", added to a third vector");
  }
}

void rectangular_matrices_multiply() {
  for (const PetscInt cols : {40, 400}) {
    Mat ours = make_matrix(MATAIJKSPARSE, cols);
    Mat theirs = make_matrix(MATAIJ, cols);
    expect_same_products(ours, theirs, "with " + std::to_string(cols) + " columns");
    ok(MatDestroy(&ours));
    ok(MatDestroy(&theirs));
  }
}

void products_follow_every_change() {
  Mat ours = make_matrix(MATAIJKSPARSE);
  Mat theirs = make_matrix(MATAIJ);
  Mat other = make_matrix(MATAIJ, order, 11);
  const Vector v(5);
  const PetscInt row = 80;
  const std::vector<std::pair<const char*, std::function<void(Mat)>>> changes{
      {"nothing", [](Mat) {}},
      {"a new value", [](Mat a) { set_entry(a, 3, 4, 9); }},
      {"new entries", [](Mat a) { set_entry(a, 3, 20, 9), set_entry(a, 3, order - 9, 8); }},
      {"MatScale", [](Mat a) { ok(MatScale(a, 3)); }},
      {"MatShift", [](Mat a) { ok(MatShift(a, 3)); }},
      {"MatDiagonalScale", [&](Mat a) { ok(MatDiagonalScale(a, v, v)); }},
      {"MatDiagonalSet", [&](Mat a) { ok(MatDiagonalSet(a, v, ADD_VALUES)); }},
      {"MatZeroRows", [&](Mat a) { ok(MatZeroRows(a, 1, &row, 2, nullptr, nullptr)); }},
      {"MatZeroRowsColumns", [&](Mat a) { ok(MatZeroRowsColumns(a, 1, &row, 4, nullptr, nullptr)); }},
      {"MatAXPY", [&](Mat a) { ok(MatAXPY(a, 2, other, DIFFERENT_NONZERO_PATTERN)); }},
      {"MatTranspose", [](Mat a) { ok(MatTranspose(a, MAT_INPLACE_MATRIX, &a)); }},
      {"MatStoreValues",
       [](Mat a) {
         ok(MatSetOption(a, MAT_NEW_NONZERO_LOCATIONS, PETSC_FALSE));
         ok(MatStoreValues(a));
       }},
      {"MatZeroEntries", [](Mat a) { ok(MatZeroEntries(a)); }},
      {"MatRetrieveValues", [](Mat a) { ok(MatRetrieveValues(a)); }}};
  for (const auto& [name, change] : changes) {
    change(ours);
    change(theirs);
    expect_same_products(ours, theirs, std::string("after ") + name);
  }
  for (Mat* a : {&ours, &theirs, &other}) ok(MatDestroy(a));
}

void matrices_are_converted_and_duplicated() {
  Mat theirs = make_matrix(MATAIJ);
  Mat converted = nullptr;
  Mat duplicate = nullptr;
  Mat back = nullptr;
  Mat retyped = make_matrix(MATAIJ);
  ok(MatConvert(theirs, MATAIJKSPARSE, MAT_INITIAL_MATRIX, &converted));
  expect_same_products(converted, theirs, "after MatConvert");
  ok(MatDuplicate(converted, MAT_COPY_VALUES, &duplicate));
  ok(MatScale(converted, 2));
  expect_same_products(duplicate, theirs, "after MatDuplicate");
  ok(MatConvert(converted, MATAIJ, MAT_INITIAL_MATRIX, &back));
  expect_same_products(converted, back, "after converting back");
  ok(MatConvert(theirs, MATAIJKSPARSE, MAT_REUSE_MATRIX, &converted));
  expect_same_products(converted, theirs, "after converting again");
  ok(MatSetType(retyped, MATAIJKSPARSE));
  expect_same_products(retyped, theirs, "after MatSetType");
  for (Mat* a : {&theirs, &converted, &duplicate, &back, &retyped}) ok(MatDestroy(a));
}

void each_conversion_gives_what_it_does_from_aij() {
  // A PETSc with CUDA defaults to slices that its own host kernel refuses.
  ok(PetscOptionsSetValue(nullptr, "-mat_sell_slice_height", "8"));
  for (const MatType type : {MATIS, MATAIJ, MATBAIJ, MATDENSE, MATSELL, MATAIJPERM}) {
    for (const MatReuse reuse : {MAT_INITIAL_MATRIX, MAT_INPLACE_MATRIX}) {
      std::array<Mat, 2> from{make_matrix(MATAIJKSPARSE), make_matrix(MATAIJ)};
      std::array<Mat, 2> to = from;
      std::array<MatType, 2> found{};
      for (const int k : {0, 1}) {
        ok(MatConvert(from[k], type, reuse, &to[k]));
        ok(MatGetType(to[k], &found[k]));
      }
      expect(std::string(found[0]) == found[1], std::string("the type is ") + found[1] + ", not " + found[0]);
      PetscBool is_equal = PETSC_FALSE;
      ok(MatMultEqual(to[0], to[1], 2, &is_equal));
      expect(is_equal, std::string("the matrices agree as ") + type);
      if (reuse == MAT_INITIAL_MATRIX)
        expect_same_products(from[0], from[1], std::string("after making ") + type);
      for (const int k : {0, 1}) {
        if (reuse == MAT_INITIAL_MATRIX) ok(MatDestroy(&from[k]));
        ok(MatDestroy(&to[k]));
      }
    }
  }
}

void products_with_other_types_of_matrix_work() {
  Mat ours = make_matrix(MATAIJKSPARSE);
  Mat theirs = make_matrix(MATAIJ);
  for (const MatType type : {MATAIJ, MATDENSE}) {
    Mat other = make_matrix(type, order, 11);
    for (const auto product : {MatMatMult, MatTransposeMatMult, MatPtAP}) {
      std::array<Mat, 2> results{};
      PetscBool is_equal = PETSC_FALSE;
      ok(product(ours, other, MAT_INITIAL_MATRIX, 2, &results[0]));
      ok(product(theirs, other, MAT_INITIAL_MATRIX, 2, &results[1]));
      ok(MatMultEqual(results[0], results[1], 2, &is_equal));
      expect(is_equal, std::string("a product with ") + type + " agrees");
      for (Mat& result : results) ok(MatDestroy(&result));
    }
    ok(MatDestroy(&other));
  }
  Mat other = make_matrix(MATAIJ, order, 11);
  Mat transposed = nullptr;
  ok(MatCreateTranspose(other, &transposed));
  for (Mat left : {other, transposed}) {
    std::array<Mat, 2> results{};
    PetscBool is_equal = PETSC_FALSE;
    ok(MatMatMult(left, ours, MAT_INITIAL_MATRIX, 2, &results[0]));
    ok(MatMatMult(left, theirs, MAT_INITIAL_MATRIX, 2, &results[1]));
    ok(MatMultEqual(results[0], results[1], 2, &is_equal));
    expect(is_equal, "a product with ours on the right agrees");
    for (Mat& result : results) ok(MatDestroy(&result));
  }
  ok(MatDestroy(&transposed));
  ok(MatDestroy(&other));
  ok(MatDestroy(&ours));
  ok(MatDestroy(&theirs));
}

}  // namespace

int main(int count, char** arguments) {
  return run(
      count, arguments,
      {rectangular_matrices_multiply, products_follow_every_change, matrices_are_converted_and_duplicated,
       each_conversion_gives_what_it_does_from_aij, products_with_other_types_of_matrix_work});
}
