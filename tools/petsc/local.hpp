#pragma once

// The library's smoother, multigrid and product for one rank's block, on arrays that kernels can reach. They
// throw what the library throws. A `load` has finished when it returns; an `apply` only launches on Space().

#include "rows.hpp"

#include <ksparse/gauss_seidel/options.hpp>
#include <ksparse/multigrid/options.hpp>
#include <ksparse/spmv/options.hpp>

#include <memory>

namespace ksparse::petsc {

/// How often an object has analysed a pattern, and how often it has only taken new values.
struct Loads {
  int set_ups = 0;
  int refreshes = 0;
};

class LocalSmoother {
 public:
  struct Summary {
    SmootherKind kind;
    int cluster_size;
    int block_size;
    int colours;
    std::size_t bytes;
    int threads;
    Loads loads;
  };

  explicit LocalSmoother(const GaussSeidelOptions& options);
  ~LocalSmoother();

  /// Whether it was made with the options that can differ from one matrix to the next.
  bool has(const GaussSeidelOptions& options) const;

  /// Keeps the colouring if the pattern is unchanged. `diagonal` replaces the matrix's own, and may be null.
  void load(const Rows& a, const Scalar* diagonal);
  void apply(const Scalar* b, Scalar* x, const SweepOptions& options);
  Summary summary() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

class LocalMultigrid {
 public:
  /// `modes` is the near null space, one vector after another. It may be empty.
  LocalMultigrid(const MultigridOptions& options, detail::Array<Scalar, DefaultDevice> modes);
  ~LocalMultigrid();

  /// Keeps the aggregates if the pattern is unchanged.
  void load(const Rows& a);
  void apply(const Scalar* b, Scalar* x, int cycles);
  MultigridSummary summary() const;
  Loads loads() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

class LocalProduct {
 public:
  LocalProduct();
  ~LocalProduct();

  /// Keeps the analysis if the pattern is unchanged.
  void load(const Rows& a);
  /// y = op(A) x + beta y
  void apply(Mode mode, const Scalar* x, PetscReal beta, Scalar* y);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ksparse::petsc
