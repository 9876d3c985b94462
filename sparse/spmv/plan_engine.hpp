#pragma once

// What an SpmvPlan holds and does, for one kind of CSR arrays.

#include <ksparse/spmv/transposed_product.hpp>
#include <ksparse/spmv/vendor.hpp>
#include <ksparse/storage/band_builder.hpp>
#include <ksparse/storage/csr.hpp>

namespace ksparse::detail {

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
  const Fingerprint& fingerprint() const { return fingerprint_; }
  StorageSummary storage() const;
  std::size_t bytes() const;

 private:
  using Product = SlicedProduct<Value, Device>;
  using Transposed = TransposedProduct<Value, Device>;

  void store_whole(const Space& space, const Pattern& a, const Value* values, std::int64_t longest_row);
  void prepare_transpose(const Space& space);

  SpmvBackend backend_;
  Fingerprint fingerprint_;
  Array<Count, Device> tally_;
  bool needs_transpose_ = false;
  std::unique_ptr<Product> product_;
  std::unique_ptr<Transposed> transposed_;
  std::unique_ptr<VendorProduct<Value, Device>> vendor_;
  Scratch<Device> scratch_;
};

template <class Arrays>
PlanEngine<Arrays>::PlanEngine(const Space& space, const Arrays& a, const SpmvOptions& options)
    : backend_(options.backend), tally_(make_inspection_tally<Device>()) {
  require_backend(backend_, is_gpu<Device>);
  Pattern pattern = pattern_of("SpmvPlan", a);
  const Inspection found = inspect("SpmvPlan", space, pattern, a.values, tally_);
  fingerprint_ = found.fingerprint;
  if (backend_ == SpmvBackend::native) {
    const auto bands = build_bands<Device>(space, pattern, a.values, found.longest_row, tally_);
    if (bands.empty()) {
      store_whole(space, pattern, a.values, found.longest_row);
    } else {
      product_ = std::make_unique<Product>(bands);
    }
    if (options.prepare_transpose) prepare_transpose(space);
  } else if (pattern.entries > 0) {
    vendor_ = std::make_unique<VendorProduct<Value, Device>>(space, pattern, a.values);
  }
  space.fence();
}

template <class Arrays>
PlanEngine<Arrays>::~PlanEngine() = default;

/// Changes nothing if memory runs out.
template <class Arrays>
void PlanEngine<Arrays>::store_whole(const Space& space, const Pattern& a, const Value* values,
                                     std::int64_t longest_row) {
  auto whole = std::make_unique<Product>(space, a, longest_row);
  whole->matrix.copy_values(space, whole->slicing, a.row_offsets, values);
  if (needs_transpose_) transposed_ = std::make_unique<Transposed>(space, *whole, a.rows, a.cols);
  product_ = std::move(whole);
}

/// Bands are their own transpose.
template <class Arrays>
void PlanEngine<Arrays>::prepare_transpose(const Space& space) {
  if (!transposed_ && product_->bands.empty())
    transposed_ = std::make_unique<Transposed>(space, *product_, fingerprint_.rows, fingerprint_.cols);
  needs_transpose_ = true;
}

template <class Arrays>
void PlanEngine<Arrays>::update_values(const Space& space, const Arrays& a) {
  constexpr const char* function = "SpmvPlan::update_values";
  Pattern pattern = pattern_of(function, a);
  const Inspection found = inspect(function, space, pattern, a.values, tally_);
  require_same_pattern(function, fingerprint_, found.fingerprint);
  if (vendor_) vendor_->update_values(space, a.values);
  if (product_ && product_->bands.empty()) {
    product_->matrix.copy_values(space, product_->slicing, pattern.row_offsets, a.values);
    if (transposed_) transposed_->copy_values(space, *product_);
  } else if (product_ && has_symmetric_values(space, pattern, a.values, tally_)) {
    fill_bands(space, product_->bands, pattern, a.values, tally_);
  } else if (product_) {
    store_whole(space, pattern, a.values, found.longest_row);
  }
  fingerprint_ = found.fingerprint;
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
  if (is_transposed(operands.mode)) prepare_transpose(space);
  const Product& product = is_transposed(operands.mode) && transposed_ ? transposed_->product() : *product_;
  product.apply(space, operands, scratch_);
}

template <class Arrays>
StorageSummary PlanEngine<Arrays>::storage() const {
  return product_ ? product_->matrix.pattern.summary + product_->bands.summary
                  : StorageSummary{0, 0, fingerprint_.entries};
}

template <class Arrays>
std::size_t PlanEngine<Arrays>::bytes() const {
  return (product_ ? product_->bytes() : 0) + (transposed_ ? transposed_->bytes() : 0) +
         (vendor_ ? vendor_->bytes() : 0) + scratch_.bytes();
}

#define KSPARSE_PLAN(EXTERN, Value, Offset)                                                            \
  EXTERN template class PlanEngine<PrecompiledCsr<Value, Offset>>;                                     \
  EXTERN template void PlanEngine<PrecompiledCsr<Value, Offset>>::apply(const SpaceOf<DefaultDevice>&, \
                                                                        const Operands<Value>&);
KSPARSE_FOR_PRECOMPILED(KSPARSE_PLAN, extern)

}  // namespace ksparse::detail
