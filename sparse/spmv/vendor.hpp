#pragma once

// A plan's product through cuSPARSE or MKL. Their headers stay in the library's own source files.

#include <ksparse/backend/sequence.hpp>
#include <ksparse/backend/transfer.hpp>
#include <ksparse/spmv/operands.hpp>
#include <ksparse/support/labels.hpp>
#include <ksparse/support/memory.hpp>
#include <ksparse/support/pattern.hpp>

#include <limits>
#include <memory>

namespace ksparse::detail {

/// Valid CSR with entries, borrowed.
template <class Value>
struct VendorCsr {
  int rows;
  int cols;
  int entries;
  int* row_offsets;
  int* columns;
  Value* values;
};

/// `space` points to the execution space instance, which is a Kokkos::Cuda for cuSPARSE.
template <class Value>
class VendorLibrary {
 public:
  virtual ~VendorLibrary() = default;
  virtual void values_changed() = 0;
  /// The operands fit, are not empty, and have contiguous columns. The mode is never `conjugate`.
  virtual void apply(const void* space, const Operands<Value>& operands) = 0;
};

/// Each is defined for the four scalar types, and throws if its library was not found when ksparse was built.
template <class Value>
std::unique_ptr<VendorLibrary<Value>> open_cusparse(const void* space, const VendorCsr<Value>& a);
template <class Value>
std::unique_ptr<VendorLibrary<Value>> open_mkl(const VendorCsr<Value>& a);

#define KSPARSE_FOR_VENDOR_SCALARS(MACRO) \
  MACRO(float) MACRO(double) MACRO(Kokkos::complex<float>) MACRO(Kokkos::complex<double>)

/// Refuses a back end that was not built, or that does not run where the matrix is.
void require_backend(const SpmvOptions& options, bool on_gpu);

template <class Device>
KSPARSE_HAS_LAMBDA Array<int, Device> narrowed(const char* label, const SpaceOf<Device>& space,
                                               Indices indices, std::int64_t count) {
  const auto copy = uninitialised<Array<int, Device>>(label, space, count);
  Kokkos::parallel_for(
      "KokkosSparse::spmv::copy_indices", range(space, count),
      KOKKOS_LAMBDA(std::int64_t k) { copy(k) = static_cast<int>(indices[k]); });
  return copy;
}

/// The plan's own copy of the CSR arrays, in a vendor's hands.
template <class Value, class Device>
class VendorProduct {
  using Space = SpaceOf<Device>;

 public:
  VendorProduct(const Space& space, const Pattern& a, const Value* values) {
    constexpr std::int64_t most = std::numeric_limits<int>::max();
    if (a.entries > most) {
      refuse("SpmvPlan", "a", "at most " + std::to_string(most) + " entries, for a vendor's back end",
             std::to_string(a.entries));
    }
    row_offsets_ = narrowed<Device>("KokkosSparse::spmv::row_offsets", space, a.row_offsets, a.rows + 1);
    columns_ = narrowed<Device>("KokkosSparse::spmv::columns", space, a.columns, a.entries);
    values_ = uninitialised<Array<Value, Device>>("KokkosSparse::spmv::values", space, a.entries);
    copy_values(space, values);
    const VendorCsr<Value> csr{
        a.rows, a.cols, static_cast<int>(a.entries), row_offsets_.data(), columns_.data(), values_.data()};
    library_ = is_gpu<Device> ? open_cusparse(&space, csr) : open_mkl(csr);
  }

  void update_values(const Space& space, const Value* values) {
    copy_values(space, values);
    library_->values_changed();
  }

  /// Vendors take contiguous columns, which for cuSPARSE start on 16 bytes, and have no mode C. Other calls
  /// go through copies of the vectors.
  void apply(const Space& space, const Operands<Value>& operands, Scratch<Device>& scratch) {
    const auto& [alpha, x, beta, y, mode] = operands;
    const bool conjugated = is_complex<Value> && mode == Mode::conjugate;
    const Arrival arrival = conjugated ? Arrival::conjugated : Arrival::copied;
    const auto suits = [](const auto& given) {
      const auto bytes =
          reinterpret_cast<std::uintptr_t>(given.data) | (given.count > 1 ? given.stride * sizeof(Value) : 0);
      return given.row_stride == 1 && (!is_gpu<Device> || bytes % 16 == 0);
    };
    const bool packed = conjugated || !suits(x) || !suits(y);
    Operands<Value> plain{conjugated ? conjugate(alpha) : alpha, x, conjugated ? conjugate(beta) : beta, y,
                          mode == Mode::conjugate ? Mode::normal : mode};
    Steps<Space> steps{space};
    if (packed) {
      const std::int64_t stride = work_stride(x.rows) + work_stride(y.rows);
      Value* work = scratch.template reserve<Value>("KokkosSparse::spmv::work", space, stride * x.count);
      const Vectors<Value> packed_x{work, x.rows, x.count, 1, stride};
      plain.x = packed_x.read_only();
      plain.y = {work + work_stride(x.rows), y.rows, y.count, 1, stride};
      transfer("KokkosSparse::spmv::pack", steps,
               Transfer<Value>{x, nullptr, packed_x, nullptr, x.rows, arrival});
      transfer(
          "KokkosSparse::spmv::pack", steps,
          Transfer<Value>{y.read_only(), nullptr, plain.y, nullptr, beta == Value() ? 0 : y.rows, arrival});
    }
    {
      const auto entries = static_cast<double>(values_.size() * x.count);
      const AnnouncedKernel announced(
          label(is_gpu<Device> ? "KokkosSparse::spmv::cusparse" : "KokkosSparse::spmv::mkl", letter_of(mode)),
          space,
          operands.work() +
              Work{entries * (sizeof(Value) + sizeof(int)), entries * (is_complex<Value> ? 8 : 2)});
      library_->apply(&space, plain);
    }
    if (!packed) return;
    transfer("KokkosSparse::spmv::unpack", steps,
             Transfer<Value>{plain.y.read_only(), nullptr, y, nullptr, y.rows, arrival});
  }

  /// Without what the vendor allocates.
  std::size_t bytes() const { return bytes_of(row_offsets_, columns_, values_); }

 private:
  void copy_values(const Space& space, const Value* values) {
    copy_and_wait<Device, Device>(space, values_.data(), values, values_.size());
  }

  Array<int, Device> row_offsets_;
  Array<int, Device> columns_;
  Array<Value, Device> values_;
  std::unique_ptr<VendorLibrary<Value>> library_;
};

}  // namespace ksparse::detail
