#pragma once

// What the benchmark asks of another library. The peers' files see none of ksparse's kernels, so that a
// change to those does not rebuild them.

#include <ksparse/io/host_matrix.hpp>
#include <ksparse/support/kokkos.hpp>

#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace bench {

using Space = Kokkos::DefaultExecutionSpace;
using Device = ksparse::DefaultDevice;
using Complex = Kokkos::complex<double>;

template <class Scalar>
using Crs = KokkosSparse::CrsMatrix<Scalar, int, Device, void, int>;
using Matrix = std::variant<Crs<double>, Crs<Complex>>;

template <class Scalar>
using Scalars = Kokkos::View<Scalar*, Device>;
/// For a complex matrix, real and imaginary parts alternate.
using Vector = Scalars<double>;

/// The same memory as a View of another scalar type, which does not own it.
template <class To, class From>
Scalars<To> view_as(const Scalars<From>& vector) {
  return Scalars<To>(reinterpret_cast<To*>(vector.data()), vector.size() * sizeof(From) / sizeof(To));
}

/// out = A in, or one symmetric sweep from zero on A out = in.
struct Apply : std::function<void(const Vector& in, const Vector& out)> {
  using function::function;

  /// These are empty unless the peer has them.
  std::function<void()> update_values;  // takes the matrix's values again
  std::function<void(const Vector& in, const Vector& out, const Vector& product)> with_product;  // and A out
};

/// Makes an Apply of apply(in, out), which takes Views of the matrix's scalar type.
template <class Scalar, class Typed>
Apply as_apply(const Crs<Scalar>&, const Typed& apply) {
  return [apply](const Vector& in, const Vector& out) { apply(view_as<Scalar>(in), view_as<Scalar>(out)); };
}

enum class Role { product, point, cluster, smoother, multigrid };

struct HostSystem {
  const ksparse::HostMatrix& a;
  ksparse::HostArray coordinates;  // of an elastic body's nodes, or empty
  std::vector<double> b;
};

/// Sets up, solves from zero to 1e-8, and returns the iterations.
using WholeSolve = std::function<int(std::vector<double>& x)>;

/// One way to call a peer. `set_up` may keep the matrix, and gives an empty Apply if the way does not suit
/// it.
struct Setting {
  std::string name;
  std::function<Apply(const Matrix&)> set_up;
  std::function<WholeSolve(const HostSystem&)> prepare_solve = {};  // a multigrid has this instead
};

/// A setting whose `set_up` takes a Crs of either scalar type.
template <class SetUp>
Setting make_setting(const std::string& name, SetUp set_up) {
  return {name, [set_up](const Matrix& a) -> Apply { return std::visit(set_up, a); }};
}

/// The benchmark tries each setting, and keeps the fastest that gives the right answer.
struct Peer {
  std::string library;
  std::string name;
  Role role;
  std::vector<Setting> settings;
  bool in_colour_order = false;  // it is given the matrix permuted by colour, at no cost to it
};

/// Each is empty if its library was not found at build time.
std::vector<Peer> kokkos_kernels_products();
std::vector<Peer> kokkos_kernels_smoothers();
std::vector<Peer> cusparse_peers();
std::vector<Peer> mkl_peers();
std::vector<Peer> plain_peers();
std::vector<Peer> petsc_peers();

template <class Scalar = double>
Scalars<Scalar> make_vector(std::int64_t rows) {
  return Scalars<Scalar>("KokkosSparse::bench::vector", rows);
}

}  // namespace bench
