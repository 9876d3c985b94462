#include "output/destinations.hpp"

#include "fail.hpp"

#include <ksparse/io/files.hpp>

#include <unistd.h>
#include <filesystem>
#include <map>
#include <ostream>

namespace ksparse::cli {

namespace fs = std::filesystem;

void check_destinations(const Request& request) {
  std::error_code ignored;
  const auto resolved = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  };
  // The vector that a command starts from may be replaced by its result.
  const std::string_view start = request.command == Command::spmv ? "--y" : "--x";
  std::multimap<fs::path, std::string_view> taken;
  for (const auto& [flag, path] :
       {std::pair("MATRIX", Path(request.matrix)), std::pair("--rhs", request.rhs),
        std::pair("--x", request.x), std::pair("--y", request.y),
        std::pair("--null-space", request.null_space), std::pair("--diagonal", request.smoother.diagonal),
        std::pair("--colours", request.smoother.colours), std::pair("--rows", request.smoother.rows),
        std::pair("--coordinates", request.multigrid.coordinates),
        std::pair("--near-null-space", request.multigrid.near_null_space)}) {
    if (path) taken.emplace(resolved(*path), flag);
  }
  for (const auto& [flag, path] :
       {std::pair("--output", request.output), std::pair("--plot", request.plot),
        std::pair("--residual", request.residual), std::pair("--ordering", request.smoother.ordering)}) {
    if (!path) continue;
    const fs::file_status status = fs::status(*path, ignored);
    if (fs::is_directory(status)) fail("{}: cannot write: it is a folder", *path);
    if (fs::is_other(status)) continue;  // a pipe or a device
    const fs::path file = resolved(*path);
    if (access((fs::exists(status) ? file : file.parent_path() / "").c_str(), W_OK) != 0) {
      fail("{}: cannot write: {}", *path, std::generic_category().message(errno));
    }
    for (auto [other, end] = taken.equal_range(file); other != end; ++other) {
      if (other->second == start && flag == std::string_view("--output")) continue;
      fail("{}: {} and {} name the same file", *path, other->second, flag);
    }
    taken.emplace(file, flag);
  }
}

void write_text(const std::string& path, const std::string& text) {
  detail::replace_file(path, [&](std::ostream& out) { out << text; });
}

void write_rows(const std::string& path, const std::vector<int>& rows) {
  detail::replace_file(path, [&](std::ostream& out) {
    out << "%%MatrixMarket matrix array integer general\n" << rows.size() << " 1\n";
    for (const int row : rows) out << row + 1 << '\n';
  });
}

}  // namespace ksparse::cli
