#pragma once

#include <ksparse/formats/point_rows.hpp>
#include <ksparse/multigrid/chebyshev_engine.hpp>
#include <ksparse/support/engine.hpp>

namespace ksparse {

/// A Chebyshev polynomial in D^-1 A, as a smoother or a preconditioner, for a Hermitian and definite
/// CrsMatrix or BsrMatrix. It keeps no reference to the matrix, and one call runs on it at a time.
template <class Matrix>
class Chebyshev {
  using Rows = detail::PointRows<Matrix>;
  using Value = detail::DoubleOf<typename Rows::Arrays::Value>;
  using Device = typename Rows::Arrays::Device;
  static constexpr bool precompiled = std::is_same_v<Device, DefaultDevice>;

 public:
  using execution_space = typename Matrix::execution_space;

  /// An empty smoother, to be assigned to.
  Chebyshev() = default;

  /// Refuses invalid CSR and rows that it cannot divide by, and names the first. Waits for `space`.
  Chebyshev(const execution_space& space, const Matrix& a, const ChebyshevOptions& options = {}) {
    const std::string name = detail::named_region(options.name);
    const detail::Region named(name.c_str());
    const detail::Region region(precompiled ? "KokkosSparse::chebyshev::setup[ETI]"
                                            : "KokkosSparse::chebyshev::setup[noETI]");
    engine_.make(space, detail::given_matrix("Chebyshev", Rows("Chebyshev", space, a).arrays), options);
  }

  /// Takes the values of a matrix with the pattern of the set-up. If it refuses them, the smoother is as it
  /// was. Waits for `space`.
  void update_values(const execution_space& space, const Matrix& a) {
    constexpr const char* function = "Chebyshev::update_values";
    auto& engine = engine_.get(function);
    const detail::Region named(engine.region());
    const detail::Region region(precompiled ? "KokkosSparse::chebyshev::update_values[ETI]"
                                            : "KokkosSparse::chebyshev::update_values[noETI]");
    engine.update_values(space, detail::given_matrix(function, Rows(function, space, a).arrays));
  }

  /// Applies the polynomial to A x = b, `options.sweeps` times; by default once, from zero. b and x are Views
  /// of rank 1 or 2 in any layout. Launches on `space` and does not fence.
  template <class B, class X>
  void apply(const execution_space& space, const B& b, const X& x, const SweepOptions& options = {}) const {
    using Scalar = detail::ScalarOf<X>;
    auto& engine = engine_.get("Chebyshev::apply");
    const detail::Region named(engine.region());
    const detail::Region region(precompiled && std::is_same_v<Scalar, Value>
                                    ? "KokkosSparse::chebyshev::apply[ETI]"
                                    : "KokkosSparse::chebyshev::apply[noETI]");
    engine.apply(space, detail::as_vectors<const Scalar, execution_space>(b),
                 detail::as_vectors<Scalar, execution_space>(x), options);
  }

  /// The upper end of the eigenvalues of D^-1 A that it damps.
  double largest_eigenvalue() const {
    return engine_.get("Chebyshev::largest_eigenvalue").largest_eigenvalue();
  }
  /// The storage of its plan, and why it was chosen.
  StorageChoice choice() const { return engine_.get("Chebyshev::choice").choice(); }
  /// The memory held now.
  std::size_t bytes() const { return engine_.get("Chebyshev::bytes").bytes(); }

 private:
  friend detail::EngineAccess;
  detail::EngineHolder<detail::ChebyshevEngine<Value, Device>> engine_;
};

template <class Space, class Matrix, class... Options>
Chebyshev(const Space&, const Matrix&, const Options&...) -> Chebyshev<Matrix>;

}  // namespace ksparse
