#pragma once

// A matrix with what the checks of answers need.

#include <ksparse/io/host_matrix.hpp>

#include "peers/peer.hpp"

namespace bench {

class Problem {
 public:
  explicit Problem(ksparse::HostMatrix given);

  /// The same system with its rows in the order of a greedy colouring.
  Problem in_colour_order() const;

  /// These throw, and name `who`, unless `apply` is a product, or a smoother that lowers the error and is as
  /// symmetric as the matrix.
  void check_product(const std::string& who, const Apply& apply) const;
  void check_smoother(const std::string& who, const Apply& apply) const;

  ksparse::HostMatrix host;
  Matrix a;
  Vector b;  // random
  Vector x;  // room for an answer
  bool is_symmetric = false;

 private:
  Problem(ksparse::HostMatrix given, std::vector<double> rhs);
  std::vector<double> multiply(const std::vector<double>& in) const;
  std::vector<double> answer(const Apply& apply, const std::vector<double>& in) const;

  std::vector<double> host_b_;
  std::vector<double> product_;  // A b
};

/// A file, or gen:NAME:SIZE.
ksparse::HostMatrix load_matrix(const std::string& name);

}  // namespace bench
