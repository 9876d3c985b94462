#pragma once

// Relaxation against Ifpack2's own.

#include <ksparse/trilinos/operator.hpp>
#include <ksparse/trilinos/relaxation.hpp>

#include <Ifpack2_Relaxation.hpp>

#include "support.hpp"

using Ours = ksparse::trilinos::Relaxation<RowMatrix>;
using Theirs = Ifpack2::Relaxation<RowMatrix>;

inline ParameterList of_type(const char* type) { return ParameterList().set("relaxation: type", type); }

template <class Relaxation>
RCP<Relaxation> computed(const RCP<const RowMatrix>& a, const ParameterList& parameters) {
  const auto relaxation = rcp(new Relaxation(a));
  relaxation->setParameters(parameters);
  relaxation->initialize();
  relaxation->compute();
  return relaxation;
}

/// Ifpack2 takes no beta, and no vectors that lie apart, so the expected result is put together here.
inline void expect_same_sweeps(const Ours& ours, const Theirs& theirs, const std::string& when) {
  const auto map = ours.getDomainMap();
  const Vectors b = some_vectors(map, 1);
  Vectors swept = some_vectors(map, 2);
  theirs.apply(b, swept);
  for (const auto& [alpha, beta] : {std::pair(1.0, 0.0), {2.0, 0.0}, {0.5, -3.0}, {0.0, 2.0}}) {
    Vectors found = some_vectors(map, 2);
    Vectors expected = some_vectors(map, 2);
    ours.apply(b, found, Teuchos::NO_TRANS, alpha, beta);
    expected.update(alpha, swept, beta);
    expect_equal(found, expected, "the sweeps agree " + when);
  }
  const auto apart = Teuchos::tuple<std::size_t>(2, 0);
  Vectors found = some_vectors(map, 2);
  ours.apply(*b.subView(apart), *found.subViewNonConst(apart));
  expect_equal(*found.subView(apart), *swept.subView(apart), "they agree on vectors that lie apart " + when);

  Vectors in_place = some_vectors(map, 1);
  swept = some_vectors(map, 1);
  ours.apply(in_place, in_place);
  theirs.apply(b, swept);
  expect_equal(in_place, swept, "they agree in place " + when);
}

inline void sweeps_equal_those_of_ifpack2() {
  const RCP<const RowMatrix> points = laplacian(6, 0.25);
  const RCP<const RowMatrix> blocks = block_matrix(4);
  const std::vector<ParameterList> variations{
      ParameterList(), ParameterList().set("relaxation: sweeps", 3).set("relaxation: damping factor", 0.8),
      ParameterList().set("relaxation: zero starting solution", false).set("relaxation: backward mode", true),
      ParameterList()
          .set("relaxation: use l1", true)
          .set("relaxation: l1 eta", 20.0)
          .set("relaxation: sweeps", 2)};
  for (const auto& a : {points, blocks}) {
    for (const char* type : {"Jacobi", "Gauss-Seidel", "Symmetric Gauss-Seidel"}) {
      for (std::size_t k = 0; k < variations.size(); ++k) {
        const ParameterList parameters = of_type(type).setParameters(variations[k]);
        expect_same_sweeps(
            *computed<Ours>(a, parameters), *computed<Theirs>(a, parameters),
            "for " + std::string(type) + (a == points ? " on points, " : " on blocks, ") + std::to_string(k));
      }
    }
  }
  const int rows = points->getRowMap()->getMaxLocalIndex() + 1;
  const Teuchos::ArrayRCP<int> even(rows / 2);
  for (int k = 0; k < even.size(); ++k) even[k] = 2 * k;
  const ParameterList some_rows = of_type("Gauss-Seidel").set("relaxation: local smoothing indices", even);
  expect_same_sweeps(*computed<Ours>(points, some_rows), *computed<Theirs>(points, some_rows),
                     "on some rows");
}

inline void any_column_map_and_new_values_give_the_same_sweeps() {
  std::vector<Global> backwards(216);
  std::iota(backwards.rbegin(), backwards.rend(), 0);
  const auto shuffled = laplacian(6, 0.25, map_of(backwards));
  const auto usual = laplacian(6, 0.25);
  const ParameterList parameters = of_type("Symmetric Gauss-Seidel").set("relaxation: sweeps", 2);
  const auto ours = computed<Ours>(shuffled, parameters);
  expect_same_sweeps(*ours, *computed<Theirs>(usual, parameters), "with columns in another order");
  for (const auto& a : {shuffled, usual}) a->leftScale(*some_vectors(a->getRangeMap(), 3).getVector(1));
  ours->compute();
  expect_same_sweeps(*ours, *computed<Theirs>(usual, parameters), "with new values");
  expect(ours->getNumInitialize() == 1 && ours->getNumCompute() == 2 && ours->getNumApply() == 12,
         "calls are counted");
}

inline void belos_takes_the_iterations_that_it_does_with_ifpack2() {
  const auto a = laplacian(16);
  const auto product = rcp(new ksparse::trilinos::Operator<>(a));
  const auto compare = [&](const ParameterList& parameters, double slack) {
    const int found = iterations(product, computed<Ours>(a, parameters));
    const int expected = iterations(a, computed<Theirs>(a, parameters));
    expect(found <= slack * expected + 1 && (slack > 1 || found >= expected - 1),
           parameters.get<std::string>("relaxation: type") + " takes " + std::to_string(found) +
               " iterations, and Ifpack2's " + std::to_string(expected));
  };
  compare(of_type("Symmetric Gauss-Seidel"), 1);
  compare(of_type("Symmetric Gauss-Seidel").set("relaxation: use l1", true).set("relaxation: sweeps", 2), 1);
  // Ifpack2's own two-stage sweep fails on a rank without rows.
  if (a->getComm()->getSize() < 4)
    compare(of_type("Two-stage Symmetric Gauss-Seidel").set("relaxation: inner sweeps", 2), 1);
  compare(of_type("MT Symmetric Gauss-Seidel"), 1.2);
  compare(of_type("MT Symmetric Gauss-Seidel").set("relaxation: mtgs cluster size", 8), 1.2);
}

inline void what_cannot_be_honoured_is_refused() {
  const auto a = laplacian(4);
  Ours ours(a);
  Vectors x = some_vectors(a->getDomainMap(), 1);
  const auto refuses = [&](const ParameterList& parameters, const char* cause) {
    expect_refusal([&] { ours.setParameters(parameters); }, cause);
  };
  refuses(of_type("Richardson"), "\"MT Gauss-Seidel\"");
  refuses(ParameterList().set("relaxation: sweep", 2), "\"relaxation: sweep\"");
  refuses(ParameterList().set("relaxation: sweeps", 2.0), "relaxation: sweeps");
  refuses(ParameterList().set("relaxation: sweeps", -1), "0 or more");
  refuses(ParameterList().set("relaxation: damping factor", -1.0), "omega");
  refuses(ParameterList().set("relaxation: compact form", true), "compact form");
  ours.setParameters(*Theirs(a).getValidParameters());
  expect_refusal([&] { ours.apply(x, x); }, "after compute");

  a->resumeFill();
  if (a->getRowMap()->isNodeGlobalElement(0))
    a->replaceGlobalValues(0, Teuchos::tuple<Global>(0), Teuchos::tuple(0.0));
  a->fillComplete();
  expect_refusal([&] { ours.compute(); }, a->getComm()->getRank() == 0 ? "diagonal" : "failed on rank 0");
  expect(!ours.isComputed(), "a failed compute leaves it not computed");
  ours.setParameters(of_type("Gauss-Seidel")
                         .set("relaxation: fix tiny diagonal entries", true)
                         .set("relaxation: min diagonal value", 0.5));
  ours.compute();
  x.putScalar(1);
  ours.apply(x, x);
  if (a->getRowMap()->isNodeGlobalElement(0))
    expect(x.getData(0)[0] == 2, "a tiny diagonal entry is replaced");
  Vectors fewer(a->getDomainMap(), 1);
  expect_refusal([&] { ours.apply(x, fewer); }, " x 3 on this rank");
}
