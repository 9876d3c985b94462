#pragma once

// The solvers of A x = b. In each:
// - `a` is anything with apply(space, alpha, x, beta, y), and `preconditioner` anything with apply(space, r,
// z).
//   They are given Views of b's rank, in LayoutLeft, with as many rows and columns as b.
// - b and x are Views of rank 1 or 2 in any layout. x holds the first guess, and then the answer. After a
//   failure it is the best iterate, and never worse than the guess. If anything throws, x is as it was.
// - The call returns when the answer is there.

#include <ksparse/gauss_seidel/gauss_seidel.hpp>
#include <ksparse/multigrid/chebyshev.hpp>
#include <ksparse/multigrid/multigrid.hpp>
#include <ksparse/solvers/precompiled.hpp>
#include <ksparse/spmv/plan.hpp>

namespace ksparse {

/// z = r
struct NoPreconditioner {
  template <class Space, class R, class Z>
  void apply(const Space& space, const R& r, const Z& z) const {
    using Scalar = detail::ScalarOf<Z>;
    const detail::Region region("KokkosSparse::no_preconditioner[noETI]");
    const auto from = detail::as_vectors<const Scalar, Space>(r);
    const auto to = detail::as_vectors<Scalar, Space>(z);
    detail::require_shape("NoPreconditioner::apply", "z", to, from.rows, from.count);
    detail::combine("KokkosSparse::solve::copy", space, Scalar(1), from, Scalar(), to);
  }
};

namespace detail {

template <class Space, class X>
using SolveDevice = Kokkos::Device<Space, typename X::memory_space>;

template <class Space, class X>
inline constexpr bool is_precompiled_solve =
    std::is_same_v<RealOf<ScalarOf<X>>, double> && std::is_same_v<SolveDevice<Space, X>, DefaultDevice>;

/// What `System::read_diagonal` is for an operator and its preconditioner.
template <class Space, class Operator, class Preconditioner>
std::function<void(double*)> diagonal_reader(const Space&, const Operator&, const Preconditioner&,
                                             std::int64_t) {
  return {};
}

template <class Space, class Matrix, class Other>
std::function<void(double*)> diagonal_reader(const Space& space, const SpmvPlan<Matrix>& plan,
                                             const GaussSeidel<Other>& smoother, std::int64_t rows) {
  const auto& parts = EngineAccess::of("GaussSeidel::apply", smoother).parts();
  if (!EngineAccess::of("SpmvPlan::apply", plan).fingerprint().same_matrix(parts.fingerprint) ||
      parts.fingerprint.rows != rows || parts.options.block_size > 1)
    return {};
  return [&space, &parts, rows](double* sizes) {
    read_row_sizes(space, rows,
                   ReadSizes<DoubleOf<typename CsrOf<Other>::Value>>{
                       parts.diagonal.blocks.data(), data_or_null(parts.schedule.positions), 1,
                       parts.options.diagonal_threshold, sizes});
  };
}

template <class Space, class Matrix, class Value>
std::function<void(double*)> kept_diagonal_reader(const Space& space, const SpmvPlan<Matrix>& plan,
                                                  const KeptDiagonal<Value>& kept, std::int64_t rows) {
  if (!EngineAccess::of("SpmvPlan::apply", plan).fingerprint().same_matrix(kept.matrix) ||
      kept.matrix.rows != rows)
    return {};
  return [&space, kept, rows](double* sizes) {
    read_row_sizes(space, rows, ReadSizes<Value>{kept.entries, kept.positions, 1, 0, sizes});
  };
}

template <class Space, class Matrix, class Other>
std::function<void(double*)> diagonal_reader(const Space& space, const SpmvPlan<Matrix>& plan,
                                             const Multigrid<Other>& multigrid, std::int64_t rows) {
  return kept_diagonal_reader(space, plan, EngineAccess::of("Multigrid::apply", multigrid).diagonal(), rows);
}

template <class Space, class Matrix, class Other>
std::function<void(double*)> diagonal_reader(const Space& space, const SpmvPlan<Matrix>& plan,
                                             const Chebyshev<Other>& smoother, std::int64_t rows) {
  return kept_diagonal_reader(space, plan, EngineAccess::of("Chebyshev::apply", smoother).diagonal(), rows);
}

template <class Space, class Operator, class Preconditioner, class B, class X>
System<ScalarOf<X>, SolveDevice<Space, X>> make_system(const Space& space, Operator& a,
                                                       Preconditioner& preconditioner, const B& b, const X& x,
                                                       const SolveOptions& options) {
  using Scalar = ScalarOf<X>;
  const auto rhs = as_vectors<const Scalar, Space>(b);
  const auto wrap = [rhs](Scalar* data) {
    if constexpr (static_cast<int>(B::rank) == 1) {
      return Kokkos::View<Scalar*, SolveDevice<Space, X>>(data, rhs.rows);
    } else {
      return Kokkos::View<Scalar**, Kokkos::LayoutLeft, SolveDevice<Space, X>>(data, rhs.rows, rhs.count);
    }
  };
  return {space,
          [&space, &a, wrap](Scalar* in, Scalar* out) {
            auto from = wrap(in);
            auto to = wrap(out);
            a.apply(space, Scalar(1), from, Scalar(0), to);
          },
          [&space, &preconditioner, wrap](Scalar* in, Scalar* out) {
            auto from = wrap(in);
            auto to = wrap(out);
            preconditioner.apply(space, from, to);
          },
          rhs,
          as_vectors<Scalar, Space>(x),
          options,
          !std::is_same_v<std::remove_const_t<Preconditioner>, NoPreconditioner>,
          diagonal_reader(space, a, preconditioner, rhs.rows)};
}

template <class Scalar, class Device, class Operator, class Preconditioner>
SolveReport solve_by_best_cg(const System<Scalar, Device>& system, const Operator&, const Preconditioner&) {
  return solve_by_cg(system);
}

template <class Scalar, class Device, class Matrix, class Other>
SolveReport solve_by_best_cg(const System<Scalar, Device>& system, const SpmvPlan<Matrix>& plan,
                             const GaussSeidel<Other>& smoother) {
  if constexpr (std::is_same_v<typename CsrOf<Matrix>::Value, typename CsrOf<Other>::Value> &&
                std::is_same_v<typename CsrOf<Other>::Device, Device>) {
    auto& parts = EngineAccess::of("cg", smoother).parts();
    const auto& a = EngineAccess::of("cg", plan);
    if (system.b.count == 1 && !system.options.sum && !is_given(system.options.null_space) &&
        a.backend() == SpmvBackend::native && can_fuse(a.fingerprint(), parts)) {
      return solve_by_fused_cg(system, parts);
    }
  }
  return solve_by_cg(system);
}

}  // namespace detail

/// Conjugate gradients, for a Hermitian operator and preconditioner that are definite, of either sign.
template <class Space, class Operator, class Preconditioner, class B, class X>
SolveReport cg(const Space& space, Operator&& a, Preconditioner&& preconditioner, const B& b, const X& x,
               const SolveOptions& options = {}) {
  const detail::Region region(detail::is_precompiled_solve<Space, X> ? "KokkosSparse::cg[ETI]"
                                                                     : "KokkosSparse::cg[noETI]");
  return detail::solve_by_best_cg(detail::make_system(space, a, preconditioner, b, x, options), a,
                                  preconditioner);
}

/// Restarted GMRES, for any operator. The preconditioner must be one linear map throughout.
template <class Space, class Operator, class Preconditioner, class B, class X>
SolveReport gmres(const Space& space, Operator&& a, Preconditioner&& preconditioner, const B& b, const X& x,
                  const SolveOptions& options = {}) {
  const detail::Region region(detail::is_precompiled_solve<Space, X> ? "KokkosSparse::gmres[ETI]"
                                                                     : "KokkosSparse::gmres[noETI]");
  return detail::solve_by_gmres(detail::make_system(space, a, preconditioner, b, x, options));
}

/// Flexible GMRES: the preconditioner may change from call to call, as an inner solve does. It keeps twice
/// the vectors.
template <class Space, class Operator, class Preconditioner, class B, class X>
SolveReport fgmres(const Space& space, Operator&& a, Preconditioner&& preconditioner, const B& b, const X& x,
                   const SolveOptions& options = {}) {
  const detail::Region region(detail::is_precompiled_solve<Space, X> ? "KokkosSparse::fgmres[ETI]"
                                                                     : "KokkosSparse::fgmres[noETI]");
  return detail::solve_by_fgmres(detail::make_system(space, a, preconditioner, b, x, options));
}

/// BiCGStab, for any operator, in a fixed number of vectors. An iteration makes two products.
template <class Space, class Operator, class Preconditioner, class B, class X>
SolveReport bicgstab(const Space& space, Operator&& a, Preconditioner&& preconditioner, const B& b,
                     const X& x, const SolveOptions& options = {}) {
  const detail::Region region(detail::is_precompiled_solve<Space, X> ? "KokkosSparse::bicgstab[ETI]"
                                                                     : "KokkosSparse::bicgstab[noETI]");
  return detail::solve_by_bicgstab(detail::make_system(space, a, preconditioner, b, x, options));
}

/// MINRES, for a Hermitian operator, which may be indefinite. The preconditioner must be Hermitian and
/// definite.
template <class Space, class Operator, class Preconditioner, class B, class X>
SolveReport minres(const Space& space, Operator&& a, Preconditioner&& preconditioner, const B& b, const X& x,
                   const SolveOptions& options = {}) {
  const detail::Region region(detail::is_precompiled_solve<Space, X> ? "KokkosSparse::minres[ETI]"
                                                                     : "KokkosSparse::minres[noETI]");
  return detail::solve_by_minres(detail::make_system(space, a, preconditioner, b, x, options));
}

/// x += preconditioner(b - A x), again and again. With a smoother, each iteration is a symmetric sweep.
template <class Space, class Operator, class Preconditioner, class B, class X>
SolveReport relax(const Space& space, Operator&& a, Preconditioner&& preconditioner, const B& b, const X& x,
                  const SolveOptions& options = {}) {
  const detail::Region region(detail::is_precompiled_solve<Space, X> ? "KokkosSparse::relax[ETI]"
                                                                     : "KokkosSparse::relax[noETI]");
  return detail::solve_by_relaxation(detail::make_system(space, a, preconditioner, b, x, options));
}

}  // namespace ksparse
