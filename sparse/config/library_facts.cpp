#include "host_facts.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <sstream>

namespace ksparse::detail {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> loaded_files() {
  std::vector<fs::path> files;
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* list) {
        const fs::path file = module->dlpi_name;
        if (file.has_parent_path()) static_cast<std::vector<fs::path>*>(list)->push_back(file);
        return 0;
      },
      &files);
  return files;
}

bool is_named(const fs::path& file, const std::string& prefix) {
  return file.filename().string().rfind(prefix, 0) == 0;
}

// The name behind the links, which holds the full version.
std::string real_name(const fs::path& file) {
  std::error_code error;
  const fs::path real = fs::canonical(file, error);
  return (error ? file : real).filename().string();
}

// Searches the library and those it depends on.
template <class Function>
Function* find(const fs::path& file, const char* name) {
  void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return nullptr;
  void* function = dlsym(library, name);
  dlclose(library);
  return reinterpret_cast<Function*>(function);
}

using Text = std::array<char, 16384>;  // MPICH's MPI_MAX_LIBRARY_VERSION_STRING is 8192

std::string returned_text(const fs::path& file, const char* name) {
  auto* get = find<const char*()>(file, name);
  return get != nullptr ? get() : "";
}

std::string blas_version(const fs::path& file, const char* /*name*/) {
  if (auto* get = find<void(char*, int)>(file, "MKL_Get_Version_String")) {
    Text text{};
    get(text.data(), 256);
    return text.data();
  }
  return returned_text(file, "openblas_get_config") + returned_text(file, "bli_info_get_version_str");
}

std::string lapack_version(const fs::path& file, const char* name) {
  // Wide enough for either size of Fortran integer.
  std::array<std::int64_t, 3> parts{};
  auto* get = find<void(void*, void*, void*)>(file, name);
  if (get == nullptr) return "";
  get(&parts[0], &parts[1], &parts[2]);
  return fmt::format("{}.{}.{}", parts[0], parts[1], parts[2]);
}

std::string mpi_version(const fs::path& file, const char* name) {
  Text text{};
  int length = 0;
  if (auto* get = find<int(char*, int*)>(file, name)) get(text.data(), &length);
  // What follows names the user and host that built it.
  std::string version = text.data();
  version.resize(std::min(version.find_first_of(",\n"), version.size()));
  std::replace(version.begin(), version.end(), '\t', ' ');
  return version;
}

std::string petsc_version(const fs::path& file, const char* name) {
  Text text{};
  if (auto* get = find<int(char*, std::size_t)>(file, name)) get(text.data(), text.size());
  const std::string version = text.data();
  return version.substr(0, version.find(','));
}

std::string cuda_version(const fs::path& file, const char* name) {
  int version = 0;
  if (auto* get = find<int(int*)>(file, name)) get(&version);
  return version > 0 ? fmt::format("{}.{}", version / 1000, version % 1000 / 10) : "";
}

std::string cuda_library_version(const fs::path& file, const char* name) {
  std::array<int, 3> parts{};  // in the order of libraryPropertyType
  auto* get = find<int(int, int*)>(file, name);
  if (get == nullptr) return "";
  for (int part = 0; part < 3; ++part) get(part, &parts[part]);
  return fmt::format("{}.{}.{}", parts[0], parts[1], parts[2]);
}

struct Library {
  const char* key;
  const char* prefixes;  // of its file names, separated by blanks
  std::string (*version)(const fs::path&, const char*);
  const char* function;
  bool is_always_listed;
};

constexpr std::array libraries{
    Library{"blas", "libblas. libopenblas libflexiblas libblis libmkl_rt libmkl_intel_", blas_version, "",
            true},
    Library{"lapack", "liblapack. libopenblas libflexiblas libmkl_rt libmkl_intel_", lapack_version,
            "ilaver_", true},
    Library{"openmp", "libgomp libomp. libiomp libnvomp", nullptr, "", true},
    Library{"mpi", "libmpi. libmpich. libmpi_cray libmpi_gnu", mpi_version, "MPI_Get_library_version", true},
    Library{"cuda_runtime", "libcudart.", cuda_version, "cudaRuntimeGetVersion", true},
    Library{"cuda_driver", "libcuda.", cuda_version, "cuDriverGetVersion", false},
    Library{"cusparse", "libcusparse.", cuda_library_version, "cusparseGetProperty", false},
    Library{"cublas", "libcublas.", cuda_library_version, "cublasGetProperty", false},
    Library{"mkl", "libmkl_rt libmkl_intel_", blas_version, "", false},
    Library{"petsc", "libpetsc", petsc_version, "PetscGetVersion", false},
    Library{"hwloc", "libhwloc.", nullptr, "", false},
    Library{"zlib", "libz.", returned_text, "zlibVersion", false},
    Library{"fmt", "libfmt.", nullptr, "", false},
    Library{"cxx_runtime", "libstdc++. libc++.", nullptr, "", false},
    Library{"c_runtime", "libc. libc-2", returned_text, "gnu_get_libc_version", false},
};

// The first call to libmkl_rt, even for its version, settles its integer width and threading for good, and
// loads libmkl_core. That choice is the program's.
bool is_unsettled_mkl(const fs::path& file, const std::vector<fs::path>& files) {
  return find<void>(file, "MKL_Set_Interface_Layer") != nullptr &&
         std::none_of(files.begin(), files.end(),
                      [](const fs::path& other) { return is_named(other, "libmkl_core"); });
}

std::string describe(const Library& library, const std::vector<fs::path>& files) {
  std::istringstream prefixes(library.prefixes);
  for (std::string prefix; prefixes >> prefix;) {
    for (const fs::path& file : files) {
      if (!is_named(file, prefix)) continue;
      const bool can_ask = library.version != nullptr && !is_unsettled_mkl(file, files);
      const std::string version = can_ask ? library.version(file, library.function) : "";
      return version.empty() ? real_name(file) : fmt::format("{} ({})", version, real_name(file));
    }
  }
  return library.is_always_listed ? "not loaded" : "";
}

}  // namespace

void add_library_facts(Facts& facts) {
  const std::vector<fs::path> files = loaded_files();
  for (const Library& library : libraries) {
    const std::string description = describe(library, files);
    if (!description.empty()) facts.push_back({"libraries", library.key, description});
  }
  std::string names;
  for (const fs::path& file : files) names += (names.empty() ? "" : " ") + real_name(file);
  facts.push_back({"libraries", "loaded", names, true});
}

void* loaded_function(const std::string& prefix, const char* name) {
  for (const fs::path& file : loaded_files()) {
    if (is_named(file, prefix)) return find<void>(file, name);
  }
  return nullptr;
}

}  // namespace ksparse::detail
