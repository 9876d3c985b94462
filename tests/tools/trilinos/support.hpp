#pragma once

// Matrices, vectors and solves for the checks, on any number of ranks.

#include <BelosPseudoBlockCGSolMgr.hpp>
#include <BelosTpetraAdapter.hpp>
#include <Tpetra_BlockCrsMatrix.hpp>
#include <Tpetra_Core.hpp>
#include <Tpetra_CrsMatrix.hpp>

#include <algorithm>
#include <iostream>
#include <numeric>

using Teuchos::ParameterList;
using Teuchos::RCP;
using Teuchos::rcp;
using Map = Tpetra::Map<>;
using Global = Map::global_ordinal_type;
using Matrix = Tpetra::CrsMatrix<double>;
using BlockMatrix = Tpetra::BlockCrsMatrix<double, int, Global, Map::node_type>;
using RowMatrix = Tpetra::RowMatrix<double>;
using Vectors = Tpetra::MultiVector<double>;
using AnyOperator = Tpetra::Operator<double>;

inline void expect(bool holds, const std::string& claim) {
  if (holds) return;
  std::cerr << "FAILED: " << claim << '\n';
  MPI_Abort(MPI_COMM_WORLD, 1);
}

template <class Call>
void expect_refusal(Call call, const std::string& cause) {
  std::string message = "no error";
  try {
    call();
  } catch (const std::exception& error) {
    message = error.what();
  }
  expect(message.find(cause) != std::string::npos, "the error names \"" + cause + "\", but is: " + message);
}

inline RCP<const Map> map_of(const std::vector<Global>& unknowns) {
  return rcp(new Map(Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid(), unknowns.data(),
                     static_cast<int>(unknowns.size()), 0, Tpetra::getDefaultComm()));
}

/// This rank's share of `total` unknowns. Of four ranks, the third has none.
inline std::vector<Global> share(Global total) {
  const int rank = Tpetra::getDefaultComm()->getRank();
  const int ranks = Tpetra::getDefaultComm()->getSize();
  if (ranks == 4 && rank == 2) return {};
  const int owners = ranks == 4 ? 3 : ranks;
  const int owner = std::min(rank, owners - 1);
  std::vector<Global> unknowns(total * (owner + 1) / owners - total * owner / owners);
  std::iota(unknowns.begin(), unknowns.end(), total * owner / owners);
  return unknowns;
}

/// A 7-point Laplacian on a cube. `drift` makes it unsymmetric.
inline RCP<Matrix> laplacian(int side, double drift = 0, const RCP<const Map>& columns = Teuchos::null) {
  const Global total = Global{side} * side * side;
  const auto rows = share(total);
  const auto a =
      columns.is_null() ? rcp(new Matrix(map_of(rows), 7)) : rcp(new Matrix(map_of(rows), columns, 7));
  for (const Global row : rows) {
    const auto insert = [&](Global column, double value) { a->insertGlobalValues(row, 1, &value, &column); };
    insert(row, 6 + drift * static_cast<double>(row % 5));
    for (Global step = 1; step < total; step *= side) {
      if (row / step % side > 0) insert(row - step, -1 - drift);
      if (row / step % side < side - 1) insert(row + step, -1 + drift);
    }
  }
  a->fillComplete();
  return a;
}

/// Unsymmetric blocks of three rows, in the pattern of a Laplacian.
inline RCP<BlockMatrix> block_matrix(int side) {
  const auto graph = laplacian(side)->getCrsGraph();
  const auto a = rcp(new BlockMatrix(*graph, 3));
  for (int row = 0; row <= graph->getRowMap()->getMaxLocalIndex(); ++row) {
    Matrix::local_inds_host_view_type columns;
    graph->getLocalRowView(row, columns);
    for (std::size_t k = 0; k < columns.size(); ++k) {
      std::array<double, 9> block{};
      for (int e = 0; e < 9; ++e)
        block.at(e) = -0.1 * ((e + row) % 4) + (columns[k] == row && e % 4 == 0 ? 5 : 0);
      a->replaceLocalValues(row, &columns[k], block.data(), 1);
    }
  }
  return a;
}

/// Three vectors that depend on `seed` alone.
inline Vectors some_vectors(const RCP<const Map>& map, int seed, int count = 3) {
  Vectors vectors(map, count);
  const auto values = vectors.getLocalViewHost(Tpetra::Access::OverwriteAll);
  for (int row = 0; row <= map->getMaxLocalIndex(); ++row) {
    for (int j = 0; j < count; ++j)
      values(row, j) = std::sin(static_cast<double>(seed * map->getGlobalElement(row) + j));
  }
  return vectors;
}

inline void expect_equal(const Vectors& found, const Vectors& expected, const std::string& claim) {
  Vectors difference(found, Teuchos::Copy);
  difference.update(-1, expected, 1);
  for (std::size_t j = 0; j < found.getNumVectors(); ++j) {
    const double error = difference.getVector(j)->norm2();
    expect(error <= 1e-12 * expected.getVector(j)->norm2(),
           claim + ", but the error is " + std::to_string(error));
  }
}

/// Belos' CG to 1e-8.
inline int iterations(const RCP<const AnyOperator>& a, const RCP<const AnyOperator>& preconditioner) {
  const auto b = rcp(new Vectors(a->getRangeMap(), 1));
  b->putScalar(1);
  const auto problem = rcp(
      new Belos::LinearProblem<double, Vectors, AnyOperator>(a, rcp(new Vectors(a->getDomainMap(), 1)), b));
  problem->setLeftPrec(preconditioner);
  problem->setProblem();
  const auto parameters = rcp(new ParameterList);
  parameters->set("Convergence Tolerance", 1e-8);
  Belos::PseudoBlockCGSolMgr<double, Vectors, AnyOperator> solver(problem, parameters);
  expect(solver.solve() == Belos::Converged, "CG converges");
  return solver.getNumIters();
}
