#pragma once

// What an SpmvPlan holds and does, for one kind of CSR arrays.

#include <ksparse/spmv/transposed_product.hpp>
#include <ksparse/spmv/vendor.hpp>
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
  void prepare_transpose(const Space& space);
  void apply_vendor(const Space& space, const Operands<Value>& operands);

  SpmvBackend backend_;
  Fingerprint fingerprint_;
  Array<Count, Device> tally_;
  std::unique_ptr<SlicedProduct<Value, Device>> product_;
  std::unique_ptr<TransposedProduct<Value, Device>> transposed_;
  std::unique_ptr<VendorProduct<Value>> vendor_;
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
    product_ = std::make_unique<SlicedProduct<Value, Device>>(space, pattern, found.longest_row);
    product_->matrix.copy_values(space, product_->slicing, pattern.row_offsets, a.values);
    if (options.prepare_transpose) prepare_transpose(space);
  } else if (pattern.entries > 0) {
    vendor_ = make_vendor_product(backend_, stream_of(space), pattern, a.values);
  }
  space.fence();
}

template <class Arrays>
PlanEngine<Arrays>::~PlanEngine() = default;

template <class Arrays>
void PlanEngine<Arrays>::prepare_transpose(const Space& space) {
  if (transposed_) return;
  transposed_ = std::make_unique<TransposedProduct<Value, Device>>(space, *product_, fingerprint_.rows, fingerprint_.cols);
}

template <class Arrays>
void PlanEngine<Arrays>::update_values(const Space& space, const Arrays& a) {
  constexpr const char* function = "SpmvPlan::update_values";
  Pattern pattern = pattern_of(function, a);
  const Fingerprint found = inspect(function, space, pattern, a.values, tally_).fingerprint;
  require_same_pattern(function, fingerprint_, found);
  if (product_) product_->matrix.copy_values(space, product_->slicing, pattern.row_offsets, a.values);
  if (transposed_) transposed_->copy_values(space, *product_);
  if (vendor_) vendor_->update_values(stream_of(space), a.values);
  fingerprint_ = found;
  space.fence();
}

template <class Arrays>
template <class Scalar>
void PlanEngine<Arrays>::apply(const Space& space, const Operands<Scalar>& operands) {
  constexpr const char* function = "SpmvPlan::apply";
  if (backend_ != SpmvBackend::native && !std::is_same_v<Scalar, Value>) {
    refuse(function, "x and y", "the matrix's scalar type, for a vendor's back end", "another");
  }
  if (!begin_product(function, space, fingerprint_.rows, fingerprint_.cols, fingerprint_.entries, operands)) return;
  if constexpr (std::is_same_v<Scalar, Value>) {
    if (vendor_) return apply_vendor(space, operands);
  }
  if (!is_transposed(operands.mode)) return product_->apply(space, operands, scratch_);
  prepare_transpose(space);
  transposed_->product().apply(space, operands, scratch_);
}

/// Vendors take contiguous columns and have no mode C, so other calls go through copies of the vectors.
template <class Arrays>
void PlanEngine<Arrays>::apply_vendor(const Space& space, const Operands<Value>& operands) {
  const auto& [alpha, x, beta, y, mode] = operands;
  const bool conjugated = is_complex<Value> && mode == Mode::conjugate;
  const Arrival arrival = conjugated ? Arrival::conjugated : Arrival::copied;
  const bool packed = conjugated || x.row_stride != 1 || y.row_stride != 1;
  Operands<Value> plain{conjugated ? conjugate(alpha) : alpha, x, conjugated ? conjugate(beta) : beta, y,
                        mode == Mode::conjugate ? Mode::normal : mode};
  Steps<Space> steps{space};
  if (packed) {
    const std::int64_t stride = work_stride(x.rows) + work_stride(y.rows);
    Value* work = scratch_.template reserve<Value>("KokkosSparse::spmv::work", space, stride * x.count);
    const Vectors<Value> packed_x{work, x.rows, x.count, 1, stride};
    plain.x = packed_x.read_only();
    plain.y = {work + work_stride(x.rows), y.rows, y.count, 1, stride};
    transfer("KokkosSparse::spmv::pack", steps, Transfer<Value>{x, nullptr, packed_x, nullptr, x.rows, arrival});
    transfer("KokkosSparse::spmv::pack", steps,
             Transfer<Value>{y.read_only(), nullptr, plain.y, nullptr, beta == Value() ? 0 : y.rows, arrival});
  }
  {
    const auto entries = static_cast<double>(fingerprint_.entries * x.count);
    const AnnouncedKernel announced(
        label(backend_ == SpmvBackend::mkl ? "KokkosSparse::spmv::mkl" : "KokkosSparse::spmv::cusparse", letter_of(mode)),
        space, operands.work() + Work{entries * (sizeof(Value) + sizeof(int)), entries * (is_complex<Value> ? 8 : 2)});
    vendor_->apply(stream_of(space), plain);
  }
  if (!packed) return;
  transfer("KokkosSparse::spmv::unpack", steps, Transfer<Value>{plain.y.read_only(), nullptr, y, nullptr, y.rows, arrival});
}

template <class Arrays>
StorageSummary PlanEngine<Arrays>::storage() const {
  return product_ ? product_->matrix.pattern.summary : StorageSummary{0, 0, fingerprint_.entries};
}

template <class Arrays>
std::size_t PlanEngine<Arrays>::bytes() const {
  return (product_ ? product_->bytes() : 0) + (transposed_ ? transposed_->bytes() : 0) +
         (vendor_ ? vendor_->bytes() : 0) + scratch_.bytes();
}

#define KSPARSE_PLAN(EXTERN, Value, Offset)                     \
  EXTERN template class PlanEngine<PrecompiledCsr<Value, Offset>>; \
  EXTERN template void PlanEngine<PrecompiledCsr<Value, Offset>>::apply(const SpaceOf<DefaultDevice>&, const Operands<Value>&);
KSPARSE_FOR_PRECOMPILED(KSPARSE_PLAN, extern)

}  // namespace ksparse::detail
