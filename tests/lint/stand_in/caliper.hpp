#pragma once

// What Caliper's marks expand to.

extern "C" void cali_begin_region(const char* name);
extern "C" void cali_end_region(const char* name);

namespace cali {
struct Function {
  explicit Function(const char* name);
  ~Function();
};
}  // namespace cali

#define CALI_CXX_MARK_FUNCTION cali::Function function_mark(__func__)
#define CALI_MARK_BEGIN(name) cali_begin_region(name)
#define CALI_MARK_END(name) cali_end_region(name)
