#pragma once

#include "device.hpp"
#include "output/report.hpp"
#include "output/status_line.hpp"

namespace ksparse::cli {

/// The steps that the commands on a matrix share. Each adds to the report.
class Job {
 public:
  /// Loads the matrix.
  explicit Job(const Request& given);

  /// Copies the matrix to the device, as complex if it or any of the operands is.
  void upload(std::initializer_list<bool> operands_are_complex);
  Storage set_up_plan();
  std::optional<SmootherFacts> set_up_smoother(const std::optional<SmootherInput>& input);
  void set_up_multigrid(const MultigridInput& input);
  void set_up_chebyshev();

  /// Reports the set-up's time, and that of the command's own `work`.
  void report_times(const char* work = nullptr, double seconds = 0);
  void write_ordering() const;
  /// Prints a line on standard error.
  void warn(const std::string& text);

  const Request& request;
  StatusLine status;
  Report report;
  HostMatrix a;
  std::optional<HostArray> own_rhs;  ///< from the matrix's file
  std::unique_ptr<DeviceMatrix> device;

 private:
  double read_seconds_ = 0;
  double setup_seconds_ = 0;
};

/// Each returns the exit status, and writes `--output` last, so that any failure leaves it as it was.
int info(Job& job);
int spmv(Job& job);
int smooth(Job& job);
int solve(Job& job);

}  // namespace ksparse::cli
