#pragma once

#include <string>

namespace label_lint {

/// The file of this program, which was started as `program`.
std::string own_path(const char* program);

/// The folder of Clang's built-in headers that matches the linked library. Throws if there is none.
std::string find_resource_folder(const char* program);

/// The root of the CUDA toolkit: that of `compiler` if it is nvcc, else from the environment or the PATH,
/// else "".
std::string find_cuda(const std::string& compiler);

}  // namespace label_lint
