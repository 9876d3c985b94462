#pragma once

#include <cstddef>
#include <string>

namespace ksparse::detail {

/// One numbered line for each return address: the demangled function, and the file and offset that
/// addr2line takes.
std::string describe_stack(void* const* addresses, std::size_t count);

std::string demangle(const char* name);

}  // namespace ksparse::detail
