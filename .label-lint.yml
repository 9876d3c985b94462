version: 1
checks: [all]
# The last includes KokkosSparse_spadd_handle.hpp, which Clang rejects in Kokkos Kernels 3.4.
exclude: [lint, tests/lint, tests/released, tools/bench/peers/kokkos_kernels_smoothers.cpp]
public-headers: [sparse]
private-namespaces: [detail]
wrappers:
  - {name: ksparse::detail::launch_on_lanes}
  - {name: ksparse::detail::HostSequence::run}
  - {name: ksparse::detail::PortableSequence::run}
  - {name: ksparse::detail::Steps::run}
  - {name: ksparse::detail::CudaSequence::run}
  - {name: ksparse::detail::CudaReplays::Steps::run}
  - {name: ksparse::detail::for_each_row}
  - {name: ksparse::detail::share_each_row}
  - {name: ksparse::detail::multiply_blocks}
  - {name: ksparse::detail::update_rows}
  - {name: ksparse::detail::StoredMatrix::multiply}
  - {name: ksparse::detail::RowRuns::deal}
  - {name: ksparse::detail::TransposeParts::each}
  - {name: ksparse::detail::combine}
  - {name: ksparse::detail::transfer}
  - {name: ksparse::detail::label, kind: label}
  - {name: ksparse::detail::Sweeps::pass, label-argument: 2, kind: label}
  - {name: ksparse::detail::uninitialised, kind: view}
  - {name: ksparse::detail::filled, kind: view}
  - {name: ksparse::detail::to_device, kind: view}
  - {name: ksparse::detail::Scratch::reserve, kind: view}
regions:
  guards: [ksparse::detail::Region]
format:
  namespaces: [KokkosSparse]
  views: true
