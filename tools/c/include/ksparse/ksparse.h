#pragma once

// ksparse for C99 and later. docs/c-and-fortran.md describes it.
//
// A call has finished when it returns, on a GPU too. One call runs on a handle at a time. A handle keeps no
// reference to the caller's arrays. A null pointer to options asks for the defaults.

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming): this is C

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// What a call returns. After an error no output was written, and each handle is as it was.
enum {
  KSPARSE_SUCCESS,
  KSPARSE_NOT_CONVERGED,   ///< no error: x is the best iterate, and the report is filled in
  KSPARSE_ERROR,           ///< an argument was refused, or memory ran out
  KSPARSE_ERROR_DIAGONAL,  ///< a diagonal entry or block cannot be divided by
  KSPARSE_ERROR_RUNTIME    ///< Kokkos or the device failed; outputs may have been written
};

/// One line on this thread's last error or solve. It holds until the thread's next one.
const char* ksparse_message(void);

/// The name of the Kokkos execution space that does the work, such as "OpenMP" or "Cuda".
const char* ksparse_device_name(void);

// The caller's arrays

enum { KSPARSE_REAL, KSPARSE_COMPLEX };  ///< a double, or a pair of doubles
enum { KSPARSE_HOST, KSPARSE_DEVICE };   ///< the same memory, unless ksparse_device_name is a GPU
enum { KSPARSE_INT32, KSPARSE_INT64 };

/// A matrix in compressed rows. Rows may be unsorted and hold duplicates, which add.
typedef struct ksparse_csr {
  int64_t rows;
  int64_t cols;
  int64_t entries;          ///< the length of `columns` and `values`
  const void* row_offsets;  ///< rows + 1 integers of `offset_type`
  const int32_t* columns;
  const void* values;
  int base;  ///< 0 or 1: the first offset, and the number of the first column
  int offset_type;
  int scalar;
  int memory;
} ksparse_csr;

/// `count` vectors, each of `rows` consecutive scalars.
typedef struct ksparse_vectors {
  void* data;
  int64_t rows;
  int64_t count;
  int64_t stride;  ///< in scalars, from one vector to the next; 0 means `rows`
  int scalar;
  int memory;
} ksparse_vectors;

/// One real vector in host memory. It is written only by a call that takes it as an output.
ksparse_vectors ksparse_vector(const double* data, int64_t rows);

// Products

enum { KSPARSE_STORAGE_AUTOMATIC, KSPARSE_STORAGE_SELL, KSPARSE_STORAGE_DIA, KSPARSE_STORAGE_CSR };
enum { KSPARSE_BACKEND_NATIVE, KSPARSE_BACKEND_CUSPARSE, KSPARSE_BACKEND_MKL };
enum { KSPARSE_NORMAL, KSPARSE_TRANSPOSE, KSPARSE_CONJUGATE, KSPARSE_CONJUGATE_TRANSPOSE };

typedef struct ksparse_plan_options {
  int backend;
  int storage;
  const char* name;  ///< keeps this plan's calls apart in a profile; may be null
} ksparse_plan_options;

typedef struct ksparse_plan ksparse_plan;

ksparse_plan_options ksparse_default_plan_options(void);
int ksparse_plan_create(const ksparse_csr* a, const ksparse_plan_options* options, ksparse_plan** plan);
/// Takes the values of a matrix with the pattern of the set-up.
int ksparse_plan_update_values(ksparse_plan* plan, const ksparse_csr* a);
/// y = alpha op(A) x + beta y, where `mode` is op. If beta is zero, y is not read.
int ksparse_plan_apply(ksparse_plan* plan, int mode, double alpha, ksparse_vectors x, double beta,
                       ksparse_vectors y);
/// Sets `*plan` to null, which it may already be.
void ksparse_plan_destroy(ksparse_plan** plan);

// Preconditioners

enum {
  KSPARSE_KIND_AUTOMATIC,
  KSPARSE_KIND_POINT,
  KSPARSE_KIND_CLUSTER,
  KSPARSE_KIND_TWO_STAGE,
  KSPARSE_KIND_SEQUENTIAL
};
enum { KSPARSE_DIAGONAL_MATRIX, KSPARSE_DIAGONAL_L1, KSPARSE_DIAGONAL_DILU };
enum { KSPARSE_MISSING_ERROR, KSPARSE_MISSING_SKIP, KSPARSE_MISSING_REPLACE };
enum { KSPARSE_PRECISION_MATRIX, KSPARSE_PRECISION_SINGLE };
enum { KSPARSE_FORWARD, KSPARSE_BACKWARD, KSPARSE_SYMMETRIC };
enum { KSPARSE_GUESS_ZERO, KSPARSE_GUESS_GIVEN };

/// The fields of ksparse::GaussSeidelOptions that have these names.
typedef struct ksparse_smoother_options {
  int kind;
  int cluster_size;
  int block_size;
  double omega;
  int inner_sweeps;
  double inner_damping;
  int diagonal;
  double diagonal_threshold;
  int missing_diagonal;
  int precision;
  int storage;
  const char* name;
} ksparse_smoother_options;

typedef struct ksparse_sweep_options {
  int direction;
  int sweeps;
  int guess;
} ksparse_sweep_options;

enum { KSPARSE_SMOOTHER_AUTOMATIC, KSPARSE_SMOOTHER_GAUSS_SEIDEL, KSPARSE_SMOOTHER_CHEBYSHEV };

/// The fields of ksparse::MultigridOptions that have these names.
typedef struct ksparse_multigrid_options {
  int block_size;
  ksparse_vectors near_null_space;  ///< of the matrix's scalar type; none if their `count` is 0
  ksparse_vectors coordinates;      ///< real, with a vector for each axis; likewise
  int smoother;
  int chebyshev_degree;
  double strength_threshold;  ///< a negative one chooses
  int coarsest_rows;
  int precision;
  const char* name;
} ksparse_multigrid_options;

typedef struct ksparse_preconditioner ksparse_preconditioner;

ksparse_smoother_options ksparse_default_smoother_options(void);
ksparse_multigrid_options ksparse_default_multigrid_options(void);
ksparse_sweep_options ksparse_default_sweep_options(void);
/// Gauss-Seidel. Columns past the row count are ghosts: their x is read and never written.
int ksparse_smoother_create(const ksparse_csr* a, const ksparse_smoother_options* options,
                            ksparse_preconditioner** smoother);
/// Algebraic multigrid by smoothed aggregation.
int ksparse_multigrid_create(const ksparse_csr* a, const ksparse_multigrid_options* options,
                             ksparse_preconditioner** multigrid);
/// Sweeps on A x = b. A multigrid runs that many cycles.
int ksparse_smoother_sweep(ksparse_preconditioner* smoother, ksparse_vectors b, ksparse_vectors x,
                           const ksparse_sweep_options* options);

/// x = M b, as a solver applies it. That is one symmetric sweep, or one cycle, from zero.
int ksparse_preconditioner_apply(ksparse_preconditioner* preconditioner, ksparse_vectors b,
                                 ksparse_vectors x);
/// Takes the values of a matrix with the pattern of the set-up.
int ksparse_preconditioner_update_values(ksparse_preconditioner* preconditioner, const ksparse_csr* a);
/// Sets `*preconditioner` to null, which it may already be.
void ksparse_preconditioner_destroy(ksparse_preconditioner** preconditioner);

// Solvers

enum { KSPARSE_CG, KSPARSE_GMRES, KSPARSE_FGMRES, KSPARSE_BICGSTAB, KSPARSE_MINRES, KSPARSE_RELAX };
enum { KSPARSE_NORM_AUTOMATIC, KSPARSE_NORM_RESIDUAL, KSPARSE_NORM_SCALED, KSPARSE_NORM_PRECONDITIONED };
enum { KSPARSE_NULL_SPACE_VECTORS, KSPARSE_NULL_SPACE_CONSTANT };
enum { KSPARSE_CONVERGED, KSPARSE_ITERATION_LIMIT, KSPARSE_STAGNATED, KSPARSE_DIVERGED, KSPARSE_BREAKDOWN };

/// The fields of ksparse::SolveOptions that have these names.
typedef struct ksparse_solve_options {
  double tolerance;
  double absolute_tolerance;
  int norm;
  int max_iterations;
  int restart;
  int null_space;                ///< `null_vectors` alone, or the constant vector besides
  ksparse_vectors null_vectors;  ///< none if their `count` is 0
  /// Called after each iteration, counted from 1, with `context`. It may be null.
  void (*on_iteration)(void* context, int iteration, double relative_residual);
  void* context;
} ksparse_solve_options;

/// Each field is that of the worst right-hand side.
typedef struct ksparse_solve_report {
  int status;
  int iterations;
  double relative_residual;
  double scaled_residual;
} ksparse_solve_report;

ksparse_solve_options ksparse_default_solve_options(void);
/// Solves A x = b from the guess in x. `preconditioner` and `report` may be null.
int ksparse_solve(int method, ksparse_plan* plan, ksparse_preconditioner* preconditioner, ksparse_vectors b,
                  ksparse_vectors x, const ksparse_solve_options* options, ksparse_solve_report* report);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-use-using, readability-identifier-naming)
