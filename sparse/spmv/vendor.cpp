// Which vendors' libraries this build has.

#include <ksparse/spmv/vendor.hpp>

namespace ksparse::detail {
namespace {

[[maybe_unused]] [[noreturn]] void refuse_unbuilt(const std::string& name) {
  refuse("SpmvPlan", "options.backend", "a back end that ksparse was built with",
         name + ", which it was not");
}

}  // namespace

void require_backend(const SpmvOptions& options, bool on_gpu) {
  const SpmvBackend backend = options.backend;
  if (backend != SpmvBackend::native && options.storage != StorageKind::automatic &&
      options.storage != StorageKind::csr)
    refuse("SpmvPlan", "options.storage", "csr, for a vendor's back end", to_string(options.storage));
#ifndef KSPARSE_HAVE_CUSPARSE
  if (backend == SpmvBackend::cusparse) refuse_unbuilt("cuSPARSE");
#endif
#ifndef KSPARSE_HAVE_MKL
  if (backend == SpmvBackend::mkl) refuse_unbuilt("MKL");
#endif
  if (backend != SpmvBackend::native && on_gpu != (backend == SpmvBackend::cusparse)) {
    refuse("SpmvPlan", "options.backend", on_gpu ? "one that runs on the GPU" : "one that runs on the CPU",
           on_gpu ? "MKL" : "cuSPARSE");
  }
}

#ifndef KSPARSE_HAVE_CUSPARSE
template <class Value>
std::unique_ptr<VendorLibrary<Value>> open_cusparse(const void*, const VendorCsr<Value>&) {
  refuse_unbuilt("cuSPARSE");
}
#define KSPARSE_CUSPARSE(Value) \
  template std::unique_ptr<VendorLibrary<Value>> open_cusparse(const void*, const VendorCsr<Value>&);
KSPARSE_FOR_VENDOR_SCALARS(KSPARSE_CUSPARSE)
#endif

#ifndef KSPARSE_HAVE_MKL
template <class Value>
std::unique_ptr<VendorLibrary<Value>> open_mkl(const VendorCsr<Value>&) {
  refuse_unbuilt("MKL");
}
#define KSPARSE_MKL(Value) template std::unique_ptr<VendorLibrary<Value>> open_mkl(const VendorCsr<Value>&);
KSPARSE_FOR_VENDOR_SCALARS(KSPARSE_MKL)
#endif

}  // namespace ksparse::detail
