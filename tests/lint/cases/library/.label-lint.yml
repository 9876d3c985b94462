public-headers: [include]
private-namespaces: [Impl, inner]
wrappers:
  - {name: lib::launch, label-argument: 2}
regions:
  guards: [lib::Timer]
