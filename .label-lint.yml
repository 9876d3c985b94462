version: 1
checks: [all]
exclude: [lint, tests/lint]
public-headers: [sparse]
private-namespaces: [detail]
wrappers:
  - {name: ksparse::detail::launch_on_lanes}
  - {name: ksparse::detail::Sequence::run}
  - {name: ksparse::detail::Replays::run}
  - {name: ksparse::detail::CudaSequence::run}
  - {name: ksparse::detail::CudaReplays::run}
  - {name: ksparse::detail::combine}
  - {name: ksparse::detail::uninitialised, kind: view}
  - {name: ksparse::detail::filled, kind: view}
  - {name: ksparse::detail::to_device, kind: view}
  - {name: ksparse::detail::Scratch::reserve, kind: view}
regions:
  guards: [ksparse::detail::Region]
format:
  namespaces: [KokkosSparse]
  views: true
