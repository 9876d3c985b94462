#pragma once

// Ifpack2::Relaxation's parameters as the library's options.

#include <ksparse/gauss_seidel/options.hpp>

#include <Teuchos_ArrayRCP.hpp>
#include <Teuchos_ParameterList.hpp>
#include <Teuchos_ScalarTraits.hpp>

#include <algorithm>
#include <array>
#include <complex>
#include <set>
#include <tuple>

namespace ksparse::trilinos::detail {

struct RelaxationSettings {
  GaussSeidelOptions smoother;  ///< `rows` counts blocks
  Direction direction = Direction::forward;
  int sweeps = 1;        ///< with the ghosts imported between them
  int local_sweeps = 1;  ///< in each of those
  double omega = 1;
  bool starts_from_zero = true;
  std::optional<double> l1_eta;
  std::optional<double> least_diagonal;

  /// What cannot change without a new set-up.
  auto structure() const {
    return std::tie(smoother.kind, smoother.cluster_size, smoother.inner_sweeps, smoother.inner_damping,
                    smoother.rows, smoother.name, l1_eta, least_diagonal);
  }
};

/// Takes parameters from a list, and knows which are left.
class ParameterReader {
 public:
  explicit ParameterReader(const Teuchos::ParameterList& list) : list_(list) {}

  /// Teuchos refuses a value of another type, and names the parameter.
  template <class T>
  T take(const std::string& name, const T& otherwise) {
    taken_.insert(name);
    return list_.isParameter(name) ? list_.get<T>(name) : otherwise;
  }

  /// A double, or a `Scalar` without an imaginary part.
  template <class Scalar>
  double take_real(const std::string& name, double otherwise) {
    if (!list_.isType<Scalar>(name)) return take(name, otherwise);
    const Scalar value = take(name, Scalar());
    if (std::imag(value) != 0) refuse(name, "a real number", "a complex one");
    return std::real(value);
  }

  int take_count(const std::string& name, int otherwise) {
    const int count = take(name, otherwise);
    if (count < 0) refuse(name, "0 or more", std::to_string(count));
    return count;
  }

  template <class T>
  void require_default(const std::string& name, const T& value) {
    if (take(name, value) != value)
      refuse(name, "its default, since ksparse has no such feature", "another value");
  }

  void require_all_taken() const {
    for (auto entry = list_.begin(); entry != list_.end(); ++entry) {
      if (taken_.count(list_.name(entry)) == 0)
        refuse("parameters", "those of Ifpack2::Relaxation", '"' + list_.name(entry) + '"');
    }
  }

  [[noreturn]] static void refuse(const std::string& name, const std::string& expected,
                                  const std::string& given) {
    ksparse::detail::refuse("trilinos::Relaxation", name, expected, given);
  }

 private:
  const Teuchos::ParameterList& list_;
  std::set<std::string> taken_;
};

struct RelaxationType {
  const char* name;
  SmootherKind kind;
  bool is_symmetric;
};

inline RelaxationType find_relaxation_type(const std::string& name) {
  constexpr std::array<RelaxationType, 7> types{
      {{"Jacobi", SmootherKind::two_stage, false},
       {"Gauss-Seidel", SmootherKind::sequential, false},
       {"Symmetric Gauss-Seidel", SmootherKind::sequential, true},
       {"MT Gauss-Seidel", SmootherKind::automatic, false},
       {"MT Symmetric Gauss-Seidel", SmootherKind::automatic, true},
       {"Two-stage Gauss-Seidel", SmootherKind::two_stage, false},
       {"Two-stage Symmetric Gauss-Seidel", SmootherKind::two_stage, true}}};
  std::string known;
  for (const RelaxationType& type : types) {
    if (type.name == name) return type;
    known += (known.empty() ? "one of \"" : ", \"") + std::string(type.name) + '"';
  }
  ParameterReader::refuse("relaxation: type", known, '"' + name + '"');
}

/// As in Ifpack2, a parameter that the list lacks takes its default, and one of another type of relaxation is
/// unused.
template <class Scalar, class LocalOrdinal>
RelaxationSettings read_parameters(const Teuchos::ParameterList& list) {
  ParameterReader reader(list);
  RelaxationSettings settings;
  GaussSeidelOptions& smoother = settings.smoother;
  const auto type_name = reader.take<std::string>("relaxation: type", "Jacobi");
  const RelaxationType type = find_relaxation_type(type_name);
  const bool is_backward = reader.take("relaxation: backward mode", false);
  smoother.kind = type.kind;
  smoother.name = reader.take<std::string>("ksparse: name", "");
  settings.direction = type.is_symmetric ? Direction::symmetric
                       : is_backward     ? Direction::backward
                                         : Direction::forward;
  settings.sweeps = reader.take_count("relaxation: sweeps", 1);
  settings.omega = reader.take_real<Scalar>("relaxation: damping factor", 1);
  settings.starts_from_zero = reader.take("relaxation: zero starting solution", true);
  ksparse::detail::require_valid(SweepOptions{settings.direction, 1, Guess::zero, settings.omega});

  const int cluster_size = reader.take_count("relaxation: mtgs cluster size", 1);
  if (type.kind == SmootherKind::automatic && cluster_size > 1) smoother.cluster_size = cluster_size;
  const int outer_sweeps = reader.take_count("relaxation: outer sweeps", 1);
  const int inner_sweeps = reader.take_count("relaxation: inner sweeps", 1);
  const double inner_damping = reader.take_real<Scalar>("relaxation: inner damping factor", 1);
  if (type_name == "Jacobi") {
    smoother.inner_sweeps = 0;  // the two-stage kind's first stage alone
  } else if (type.kind == SmootherKind::two_stage) {
    settings.local_sweeps = outer_sweeps;
    smoother.inner_sweeps = inner_sweeps;
    smoother.inner_damping = inner_damping;
  }

  using Magnitude = typename Teuchos::ScalarTraits<Scalar>::magnitudeType;
  const double eta = reader.take_real<Magnitude>("relaxation: l1 eta", 1.5);
  if (reader.take("relaxation: use l1", false)) settings.l1_eta = eta;
  const double least = reader.take_real<Scalar>("relaxation: min diagonal value", 0);
  if (reader.take("relaxation: fix tiny diagonal entries", false)) settings.least_diagonal = least;

  const std::string rows_name = "relaxation: local smoothing indices";
  if (const auto rows = reader.take(rows_name, Teuchos::ArrayRCP<LocalOrdinal>()); !rows.is_null()) {
    smoother.rows.emplace(rows.begin(), rows.end());
    if (std::adjacent_find(smoother.rows->begin(), smoother.rows->end(), std::greater_equal<>()) !=
        smoother.rows->end())
      ParameterReader::refuse(rows_name, "rows in rising order", "another order");
  }

  // The diagonal is always checked, any pattern is taken, and getApplyTime always works.
  for (const char* name :
       {"relaxation: check diagonal entries", "relaxation: symmetric matrix structure", "timer for apply"})
    reader.take(name, false);
  for (const char* name : {"relaxation: inner sparse-triangular solve", "relaxation: compact form",
                           "relaxation: ifpack2 dump matrix"})
    reader.require_default(name, false);
  reader.require_default("relaxation: long row threshold", 0);
  reader.require_default<std::string>("relaxation: mtgs coloring algorithm", "Default");
  reader.require_all_taken();
  return settings;
}

}  // namespace ksparse::trilinos::detail
