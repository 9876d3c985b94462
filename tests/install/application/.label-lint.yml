version: 1
checks: [all]
format:
  namespaces: [App]
