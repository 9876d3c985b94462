! Solves -u'' = 1 on 100 points.
program application
  use, intrinsic :: iso_fortran_env, only: real64
  use ksparse
  implicit none
  integer, parameter :: n = 100
  integer, target :: offsets(n + 1), columns(3 * n)
  real(real64), target :: values(3 * n), b(n), x(n)
  type(ksparse_csr) :: a
  type(ksparse_plan) :: plan
  type(ksparse_preconditioner) :: smoother
  integer :: row, column, next, code

  next = 1
  do row = 1, n
    offsets(row) = next
    do column = max(row - 1, 1), min(row + 1, n)
      columns(next) = column
      values(next) = merge(2, -1, column == row)
      next = next + 1
    end do
  end do
  offsets(n + 1) = next
  b = 1
  x = 0

  a = ksparse_csr(n, offsets, columns, values)
  if (ksparse_plan_create(a, plan=plan) /= KSPARSE_SUCCESS) error stop ksparse_message()
  if (ksparse_smoother_create(a, smoother=smoother) /= KSPARSE_SUCCESS) error stop ksparse_message()
  code = ksparse_solve(KSPARSE_CG, plan, smoother, ksparse_vectors(b), ksparse_vectors(x), &
                       ksparse_solve_options(tolerance=1e-10_real64))
  print "(a)", ksparse_message()
  call ksparse_preconditioner_destroy(smoother)
  call ksparse_plan_destroy(plan)

  print "(a, f0.1)", "x in the middle: ", x(n / 2)
  if (code /= KSPARSE_SUCCESS) error stop
end program
