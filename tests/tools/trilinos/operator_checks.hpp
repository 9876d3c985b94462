#pragma once

// Operator against Tpetra's own products.

#include <ksparse/trilinos/operator.hpp>

#include "support.hpp"

inline void expect_same_products(const AnyOperator& ours, const AnyOperator& theirs, Teuchos::ETransp mode,
                                 const std::string& when) {
  const bool is_normal = mode == Teuchos::NO_TRANS;
  const Vectors x = some_vectors(is_normal ? theirs.getDomainMap() : theirs.getRangeMap(), 1);
  const auto outputs = is_normal ? theirs.getRangeMap() : theirs.getDomainMap();
  for (const double beta : {0.0, -0.5}) {
    Vectors found = some_vectors(outputs, 2);
    Vectors expected = some_vectors(outputs, 2);
    if (beta == 0) found.putScalar(std::nan(""));
    Vectors apart(found, Teuchos::Copy);
    ours.apply(x, found, mode, 2, beta);
    theirs.apply(x, expected, mode, 2, beta);
    expect_equal(found, expected, "the products agree " + when);
    const auto some = Teuchos::tuple<std::size_t>(2, 0);
    ours.apply(*x.subView(some), *apart.subViewNonConst(some), mode, 2, beta);
    expect_equal(*apart.subView(some), *expected.subView(some),
                 "they agree on vectors that lie apart " + when);
  }
}

/// Its rows overlap between ranks, so the products need an export too.
inline RCP<Matrix> rectangular_matrix() {
  std::vector<Global> rows = share(30);
  if (!rows.empty() && rows.front() > 0) rows.push_back(0);
  const auto a = rcp(new Matrix(map_of(rows), 2));
  for (const Global row : rows)
    a->insertGlobalValues(row, Teuchos::tuple<Global>(row % 7, 7 + row % 4),
                          Teuchos::tuple(1.5, -0.25 * static_cast<double>(row)));
  a->fillComplete(map_of(share(11)), map_of(share(30)));
  return a;
}

inline void products_equal_those_of_tpetra() {
  for (const auto& a : {laplacian(6, 0.25), rectangular_matrix()}) {
    ksparse::trilinos::Operator<> ours(a);
    for (const auto mode : {Teuchos::NO_TRANS, Teuchos::TRANS})
      expect_same_products(ours, *a, mode, "at first");
    a->leftScale(*some_vectors(a->getRangeMap(), 3).getVector(1));
    ours.update_values();
    for (const auto mode : {Teuchos::NO_TRANS, Teuchos::TRANS})
      expect_same_products(ours, *a, mode, "with new values");
  }
  const auto blocks = block_matrix(4);
  expect_same_products(ksparse::trilinos::Operator<>(blocks), *blocks, Teuchos::NO_TRANS, "on blocks");
}
