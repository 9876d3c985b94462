#pragma once

// What an SpmvPlan holds and does, for one kind of CSR arrays.

#include <ksparse/choice/choose.hpp>
#include <ksparse/formats/symmetry.hpp>
#include <ksparse/ordering/pieces.hpp>
#include <ksparse/spmv/transpose.hpp>
#include <ksparse/spmv/vendor.hpp>
#include <ksparse/support/csr_arrays.hpp>
#include <ksparse/support/region.hpp>

namespace ksparse::detail {

/// y = alpha op(A) x + beta y in any format, where `a` holds op(A) but for its conjugation. conj(A) x is
/// taken as conj(A conj(x)).
template <class Value, class Format, class Scalar, class Device>
void multiply(const SpaceOf<Device>& space, const Format& a, const Operands<Scalar>& operands,
              Scratch<Device>& scratch) {
  const Vectors<const Scalar>& x = operands.x;
  if (x.count > 1 && a.takes_vectors_singly()) {
    for (std::int64_t j = 0; j < x.count; ++j)
      multiply<Value>(
          space, a,
          Operands<Scalar>{operands.alpha, x.only(j), operands.beta, operands.y.only(j), operands.mode},
          scratch);
    return;
  }
  const bool conjugated = is_complex<Value> && is_conjugated(operands.mode);
  const bool packed = conjugated || x.row_stride != 1 || a.column_positions.size() > 0;
  const std::int64_t stride = packed ? work_stride(x.rows) : 0;
  Scalar* work = scratch.template reserve<Scalar>("KokkosSparse::spmv::work", space,
                                                  (stride + a.schedule.whole.segments) * x.count);
  const Transfer<Scalar> pack{x,
                              nullptr,
                              {work, x.rows, x.count, 1, stride},
                              data_or_null(a.column_positions),
                              x.rows,
                              conjugated ? Arrival::conjugated : Arrival::copied};
  const Operand<Scalar> operand{packed ? work : x.data, packed ? stride : x.stride, x.count,
                                work + stride * x.count};
  const Product<Scalar> formula{
      {}, operands.alpha, operands.beta, operands.y, data_or_null(a.schedule.rows), conjugated};
  Sequence<SpaceOf<Device>>::run(label("KokkosSparse::spmv::sliced", letter_of(operands.mode)), space,
                                 a.work(x.count) + operands.work() + pack.work() * (packed ? 1 : 0),
                                 [&](auto& sequence) {
                                   sequence.start_early();
                                   if (packed) pack.launch(sequence);
                                   a.multiply(sequence, operand, formula);
                                 });
}

template <class Arrays>
class PlanEngine {
 public:
  using Value = typename Arrays::Value;
  using Device = typename Arrays::Device;
  using Space = SpaceOf<Device>;

  PlanEngine(const Space& space, const Arrays& a, const SpmvOptions& options);
  ~PlanEngine();

  void update_values(const Space& space, const Arrays& a);
  template <class Scalar>
  void apply(const Space& space, const Operands<Scalar>& operands);

  SpmvBackend backend() const { return backend_; }
  const char* region() const { return region_.c_str(); }
  const Fingerprint& fingerprint() const { return fingerprint_; }
  const StorageChoice& choice() const { return choice_.storage; }
  StorageSummary storage() const;
  std::size_t bytes() const;

 private:
  void build(const char* function, const Space& space, const Pattern& a, const Value* values,
             std::int64_t longest_row);
  std::unique_ptr<Transpose<Value, Device>> transpose_of(const Space& space,
                                                         const PlanMatrix<Value, Device>& matrix) const;

  SpmvBackend backend_;
  StorageKind asked_;
  std::string region_;
  Fingerprint fingerprint_;
  Choice choice_;
  Array<Count, Device> tally_;
  PlanMatrix<Value, Device> matrix_;
  std::unique_ptr<Transpose<Value, Device>> transpose_;
  std::unique_ptr<VendorProduct<Value, Device>> vendor_;  // instead of those
  Scratch<Device> scratch_;
};

template <class Arrays>
PlanEngine<Arrays>::PlanEngine(const Space& space, const Arrays& a, const SpmvOptions& options)
    : backend_(options.backend),
      asked_(options.storage),
      region_(named_region(options.name)),
      tally_(make_inspection_tally<Device>(space)) {
  require_backend(options, is_gpu<Device>);
  Pattern pattern = pattern_of("SpmvPlan", a);
  const Inspection found = inspect_pattern("SpmvPlan", space, pattern, tally_);
  fingerprint_ = found.fingerprint;
  if (backend_ == SpmvBackend::native) {
    build("SpmvPlan", space, pattern, a.values, found.longest_row);
    if (options.prepare_transpose) transpose_ = transpose_of(space, matrix_);
  } else {
    choice_.storage = {StorageKind::csr, "a vendor's library has the matrix"};
    fingerprint_.values = hash_values(space, pattern, a.values, tally_);
    if (pattern.entries > 0)
      vendor_ = std::make_unique<VendorProduct<Value, Device>>(space, pattern, a.values);
  }
  space.fence();
}

template <class Arrays>
PlanEngine<Arrays>::~PlanEngine() = default;

/// Changes nothing if it throws.
template <class Arrays>
void PlanEngine<Arrays>::build(const char* function, const Space& space, const Pattern& a,
                               const Value* values, std::int64_t longest_row) {
  MatrixFacts facts = facts_of<Device>(space, a, longest_row);
  facts.has_symmetric_values = [&] { return has_symmetric_values(space, a, values, tally_); };
  if constexpr (is_cuda<Device>)
    facts.lanes_in_use = [&] { return share_of_lanes_in_use<Device>(space, a, tally_); };
  if constexpr (is_cuda<Device> && !is_complex<Value>)
    facts.has_far_columns = [&] {
      return is_scattered<Device>(space, a, 1 << 15, CudaConstants::most_far_columns);
    };
  Nodes<Device> nodes;
  if constexpr (takes_nodes<Value, Device>)
    facts.node_size = [&] { return (nodes = find_nodes<Device>(space, a, DiagonalBlocks::any)).size; };
  PlanMatrix<Value, Device> matrix;
  Count hash = 0;
  const Choice choice = choose_and_build(
      {function, Purpose::product, asked_, {}}, facts, backend_of<Device>, [&](const Choice& chosen) {
        matrix = {};
        if (chosen.storage.kind == StorageKind::csr)
          matrix = chosen.has_nodes ? CsrProduct<Value, Device>(space, nodes)
                                    : CsrProduct<Value, Device>(space, a, longest_row);
        if constexpr (!is_portable<Device>) {
          if (chosen.storage.kind == StorageKind::sell)
            matrix = SellProduct<Value, Device>(space, a, longest_row);
          if (chosen.storage.kind == StorageKind::dia)
            matrix = DiaMatrix<Value, Device>(space, a, chosen.distances,
                                              chosen.is_mirrored ? Mirror::upper : Mirror::none);
        }
        hash = std::visit([&](auto& format) { return format.copy_values(space, a, values, tally_); }, matrix);
      });
  if (transpose_) transpose_ = transpose_of(space, matrix);
  matrix_ = std::move(matrix);
  choice_ = choice;
  fingerprint_.values = hash;
}

template <class Arrays>
auto PlanEngine<Arrays>::transpose_of(const Space& space, const PlanMatrix<Value, Device>& matrix) const
    -> std::unique_ptr<Transpose<Value, Device>> {
  return std::visit(
      [&](const auto& format) {
        return std::make_unique<Transpose<Value, Device>>(space, format, fingerprint_.rows,
                                                          fingerprint_.cols);
      },
      matrix);
}

template <class Arrays>
void PlanEngine<Arrays>::update_values(const Space& space, const Arrays& a) {
  constexpr const char* function = "SpmvPlan::update_values";
  Pattern pattern = pattern_of(function, a);
  const Inspection found = inspect_pattern(function, space, pattern, tally_);
  require_same_pattern(function, fingerprint_, found.fingerprint);
  if (backend_ != SpmvBackend::native) {
    if (vendor_) vendor_->update_values(space, a.values);
    fingerprint_.values = hash_values(space, pattern, a.values, tally_);
  } else if (choice_.is_mirrored && !has_symmetric_values(space, pattern, a.values, tally_)) {
    build(function, space, pattern, a.values, found.longest_row);
  } else {
    fingerprint_.values = std::visit(
        [&](auto& format) { return format.copy_values(space, pattern, a.values, tally_); }, matrix_);
    if (transpose_) transpose_->refresh(space);
  }
  space.fence();
}

template <class Arrays>
template <class Scalar>
void PlanEngine<Arrays>::apply(const Space& space, const Operands<Scalar>& operands) {
  constexpr const char* function = "SpmvPlan::apply";
  if (backend_ != SpmvBackend::native && !std::is_same_v<Scalar, Value>) {
    refuse(function, "x and y", "the matrix's scalar type, for a vendor's back end", "another");
  }
  if (!begin_product(function, space, fingerprint_.rows, fingerprint_.cols, fingerprint_.entries, operands))
    return;
  if constexpr (std::is_same_v<Scalar, Value>) {
    if (vendor_) return vendor_->apply(space, operands, scratch_);
  }
  if (is_transposed(operands.mode) && !transpose_) transpose_ = transpose_of(space, matrix_);
  std::visit([&](const auto& format) { multiply<Value>(space, format, operands, scratch_); },
             is_transposed(operands.mode) ? transpose_->matrix() : matrix_);
}

template <class Arrays>
StorageSummary PlanEngine<Arrays>::storage() const {
  if (backend_ != SpmvBackend::native) return {0, 0, fingerprint_.entries};
  return std::visit([](const auto& format) { return format.summary(); }, matrix_);
}

template <class Arrays>
std::size_t PlanEngine<Arrays>::bytes() const {
  return std::visit([](const auto& format) { return format.bytes(); }, matrix_) +
         (transpose_ ? transpose_->bytes() : 0) + (vendor_ ? vendor_->bytes() : 0) + scratch_.bytes();
}

#define KSPARSE_PLAN(EXTERN, Value, Offset)                                                            \
  EXTERN template class PlanEngine<PrecompiledCsr<Value, Offset>>;                                     \
  EXTERN template void PlanEngine<PrecompiledCsr<Value, Offset>>::apply(const SpaceOf<DefaultDevice>&, \
                                                                        const Operands<Value>&);
KSPARSE_FOR_PRECOMPILED(KSPARSE_PLAN, extern)

}  // namespace ksparse::detail
