#pragma once

// What the command line asks for.

#include <ksparse/multigrid/options.hpp>
#include <ksparse/solvers/options.hpp>
#include <ksparse/spmv/options.hpp>

#include <algorithm>
#include <complex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace ksparse::cli {

enum class Command { info, spmv, smooth, solve, config };
using Method = detail::Method;
using Path = std::optional<std::string>;

enum class Preconditioner { gauss_seidel, multigrid, chebyshev, none };

struct MultigridRequest {
  MultigridOptions options;
  Path coordinates;
  Path near_null_space;
};

struct SmootherRequest {
  bool is_wanted = true;
  GaussSeidelOptions options;
  Path diagonal;
  Path colours;
  Path rows;
  Path ordering;  ///< written
};

struct Request {
  Command command = Command::info;
  std::string matrix;
  bool json = false;
  bool verbose = false;

  Path x;
  Path y;
  Path rhs;
  Path output;
  Path residual;
  Path plot;
  Path null_space;  ///< unless it is the constant

  std::complex<double> alpha = 1;
  std::complex<double> beta = 0;
  Mode mode = Mode::normal;
  SpmvBackend backend = SpmvBackend::native;
  StorageKind storage = StorageKind::automatic;  // of the plan and of the smoother
  bool is_one_off = false;

  SmootherRequest smoother;
  SweepOptions sweep;
  std::optional<Method> method;
  SolveOptions solve;
  Preconditioner preconditioner = Preconditioner::gauss_seidel;
  MultigridRequest multigrid;
  ChebyshevOptions chebyshev;
};

/// The words that stand for an option's values, in flags and in reports alike.
template <class Value>
using Names = std::vector<std::pair<std::string, Value>>;

template <class Value>
const std::string& name_of(const Names<Value>& names, Value value) {
  return std::find_if(names.begin(), names.end(), [&](const auto& name) { return name.second == value; })
      ->first;
}

inline const Names<Mode> mode_names{
    {"N", Mode::normal}, {"T", Mode::transpose}, {"C", Mode::conjugate}, {"H", Mode::conjugate_transpose}};
inline const Names<StorageKind> storage_names{{"auto", StorageKind::automatic},
                                              {"sell", StorageKind::sell},
                                              {"dia", StorageKind::dia},
                                              {"csr", StorageKind::csr}};
inline const Names<SpmvBackend> backend_names{
    {"native", SpmvBackend::native}, {"cusparse", SpmvBackend::cusparse}, {"mkl", SpmvBackend::mkl}};
inline const Names<Direction> direction_names{
    {"forward", Direction::forward}, {"backward", Direction::backward}, {"symmetric", Direction::symmetric}};
inline const Names<Method> method_names{
    {"cg", Method::cg},         {"gmres", Method::gmres},       {"relax", Method::relax},
    {"fgmres", Method::fgmres}, {"bicgstab", Method::bicgstab}, {"minres", Method::minres}};
inline const Names<Preconditioner> preconditioner_names{{"gauss-seidel", Preconditioner::gauss_seidel},
                                                        {"multigrid", Preconditioner::multigrid},
                                                        {"chebyshev", Preconditioner::chebyshev},
                                                        {"none", Preconditioner::none}};
inline const Names<MultigridSmoother> level_smoother_names{
    {"auto", MultigridSmoother::automatic},
    {"gauss-seidel", MultigridSmoother::gauss_seidel},
    {"symmetric-gauss-seidel", MultigridSmoother::symmetric_gauss_seidel},
    {"chebyshev", MultigridSmoother::chebyshev}};
inline const Names<ResidualNorm> norm_names{{"auto", ResidualNorm::automatic},
                                            {"residual", ResidualNorm::residual},
                                            {"scaled", ResidualNorm::scaled},
                                            {"preconditioned", ResidualNorm::preconditioned}};
inline const Names<Precision> precision_names{{"double", Precision::matrix}, {"single", Precision::single}};
inline const Names<MissingDiagonal> missing_diagonal_names{{"error", MissingDiagonal::error},
                                                           {"skip", MissingDiagonal::skip},
                                                           {"replace", MissingDiagonal::replace}};
inline const Names<std::optional<SmootherKind>> smoother_names{
    {"auto", SmootherKind::automatic},        {"point", SmootherKind::point},
    {"cluster", SmootherKind::cluster},       {"two-stage", SmootherKind::two_stage},
    {"sequential", SmootherKind::sequential}, {"none", std::nullopt}};

}  // namespace ksparse::cli
