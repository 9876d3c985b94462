#pragma once

// A plan's product through cuSPARSE or MKL. Their headers stay in the library's own source files.

#include <ksparse/spmv/operands.hpp>
#include <ksparse/storage/pattern.hpp>

#include <memory>

namespace ksparse::detail {

/// Keeps its own copy of the matrix. `stream` is the instance's cudaStream_t, or null on a CPU.
template <class Value>
class VendorProduct {
 public:
  virtual ~VendorProduct() = default;
  virtual void update_values(void* stream, const Value* values) = 0;
  /// The operands fit, are not empty, and have contiguous columns. The mode is never `conjugate`.
  virtual void apply(void* stream, const Operands<Value>& operands) = 0;
  virtual std::size_t bytes() const = 0;
};

/// `a` is valid and has entries. Defined for the four scalar types, where the vendor's library was found.
template <class Value>
std::unique_ptr<VendorProduct<Value>> make_vendor_product(SpmvBackend backend, void* stream, const Pattern& a,
                                                          const Value* values);

/// Refuses a back end that was not built, or that does not run where the matrix is.
void require_backend(SpmvBackend backend, bool on_gpu);

template <class Space>
void* stream_of([[maybe_unused]] const Space& space) {
#ifdef KOKKOS_ENABLE_CUDA
  if constexpr (is_gpu<Space>) return space.cuda_stream();
#endif
  return nullptr;
}

}  // namespace ksparse::detail
