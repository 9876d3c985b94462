#pragma once

#include <ksparse/formats/point_rows.hpp>
#include <ksparse/multigrid/engine.hpp>
#include <ksparse/support/engine.hpp>

namespace ksparse {

/// An algebraic multigrid by smoothed aggregation, for a square CrsMatrix or BsrMatrix. It keeps no reference
/// to the matrix or to the Views in its options, and one call runs on it at a time.
template <class Matrix>
class Multigrid {
  using Rows = detail::PointRows<Matrix>;
  using Value = detail::DoubleOf<typename Rows::Arrays::Value>;
  using Device = typename Rows::Arrays::Device;
  static constexpr bool precompiled = std::is_same_v<Device, DefaultDevice>;

 public:
  using execution_space = typename Matrix::execution_space;

  /// An empty multigrid, to be assigned to.
  Multigrid() = default;

  /// Refuses invalid CSR, values that are not finite, and rows that it cannot divide by, and names the first.
  /// Waits for `space`.
  Multigrid(const execution_space& space, const Matrix& a, const MultigridOptions& options = {}) {
    const std::string name = detail::named_region(options.name);
    const detail::Region named(name.c_str());
    const detail::Region region(precompiled ? "KokkosSparse::multigrid::setup[ETI]"
                                            : "KokkosSparse::multigrid::setup[noETI]");
    const Rows rows("Multigrid", space, a);
    engine_.make(space, detail::given_matrix("Multigrid", rows.arrays), rows.block_size, options);
  }

  /// Takes the values of a matrix with the pattern of the set-up, and keeps the aggregates and all patterns.
  /// If it refuses them, the multigrid is as it was. Waits for `space`.
  void update_values(const execution_space& space, const Matrix& a) {
    constexpr const char* function = "Multigrid::update_values";
    auto& engine = engine_.get(function);
    const detail::Region named(engine.region());
    const detail::Region region(precompiled ? "KokkosSparse::multigrid::update_values[ETI]"
                                            : "KokkosSparse::multigrid::update_values[noETI]");
    engine.update_values(space, detail::given_matrix(function, Rows(function, space, a).arrays));
  }

  /// `options.sweeps` V-cycles on A x = b; by default one, from zero, which is Hermitian if A is. b and x are
  /// Views of rank 1 or 2 in any layout. Launches on `space` and does not fence.
  template <class B, class X>
  void apply(const execution_space& space, const B& b, const X& x, const SweepOptions& options = {}) const {
    using Scalar = detail::ScalarOf<X>;
    auto& engine = engine_.get("Multigrid::apply");
    const detail::Region named(engine.region());
    const detail::Region region(precompiled && std::is_same_v<Scalar, Value>
                                    ? "KokkosSparse::multigrid::apply[ETI]"
                                    : "KokkosSparse::multigrid::apply[noETI]");
    engine.apply(space, detail::as_vectors<const Scalar, execution_space>(b),
                 detail::as_vectors<Scalar, execution_space>(x), options);
  }

  /// The levels, the complexities and the memory. It can be printed.
  MultigridSummary summary() const { return engine_.get("Multigrid::summary").summary(); }
  /// The memory held now, with the work vectors that calls have needed.
  std::size_t bytes() const { return summary().bytes; }

  friend std::ostream& operator<<(std::ostream& stream, const Multigrid& multigrid) {
    return stream << multigrid.summary();
  }

 private:
  friend detail::EngineAccess;
  detail::EngineHolder<detail::MultigridEngine<Value, Device>> engine_;
};

template <class Space, class Matrix, class... Options>
Multigrid(const Space&, const Matrix&, const Options&...) -> Multigrid<Matrix>;

}  // namespace ksparse
