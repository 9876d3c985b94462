#pragma once

#include <ksparse/trilinos/relaxation.hpp>

#include <MueLu_Hierarchy.hpp>
#include <MueLu_Level.hpp>
#include <MueLu_SmootherPrototype.hpp>
#include <Xpetra_CrsMatrixWrap.hpp>
#include <Xpetra_TpetraBlockCrsMatrix.hpp>
#include <Xpetra_TpetraCrsMatrix.hpp>
#include <Xpetra_TpetraMultiVector.hpp>

namespace ksparse::trilinos {

/// A Relaxation as a prototype for MueLu::SmootherFactory. In a profile each level has the name level_N.
template <class Scalar = Tpetra::Operator<>::scalar_type,
          class LocalOrdinal = Tpetra::Map<>::local_ordinal_type,
          class GlobalOrdinal = Tpetra::Map<>::global_ordinal_type, class Node = Tpetra::Map<>::node_type>
class MueLuSmoother : public MueLu::SmootherPrototype<Scalar, LocalOrdinal, GlobalOrdinal, Node> {
  template <template <class...> class Template>
  using Of = Template<Scalar, LocalOrdinal, GlobalOrdinal, Node>;
  using RowMatrix = Of<Tpetra::RowMatrix>;

 public:
  /// Takes a Relaxation's parameters, but its type is "MT Symmetric Gauss-Seidel" unless they name one.
  explicit MueLuSmoother(const Teuchos::ParameterList& parameters = {}) : parameters_(parameters) {
    parameters_.get("relaxation: type", "MT Symmetric Gauss-Seidel");
    detail::read_parameters<Scalar, LocalOrdinal>(
        parameters_);  // refuses them now, and not in MueLu's set-up
  }

  void DeclareInput(MueLu::Level& level) const override { this->Input(level, "A"); }

  void Setup(MueLu::Level& level) override {
    set_up(MueLu::Factory::Get<Teuchos::RCP<Of<Xpetra::Matrix>>>(level, "A"), level.GetLevelID());
  }

  void set_up(const Teuchos::RCP<Of<Xpetra::Matrix>>& a, int level) {
    Teuchos::ParameterList parameters = parameters_;
    const std::string name = parameters.get("ksparse: name", "");
    parameters.set("ksparse: name", name + (name.empty() ? "level_" : "_level_") + std::to_string(level));
    relaxation_ = Teuchos::rcp(new Relaxation<RowMatrix>(unwrapped(a)));
    relaxation_->setParameters(parameters);
    relaxation_->compute();
    const auto settings = detail::read_parameters<Scalar, LocalOrdinal>(parameters);
    passes_ = settings.sweeps * settings.local_sweeps * (settings.direction == Direction::symmetric ? 2 : 1);
    entries_ = a->getGlobalNumEntries() / a->getRowMap()->getComm()->getSize();
    this->IsSetup(true);
  }

  void Apply(Of<Xpetra::MultiVector>& x, const Of<Xpetra::MultiVector>& b,
             bool from_zero = false) const override {
    if (relaxation_.is_null())
      detail::refuse("trilinos::MueLuSmoother::Apply", "the object", "one after Setup", "one before it");
    relaxation_->setZeroStartingSolution(from_zero);
    relaxation_->apply(*unwrapped(b), *unwrapped(x));
  }

  Teuchos::RCP<Of<MueLu::SmootherPrototype>> Copy() const override {
    return Teuchos::rcp(new MueLuSmoother(*this));
  }

  /// The entries that an application multiplies by, on a rank of average size.
  std::size_t getNodeSmootherComplexity() const override { return passes_ * entries_; }
  std::string description() const override {
    return "ksparse, " + parameters_.get<std::string>("relaxation: type");
  }

 private:
  static Teuchos::RCP<const RowMatrix> unwrapped(const Teuchos::RCP<Of<Xpetra::Matrix>>& a) {
    if (const auto wrap = Teuchos::rcp_dynamic_cast<Of<Xpetra::CrsMatrixWrap>>(a); !wrap.is_null()) {
      if (const auto crs = Teuchos::rcp_dynamic_cast<Of<Xpetra::TpetraCrsMatrix>>(wrap->getCrsMatrix());
          !crs.is_null())
        return crs->getTpetra_CrsMatrix();
      if (const auto blocks =
              Teuchos::rcp_dynamic_cast<Of<Xpetra::TpetraBlockCrsMatrix>>(wrap->getCrsMatrix());
          !blocks.is_null())
        return blocks->getTpetra_BlockCrsMatrix();
    }
    detail::refuse("trilinos::MueLuSmoother", "A", "a Tpetra::CrsMatrix or BlockCrsMatrix", "another type");
  }

  static Teuchos::RCP<Of<Tpetra::MultiVector>> unwrapped(const Of<Xpetra::MultiVector>& vectors) {
    return Teuchos::dyn_cast<const Of<Xpetra::TpetraMultiVector>>(vectors).getTpetra_MultiVector();
  }

  Teuchos::ParameterList parameters_;
  Teuchos::RCP<Relaxation<RowMatrix>> relaxation_;
  std::size_t passes_ = 0;
  std::size_t entries_ = 0;
};

/// Gives each level of a finished hierarchy but its coarsest one MueLuSmoother, for the way down and up. Call
/// it again after each new set-up. Collective.
template <class Scalar, class LocalOrdinal, class GlobalOrdinal, class Node>
void set_smoothers(MueLu::Hierarchy<Scalar, LocalOrdinal, GlobalOrdinal, Node>& hierarchy,
                   const Teuchos::ParameterList& parameters = {}) {
  using Matrix = Xpetra::Matrix<Scalar, LocalOrdinal, GlobalOrdinal, Node>;
  using Base = MueLu::SmootherBase<Scalar, LocalOrdinal, GlobalOrdinal, Node>;
  // After repartitioning, a rank has no matrix on the last of its levels, and none of the coarser ones.
  const int smoothed = std::min(hierarchy.GetNumLevels(), hierarchy.GetGlobalNumLevels() - 1);
  for (int number = 0; number < smoothed; ++number) {
    MueLu::Level& level = *hierarchy.GetLevel(number);
    const auto a = level.Get<Teuchos::RCP<Matrix>>("A");
    if (a.is_null()) continue;
    const auto smoother =
        Teuchos::rcp(new MueLuSmoother<Scalar, LocalOrdinal, GlobalOrdinal, Node>(parameters));
    smoother->set_up(a, number);
    for (const char* name : {"PreSmoother", "PostSmoother"}) level.Set<Teuchos::RCP<Base>>(name, smoother);
  }
}

}  // namespace ksparse::trilinos
