#pragma once

// What a smoother holds.

#include <ksparse/choice/storage.hpp>
#include <ksparse/formats/formats.hpp>
#include <ksparse/gauss_seidel/diagonal.hpp>

namespace ksparse::detail {

/// What the host learns of an iteration of fused CG.
struct IterationNews {
  double alpha;
  double beta;
  double square;  // of the residual
};

template <class Value, class Device>
struct SmootherParts {
  GaussSeidelOptions options;  // resolved
  std::string region;
  StorageChoice choice;
  Fingerprint fingerprint;
  Schedule<Device> schedule;
  Diagonal<Value, Device> diagonal;
  Triangles<Value, Device> triangles;
  Triangles<SingleOf<Value>, Device> single_triangles;  // instead, if the options ask for it
  CsrMatrix<Value, Device> fixed;  // ghosts, and rows outside the row set; under the caller's columns
  Scratch<Device> scratch;
  Replays<SpaceOf<Device>> replays;
  std::optional<Mailbox<IterationNews, SpaceOf<Device>>> news;  // from the first fused CG on

  bool is_single() const {
    return options.precision == Precision::single && !std::is_same_v<Value, SingleOf<Value>>;
  }

  /// Calls use(triangles) with their format's own type.
  template <class Use>
  auto visit(Use use) {
    return is_single() ? std::visit(use, single_triangles) : std::visit(use, triangles);
  }
};

}  // namespace ksparse::detail
