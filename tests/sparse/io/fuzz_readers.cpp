// libFuzzer's entry point; `fuzz` in this folder builds and runs it. Any bytes must give either a one-line
// Error, or a valid matrix that survives being written and read again.
#include <ksparse/io/files.hpp>
#include <ksparse/support/error.hpp>
#include <ksparse/support/region.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

// Stands in for the one function that would bring Kokkos with it.
const ksparse::detail::Region* ksparse::detail::Region::innermost() noexcept { return nullptr; }

namespace {

void require(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "not true: %s\n", claim);
  std::abort();
}

std::string file_holding(const std::uint8_t* data, std::size_t size) {
  static const int descriptor = memfd_create("input", 0);
  require(ftruncate(descriptor, 0) == 0 && pwrite(descriptor, data, size, 0) == static_cast<ssize_t>(size),
          "the input is saved");
  lseek(descriptor, 0, SEEK_SET);
  return "/dev/fd/" + std::to_string(descriptor);
}

void check(const ksparse::HostMatrix& a) {
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (auto k = a.row_offsets[row] + 1; k < a.row_offsets[row + 1]; ++k) {
      require(a.column(k - 1) < a.column(k), "columns rise");
    }
  }
  const std::uint8_t nothing = 0;
  const std::string path = file_holding(&nothing, 0);
  ksparse::write_host_matrix(path, a);
  const auto b = ksparse::read_host_matrix(path);
  const auto same = [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); };
  require(a.row_offsets == b.row_offsets && a.columns == b.columns &&
              std::equal(a.values.begin(), a.values.end(), b.values.begin(), b.values.end(), same),
          "the matrix reads back");
}

void check(const ksparse::HostArray& array) {
  require(
      static_cast<std::int64_t>(array.values.size()) == array.rows * array.cols * (array.is_complex ? 2 : 1),
      "an array has its shape");
}

template <class Read>
void check_errors(const std::string& path, Read read) try {
  read();
} catch (const ksparse::Error& error) {
  const std::string message = error.what();
  require(message.rfind(path + ":", 0) == 0, "the message names the file");
  require(std::all_of(message.begin(), message.end(), [](char c) { return c >= ' ' && c <= '~'; }),
          "the message is one printable line");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const ksparse::ReadLimits limits{5000, 100000};
  const std::string path = file_holding(data, size);
  ksparse::HostMatrix matrix;
  check_errors(path, [&] { check(ksparse::read_host_array(path, limits)); });
  check_errors(path, [&] {
    ksparse::HostSystem system = ksparse::read_host_system(path, limits);
    if (system.rhs) {
      check(*system.rhs);
      require(system.rhs->rows == system.matrix.rows, "b fits the matrix");
    }
    matrix = std::move(system.matrix);
  });
  if (!matrix.row_offsets.empty()) check(matrix);
  return 0;
}
