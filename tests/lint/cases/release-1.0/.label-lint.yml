version: 1
checks: [all]
header-filter: /include/
exclude: [third_party, "*.pb.h"]
public-headers: [include, "!*_private.hpp"]
private-namespaces: [Impl, inner]
wrappers:
  - {name: lib::launch, label-argument: 2}
  - {name: lib::make_view, kind: view}
  - {name: lib::with_options, kind: label}
regions:
  guards: [lib::Timer]
  push: [lib::start]
  pop: [lib::stop]
format:
  namespaces: [Lib]
  tags: [forward]
  pattern: "Lib::.+"
  views: true
