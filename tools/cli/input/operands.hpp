#pragma once

// The matrix and the vectors that flags name, checked against each other. Errors name the file.

#include "request.hpp"

#include <ksparse/io/files.hpp>

namespace ksparse::cli {

/// `source` is a file or gen:NAME:SIZE.
HostSystem load_matrix(const std::string& source);

/// Two sets of as many vectors.
struct Operands {
  HostArray given;   ///< x of a product, b of a system
  HostArray result;  ///< y of a product, x of a system, before the work

  bool is_complex() const { return given.is_complex || result.is_complex; }
};

Operands load_product(const Request& request, const HostMatrix& a);
/// Without --rhs, b is `own_rhs`, from the matrix's file, or else A times ones.
Operands load_system(const Request& request, const HostMatrix& a, const std::optional<HostArray>& own_rhs);
std::optional<HostArray> load_null_space(const Request& request, const HostMatrix& a);

struct SmootherInput {
  GaussSeidelOptions options;
  std::optional<HostArray> diagonal;

  bool is_complex() const { return diagonal && diagonal->is_complex; }
};

/// Nothing unless Gauss-Seidel is wanted.
std::optional<SmootherInput> load_smoother(const Request& request, const HostMatrix& a);

/// MultigridOptions, with the Views among them still on the host.
struct MultigridInput {
  MultigridOptions options;
  std::optional<HostArray> coordinates;
  std::optional<HostArray> near_null_space;

  bool is_complex() const { return near_null_space && near_null_space->is_complex; }
};

MultigridInput load_multigrid(const Request& request, const HostMatrix& a);

}  // namespace ksparse::cli
