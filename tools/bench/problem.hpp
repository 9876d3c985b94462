#pragma once

// A matrix with what the checks of answers need.

#include <ksparse/ksparse.hpp>

#include "peers/peer.hpp"

namespace bench {

/// A problem's matrix and vectors in their own scalar type. It borrows the vectors.
template <class Scalar>
struct System {
  using Plan = ksparse::SpmvPlan<Crs<Scalar>>;
  using Smoother = ksparse::GaussSeidel<Crs<Scalar>>;

  Crs<Scalar> a;
  Scalars<Scalar> b;
  Scalars<Scalar> x;
};

class Problem {
 public:
  explicit Problem(ksparse::HostMatrix given);

  /// The same system with its rows in the order of a greedy colouring.
  Problem in_colour_order() const;

  /// These throw, and name `who`, unless `apply` is a product, or a smoother that lowers the error and is
  /// Hermitian if the matrix is.
  void check_product(const std::string& who, const Apply& apply) const;
  void check_smoother(const std::string& who, const Apply& apply) const;
  /// Throws unless the relative residual is about 1e-8 or less.
  void check_solution(const std::vector<double>& solution) const;

  /// Returns use(system).
  template <class Use>
  auto visit(Use use) const {
    return host.is_complex ? use(system<Complex>()) : use(system<double>());
  }

  /// ksparse's own objects, checked.
  template <class Scalar>
  typename System<Scalar>::Plan make_plan(const System<Scalar>& own) const {
    typename System<Scalar>::Plan plan(Space(), own.a);
    check_product("ksparse", as_apply(own.a, [&](const auto& in, const auto& out) {
                    plan.apply(Space(), 1, in, 0, out);
                  }));
    return plan;
  }
  template <class Scalar>
  typename System<Scalar>::Smoother make_smoother(const System<Scalar>& own,
                                                  const ksparse::GaussSeidelOptions& options = {}) const {
    typename System<Scalar>::Smoother smoother(Space(), own.a, options);
    check_smoother("ksparse", as_apply(own.a, [&](const auto& in, const auto& out) {
                     smoother.apply(Space(), in, out);
                   }));
    return smoother;
  }

  /// With 32-bit offsets and columns.
  double csr_bytes() const {
    return 8.0 * static_cast<double>(host.values.size()) +
           4.0 * static_cast<double>(host.entries() + host.rows + 1);
  }

  ksparse::HostMatrix host;
  Matrix a;
  Vector b;  // random
  Vector x;  // room for an answer
  bool is_hermitian = false;

 private:
  Problem(ksparse::HostMatrix given, std::vector<double> rhs);
  template <class Scalar>
  System<Scalar> system() const {
    return {std::get<Crs<Scalar>>(a), view_as<Scalar>(b), view_as<Scalar>(x)};
  }
  std::vector<double> multiply(const std::vector<double>& in) const;
  std::vector<double> answer(const Apply& apply, const std::vector<double>& in) const;

  std::vector<double> host_b_;
  std::vector<double> product_;  // A b
};

/// A file, or gen:NAME:SIZE.
ksparse::HostMatrix load_matrix(const std::string& name);

}  // namespace bench
