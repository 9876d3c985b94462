#pragma once

// MueLu with our smoother, against MueLu with Ifpack2's.

#include <ksparse/trilinos/muelu.hpp>
#include <ksparse/trilinos/operator.hpp>

#include <MueLu_CreateTpetraPreconditioner.hpp>
#include <MueLu_FactoryManager.hpp>
#include <MueLu_SmootherFactory.hpp>

#include "support.hpp"

inline ParameterList multigrid_parameters() {
  return ParameterList().set("verbosity", "none").set("coarse: max size", 100);
}

inline RCP<AnyOperator> muelu_with_ifpack2(const RCP<AnyOperator>& a, const char* type) {
  ParameterList parameters = multigrid_parameters().set("smoother: type", "RELAXATION");
  parameters.sublist("smoother: params").set("relaxation: type", type);
  return MueLu::CreateTpetraPreconditioner(a, parameters);
}

inline RCP<AnyOperator> muelu_with_ksparse(const RCP<AnyOperator>& a, const ParameterList& relaxation) {
  ParameterList parameters = multigrid_parameters();
  parameters.set("smoother: pre or post", "none");
  const auto multigrid = MueLu::CreateTpetraPreconditioner(a, parameters);
  ksparse::trilinos::set_smoothers(*multigrid->GetHierarchy(), relaxation);
  return multigrid;
}

inline RCP<AnyOperator> muelu_from_factories(const RCP<Matrix>& a) {
  using Node = Map::node_type;
  const auto hierarchy =
      rcp(new MueLu::Hierarchy<double, int, Global, Node>(MueLu::TpetraCrs_To_XpetraMatrix(a)));
  hierarchy->SetDefaultVerbLevel(MueLu::None);
  hierarchy->SetMaxCoarseSize(100);
  MueLu::FactoryManager<double, int, Global, Node> manager;
  const auto prototype = rcp(new ksparse::trilinos::MueLuSmoother<>);
  manager.SetFactory("Smoother", rcp(new MueLu::SmootherFactory<double, int, Global, Node>(prototype)));
  hierarchy->Setup(manager);
  const auto smoother =
      hierarchy->GetLevel(1)->Get<RCP<MueLu::SmootherBase<double, int, Global, Node>>>("PostSmoother");
  expect(smoother->description().find("ksparse") == 0, "the factory made our smoother");
  return rcp(new MueLu::TpetraOperator<double, int, Global, Node>(hierarchy));
}

inline void muelu_takes_the_iterations_that_it_does_with_ifpack2() {
  const auto a = laplacian(20);
  const char* sequential = "Symmetric Gauss-Seidel";
  const int expected = iterations(a, muelu_with_ifpack2(a, sequential));
  const int found = iterations(a, muelu_with_ksparse(a, ParameterList().set("relaxation: type", sequential)));
  expect(std::abs(found - expected) <= 1,
         std::to_string(found) + " iterations, and with Ifpack2 " + std::to_string(expected));
  expect(iterations(a, muelu_with_ksparse(a, {})) <= expected + 3, "the default smoother needs few more");
  expect(iterations(a, muelu_from_factories(a)) <= expected + 3, "so it does from a SmootherFactory");
}

/// Prints the iterations and the seconds of whole solves, set-up included, in three turns.
inline void time_muelu(int side) {
  const auto a = laplacian(side);
  for (int turn = 0; turn < 3; ++turn) {
    for (const std::string type : {"Symmetric Gauss-Seidel", "MT Symmetric Gauss-Seidel", "ksparse"}) {
      const double start = Teuchos::Time::wallTime();
      const int count = type == "ksparse"
                            ? iterations(rcp(new ksparse::trilinos::Operator<>(a)), muelu_with_ksparse(a, {}))
                            : iterations(a, muelu_with_ifpack2(a, type.c_str()));
      if (a->getComm()->getRank() == 0)
        std::cout << type << ": " << count << " iterations, " << Teuchos::Time::wallTime() - start << " s\n";
    }
  }
}
