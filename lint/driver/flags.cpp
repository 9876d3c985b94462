#include "driver/flags.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "driver/toolchain.hpp"
#include "model/files.hpp"

namespace label_lint {
namespace {

using llvm::StringRef;

bool starts_with_any(StringRef flag, std::initializer_list<StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return flag.starts_with(prefix); });
}

/// Splits nvcc's `-flag=value` into two words, where Clang or the next step needs that.
Names split_values(const Names& arguments) {
  Names words;
  for (const StringRef argument : arguments) {
    const auto [flag, value] = argument.split('=');
    const bool splits = llvm::is_contained(
        {"-isystem", "-include", "-x", "-Xcompiler", "--compiler-options", "--options-file", "-optf"}, flag);
    words.push_back((splits ? flag : argument).str());
    if (splits && !value.empty()) words.push_back(value.str());
  }
  return words;
}

Names expand_response_files(const Command& command) {
  Names words = split_values(command.arguments);
  llvm::SmallVector<const char*> expanded;
  for (size_t i = 0; i < words.size(); ++i) {
    if ((words[i] == "--options-file" || words[i] == "-optf") && i + 1 < words.size())
      words[++i].insert(0, "@");
    expanded.push_back(words[i].c_str());
  }
  llvm::BumpPtrAllocator storage;
  llvm::cl::ExpansionContext context(storage, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error error = context.setCurrentDir(command.directory).expandResponseFiles(expanded)) {
    throw Error(llvm::toString(std::move(error)));
  }
  for (const StringRef word : expanded) {
    // CMake writes module maps only when it builds, and the flags in them are dropped anyway.
    if (word.starts_with("@") && !word.ends_with(".modmap"))
      throw Error("cannot read the response file " + word.substr(1).str());
  }
  return split_values({expanded.begin(), expanded.end()});
}

/// Replaces `-Xcompiler a,b` by `a b`, and `-Xclang -include -Xclang f` by `-include f`.
Names unwrap(const Names& words) {
  Names plain;
  for (size_t i = 0; i < words.size(); ++i) {
    const StringRef next = i + 1 < words.size() ? StringRef(words[i + 1]) : "";
    if (words[i] == "-Xcompiler" || words[i] == "--compiler-options") {
      llvm::SmallVector<StringRef> flags;
      llvm::SplitString(next, flags, ", ");
      plain.insert(plain.end(), flags.begin(), flags.end());
      ++i;
    } else if (words[i] == "-Xclang" && next == "-include" && i + 3 < words.size()) {
      plain.insert(plain.end(), {"-include", words[i + 3]});
      i += 3;
    } else if (llvm::is_contained({"-Xclang", "-Xptxas", "-Xcudafe", "-Xlinker", "-Xnvlink", "-mllvm", "-o",
                                   "-MF", "-MT", "-include-pch"},
                                  words[i])) {
      ++i;
    } else {
      plain.push_back(words[i]);
    }
  }
  return plain;
}

bool takes_value(StringRef flag) {
  return llvm::is_contained({"-I", "-D", "-U", "-isystem", "-iquote", "-idirafter", "-imacros", "-isysroot",
                             "--sysroot", "-target", "-resource-dir"},
                            flag);
}

bool bears_on_parsing(StringRef flag) {
  if (starts_with_any(flag, {"-fmodule",      "-fdeps", "-fplugin", "-fprofile",     "-fauto-profile",
                             "-fsanitize",    "-flto",  "-fmad",    "-ftime",        "-fopenmp-targets",
                             "-foffload",     "-fcuda", "-fgpu",    "-fdiagnostics", "-fmax-errors",
                             "-ferror-limit", "-fpch",  "-fdump",   "-fsave",        "-maxrregcount",
                             "-mtune",        "-Ofc"})) {
    return false;
  }
  return starts_with_any(
      flag, {"-I", "-D", "-U", "-i", "-std=", "--std=", "-stdlib", "-nostd", "-O", "-f", "-m", "-pthread",
             "--sysroot=", "--target=", "--gcc-", "--cuda-path=", "-resource-dir=", "-Wp,-D", "-Wp,-U"});
}

/// The flags that force `header` in as text; given a plain `-include`, Clang prefers a precompiled form.
/// CMake's list of headers to precompile turns them into system headers, so they are included one by one.
Names forced_include(const std::string& header, const std::string& directory) {
  if (llvm::sys::path::filename(header) != "cmake_pch.hxx") return {"-Xclang", "-include", "-Xclang", header};
  const std::string text =
      read_file(llvm::sys::path::is_absolute(header) ? header : directory + "/" + header);
  Names flags;
  for (StringRef line : llvm::split(text, '\n')) {
    if (line.consume_front("#include "))
      llvm::append_range(flags, forced_include(line.trim("<>\"\r").str(), directory));
  }
  return flags;
}

bool is_for_cuda(StringRef word) {
  const StringRef program = word.starts_with("-") ? "" : llvm::sys::path::filename(word);
  return program == "nvcc" || program == "nvcc_wrapper" ||
         starts_with_any(word.ltrim('-'), {"arch=sm_", "expt-extended-lambda", "extended-lambda",
                                           "cuda-gpu-arch", "offload-arch=sm_"});
}

Names cuda_flags(const Names& words) {
  // Kokkos 3 declares its device atomics in the host pass only under this macro, which it sets when it is
  // configured for Clang. Without it, any reduction in a build for nvcc fails to parse.
  Names flags = {"--cuda-host-only", "-nocudalib", "--no-cuda-version-check",
                 "-DKOKKOS_IMPL_CUDA_CLANG_WORKAROUND="};
  const auto given = llvm::find_if(words, [](StringRef word) { return word.starts_with("--cuda-path="); });
  const auto nvcc = llvm::find_if(words, [](StringRef word) { return word.ends_with("/nvcc"); });
  const std::string root = given != words.end() ? StringRef(*given).split('=').second.str()
                                                : find_cuda(nvcc != words.end() ? *nvcc : "");
  if (!root.empty()) flags.insert(flags.end(), {"--cuda-path=" + root, "-isystem", root + "/include/cccl"});
  return flags;
}

}  // namespace

Command for_clang(const Command& original, const std::string& resource_folder) {
  const Names words = unwrap(expand_response_files(original));
  // Clang finds the standard library from where it believes itself to be.
  Names arguments = {real_path(resource_folder + "/../../../bin") + "/clang++", "-resource-dir",
                     resource_folder};
  // This launcher names nvcc_wrapper for every file, but sends it only those that depend on Kokkos.
  const bool bypasses_cuda =
      llvm::any_of(words, [](StringRef word) { return word.ends_with("kokkos_launch_compiler"); }) &&
      !llvm::is_contained(words, "-DKOKKOS_DEPENDENCE");
  bool cuda = StringRef(original.file).ends_with(".cu");
  for (size_t i = 0; i < words.size(); ++i) {
    const bool has_next = i + 1 < words.size();
    if (words[i] == "-x" && has_next) {
      cuda |= StringRef(words[++i]).starts_with("cu");
    } else if ((words[i] == "-std" || words[i] == "--std") && has_next) {
      arguments.push_back("-std=" + words[++i]);
    } else if (words[i] == "-include" && has_next) {
      llvm::append_range(arguments, forced_include(words[++i], original.directory));
    } else if (takes_value(words[i]) && has_next) {
      arguments.insert(arguments.end(), {words[i], words[i + 1]});
      ++i;
    } else if (bears_on_parsing(words[i])) {
      arguments.push_back(words[i]);
    } else {
      cuda |= (is_for_cuda(words[i]) && !bypasses_cuda) || StringRef(words[i]).starts_with("-xcu");
    }
  }
  if (cuda) llvm::append_range(arguments, cuda_flags(words));
  // Clang makes errors of some things that g++ and nvcc only warn of.
  arguments.insert(arguments.end(), {"-fsyntax-only", "-w", "-Wno-everything", "-ferror-limit=0",
                                     "-fno-caret-diagnostics", "-x", cuda ? "cuda" : "c++", original.file});
  return {original.directory, original.file, std::move(arguments)};
}

}  // namespace label_lint
