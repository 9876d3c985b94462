#pragma once

#include <ksparse/formats/point_rows.hpp>
#include <ksparse/spmv/plan_engine.hpp>
#include <ksparse/support/engine.hpp>
#include <ksparse/support/region.hpp>

namespace ksparse {

/// A CrsMatrix or BsrMatrix, analysed once and stored for many products. It keeps no reference to the matrix.
/// One call runs on a plan at a time.
template <class Matrix>
class SpmvPlan {
  using Rows = detail::PointRows<Matrix>;
  using Arrays = typename Rows::Arrays;
  static constexpr bool precompiled = detail::is_precompiled<Arrays>;

 public:
  using execution_space = typename Matrix::execution_space;

  /// An empty plan, to be assigned to.
  SpmvPlan() = default;

  /// Refuses invalid CSR, and names the row. Waits for `space`.
  SpmvPlan(const execution_space& space, const Matrix& a, const SpmvOptions& options = {}) {
    const std::string name = detail::named_region(options.name);
    const detail::Region named(name.c_str());
    const detail::Region region(options.backend == SpmvBackend::cusparse
                                    ? "KokkosSparse::spmv::setup[TPL_CUSPARSE]"
                                : options.backend == SpmvBackend::mkl ? "KokkosSparse::spmv::setup[TPL_MKL]"
                                : precompiled                         ? "KokkosSparse::spmv::setup[ETI]"
                                                                      : "KokkosSparse::spmv::setup[noETI]");
    engine_.make(space, Rows("SpmvPlan", space, a).arrays, options);
  }

  /// Takes the values of a matrix with the pattern of the set-up, and refuses any other. Waits for `space`.
  void update_values(const execution_space& space, const Matrix& a) {
    auto& engine = engine_.get("SpmvPlan::update_values");
    const detail::Region named(engine.region());
    const detail::Region region(
        engine.backend() == SpmvBackend::cusparse ? "KokkosSparse::spmv::update_values[TPL_CUSPARSE]"
        : engine.backend() == SpmvBackend::mkl    ? "KokkosSparse::spmv::update_values[TPL_MKL]"
        : precompiled                             ? "KokkosSparse::spmv::update_values[ETI]"
                                                  : "KokkosSparse::spmv::update_values[noETI]");
    engine.update_values(space, Rows("SpmvPlan::update_values", space, a).arrays);
  }

  /// y = alpha op(A) x + beta y, as ksparse::spmv, with the same bits from run to run in every mode.
  template <class Alpha, class X, class Beta, class Y>
  void apply(const execution_space& space, const Alpha& alpha, const X& x, const Beta& beta, const Y& y,
             Mode mode = Mode::normal) const {
    auto& engine = engine_.get("SpmvPlan::apply");
    const detail::Region named(engine.region());
    const detail::Region region(engine.backend() == SpmvBackend::cusparse ? "KokkosSparse::spmv[TPL_CUSPARSE]"
                                : engine.backend() == SpmvBackend::mkl    ? "KokkosSparse::spmv[TPL_MKL]"
                                : detail::is_precompiled<Arrays, detail::ScalarOf<Y>>
                                    ? "KokkosSparse::spmv[ETI]"
                                    : "KokkosSparse::spmv[noETI]");
    engine.apply(space, detail::make_operands<execution_space>(alpha, x, beta, y, mode));
  }

  std::int64_t rows() const { return engine_.get("SpmvPlan::rows").fingerprint().rows; }
  std::int64_t cols() const { return engine_.get("SpmvPlan::cols").fingerprint().cols; }
  /// The storage, and why it was chosen.
  StorageChoice choice() const { return engine_.get("SpmvPlan::choice").choice(); }
  StorageSummary storage() const { return engine_.get("SpmvPlan::storage").storage(); }
  /// The memory held now, with the work vectors and the transpose that products have called for.
  std::size_t bytes() const { return engine_.get("SpmvPlan::bytes").bytes(); }

 private:
  friend detail::EngineAccess;
  detail::EngineHolder<detail::PlanEngine<Arrays>> engine_;
};

template <class Space, class Matrix, class... Options>
SpmvPlan(const Space&, const Matrix&, const Options&...) -> SpmvPlan<Matrix>;

}  // namespace ksparse
