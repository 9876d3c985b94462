#include "../include/lib.hpp"

int main() {
  lib::settled_member(lib::Impl::Engine<int>());
  lib::launch(4, "", lib::Fill());  // finding: kokkos-missing-label
}
