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
  std::map<fs::path, const char*> taken{{fs::weakly_canonical(request.matrix, ignored), "MATRIX"}};
  for (const auto& [flag, path] :
       {std::pair("--output", request.output), std::pair("--plot", request.plot),
        std::pair("--residual", request.residual), std::pair("--ordering", request.smoother.ordering)}) {
    if (!path) continue;
    const fs::file_status status = fs::status(*path, ignored);
    if (fs::is_directory(status)) fail("{}: cannot write: it is a folder", *path);
    if (fs::is_other(status)) continue;  // a pipe or a device
    const fs::path file = fs::weakly_canonical(fs::absolute(*path), ignored);
    if (access((fs::exists(status) ? file : file.parent_path() / "").c_str(), W_OK) != 0) {
      fail("{}: cannot write: {}", *path, std::generic_category().message(errno));
    }
    if (const auto [other, is_new] = taken.emplace(file, flag); !is_new) {
      fail("{}: {} and {} name the same file", *path, other->second, flag);
    }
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
