#include "driver/toolchain.hpp"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

#include "model/files.hpp"

namespace label_lint {
namespace {

/// PREFIX, for a program in PREFIX/bin.
std::string prefix_of(const std::string& program) {
  return llvm::sys::path::parent_path(llvm::sys::path::parent_path(real_path(program))).str();
}

std::string prefix_on_path(const std::string& name) {
  const auto program = llvm::sys::findProgramByName(name);
  return program ? prefix_of(*program) : "";
}

}  // namespace

std::string own_path(const char* program) {
  static int anchor = 0;
  return llvm::sys::fs::getMainExecutable(program, &anchor);
}

std::string find_resource_folder(const char* program) {
  const std::string prefix = prefix_of(own_path(program));
  const std::string major = std::to_string(LLVM_VERSION_MAJOR);
  for (const std::string& libraries :
       {prefix + "/share/label-lint", prefix + "/lib", std::string(LABEL_LINT_CLANG_LIBRARY_DIR),
        prefix_on_path("clang-" + major) + "/lib", prefix_on_path("clang") + "/lib"}) {
    std::string folder = (llvm::Twine(libraries) + "/clang/" + major).str();
    if (llvm::sys::fs::exists(folder + "/include/stddef.h")) return folder;
  }
  throw Error("cannot find the built-in headers of Clang " + major + "; install clang-" + major);
}

std::string find_cuda(const std::string& compiler) {
  std::vector<std::string> roots;
  if (llvm::sys::path::filename(compiler) == "nvcc" && llvm::sys::path::is_absolute(compiler)) {
    roots.push_back(prefix_of(compiler));
  }
  for (const char* variable : {"CUDA_ROOT", "CUDA_HOME", "CUDA_PATH"}) {
    roots.push_back(llvm::sys::Process::GetEnv(variable).value_or(""));
  }
  roots.push_back(prefix_on_path("nvcc"));
  roots.emplace_back("/usr/local/cuda");
  for (const std::string& root : roots) {
    if (!root.empty() && llvm::sys::fs::exists(root + "/include/cuda_runtime.h")) return root;
  }
  return "";
}

}  // namespace label_lint
