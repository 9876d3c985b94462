#include "model/files.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>
#include <mutex>
#include <set>

namespace label_lint {

std::string_view intern(std::string_view path) {
  static std::mutex mutex;
  static std::set<std::string, std::less<>> paths;
  const std::scoped_lock lock(mutex);
  return *paths.emplace(path).first;
}

std::string real_path(const std::string& path) {
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::absolute(path, error);
  const std::filesystem::path real = std::filesystem::weakly_canonical(absolute, error);
  return error ? absolute.string() : real.string();
}

bool is_within(std::string_view path, std::string_view folder) {
  llvm::StringRef rest = path;
  return rest.consume_front(llvm::StringRef(folder).rtrim('/')) && (rest.empty() || rest.front() == '/');
}

std::string relative_to(std::string_view path, std::string_view folder) {
  if (!is_within(path, folder)) return std::string(path);
  return llvm::StringRef(path).substr(folder.size()).ltrim('/').str();
}

bool is_header(std::string_view path) {
  return llvm::is_contained(
      {".h", ".hh", ".hpp", ".hxx", ".h++", ".H", ".cuh", ".inl", ".ipp", ".tpp", ".tcc", ".txx"},
      llvm::sys::path::extension(path));
}

bool is_cxx_source(std::string_view path) {
  return llvm::is_contained({".cpp", ".cc", ".cxx", ".c++", ".C", ".cu"}, llvm::sys::path::extension(path));
}

bool may_be_included(std::string_view path) {
  return is_header(path) || llvm::is_contained({".inc", ".def", ".impl"}, llvm::sys::path::extension(path));
}

bool has_kokkos_name(std::string_view path) {
  const llvm::StringRef name = llvm::sys::path::filename(path);
  return name.starts_with("Kokkos_") || name.starts_with("KokkosExp_") || name.starts_with("KokkosCore_");
}

bool looks_like_library(std::string_view path) {
  const auto folders = {"/include/RAJA/", "/include/camp/", "/desul/", "/mdspan/", "/experimental/__p"};
  return has_kokkos_name(path) ||
         llvm::any_of(folders, [&](const char* folder) { return llvm::StringRef(path).contains(folder); });
}

std::string read_file(const std::string& path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer) throw Error("cannot read " + path + ": " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

void replace_file(const std::string& path, std::string_view text) {
  namespace fs = llvm::sys::fs;
  const auto fail = [&](const std::string& cause) { throw Error("cannot write " + path + ": " + cause); };
  if (fs::exists(path) && !fs::is_regular_file(path)) fail("not a regular file");
  auto temporary = fs::TempFile::create(path + ".%%%%%%.tmp");
  if (!temporary) fail(llvm::toString(temporary.takeError()));
  llvm::raw_fd_ostream out(temporary->FD, /*shouldClose=*/false);
  out << text;
  out.flush();
  std::error_code code = out.error();
  out.clear_error();
  if (const auto permissions = fs::getPermissions(path); permissions && !code) {
    code = fs::setPermissions(temporary->FD, *permissions);
  }
  if (code) {
    llvm::consumeError(temporary->discard());
    fail(code.message());
  }
  if (llvm::Error error = temporary->keep(path)) fail(llvm::toString(std::move(error)));
}

Location location_in(std::string_view path, std::string_view text, size_t offset) {
  const llvm::StringRef before = text.substr(0, offset);
  return {path, static_cast<unsigned>(offset), static_cast<unsigned>(before.count('\n') + 1),
          static_cast<unsigned>(offset - before.rfind('\n'))};
}

std::string_view line_at(std::string_view text, unsigned offset) {
  const llvm::StringRef all = text;
  const size_t begin = all.take_front(offset).rfind('\n') + 1;
  return all.slice(begin, all.find('\n', offset)).rtrim('\r');
}

std::string indent_at(std::string_view text, unsigned offset) {
  const std::string_view line = line_at(text, offset);
  return std::string(line.substr(0, line.find_first_not_of(" \t")));
}

std::string as_utf8(std::string_view text) {
  return llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
}

}  // namespace label_lint
