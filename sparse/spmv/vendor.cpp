#include <ksparse/spmv/vendor.hpp>

namespace ksparse::detail {

void require_backend(SpmvBackend backend, bool) {
  if (backend != SpmvBackend::native) refuse("SpmvPlan", "options.backend", "a back end that was built", "another");
}

template <class Value>
std::unique_ptr<VendorProduct<Value>> make_vendor_product(SpmvBackend, void*, const Pattern&, const Value*) {
  return nullptr;
}

#define KSPARSE_VENDOR(Value) \
  template std::unique_ptr<VendorProduct<Value>> make_vendor_product(SpmvBackend, void*, const Pattern&, const Value*);
KSPARSE_VENDOR(float)
KSPARSE_VENDOR(double)
KSPARSE_VENDOR(Kokkos::complex<float>)
KSPARSE_VENDOR(Kokkos::complex<double>)

}  // namespace ksparse::detail
