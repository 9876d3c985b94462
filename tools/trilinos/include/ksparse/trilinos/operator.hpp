#pragma once

#include <ksparse/spmv/plan.hpp>
#include <ksparse/trilinos/point_matrix.hpp>
#include <ksparse/trilinos/vectors.hpp>

namespace ksparse::trilinos {

/// A Tpetra::CrsMatrix or BlockCrsMatrix whose products run an SpmvPlan on each rank. Every call is
/// collective.
template <class Scalar = Tpetra::Operator<>::scalar_type,
          class LocalOrdinal = Tpetra::Map<>::local_ordinal_type,
          class GlobalOrdinal = Tpetra::Map<>::global_ordinal_type, class Node = Tpetra::Map<>::node_type>
class Operator : public Tpetra::Operator<Scalar, LocalOrdinal, GlobalOrdinal, Node> {
  using Points = detail::PointMatrix<Scalar, LocalOrdinal, GlobalOrdinal, Node>;
  using Map = typename Points::Map;
  using Space = typename Points::Space;
  using Value = typename Points::Value;
  using Export = Tpetra::Export<LocalOrdinal, GlobalOrdinal, Node>;
  using MultiVector = Tpetra::MultiVector<Scalar, LocalOrdinal, GlobalOrdinal, Node>;
  using Traits = Teuchos::ScalarTraits<Scalar>;

 public:
  explicit Operator(const Teuchos::RCP<const typename Points::RowMatrix>& a, const SpmvOptions& options = {})
      : points_("trilinos::Operator", a, detail::ColumnOrder::given),
        domain_(a->getDomainMap()),
        range_(a->getRangeMap()) {
    if (!domain_->isOneToOne() || !range_->isOneToOne())
      detail::refuse("trilinos::Operator", "a", "domain and range maps that are one to one",
                     "one that is not");
    if (!points_.row_map()->isSameAs(*range_))
      exporter_ = Teuchos::rcp(new Export(points_.row_map(), range_));
    load([&](const auto& local) { plan_ = Plan(Space(), local, options); });
  }

  /// Takes the matrix's values as they are now. Until then, products use the old ones.
  void update_values() {
    load([&](const auto& local) { plan_.update_values(Space(), local); });
  }

  Teuchos::RCP<const Map> getDomainMap() const override { return domain_; }
  Teuchos::RCP<const Map> getRangeMap() const override { return range_; }
  bool hasTransposeApply() const override { return true; }

  /// y = alpha op(A) x + beta y
  void apply(const MultiVector& x, MultiVector& y, Teuchos::ETransp mode = Teuchos::NO_TRANS,
             Scalar alpha = Traits::one(), Scalar beta = Traits::zero()) const override {
    const bool is_normal = mode == Teuchos::NO_TRANS;
    const std::size_t count = x.getNumVectors();
    detail::require_fit("trilinos::Operator::apply", "x", x, is_normal ? *domain_ : *range_, count);
    detail::require_fit("trilinos::Operator::apply", "y", y, is_normal ? *range_ : *domain_, count);
    const auto& importer = points_.importer();

    Teuchos::RCP<const MultiVector> input;
    if (is_normal ? importer.is_null() : exporter_.is_null()) {
      input = detail::readable(x, y);
    } else {
      MultiVector& spread =
          is_normal ? columns_.get(points_.column_map(), count) : rows_.get(points_.row_map(), count);
      is_normal ? spread.doImport(x, *importer, Tpetra::INSERT)
                : spread.doImport(x, *exporter_, Tpetra::INSERT);
      input = Teuchos::rcpFromRef(spread);
    }

    const bool is_summed = is_normal ? !exporter_.is_null() : !importer.is_null();
    if (!is_summed && y.isConstantStride()) return multiply(alpha, *input, beta, y, mode);
    MultiVector& parts =
        is_normal ? rows_.get(points_.row_map(), count) : columns_.get(points_.column_map(), count);
    multiply(Traits::one(), *input, Traits::zero(), parts, mode);
    if (!is_summed) return y.update(alpha, parts, beta);
    MultiVector& sum = sums_.get(is_normal ? range_ : domain_, count);
    sum.putScalar(Traits::zero());
    is_normal ? sum.doExport(parts, *exporter_, Tpetra::ADD) : sum.doExport(parts, *importer, Tpetra::ADD);
    y.update(alpha, sum, beta);
  }

 private:
  using Plan = SpmvPlan<typename Points::Local>;

  template <class Use>
  void load(Use use) {
    detail::together(*domain_->getComm(), [&] { points_.with_local(use); });
  }

  void multiply(Value alpha, const MultiVector& x, Value beta, MultiVector& y, Teuchos::ETransp mode) const {
    plan_.apply(Space(), alpha, x.getLocalViewDevice(Tpetra::Access::ReadOnly), beta,
                y.getLocalViewDevice(Tpetra::Access::ReadWrite),
                mode == Teuchos::NO_TRANS ? Mode::normal
                : mode == Teuchos::TRANS  ? Mode::transpose
                                          : Mode::conjugate_transpose);
  }

  Points points_;
  Teuchos::RCP<const Map> domain_;
  Teuchos::RCP<const Map> range_;
  Teuchos::RCP<const Export> exporter_;  // from the row map to the range map; null if they are the same
  Plan plan_;
  mutable detail::WorkVectors<MultiVector> columns_;
  mutable detail::WorkVectors<MultiVector> rows_;
  mutable detail::WorkVectors<MultiVector> sums_;
};

}  // namespace ksparse::trilinos
