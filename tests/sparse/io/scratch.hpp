#pragma once

#include <ksparse/io/files.hpp>
#include <ksparse/support/error.hpp>

#include "support/catch.hpp"

#include <zlib.h>

#include <complex>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace file_tests {

using Complex = std::complex<double>;
using Dense = std::vector<std::vector<Complex>>;

inline std::string content_of(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

/// A folder that lasts for a scope.
class Scratch {
 public:
  Scratch() { REQUIRE(mkdtemp(folder_.data()) != nullptr); }
  ~Scratch() { std::filesystem::remove_all(folder_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::string& folder() const { return folder_; }
  std::string path(const std::string& name) const { return folder_ + "/" + name; }
  auto files() const { return std::distance(std::filesystem::directory_iterator(folder_), {}); }

  std::string save(const std::string& text, const std::string& name = "a.mtx") const {
    std::ofstream(path(name), std::ios::binary) << text;
    return path(name);
  }

 private:
  std::string folder_ = (std::filesystem::temp_directory_path() / "ksparse-XXXXXX").string();
};

inline std::string gzipped(const std::string& text) {
  const Scratch scratch;
  gzFile file = gzopen(scratch.path("z").c_str(), "wb1");
  gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  gzclose(file);
  return content_of(scratch.path("z"));
}

inline std::string replaced(const std::string& text, const std::string& from, const std::string& to) {
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(from, done)) != std::string::npos; done = at + from.size()) {
    result.append(text, done, at - done).append(to);
  }
  return result.append(text, done);
}

inline ksparse::HostMatrix read(const std::string& text, const ksparse::ReadLimits& limits = {}) {
  return ksparse::read_host_matrix(Scratch().save(text), limits);
}

inline Complex value_of(const ksparse::HostMatrix& a, std::int64_t k) {
  return a.is_complex ? Complex(a.values[2 * k], a.values[2 * k + 1]) : a.values[k];
}

inline Dense dense(const ksparse::HostMatrix& a) {
  Dense result(a.rows, std::vector<Complex>(a.cols));
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (auto k = a.row_offsets[row]; k < a.row_offsets[row + 1]; ++k)
      result[row][a.column(k)] = value_of(a, k);
  }
  return result;
}

inline bool same(const ksparse::HostMatrix& a, const ksparse::HostMatrix& b) {
  return a.rows == b.rows && a.cols == b.cols && a.is_complex == b.is_complex &&
         a.row_offsets == b.row_offsets && a.columns == b.columns && a.wide_columns == b.wide_columns &&
         a.values == b.values;
}

template <class Action>
std::string error_from(Action action) {
  try {
    action();
  } catch (const ksparse::Error& error) {
    return error.what();
  }
  return "no error";
}

/// The message that reading `text` from "a.mtx" gives, without the folder.
inline std::string error_of(const std::string& text, const ksparse::ReadLimits& limits = {}) {
  const Scratch scratch;
  return replaced(error_from([&] { ksparse::read_host_matrix(scratch.save(text), limits); }),
                  scratch.path(""), "");
}

inline void check_has(const std::string& text, const std::string& part) {
  CAPTURE(text, part);
  CHECK(text.find(part) != std::string::npos);
}

inline std::string market(const std::string& kind, const std::string& body) {
  return "%%MatrixMarket matrix " + kind + "\n" + body;
}

inline std::string general(const std::string& body) { return market("coordinate real general", body); }

}  // namespace file_tests
