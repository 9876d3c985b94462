// measure_reading FILE: the speed and the peak memory of read_host_matrix.
#include <ksparse/io/files.hpp>
#include <ksparse/support/error.hpp>

#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <filesystem>

namespace {

double peak_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw ksparse::Error("usage: measure_reading FILE");
  const double before = peak_bytes();
  const auto start = std::chrono::steady_clock::now();
  const auto a = ksparse::read_host_matrix(argv[1]);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  const auto csr_bytes = static_cast<double>(
      8 * (a.row_offsets.size() + a.wide_columns.size() + a.values.size()) + 4 * a.columns.size());
  const double megabytes = static_cast<double>(std::filesystem::file_size(argv[1])) / 1e6;
  std::printf("%.1f MB in %.3f s, %.0f MB/s; peak %.2f times the CSR\n", megabytes, time.count(),
              megabytes / time.count(), (peak_bytes() - before) / csr_bytes);
  return 0;
} catch (const ksparse::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
