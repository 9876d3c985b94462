- id: label-lint
  name: label-lint
  description: Finds Kokkos launches without a label. It runs the label-lint that `pip install` put on the PATH.
  entry: label-lint
  language: system
  files: \.(cpp|cc|cxx|c\+\+|C|cu|h|hh|hpp|hxx|h\+\+|H|cuh|inl|ipp|tpp|tcc|txx|inc|def|impl)$
  # It parses in parallel by itself, and two runs must not fix one header.
  require_serial: true
