#pragma once

// The program's one door to Kokkos. Everything passes through it in host memory.

#include "input/operands.hpp"

#include <memory>

namespace ksparse::cli {

/// Keeps Kokkos initialised.
class Session {
 public:
  /// `flags` are Kokkos' own. One that it does not know is refused.
  explicit Session(const std::vector<std::string>& flags);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  static std::string execution_space();
  static int concurrency();
};

/// A StorageSummary, the bytes held, and the format.
struct Storage {
  std::int64_t shared_offsets, narrow_columns, wide_columns, long_rows, padding, mirrored, bytes;
  StorageChoice choice;
};

struct SmootherFacts {
  SmootherKind kind;
  int cluster_size;
  int colours;
  Storage storage;
};

struct Outcome {
  HostArray vectors;
  double seconds = 0;  ///< without the copies to and from the device
  SolveReport report;  ///< of a solve
};

/// SolveOptions, with the Views among them still on the host.
struct SolveInput {
  Method method;
  SolveOptions options;
  HostArray diagonal;
  std::optional<HostArray> null_space;
};

/// A matrix on the default device, with the plan and the preconditioner that have been set up for it.
class DeviceMatrix {
 public:
  enum class Scalar { real, complex };
  static std::unique_ptr<DeviceMatrix> make(const HostMatrix& a, Scalar scalar);
  virtual ~DeviceMatrix() = default;

  virtual Storage set_up_plan(const SpmvOptions& options) = 0;
  virtual SmootherFacts set_up_smoother(const SmootherInput& input) = 0;
  virtual MultigridSummary set_up_multigrid(const MultigridInput& input) = 0;
  /// Returns the largest eigenvalue that it damps.
  virtual double set_up_chebyshev(const ChebyshevOptions& options) = 0;
  virtual std::vector<int> ordering() const = 0;
  virtual SweepOrder sweep_order() const = 0;

  /// Through the plan, if there is one.
  virtual Outcome multiply(std::complex<double> alpha, const HostArray& x, std::complex<double> beta,
                           const HostArray& y, Mode mode) const = 0;
  /// Without a smoother, x stays as it is.
  virtual Outcome smooth(const Operands& system, const SweepOptions& options) const = 0;
  /// Needs the plan.
  virtual Outcome solve(const Operands& system, const SolveInput& input) const = 0;

  HostArray residual(const HostArray& b, const HostArray& x) const {
    return multiply(-1, x, 1, b, Mode::normal).vectors;
  }
};

}  // namespace ksparse::cli
