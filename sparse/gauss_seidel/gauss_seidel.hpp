#pragma once

#include <ksparse/formats/point_rows.hpp>
#include <ksparse/gauss_seidel/sweeps.hpp>
#include <ksparse/support/engine.hpp>
#include <ksparse/support/region.hpp>

namespace ksparse {

/// A Gauss-Seidel smoother for a CrsMatrix or a BsrMatrix. It keeps no reference to the matrix, and one call
/// runs on it at a time. Columns past the row count are ghosts: their x is read and never written.
template <class Matrix>
class GaussSeidel {
  using Rows = detail::PointRows<Matrix>;
  using Arrays = typename Rows::Arrays;
  using Engine = detail::SmootherEngine<Arrays>;
  using OwnDiagonal = std::optional<detail::Vectors<const typename Arrays::Value>>;
  static constexpr bool precompiled = detail::is_precompiled<Arrays>;

 public:
  using execution_space = typename Matrix::execution_space;

  /// An empty smoother, to be assigned to.
  GaussSeidel() = default;

  /// Refuses invalid CSR and rows that it cannot divide by, and names the first. Waits for `space`.
  GaussSeidel(const execution_space& space, const Matrix& a, const GaussSeidelOptions& options = {}) {
    set_up(space, a, options, std::nullopt);
  }

  /// With the caller's own diagonal d, a View: x_i += omega residual_i / d_i.
  template <class Diagonal>
  GaussSeidel(const execution_space& space, const Matrix& a, const GaussSeidelOptions& options,
              const Diagonal& diagonal) {
    set_up(space, a, options, detail::as_vectors<const typename Arrays::Value, execution_space>(diagonal));
  }

  /// Takes the values of a matrix with the pattern of the set-up, and keeps the order. If it refuses them,
  /// the smoother is as it was. Waits for `space`.
  void update_values(const execution_space& space, const Matrix& a) { refresh(space, a, std::nullopt); }

  template <class Diagonal>
  void update_values(const execution_space& space, const Matrix& a, const Diagonal& diagonal) {
    refresh(space, a, detail::as_vectors<const typename Arrays::Value, execution_space>(diagonal));
  }

  /// Sweeps on A x = b; by default one symmetric sweep from zero. b and x are Views of rank 1 or 2 in any
  /// layout. x has a row for each column of A, but may lack the ghosts under a zero guess. Launches on
  /// `space` and does not fence.
  template <class B, class X>
  void apply(const execution_space& space, const B& b, const X& x, const SweepOptions& options = {}) const {
    sweep<detail::ScalarOf<X>>(space, {input<X>(b), output(x), std::nullopt, options});
  }

  /// The same, and residual = b - A x for the new x, on the rows that are swept.
  template <class B, class X, class R>
  void apply_with_residual(const execution_space& space, const B& b, const X& x, const R& residual,
                           const SweepOptions& options = {}) const {
    sweep<detail::ScalarOf<X>>(space, {input<X>(b), output(x), output(residual), options});
  }

  /// The rows in the order of the sequential sweep that a forward sweep equals. A backward sweep reverses it.
  std::vector<int> ordering() const {
    std::vector<int> rows = sweep_order().rows;
    if (kind() == SmootherKind::sequential) std::sort(rows.begin(), rows.end());
    return rows;
  }

  /// The rows by colour and cluster, as they really run.
  SweepOrder sweep_order() const { return engine_.get("GaussSeidel::sweep_order").order(); }

  /// What was chosen: never `automatic`, and never 0.
  SmootherKind kind() const { return engine_.get("GaussSeidel::kind").parts().options.kind; }
  int cluster_size() const { return engine_.get("GaussSeidel::cluster_size").parts().options.cluster_size; }
  int colours() const { return engine_.get("GaussSeidel::colours").colours(); }
  /// The storage, and why it was chosen.
  StorageChoice choice() const { return engine_.get("GaussSeidel::choice").parts().choice; }
  /// Of the entries outside the diagonal blocks.
  StorageSummary storage() const { return engine_.get("GaussSeidel::storage").storage(); }
  /// The memory held now, with the work vectors that calls have needed.
  std::size_t bytes() const { return engine_.get("GaussSeidel::bytes").bytes(); }

 private:
  template <class X, class B>
  static auto input(const B& b) {
    return detail::as_vectors<const detail::ScalarOf<X>, execution_space>(b);
  }
  template <class X>
  static auto output(const X& x) {
    return detail::as_vectors<detail::ScalarOf<X>, execution_space>(x);
  }

  void set_up(const execution_space& space, const Matrix& a, const GaussSeidelOptions& options,
              const OwnDiagonal& diagonal) {
    const std::string name = detail::named_region(options.name);
    const detail::Region named(name.c_str());
    const detail::Region region(precompiled ? "KokkosSparse::gauss_seidel::setup[ETI]"
                                            : "KokkosSparse::gauss_seidel::setup[noETI]");
    const Rows rows("GaussSeidel", space, a);
    engine_.make(space, rows.arrays, rows.block_size, options, diagonal);
  }

  void refresh(const execution_space& space, const Matrix& a, const OwnDiagonal& diagonal) {
    constexpr const char* function = "GaussSeidel::update_values";
    Engine& engine = engine_.get(function);
    const detail::Region named(engine.parts().region.c_str());
    const detail::Region region(precompiled ? "KokkosSparse::gauss_seidel::update_values[ETI]"
                                            : "KokkosSparse::gauss_seidel::update_values[noETI]");
    engine.update_values(space, Rows(function, space, a).arrays, diagonal);
  }

  template <class Scalar>
  void sweep(const execution_space& space, const detail::SweepCall<Scalar>& call) const {
    Engine& engine = engine_.get("GaussSeidel::apply");
    const detail::Region named(engine.parts().region.c_str());
    const detail::Region region(detail::is_precompiled<Arrays, Scalar>
                                    ? "KokkosSparse::gauss_seidel::apply[ETI]"
                                    : "KokkosSparse::gauss_seidel::apply[noETI]");
    engine.apply(space, call);
  }

  friend detail::EngineAccess;
  detail::EngineHolder<Engine> engine_;
};

template <class Space, class Matrix, class... Options>
GaussSeidel(const Space&, const Matrix&, const Options&...) -> GaussSeidel<Matrix>;

}  // namespace ksparse
