// Solves -u'' = 1 on 100 points.

#include <ksparse/ksparse.h>
#include <stdio.h>

enum { n = 100 };

int main(void) {
  int32_t offsets[n + 1] = {0};
  int32_t columns[3 * n];
  double values[3 * n];
  double b[n];
  double x[n] = {0};
  int entries = 0;
  for (int row = 0; row < n; ++row) {
    for (int column = row - 1; column <= row + 1; ++column) {
      if (column < 0 || column >= n) continue;
      columns[entries] = column;
      values[entries++] = column == row ? 2 : -1;
    }
    offsets[row + 1] = entries;
    b[row] = 1;
  }

  const ksparse_csr a = {
      .rows = n, .cols = n, .entries = entries, .row_offsets = offsets, .columns = columns, .values = values};
  ksparse_solve_options options = ksparse_default_solve_options();
  options.tolerance = 1e-10;

  ksparse_plan* plan = NULL;
  ksparse_preconditioner* smoother = NULL;
  int code = ksparse_plan_create(&a, NULL, &plan);
  if (code == KSPARSE_SUCCESS) code = ksparse_smoother_create(&a, NULL, &smoother);
  if (code == KSPARSE_SUCCESS) {
    code =
        ksparse_solve(KSPARSE_CG, plan, smoother, ksparse_vector(b, n), ksparse_vector(x, n), &options, NULL);
  }
  puts(ksparse_message());
  ksparse_preconditioner_destroy(&smoother);
  ksparse_plan_destroy(&plan);

  printf("x in the middle: %.1f\n", x[n / 2]);
  return code;
}
