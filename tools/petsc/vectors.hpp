#pragma once

// The arrays of PETSc's vectors, for kernels.

#include "mirror.hpp"

#include <functional>

namespace ksparse::petsc {

enum class Access { read, overwrite, update };

/// Lends a vector's array: its device array if it has one that kernels can use, or else its host array.
class BorrowedVector : public Span<Scalar> {
 public:
  BorrowedVector() = default;
  BorrowedVector(const BorrowedVector&) = delete;
  BorrowedVector& operator=(const BorrowedVector&) = delete;
  ~BorrowedVector();

  PetscErrorCode borrow(Vec vector, Access access);

 private:
  Vec vector_ = nullptr;
  Access access_ = Access::read;
};

/// Runs kernels on vectors. It keeps the mirrors of host vectors from call to call.
class VectorRunner {
 public:
  struct Arrays {
    const Scalar* input;
    const Scalar* ghosts;
    Scalar* output;
  };

  /// `launch` launches on Space(), and may throw. `ghosts` may be null. PETSc may use the vectors as soon as
  /// this returns, but the host has waited for the kernels only if one of them is a host vector.
  PetscErrorCode run(Vec input, Vec ghosts, Vec output, Access to_output,
                     const std::function<void(const Arrays&)>& launch);

 private:
  Mirror<Scalar> input_;
  Mirror<Scalar> ghosts_;
  Mirror<Scalar> output_;
};

}  // namespace ksparse::petsc
