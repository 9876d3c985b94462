#pragma once

// What a GaussSeidel holds and does, for one kind of CSR arrays.

#include <ksparse/gauss_seidel/order.hpp>
#include <ksparse/gauss_seidel/sweeps.hpp>
#include <ksparse/ordering/sweep_layout.hpp>
#include <ksparse/storage/csr.hpp>
#include <ksparse/storage/stripe_builder.hpp>
#include <ksparse/support/mailbox.hpp>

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
  Fingerprint fingerprint;
  Layout<Device> layout;
  Diagonal<Value, Device> diagonal;
  Triangles<Value, Device> triangles;
  Triangles<SingleOf<Value>, Device> single_triangles;  // instead, if the options ask for it
  Scratch<Device> scratch;
  Replays<SpaceOf<Device>> replays;
  std::optional<Mailbox<IterationNews, SpaceOf<Device>>> news;  // from the first fused CG on

  bool is_single() const {
    return options.precision == Precision::single && !std::is_same_v<Value, SingleOf<Value>>;
  }

  template <class Use>
  auto with_triangles(Use use) {
    return is_single() ? use(single_triangles) : use(triangles);
  }
};

template <class Arrays>
class SmootherEngine {
 public:
  using Value = typename Arrays::Value;
  using Device = typename Arrays::Device;
  using Space = SpaceOf<Device>;
  using OwnDiagonal = std::optional<Vectors<const Value>>;

  SmootherEngine(const Space& space, const Arrays& a, int block_size, const GaussSeidelOptions& options,
                 const OwnDiagonal& diagonal);
  ~SmootherEngine();

  void update_values(const Space& space, const Arrays& a, const OwnDiagonal& diagonal);
  template <class Scalar>
  void apply(const Space& space, const SweepCall<Scalar>& call);

  SmootherParts<Value, Device>& parts() { return *parts_; }
  const GaussSeidelOptions& options() const;
  int colours() const;
  SweepOrder order() const;
  StorageSummary storage() const;
  std::size_t bytes() const;

 private:
  void copy_values(const Space& space, const Pattern& a, const Value* values);

  std::unique_ptr<SmootherParts<Value, Device>> parts_;
  Array<Count, Device> tally_;
  bool has_own_diagonal_;
};

template <class Arrays>
SmootherEngine<Arrays>::SmootherEngine(const Space& space, const Arrays& a, int block_size,
                                       const GaussSeidelOptions& given, const OwnDiagonal& diagonal)
    : parts_(std::make_unique<SmootherParts<Value, Device>>()),
      tally_(make_inspection_tally<Device>()),
      has_own_diagonal_(diagonal.has_value()) {
  constexpr const char* function = "GaussSeidel";
  Pattern pattern = pattern_of(function, a);
  GaussSeidelOptions& options = parts_->options = resolve(given, a.rows, a.cols, block_size, is_gpu<Device>);
  if (diagonal) require_shape(function, "diagonal", *diagonal, a.rows, 1);
  const Inspection found = inspect_pattern(function, space, pattern, tally_);
  parts_->fingerprint = found.fingerprint;

  const bool staged = options.kind == SmootherKind::two_stage;
  const Schedule schedule = staged                                     ? Schedule::at_once
                            : options.kind == SmootherKind::sequential ? Schedule::levels
                                                                       : Schedule::colours;
  const bool is_free = given.kind == SmootherKind::automatic && given.cluster_size == 0 &&
                       options.block_size == 1 && !options.rows && !options.colours;
  const auto stripes =
      is_free ? build_stripe_pattern<Device>(space, pattern, found.longest_row) : std::nullopt;
  Layout<Device>& layout = parts_->layout;
  if (stripes) {
    const Runs runs = choose_runs(stripes->shape, stripes->distances, is_gpu<Device>);
    layout = lay_out_runs<Device>(pattern.rows, runs, list_stages(stripes->shape, runs));
  } else {
    layout = make_sweep_layout<Device>(
        function, space, pattern, found.longest_row,
        {schedule, options.block_size, options.cluster_size, options.rows ? &*options.rows : nullptr,
         options.colours ? &*options.colours : nullptr, is_free});
  }
  if (layout.keeps_rows()) {
    options.kind = SmootherKind::cluster;
    options.cluster_size = layout.runs.length * lane_count;
  }
  options.rows.reset();
  options.colours.reset();

  parts_->diagonal.read(function, space, pattern, a.values, diagonal.value_or(Vectors<const Value>{}), layout,
                        options, tally_, nullptr);
  parts_->with_triangles([&](auto& triangles) {
    if (stripes) {
      triangles = {space, pattern, *stripes, layout.runs};
    } else if (layout.keeps_rows()) {
      triangles = {space, pattern, layout.runs};
    } else {
      triangles = {space,
                   pattern,
                   layout.slicing,
                   {Part::whole, layout.positions.data(), pattern.rows, options.block_size, staged}};
    }
  });
  copy_values(space, pattern, a.values);
  layout.slicing.spans = {};
}

template <class Arrays>
SmootherEngine<Arrays>::~SmootherEngine() = default;

/// Waits for `space`.
template <class Arrays>
void SmootherEngine<Arrays>::copy_values(const Space& space, const Pattern& a, const Value* values) {
  parts_->fingerprint.values = parts_->with_triangles([&](auto& triangles) {
    return triangles.copy_values(space, parts_->layout.slicing, a, values, tally_);
  });
}

template <class Arrays>
void SmootherEngine<Arrays>::update_values(const Space& space, const Arrays& a, const OwnDiagonal& diagonal) {
  constexpr const char* function = "GaussSeidel::update_values";
  if (has_own_diagonal_ && !diagonal) refuse(function, "diagonal", "the caller's own, as at set-up", "none");
  Pattern pattern = pattern_of(function, a);
  const Fingerprint found = inspect_pattern(function, space, pattern, tally_).fingerprint;
  require_same_pattern(function, parts_->fingerprint, found);
  if (diagonal) require_shape(function, "diagonal", *diagonal, a.rows, 1);

  const bool was_inverted = parts_->diagonal.is_inverted;
  parts_->diagonal.read(function, space, pattern, a.values, diagonal.value_or(Vectors<const Value>{}),
                        parts_->layout, parts_->options, tally_, &parts_->scratch);
  copy_values(space, pattern, a.values);
  has_own_diagonal_ = diagonal.has_value();
  if (parts_->diagonal.is_inverted != was_inverted) parts_->replays.forget();
}

template <class Arrays>
template <class Scalar>
void SmootherEngine<Arrays>::apply(const Space& space, const SweepCall<Scalar>& call) {
  constexpr const char* function = "GaussSeidel::apply";
  const Fingerprint& shape = parts_->fingerprint;
  const bool without_ghosts = call.options.guess == Guess::zero && call.x.rows == shape.rows;
  require_valid(call.options);
  require_shape(function, "b", call.b, shape.rows, call.b.count);
  require_shape(function, "x", call.x, without_ghosts ? shape.rows : shape.cols, call.b.count);
  require_apart(function, "b and x", call.x, call.b);
  if (call.residual) {
    require_shape(function, "residual", *call.residual, shape.rows, call.b.count);
    require_apart(function, "x and residual", *call.residual, call.x);
    require_apart(function, "b and residual", *call.residual, call.b);
  }
  if (parts_->layout.slicing.positions == 0 || call.b.count == 0) return;
  if (call.b.count > 1 && (!parts_->layout.runs.listed.empty() || takes_vectors_singly(storage()))) {
    for (std::int64_t j = 0; j < call.b.count; ++j) {
      apply<Scalar>(space,
                    {call.b.only(j), call.x.only(j),
                     call.residual ? std::optional(call.residual->only(j)) : std::nullopt, call.options});
    }
    return;
  }
  parts_->with_triangles([&](const auto& triangles) {
    const Sweeps sweeps(space, parts_->options, parts_->layout, triangles, parts_->diagonal, call,
                        parts_->scratch);
    parts_->replays.run(space, sweeps.key(), [&](auto& steps) { sweeps.run(steps); });
  });
}

template <class Arrays>
const GaussSeidelOptions& SmootherEngine<Arrays>::options() const {
  return parts_->options;
}

template <class Arrays>
int SmootherEngine<Arrays>::colours() const {
  int count = 0;
  for (std::size_t k = 0; k < parts_->layout.colours.size(); ++k)
    count += parts_->layout.ends_colour(k) ? 1 : 0;
  return count;
}

template <class Arrays>
SweepOrder SmootherEngine<Arrays>::order() const {
  return describe_order(
      parts_->layout, parts_->with_triangles([](auto& triangles) { return triangles.lower.pattern.slices; }));
}

template <class Arrays>
StorageSummary SmootherEngine<Arrays>::storage() const {
  return parts_->with_triangles([](auto& triangles) { return triangles.storage(); });
}

template <class Arrays>
std::size_t SmootherEngine<Arrays>::bytes() const {
  return parts_->triangles.bytes() + parts_->single_triangles.bytes() + parts_->layout.slicing.bytes() +
         bytes_of(parts_->layout.positions, parts_->diagonal.blocks, parts_->diagonal.inverses,
                  parts_->diagonal.places) +
         parts_->scratch.bytes();
}

#define KSPARSE_SMOOTHER(EXTERN, Value, Offset)                                                            \
  EXTERN template class SmootherEngine<PrecompiledCsr<Value, Offset>>;                                     \
  EXTERN template void SmootherEngine<PrecompiledCsr<Value, Offset>>::apply(const SpaceOf<DefaultDevice>&, \
                                                                            const SweepCall<Value>&);
KSPARSE_FOR_PRECOMPILED(KSPARSE_SMOOTHER, extern)

}  // namespace ksparse::detail
