#pragma once

#include <cstdint>

// The structs of the Kokkos Tools C interface, whose layout is the same in every version from 3.4.
namespace ksparse::prof {

struct SpaceHandle {
  char name[64];  // not terminated when full
};

struct ToolSettings {
  bool requires_global_fencing;
  bool padding[255];
};

struct ToolInterface {
  void (*fence)(std::uint32_t device);
  void (*padding[31])();
};

}  // namespace ksparse::prof
