!> ksparse for Fortran 2018: the functions, types and constants of ksparse.h, which describes them.
!> Options and reports are optional arguments. ksparse_csr and ksparse_vectors describe Fortran arrays.
module ksparse
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_double_complex, c_f_pointer, c_funptr, c_int, &
                                         c_int32_t, c_int64_t, c_loc, c_null_funptr, c_null_ptr, c_ptr, c_size_t
  implicit none
  private :: c_char, c_double, c_double_complex, c_f_pointer, c_funptr, c_int, c_int32_t, c_int64_t, c_loc, &
             c_null_funptr, c_null_ptr, c_ptr, c_size_t
  private :: real_csr, complex_csr, real_csr_64, complex_csr_64, describe_csr, real_vector, real_vectors, &
             complex_vector, complex_vectors, describe_vectors, address, text_at

  enum, bind(C)
    enumerator :: KSPARSE_SUCCESS, KSPARSE_NOT_CONVERGED, KSPARSE_ERROR, KSPARSE_ERROR_DIAGONAL, &
                  KSPARSE_ERROR_RUNTIME
  end enum
  enum, bind(C)
    enumerator :: KSPARSE_REAL, KSPARSE_COMPLEX
  end enum
  enum, bind(C)
    enumerator :: KSPARSE_HOST, KSPARSE_DEVICE
  end enum
  enum, bind(C)
    enumerator :: KSPARSE_INT32, KSPARSE_INT64
  end enum
  enum, bind(C)
    enumerator :: KSPARSE_STORAGE_AUTOMATIC, KSPARSE_STORAGE_SELL, KSPARSE_STORAGE_DIA, KSPARSE_STORAGE_CSR
  end enum
  enum, bind(C)
    enumerator :: KSPARSE_BACKEND_NATIVE, KSPARSE_BACKEND_CUSPARSE, KSPARSE_BACKEND_MKL
  end enum
  enum, bind(C)
    enumerator :: KSPARSE_NORMAL, KSPARSE_TRANSPOSE, KSPARSE_CONJUGATE, KSPARSE_CONJUGATE_TRANSPOSE
  end enum
  enum, bind(C)
    enumerator :: KSPARSE_KIND_AUTOMATIC, KSPARSE_KIND_POINT, KSPARSE_KIND_CLUSTER, KSPARSE_KIND_TWO_STAGE, &
                  KSPARSE_KIND_SEQUENTIAL
  end enum
  enum, bind(C)
    enumerator :: KSPARSE_DIAGONAL_MATRIX, KSPARSE_DIAGONAL_L1, KSPARSE_DIAGONAL_DILU
  end enum
  enum, bind(C)
    enumerator :: KSPARSE_MISSING_ERROR, KSPARSE_MISSING_SKIP, KSPARSE_MISSING_REPLACE
  end enum
  enum, bind(C)
    enumerator :: KSPARSE_PRECISION_MATRIX, KSPARSE_PRECISION_SINGLE
  end enum
  enum, bind(C)
    enumerator :: KSPARSE_FORWARD, KSPARSE_BACKWARD, KSPARSE_SYMMETRIC
  end enum
  enum, bind(C)
    enumerator :: KSPARSE_GUESS_ZERO, KSPARSE_GUESS_GIVEN
  end enum
  enum, bind(C)
    enumerator :: KSPARSE_SMOOTHER_AUTOMATIC, KSPARSE_SMOOTHER_GAUSS_SEIDEL, KSPARSE_SMOOTHER_CHEBYSHEV
  end enum
  enum, bind(C)
    enumerator :: KSPARSE_CG, KSPARSE_GMRES, KSPARSE_FGMRES, KSPARSE_BICGSTAB, KSPARSE_MINRES, KSPARSE_RELAX
  end enum
  enum, bind(C)
    enumerator :: KSPARSE_NORM_AUTOMATIC, KSPARSE_NORM_RESIDUAL, KSPARSE_NORM_SCALED, &
                  KSPARSE_NORM_PRECONDITIONED
  end enum
  enum, bind(C)
    enumerator :: KSPARSE_NULL_SPACE_VECTORS, KSPARSE_NULL_SPACE_CONSTANT
  end enum
  enum, bind(C)
    enumerator :: KSPARSE_CONVERGED, KSPARSE_ITERATION_LIMIT, KSPARSE_STAGNATED, KSPARSE_DIVERGED, &
                  KSPARSE_BREAKDOWN
  end enum

  !> Each handle is one pointer, and is passed as C passes that.
  type, bind(C) :: ksparse_plan
    type(c_ptr), private :: pointer = c_null_ptr
  end type

  type, bind(C) :: ksparse_preconditioner
    type(c_ptr), private :: pointer = c_null_ptr
  end type

  type(ksparse_preconditioner), parameter :: ksparse_no_preconditioner = ksparse_preconditioner()

  type, bind(C) :: ksparse_csr
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    integer(c_int64_t) :: entries = 0
    type(c_ptr) :: row_offsets = c_null_ptr
    type(c_ptr) :: columns = c_null_ptr
    type(c_ptr) :: values = c_null_ptr
    integer(c_int) :: base = 1
    integer(c_int) :: offset_type = KSPARSE_INT32
    integer(c_int) :: scalar = KSPARSE_REAL
    integer(c_int) :: memory = KSPARSE_HOST
  end type

  type, bind(C) :: ksparse_vectors
    type(c_ptr) :: data = c_null_ptr
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: count = 0
    integer(c_int64_t) :: stride = 0
    integer(c_int) :: scalar = KSPARSE_REAL
    integer(c_int) :: memory = KSPARSE_HOST
  end type

  type, bind(C) :: ksparse_plan_options
    integer(c_int) :: backend = KSPARSE_BACKEND_NATIVE
    integer(c_int) :: storage = KSPARSE_STORAGE_AUTOMATIC
    type(c_ptr) :: name = c_null_ptr
  end type

  type, bind(C) :: ksparse_smoother_options
    integer(c_int) :: kind = KSPARSE_KIND_AUTOMATIC
    integer(c_int) :: cluster_size = 0
    integer(c_int) :: block_size = 0
    real(c_double) :: omega = 1
    integer(c_int) :: inner_sweeps = 1
    real(c_double) :: inner_damping = 1
    integer(c_int) :: diagonal = KSPARSE_DIAGONAL_MATRIX
    real(c_double) :: diagonal_threshold = 0
    integer(c_int) :: missing_diagonal = KSPARSE_MISSING_ERROR
    integer(c_int) :: precision = KSPARSE_PRECISION_MATRIX
    integer(c_int) :: storage = KSPARSE_STORAGE_AUTOMATIC
    type(c_ptr) :: name = c_null_ptr
  end type

  type, bind(C) :: ksparse_sweep_options
    integer(c_int) :: direction = KSPARSE_SYMMETRIC
    integer(c_int) :: sweeps = 1
    integer(c_int) :: guess = KSPARSE_GUESS_ZERO
  end type

  type, bind(C) :: ksparse_multigrid_options
    integer(c_int) :: block_size = 0
    type(ksparse_vectors) :: near_null_space = ksparse_vectors()
    type(ksparse_vectors) :: coordinates = ksparse_vectors()
    integer(c_int) :: smoother = KSPARSE_SMOOTHER_AUTOMATIC
    integer(c_int) :: chebyshev_degree = 2
    real(c_double) :: strength_threshold = -1
    integer(c_int) :: coarsest_rows = 0
    integer(c_int) :: precision = KSPARSE_PRECISION_SINGLE
    type(c_ptr) :: name = c_null_ptr
  end type

  type, bind(C) :: ksparse_solve_options
    real(c_double) :: tolerance = 1e-8_c_double
    real(c_double) :: absolute_tolerance = 0
    integer(c_int) :: norm = KSPARSE_NORM_AUTOMATIC
    integer(c_int) :: max_iterations = 10000
    integer(c_int) :: restart = 30
    integer(c_int) :: null_space = KSPARSE_NULL_SPACE_VECTORS
    type(ksparse_vectors) :: null_vectors = ksparse_vectors()
    type(c_funptr) :: on_iteration = c_null_funptr
    type(c_ptr) :: context = c_null_ptr
  end type

  type, bind(C) :: ksparse_solve_report
    integer(c_int) :: status
    integer(c_int) :: iterations
    real(c_double) :: relative_residual
    real(c_double) :: scaled_residual
  end type

  !> ksparse_csr(cols, row_offsets, columns, values [, memory]), counted from 1. The arrays are contiguous targets.
  interface ksparse_csr
    module procedure real_csr, complex_csr, real_csr_64, complex_csr_64
  end interface

  !> ksparse_vectors(array [, memory]), for a contiguous target of rank 1, or of rank 2 with a vector in each column.
  interface ksparse_vectors
    module procedure real_vector, real_vectors, complex_vector, complex_vectors
  end interface

  interface
    integer(c_int) function ksparse_plan_create(a, options, plan) bind(C)
      import
      type(ksparse_csr), intent(in) :: a
      type(ksparse_plan_options), intent(in), optional :: options
      type(ksparse_plan), intent(inout) :: plan
    end function

    integer(c_int) function ksparse_plan_update_values(plan, a) bind(C)
      import
      type(ksparse_plan), value :: plan
      type(ksparse_csr), intent(in) :: a
    end function

    integer(c_int) function ksparse_plan_apply(plan, mode, alpha, x, beta, y) bind(C)
      import
      type(ksparse_plan), value :: plan
      integer(c_int), value :: mode
      real(c_double), value :: alpha, beta
      type(ksparse_vectors), value :: x, y
    end function

    subroutine ksparse_plan_destroy(plan) bind(C)
      import
      type(ksparse_plan), intent(inout) :: plan
    end subroutine

    integer(c_int) function ksparse_smoother_create(a, options, smoother) bind(C)
      import
      type(ksparse_csr), intent(in) :: a
      type(ksparse_smoother_options), intent(in), optional :: options
      type(ksparse_preconditioner), intent(inout) :: smoother
    end function

    integer(c_int) function ksparse_multigrid_create(a, options, multigrid) bind(C)
      import
      type(ksparse_csr), intent(in) :: a
      type(ksparse_multigrid_options), intent(in), optional :: options
      type(ksparse_preconditioner), intent(inout) :: multigrid
    end function

    integer(c_int) function ksparse_smoother_sweep(smoother, b, x, options) bind(C)
      import
      type(ksparse_preconditioner), value :: smoother
      type(ksparse_vectors), value :: b, x
      type(ksparse_sweep_options), intent(in), optional :: options
    end function

    integer(c_int) function ksparse_preconditioner_apply(preconditioner, b, x) bind(C)
      import
      type(ksparse_preconditioner), value :: preconditioner
      type(ksparse_vectors), value :: b, x
    end function

    integer(c_int) function ksparse_preconditioner_update_values(preconditioner, a) bind(C)
      import
      type(ksparse_preconditioner), value :: preconditioner
      type(ksparse_csr), intent(in) :: a
    end function

    subroutine ksparse_preconditioner_destroy(preconditioner) bind(C)
      import
      type(ksparse_preconditioner), intent(inout) :: preconditioner
    end subroutine

    integer(c_int) function ksparse_solve(method, plan, preconditioner, b, x, options, report) bind(C)
      import
      integer(c_int), value :: method
      type(ksparse_plan), value :: plan
      type(ksparse_preconditioner), value :: preconditioner
      type(ksparse_vectors), value :: b, x
      type(ksparse_solve_options), intent(in), optional :: options
      type(ksparse_solve_report), intent(out), optional :: report
    end function
  end interface

contains

  !> One line on this thread's last error or solve.
  function ksparse_message() result(text)
    character(:), allocatable :: text
    interface
      type(c_ptr) function message() bind(C, name="ksparse_message")
        import
      end function
    end interface
    text = text_at(message())
  end function

  !> The name of the Kokkos execution space that does the work.
  function ksparse_device_name() result(text)
    character(:), allocatable :: text
    interface
      type(c_ptr) function device() bind(C, name="ksparse_device_name")
        import
      end function
    end interface
    text = text_at(device())
  end function

  function text_at(start) result(text)
    type(c_ptr), intent(in) :: start
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    interface
      integer(c_size_t) function strlen(string) bind(C)
        import
        type(c_ptr), value :: string
      end function
    end interface
    call c_f_pointer(start, letters, [strlen(start)])
    text = transfer(letters, repeat(" ", size(letters)))
  end function

  !> Null for an empty array, which has no address.
  type(c_ptr) function address(array)
    type(*), target, intent(in) :: array(..)
    address = c_null_ptr
    if (size(array, kind=c_int64_t) > 0) address = c_loc(array)
  end function

  type(ksparse_csr) function describe_csr(cols, row_offsets, columns, values, offset_type, scalar, memory) result(a)
    integer, intent(in) :: cols
    type(*), target, intent(in) :: row_offsets(:), columns(:), values(:)
    integer(c_int), intent(in) :: offset_type, scalar
    integer(c_int), intent(in), optional :: memory
    a%rows = size(row_offsets, kind=c_int64_t) - 1
    a%cols = cols
    a%entries = min(size(columns, kind=c_int64_t), size(values, kind=c_int64_t))
    a%row_offsets = address(row_offsets)
    a%columns = address(columns)
    a%values = address(values)
    a%offset_type = offset_type
    a%scalar = scalar
    if (present(memory)) a%memory = memory
  end function

  type(ksparse_vectors) function describe_vectors(array, scalar, memory) result(vectors)
    type(*), target, intent(in) :: array(..)
    integer(c_int), intent(in) :: scalar
    integer(c_int), intent(in), optional :: memory
    vectors%data = address(array)
    vectors%rows = size(array, 1, c_int64_t)
    vectors%count = 1
    if (rank(array) == 2) vectors%count = size(array, 2, c_int64_t)
    vectors%scalar = scalar
    if (present(memory)) vectors%memory = memory
  end function

  ! The arrays below are pointers, so that the compiler refuses one that it would pass as a temporary copy.

  type(ksparse_csr) function real_csr(cols, row_offsets, columns, values, memory) result(a)
    integer, intent(in) :: cols
    integer(c_int32_t), pointer, contiguous, intent(in) :: row_offsets(:)
    integer(c_int32_t), pointer, contiguous, intent(in) :: columns(:)
    real(c_double), pointer, contiguous, intent(in) :: values(:)
    integer(c_int), intent(in), optional :: memory
    a = describe_csr(cols, row_offsets, columns, values, KSPARSE_INT32, KSPARSE_REAL, memory)
  end function

  type(ksparse_csr) function complex_csr(cols, row_offsets, columns, values, memory) result(a)
    integer, intent(in) :: cols
    integer(c_int32_t), pointer, contiguous, intent(in) :: row_offsets(:)
    integer(c_int32_t), pointer, contiguous, intent(in) :: columns(:)
    complex(c_double_complex), pointer, contiguous, intent(in) :: values(:)
    integer(c_int), intent(in), optional :: memory
    a = describe_csr(cols, row_offsets, columns, values, KSPARSE_INT32, KSPARSE_COMPLEX, memory)
  end function

  type(ksparse_csr) function real_csr_64(cols, row_offsets, columns, values, memory) result(a)
    integer, intent(in) :: cols
    integer(c_int64_t), pointer, contiguous, intent(in) :: row_offsets(:)
    integer(c_int32_t), pointer, contiguous, intent(in) :: columns(:)
    real(c_double), pointer, contiguous, intent(in) :: values(:)
    integer(c_int), intent(in), optional :: memory
    a = describe_csr(cols, row_offsets, columns, values, KSPARSE_INT64, KSPARSE_REAL, memory)
  end function

  type(ksparse_csr) function complex_csr_64(cols, row_offsets, columns, values, memory) result(a)
    integer, intent(in) :: cols
    integer(c_int64_t), pointer, contiguous, intent(in) :: row_offsets(:)
    integer(c_int32_t), pointer, contiguous, intent(in) :: columns(:)
    complex(c_double_complex), pointer, contiguous, intent(in) :: values(:)
    integer(c_int), intent(in), optional :: memory
    a = describe_csr(cols, row_offsets, columns, values, KSPARSE_INT64, KSPARSE_COMPLEX, memory)
  end function

  type(ksparse_vectors) function real_vector(array, memory) result(vectors)
    real(c_double), pointer, contiguous, intent(in) :: array(:)
    integer(c_int), intent(in), optional :: memory
    vectors = describe_vectors(array, KSPARSE_REAL, memory)
  end function

  type(ksparse_vectors) function real_vectors(array, memory) result(vectors)
    real(c_double), pointer, contiguous, intent(in) :: array(:, :)
    integer(c_int), intent(in), optional :: memory
    vectors = describe_vectors(array, KSPARSE_REAL, memory)
  end function

  type(ksparse_vectors) function complex_vector(array, memory) result(vectors)
    complex(c_double_complex), pointer, contiguous, intent(in) :: array(:)
    integer(c_int), intent(in), optional :: memory
    vectors = describe_vectors(array, KSPARSE_COMPLEX, memory)
  end function

  type(ksparse_vectors) function complex_vectors(array, memory) result(vectors)
    complex(c_double_complex), pointer, contiguous, intent(in) :: array(:, :)
    integer(c_int), intent(in), optional :: memory
    vectors = describe_vectors(array, KSPARSE_COMPLEX, memory)
  end function

end module
