// Who starts and ends Kokkos. PETSc is started twice, within the program's own MPI and, if an argument is
// given, within its own Kokkos.

#include <Kokkos_Core.hpp>

#include "support.hpp"

namespace {

void a_product_runs() {
  ok(PetscOptionsSetValue(nullptr, "-mat_ksparse_plan", "always"));
  Mat ours = make_matrix(MATAIJKSPARSE);
  Mat theirs = make_matrix(MATAIJ);
  const Vector x(1);
  const Vector found(2);
  const Vector expected(3);
  ok(MatMult(ours, x, found));
  ok(MatMult(theirs, x, expected));
  expect_equal(found, expected, "the products agree");
  expect(Kokkos::is_initialized(), "the plug-in shares the program's Kokkos");
  ok(MatDestroy(&ours));
  ok(MatDestroy(&theirs));
}

}  // namespace

int main(int count, char** arguments) {
  const bool owns_kokkos = count > 1;
  MPI_Init(&count, &arguments);
  if (owns_kokkos) Kokkos::initialize();
  run(1, arguments, {a_product_runs});
  run(1, arguments, {a_product_runs});
  MPI_Finalize();
  if (Kokkos::is_initialized() != owns_kokkos) return 1;
  if (owns_kokkos) Kokkos::finalize();
}
