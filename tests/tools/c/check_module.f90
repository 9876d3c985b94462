! The Fortran module: its defaults, each kind of array, the callback and the errors.
module history
  use, intrinsic :: iso_c_binding
  implicit none
contains
  subroutine count_iteration(context, iteration, relative_residual) bind(C)
    type(c_ptr), value :: context
    integer(c_int), value :: iteration
    real(c_double), value :: relative_residual
    integer, pointer :: last
    call c_f_pointer(context, last)
    if (relative_residual >= 0) last = iteration
  end subroutine
end module

program check_module
  use history
  use ksparse
  implicit none
  integer, parameter :: dp = c_double
  ! [4 1 0; 2 5 1; 0 3 6]
  integer, target :: offsets(4) = [1, 3, 6, 8], columns(7) = [1, 2, 1, 2, 3, 2, 3]
  real(dp), target :: values(7) = [4, 1, 2, 5, 1, 3, 6]

  call check_defaults()
  call check_real()
  call check_complex()
  call check_multigrid()
  call check_errors()

contains

  subroutine expect(holds, claim)
    logical, intent(in) :: holds
    character(*), intent(in) :: claim
    if (.not. holds) error stop claim // ": " // ksparse_message()
  end subroutine

  subroutine succeeds(code)
    integer(c_int), intent(in) :: code
    call expect(code == KSPARSE_SUCCESS, "a call succeeds")
  end subroutine

  character(500) function plan_text(o)
    type(ksparse_plan_options), intent(in) :: o
    write (plan_text, *) o%backend, o%storage, c_associated(o%name)
  end function

  character(500) function smoother_text(o)
    type(ksparse_smoother_options), intent(in) :: o
    write (smoother_text, *) o%kind, o%cluster_size, o%block_size, o%omega, o%inner_sweeps, o%inner_damping, &
      o%diagonal, o%diagonal_threshold, o%missing_diagonal, o%precision, o%storage, c_associated(o%name)
  end function

  character(500) function multigrid_text(o)
    type(ksparse_multigrid_options), intent(in) :: o
    write (multigrid_text, *) o%block_size, o%near_null_space%count, o%coordinates%count, o%smoother, &
      o%chebyshev_degree, o%strength_threshold, o%coarsest_rows, o%precision, c_associated(o%name)
  end function

  character(500) function solve_text(o)
    type(ksparse_solve_options), intent(in) :: o
    write (solve_text, *) o%tolerance, o%absolute_tolerance, o%norm, o%max_iterations, o%restart, o%null_space, &
      o%null_vectors%count, c_associated(o%on_iteration)
  end function

  subroutine check_defaults()
    interface
      type(ksparse_plan_options) function ksparse_default_plan_options() bind(C)
        import
      end function
      type(ksparse_smoother_options) function ksparse_default_smoother_options() bind(C)
        import
      end function
      type(ksparse_multigrid_options) function ksparse_default_multigrid_options() bind(C)
        import
      end function
      type(ksparse_sweep_options) function ksparse_default_sweep_options() bind(C)
        import
      end function
      type(ksparse_solve_options) function ksparse_default_solve_options() bind(C)
        import
      end function
    end interface
    call expect(plan_text(ksparse_plan_options()) == plan_text(ksparse_default_plan_options()), "a plan's defaults")
    call expect(smoother_text(ksparse_smoother_options()) == smoother_text(ksparse_default_smoother_options()), &
                "a smoother's defaults")
    call expect(multigrid_text(ksparse_multigrid_options()) == multigrid_text(ksparse_default_multigrid_options()), &
                "a multigrid's defaults")
    call expect(all(transfer(ksparse_sweep_options(), [0]) == transfer(ksparse_default_sweep_options(), [0])), &
                "a sweep's defaults")
    call expect(solve_text(ksparse_solve_options()) == solve_text(ksparse_default_solve_options()), "a solve's defaults")
    call expect(len(ksparse_device_name()) > 0, "the device has a name")
  end subroutine

  subroutine check_real()
    type(ksparse_plan) :: plan
    type(ksparse_preconditioner) :: smoother
    type(ksparse_solve_options) :: options
    type(ksparse_solve_report) :: report
    real(dp), target :: x(3, 2), b(3, 2)
    real(dp), allocatable, target :: doubled(:)
    integer, target :: last

    call succeeds(ksparse_plan_create(ksparse_csr(3, offsets, columns, values), plan=plan))
    x = reshape([1, 2, 3, 0, 1, 0], shape(x))
    call succeeds(ksparse_plan_apply(plan, KSPARSE_NORMAL, 1.0_dp, ksparse_vectors(x), 0.0_dp, ksparse_vectors(b)))
    call expect(all(abs(b - reshape([6, 15, 24, 1, 5, 3], shape(b))) < 1e-12), "two products")

    call succeeds(ksparse_smoother_create(ksparse_csr(3, offsets, columns, values), &
                                          ksparse_smoother_options(kind=KSPARSE_KIND_SEQUENTIAL), smoother))
    call succeeds(ksparse_smoother_sweep(smoother, ksparse_vectors(b(:, 1)), ksparse_vectors(x(:, 1)), &
                                         ksparse_sweep_options(direction=KSPARSE_FORWARD)))
    call expect(all(abs(x(:, 1) - [1.5_dp, 2.4_dp, 2.8_dp]) < 1e-12), "a forward sweep")

    doubled = 2 * values
    call succeeds(ksparse_plan_update_values(plan, ksparse_csr(3, offsets, columns, doubled)))
    call succeeds(ksparse_preconditioner_update_values(smoother, ksparse_csr(3, offsets, columns, doubled)))
    options%on_iteration = c_funloc(count_iteration)
    options%context = c_loc(last)
    x = 0
    call succeeds(ksparse_solve(KSPARSE_GMRES, plan, smoother, ksparse_vectors(b), ksparse_vectors(x), options, report))
    call expect(all(abs(2 * x - reshape([1, 2, 3, 0, 1, 0], shape(x))) < 1e-7), "a solve with new values")
    call expect(report%status == KSPARSE_CONVERGED .and. report%iterations == last, "the report and the callback")
    call ksparse_preconditioner_destroy(smoother)
    call ksparse_plan_destroy(plan)
  end subroutine

  subroutine check_complex()
    type(ksparse_plan) :: plan
    integer(c_int64_t), target :: long_offsets(4)
    complex(dp), target :: turned(7), x(3), b(3)
    long_offsets = offsets
    turned = values * (0, 1)
    b = [6, 15, 24]
    x = 0
    call succeeds(ksparse_plan_create(ksparse_csr(3, long_offsets, columns, turned), plan=plan))
    call succeeds(ksparse_solve(KSPARSE_GMRES, plan, ksparse_no_preconditioner, ksparse_vectors(b), ksparse_vectors(x)))
    call expect(all(abs(x - [1, 2, 3] * (0, -1)) < 1e-7), "a complex solve")
    call ksparse_plan_destroy(plan)
  end subroutine

  subroutine check_multigrid()
    type(ksparse_preconditioner) :: multigrid
    real(dp), target :: mode(3), b(3), x(3)
    mode = 1
    b = [6, 15, 24]
    call succeeds(ksparse_multigrid_create(ksparse_csr(3, offsets, columns, values), &
                                           ksparse_multigrid_options(near_null_space=ksparse_vectors(mode)), multigrid))
    call succeeds(ksparse_preconditioner_apply(multigrid, ksparse_vectors(b), ksparse_vectors(x)))
    call expect(all(abs(x - [1, 2, 3]) < 1e-5), "so small a matrix is solved directly")
    call ksparse_preconditioner_destroy(multigrid)
  end subroutine

  subroutine check_errors()
    type(ksparse_preconditioner) :: smoother
    real(dp), target :: singular(7), b(3), short(2)
    integer :: code
    singular = values
    singular(4) = 0
    code = ksparse_smoother_create(ksparse_csr(3, offsets, columns, singular), smoother=smoother)
    call expect(code == KSPARSE_ERROR_DIAGONAL, "a zero diagonal is refused")
    call expect(index(ksparse_message(), "row 2, counted from 1") > 0, "its row is named")

    call succeeds(ksparse_smoother_create(ksparse_csr(3, offsets, columns, values), smoother=smoother))
    b = 1
    code = ksparse_preconditioner_apply(smoother, ksparse_vectors(b), ksparse_vectors(short))
    call expect(code == KSPARSE_ERROR, "a short vector is refused")
    call ksparse_preconditioner_destroy(smoother)
  end subroutine
end program
