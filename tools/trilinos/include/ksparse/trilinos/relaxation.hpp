#pragma once

#include <ksparse/trilinos/local_smoother.hpp>
#include <ksparse/trilinos/vectors.hpp>

#include <Ifpack2_Details_CanChangeMatrix.hpp>
#include <Ifpack2_Preconditioner.hpp>
#include <Teuchos_TimeMonitor.hpp>

namespace ksparse::trilinos {

/// Stands in for Ifpack2::Relaxation<RowMatrix>, and takes its parameters: Gauss-Seidel within a rank, and
/// Jacobi between ranks. `initialize`, `compute` and `apply` are collective.
template <class RowMatrix>
class Relaxation : public virtual Ifpack2::Preconditioner<
                       typename RowMatrix::scalar_type, typename RowMatrix::local_ordinal_type,
                       typename RowMatrix::global_ordinal_type, typename RowMatrix::node_type>,
                   public virtual Ifpack2::Details::CanChangeMatrix<RowMatrix> {
  using Scalar = typename RowMatrix::scalar_type;
  using LocalOrdinal = typename RowMatrix::local_ordinal_type;
  using GlobalOrdinal = typename RowMatrix::global_ordinal_type;
  using Node = typename RowMatrix::node_type;
  using Points = detail::PointMatrix<Scalar, LocalOrdinal, GlobalOrdinal, Node>;
  using Map = typename Points::Map;
  using MultiVector = Tpetra::MultiVector<Scalar, LocalOrdinal, GlobalOrdinal, Node>;
  using Traits = Teuchos::ScalarTraits<Scalar>;
  static_assert(std::is_same_v<RowMatrix, typename Points::RowMatrix>,
                "the parameter is a Tpetra::RowMatrix");

 public:
  /// `a` is a Tpetra::CrsMatrix or BlockCrsMatrix, or null until setMatrix.
  explicit Relaxation(const Teuchos::RCP<const RowMatrix>& a) : a_(a) {}

  /// Refuses a parameter that it cannot honour, and then changes nothing. Only the number of sweeps, their
  /// direction, damping and start can change without another `compute`.
  void setParameters(const Teuchos::ParameterList& list) override {
    const auto settings = detail::read_parameters<Scalar, LocalOrdinal>(list);
    if (settings.structure() != settings_.structure()) smoother_.reset();
    settings_ = settings;
  }

  bool supportsZeroStartingSolution() override { return true; }
  void setZeroStartingSolution(bool from_zero) override { settings_.starts_from_zero = from_zero; }

  void setMatrix(const Teuchos::RCP<const RowMatrix>& a) override {
    if (a == a_) return;
    a_ = a;
    points_.reset();
    smoother_.reset();
  }

  /// Orders the columns and prepares the import. Call it again when the pattern has changed.
  void initialize() override {
    const Teuchos::TimeMonitor timing(initialize_time_);
    smoother_.reset();
    points_.emplace("trilinos::Relaxation::initialize", a_, detail::ColumnOrder::own_first);
  }

  /// The first call sets the smoother up, and later ones only take the new values.
  void compute() override {
    if (!isInitialized()) initialize();
    const Teuchos::TimeMonitor timing(compute_time_);
    try {
      detail::together(*a_->getComm(), [&] {
        points_->with_local([&](const auto& local) {
          detail::load_smoother(smoother_, local, points_->block_size(), settings_);
        });
      });
    } catch (...) {
      smoother_.reset();
      throw;
    }
  }

  /// y = alpha (the sweeps on A z = x) + beta y. They start from zero, or from y if the parameters say so.
  void apply(const MultiVector& x, MultiVector& y, Teuchos::ETransp mode = Teuchos::NO_TRANS,
             Scalar alpha = Traits::one(), Scalar beta = Traits::zero()) const override {
    constexpr const char* function = "trilinos::Relaxation::apply";
    if (!isComputed()) detail::refuse(function, "the object", "one after compute", "one before it");
    if (mode != Teuchos::NO_TRANS) detail::refuse(function, "mode", "Teuchos::NO_TRANS", "a transpose");
    detail::require_fit(function, "x", x, *points_->row_map(), x.getNumVectors());
    detail::require_fit(function, "y", y, *points_->row_map(), x.getNumVectors());
    const Teuchos::TimeMonitor timing(apply_time_);
    if (alpha == Traits::zero()) return beta == Traits::zero() ? y.putScalar(beta) : y.scale(beta);

    const auto b = detail::readable(x, y);
    const bool reads_ghosts =
        !points_->importer().is_null() && !(settings_.starts_from_zero && settings_.sweeps <= 1);
    if (!reads_ghosts && beta == Traits::zero() && y.isConstantStride()) {
      sweep_without_ghosts(*b, y);
      if (alpha != Traits::one()) y.scale(alpha);
    } else {
      y.update(alpha, *sweep_in_work_vectors(*b, y), beta);
    }
  }

  Teuchos::RCP<const RowMatrix> getMatrix() const override { return a_; }
  Teuchos::RCP<const Map> getDomainMap() const override { return matrix().getDomainMap(); }
  Teuchos::RCP<const Map> getRangeMap() const override { return matrix().getRangeMap(); }
  bool isInitialized() const override { return points_.has_value(); }
  bool isComputed() const override { return smoother_.has_value(); }
  int getNumInitialize() const override { return initialize_time_.numCalls(); }
  int getNumCompute() const override { return compute_time_.numCalls(); }
  int getNumApply() const override { return apply_time_.numCalls(); }
  double getInitializeTime() const override { return initialize_time_.totalElapsedTime(); }
  double getComputeTime() const override { return compute_time_.totalElapsedTime(); }
  double getApplyTime() const override { return apply_time_.totalElapsedTime(); }
  std::string description() const override { return "ksparse::trilinos::Relaxation"; }

 private:
  const RowMatrix& matrix() const {
    if (a_.is_null()) detail::refuse("trilinos::Relaxation", "a", "a matrix", "none");
    return *a_;
  }

  void sweep(const MultiVector& b, MultiVector& z, int sweeps, Guess guess) const {
    smoother_->apply(typename Points::Space(), b.getLocalViewDevice(Tpetra::Access::ReadOnly),
                     z.getLocalViewDevice(Tpetra::Access::ReadWrite),
                     {settings_.direction, sweeps * settings_.local_sweeps, guess, settings_.omega});
  }

  void sweep_without_ghosts(const MultiVector& b, MultiVector& z) const {
    // The smoother leaves the rows that it does not sweep as they are.
    if (settings_.starts_from_zero && settings_.smoother.rows) z.putScalar(Traits::zero());
    sweep(b, z, settings_.sweeps, settings_.starts_from_zero ? Guess::zero : Guess::given);
  }

  /// Returns the result, which is the start of the work vectors.
  Teuchos::RCP<MultiVector> sweep_in_work_vectors(const MultiVector& b, const MultiVector& guess) const {
    MultiVector& work = work_.get(points_->column_map(), b.getNumVectors());
    const auto own = work.offsetViewNonConst(points_->row_map(), 0);
    const auto& importer = points_->importer();
    if (settings_.starts_from_zero) {
      own->putScalar(Traits::zero());
    } else {
      Tpetra::deep_copy(*own, guess);
    }
    for (int done = 0; done < settings_.sweeps; ++done) {
      const bool from_zero = settings_.starts_from_zero && done == 0;
      if (!from_zero && !importer.is_null()) {
        const detail::Region region("KokkosSparse::trilinos::halo[noETI]");
        work.doImport(*own, *importer, Tpetra::INSERT);
      }
      sweep(b, work, 1, from_zero ? Guess::zero : Guess::given);
    }
    return own;
  }

  Teuchos::RCP<const RowMatrix> a_;
  detail::RelaxationSettings settings_ =
      detail::read_parameters<Scalar, LocalOrdinal>(Teuchos::ParameterList());
  std::optional<Points> points_;
  std::optional<GaussSeidel<typename Points::Local>> smoother_;
  mutable detail::WorkVectors<MultiVector> work_;
  Teuchos::Time initialize_time_{"ksparse::trilinos::Relaxation::initialize"};
  Teuchos::Time compute_time_{"ksparse::trilinos::Relaxation::compute"};
  mutable Teuchos::Time apply_time_{"ksparse::trilinos::Relaxation::apply"};
};

}  // namespace ksparse::trilinos
