#pragma once

// One call of a smoother, as passes over its triangles. With A = L + D + U in sweep order, a forward half is
//   x <- (1 - omega) x + omega D^-1 (t - L x),  where t = b - U x from before it,
// and it leaves t = b - L x for the backward half. So a symmetric sweep reads each triangle once.

#include <ksparse/gauss_seidel/engine.hpp>
#include <ksparse/gauss_seidel/relax.hpp>
#include <ksparse/support/labels.hpp>

namespace ksparse::detail {

/// A half of a sweep is named for the triangle that it solves.
constexpr Part opposite(Part triangle) { return triangle == Part::lower ? Part::upper : Part::lower; }
constexpr const char* direction_of(Part triangle) { return triangle == Part::lower ? "forward" : "backward"; }

template <class Value, class Scalar, class Device>
class Sweeps {
  using Space = SpaceOf<Device>;
  using Exact = DoubleOf<Value>;
  using Arrays = RelaxArrays<Scalar, Exact>;
  using Real = RealOf<Scalar>;
  /// Whether the vectors are permuted by kernels of their own, or b by the forward half and x by the
  /// backward.
  enum class Permute { apart, within };

 public:
  Sweeps(const Space& space, SmootherParts<Value, Device>& parts, const SweepCall<Scalar>& call)
      : parts_(parts),
        options_(parts.options),
        schedule_(parts.schedule),
        diagonal_(parts.diagonal),
        call_(call),
        omega_(static_cast<Real>(call.options.omega.value_or(options_.omega))),
        stride_(work_stride(schedule_.size)),
        count_(call.b.count) {
    // Every call of a width takes the same room, so that only the first allocates.
    const std::int64_t vector = stride_ * count_;
    const std::int64_t sums = schedule_.whole.segments * count_;
    const std::int64_t packed =
        parts.fixed.empty() || call.x.row_stride == 1 ? 0 : work_stride(call.x.rows) * count_;
    const int vectors =
        3 + (options_.block_size > 1 ? 1 : 0) + (options_.kind == SmootherKind::two_stage ? 2 : 0);
    x_ = parts.scratch.template reserve<Scalar>("KokkosSparse::gauss_seidel::work", space,
                                                vectors * vector + sums + packed);
    own_b_ = x_ + vector;
    b_ = own_b_;
    t_ = own_b_ + vector;
    corrections_ = t_ + vector;
    remainders_ = x_ + (vectors - 1) * vector;
    segment_sums_ = x_ + vectors * vector;
    packed_ = segment_sums_ + sums;
    parts.visit([&](auto& triangles) { triangles.template prepare<Scalar>(space); });
    if (schedule_.keeps_rows()) take_vectors_in_place();
  }

  /// All that the launches depend on, besides the smoother's own arrays.
  auto key() const {
    const SweepOptions& how = call_.options;
    return std::tuple(own_b_, call_.b, call_.x, call_.residual.value_or(Vectors<Scalar>{}), how.direction,
                      how.sweeps, how.guess, call_.leg, omega_, sizeof(Scalar), is_complex<Scalar>);
  }

  template <class Steps>
  void run(Steps& steps) const {
    const SweepOptions& how = call_.options;
    const bool symmetric = how.direction == Direction::symmetric;
    const bool from_zero = how.guess == Guess::zero;
    const bool is_factored = symmetric && options_.diagonal == DiagonalKind::dilu;
    const std::int64_t halves = how.sweeps * std::int64_t{symmetric ? 2 : 1};
    const auto half_at = [&](std::int64_t index) {
      return how.direction == Direction::backward || (symmetric && index % 2 == 1) ? Part::upper
                                                                                   : Part::lower;
    };
    // One sweep from zero needs one vector, since its forward half leaves b - L x = D x / omega.
    if (needs_one_vector()) {
      const Arrays second = is_factored ? back_substitution(nullptr) : damped(nullptr, x_, 1);
      const Permute permute = symmetric && suits_permuting(second) ? Permute::within : Permute::apart;
      if (b_ == own_b_ && permute == Permute::apart) gather(steps, call_.b, x_);
      pass(steps, label_of(half_at(0), "zero_guess"), {half_at(0), true}, x_,
           damped(b_ == own_b_ ? x_ : b_, nullptr, 0), permute);
      if (symmetric) pass(steps, label_of(Part::upper), {Part::upper, true}, x_, second, permute);
      if (permute == Permute::apart) scatter(steps, x_, call_.x);
      return;
    }
    if (b_ == own_b_ && call_.leg != Leg::up) gather(steps, call_.b, own_b_);
    if (!from_zero) {
      if (call_.leg != Leg::up) gather(steps, call_.x.read_only(), x_);
      subtract_fixed(steps);
    } else if (halves == 0) {
      pass(steps, "KokkosSparse::gauss_seidel::clear", {Part::lower, false}, nullptr,
           {x_, nullptr, nullptr, 0, 0, nullptr});
    }
    // An undamped half from zero solves (D + L) x = b, and so leaves the residual -U x.
    const bool solves_exactly = from_zero && halves == 1 && omega_ == 1 && diagonal_.is_inverted &&
                                options_.kind != SmootherKind::two_stage;
    // The triangle whose product t has just been saved for, if any.
    std::optional<Part> saved;
    for (std::int64_t index = 0; index < halves; ++index) {
      const Part half = half_at(index);
      const bool zero = from_zero && index == 0;
      if (options_.kind == SmootherKind::two_stage) {
        two_stage_half(steps, half, zero);
        continue;
      }
      if (is_factored) {
        if (half == Part::lower) factored_sweep(steps, zero);
        continue;
      }
      if (!zero && !saved) subtract_opposite(steps, half);
      const bool saves = index + 1 < halves ? symmetric : call_.residual && !solves_exactly;
      Arrays arrays = damped(zero ? b_ : t_, zero ? nullptr : x_, 0);
      arrays.saved = saves ? t_ : nullptr;
      arrays.rhs = b_;
      pass(steps, label_of(half, zero ? "zero_guess" : nullptr), {half, true}, x_, arrays);
      saved = saves ? std::optional(half) : std::nullopt;
    }
    if (call_.leg != Leg::down) scatter(steps, x_, call_.x);
    if (!call_.residual) return;
    if (solves_exactly) {
      pass(steps, "KokkosSparse::gauss_seidel::residual", {opposite(half_at(0)), false}, x_,
           {t_, nullptr, nullptr, 0, 1, nullptr});
    } else {
      if (!saved) subtract_opposite(steps, Part::upper);
      finish_residual(steps, opposite(saved.value_or(Part::lower)));
    }
    scatter(steps, t_, *call_.residual);
  }

 private:
  const std::string& label_of(Part half, const char* option = nullptr) const {
    return label("KokkosSparse::gauss_seidel::PSGS", name_of(options_.kind), direction_of(half), option);
  }

  bool needs_one_vector() const {
    return call_.options.guess == Guess::zero && call_.options.sweeps == 1 && !call_.residual &&
           options_.kind != SmootherKind::two_stage;
  }

  /// That saves two launches, but scatters its accesses over the whole pass, so the vectors must stay in
  /// cache.
  bool suits_permuting(const Arrays& arrays) const {
    return parts_.visit([](const auto& triangles) {
      return std::decay_t<decltype(triangles)>::permutes_in_pass;
    }) && !schedule_.keeps_rows() &&
           is_simple(arrays) && schedule_.size * sizeof(Scalar) <= CudaConstants::bytes_permuted_in_pass;
  }

  bool is_simple(const Arrays& arrays) const {
    return options_.block_size == 1 && arrays.is_simple() && !diagonal_.skips_rows;
  }

  /// The caller's vectors stand in for work vectors, where they are laid out alike.
  void take_vectors_in_place() {
    if (needs_one_vector() && call_.b.row_stride == 1 && call_.x.row_stride == 1 &&
        call_.b.stride == call_.x.stride)
      stride_ = call_.x.stride;
    const auto fits = [&](const auto& given) {
      return given.row_stride == 1 && (count_ == 1 || given.stride == stride_);
    };
    if (fits(call_.x)) x_ = call_.x.data;
    if (fits(call_.b) && (parts_.fixed.empty() || call_.options.guess == Guess::zero)) b_ = call_.b.data;
    if (call_.residual && fits(*call_.residual)) t_ = call_.residual->data;
  }

  /// x <- (1 + extra) x + omega inverse (in - sum - D x), without D if the inverse is its own.
  Arrays damped(const Scalar* in, const Scalar* old, Real extra) const {
    const bool plain = diagonal_.is_inverted || old == nullptr;
    const Real keep = 1 + extra - (plain ? omega_ : 0);
    return {x_,
            in,
            keep == 0 ? nullptr : old,
            keep,
            omega_,
            diagonal_.inverses.data(),
            plain ? nullptr : diagonal_.blocks.data()};
  }

  /// x <- x + omega inverse (in - sum)
  Arrays back_substitution(const Scalar* in) const {
    return {x_, in, x_, 1, omega_, diagonal_.inverses.data()};
  }

  /// Both halves of DILU: x += (E + U)^-1 E (E + L)^-1 (b - A x), with E = d / omega. The forward half is the
  /// usual one. The backward half subtracts E^-1 U times the change in x, for which it needs U x from before.
  template <class Steps>
  void factored_sweep(Steps& steps, bool zero) const {
    if (!zero) subtract_opposite(steps, Part::lower);
    pass(steps, label_of(Part::lower, zero ? "zero_guess" : nullptr), {Part::lower, true}, x_,
         damped(zero ? b_ : t_, zero ? nullptr : x_, 0));
    if (!zero)
      pass(steps, label_of(Part::upper, "old_values"), {Part::upper, false}, nullptr,
           {t_, t_, b_, 1, -1, nullptr});
    pass(steps, label_of(Part::upper), {Part::upper, true}, x_, back_substitution(zero ? nullptr : t_));
  }

  /// x += h, where Jacobi iterations from zero give h for (D / omega + L) h = b - A x.
  template <class Steps>
  void two_stage_half(Steps& steps, Part half, bool zero) const {
    if (!zero) {
      subtract_opposite(steps, half);
      finish_residual(steps, half);
    }
    const auto gamma = static_cast<Real>(options_.inner_damping);
    const Scalar* h = nullptr;
    // Its passes are products. Only the rows of a diagonal block must go in order.
    for (int inner = 0; inner <= options_.inner_sweeps; ++inner) {
      Scalar* next =
          zero && inner == options_.inner_sweeps ? x_ : corrections_ + inner % 2 * stride_ * count_;
      pass(steps, label_of(half, zero ? "zero_guess" : nullptr), {half, options_.block_size > 1}, h,
           {next, zero ? b_ : t_, gamma == 1 ? nullptr : h, 1 - gamma, gamma * omega_,
            diagonal_.inverses.data()});
      h = next;
    }
    if (zero) return;
    transfer("KokkosSparse::gauss_seidel::add_correction", steps,
             Transfer<Scalar>{vectors(h), nullptr, vectors(x_), nullptr, schedule_.size, Arrival::added});
  }

  /// t = b - (the triangle that this half does not solve) x
  template <class Steps>
  void subtract_opposite(Steps& steps, Part half) const {
    pass(steps, label_of(half, "old_values"), {opposite(half), false}, x_, {t_, b_, nullptr, 0, 1, nullptr});
  }

  /// t -= (triangle + D) x
  template <class Steps>
  void finish_residual(Steps& steps, Part triangle) const {
    pass(steps, "KokkosSparse::gauss_seidel::residual", {triangle, false}, x_,
         {t_, t_, x_, 0, 1, nullptr, diagonal_.blocks.data()});
  }

  /// b -= (the fixed columns) times the caller's x
  template <class Steps>
  void subtract_fixed(Steps& steps) const {
    if (parts_.fixed.empty()) return;
    Vectors<Scalar> x = call_.x;
    if (x.row_stride != 1) {
      x = {packed_, x.rows, count_, 1, work_stride(x.rows)};
      transfer("KokkosSparse::gauss_seidel::pack", steps,
               Transfer<Scalar>{call_.x.read_only(), nullptr, x, nullptr, x.rows});
    }
    Arrays arrays{own_b_, b_, nullptr, 0, 1, nullptr};
    arrays.stride = stride_;
    const Relax<Scalar, Exact, false> formula(arrays);
    steps.run("KokkosSparse::gauss_seidel::fixed_columns",
              parts_.fixed.work(count_) + Work{schedule_.size * arrays.row_bytes(1, count_), 0},
              [&](auto& sequence) {
                launch_pass(sequence, parts_.fixed, unordered_schedule<Device>(schedule_.size),
                            {Part::fixed, false}, Operand<Scalar>{x.data, x.stride, count_, nullptr},
                            formula);
              });
  }

  /// Multiplies `operand`, which is zero if null, by a triangle, and relaxes each row.
  template <class Steps>
  void pass(Steps& steps, const std::string& name, Pass how, const Scalar* operand, Arrays arrays,
            [[maybe_unused]] Permute permute = Permute::apart) const {
    arrays.stride = stride_;
    const Operand<Scalar> x{operand, stride_, count_, segment_sums_};
    const int size = options_.block_size;
    const double rows = schedule_.size;
    parts_.visit([&](const auto& triangles) {
      const Work work = Work{rows * arrays.row_bytes(size, count_), rows * count_ * (2 * size + 2)} +
                        (triangles.work(how.part, count_) + Work{rows * count_ * sizeof(Scalar), 0}) *
                            (operand != nullptr ? 1 : 0);
      using Format = std::decay_t<decltype(triangles)>;
      steps.run(name, work, [&](auto& sequence) {
        if constexpr (Format::permutes_in_pass) {
          if (permute == Permute::within) {
            return launch_solve(
                sequence, triangles, how.part, x,
                RelaxPermuting<Scalar, Exact>{Relax<Scalar, Exact, true>(arrays), schedule_.rows.data(),
                                              how.is_backward() ? Vectors<const Scalar>{} : call_.b,
                                              how.is_backward() ? call_.x : Vectors<Scalar>{}});
          }
        }
        if (is_simple(arrays)) {
          launch_pass(sequence, triangles, schedule_, how, x, Relax<Scalar, Exact, true>(arrays));
        } else if (size == 1) {
          launch_pass(sequence, triangles, schedule_, how, x, Relax<Scalar, Exact, false>(arrays));
        } else if constexpr (Format::takes_blocks) {
          launch_pass(sequence, triangles, schedule_, how, x,
                      RelaxBlocks<Scalar, Exact>{arrays,
                                                 {},
                                                 schedule_.rows.data(),
                                                 schedule_.spans.data(),
                                                 schedule_.size,
                                                 size,
                                                 how.is_backward() ? 0 : size - 1,
                                                 remainders_});
        }
      });
    });
  }

  template <class T>
  Vectors<T> vectors(T* data) const {
    return {data, schedule_.size, count_, 1, stride_};
  }

  template <class Steps>
  void gather(Steps& steps, const Vectors<const Scalar>& from, Scalar* to) const {
    if (from.data == to) return;
    transfer("KokkosSparse::gauss_seidel::permute[in]", steps, schedule_.to_sweep_order(from, vectors(to)));
  }

  template <class Steps>
  void scatter(Steps& steps, const Scalar* from, const Vectors<Scalar>& to) const {
    if (from == to.data) return;
    transfer("KokkosSparse::gauss_seidel::permute[out]", steps, schedule_.to_given_order(vectors(from), to));
  }

  SmootherParts<Value, Device>& parts_;
  const GaussSeidelOptions& options_;
  const Schedule<Device>& schedule_;
  const Diagonal<Value, Device>& diagonal_;
  const SweepCall<Scalar>& call_;
  Real omega_;
  std::int64_t stride_;
  std::int64_t count_;
  Scalar* x_;
  Scalar* own_b_;
  const Scalar* b_;  // that, or the caller's
  Scalar* t_;
  Scalar* corrections_;  // two vectors, for the two-stage kind
  Scalar* remainders_;   // for blocks
  Scalar* segment_sums_;
  Scalar* packed_;
};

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
  if (parts_->schedule.size == 0 || call.b.count == 0) return;
  if (call.b.count > 1 &&
      parts_->visit([](const auto& triangles) { return triangles.takes_vectors_singly(); })) {
    for (std::int64_t j = 0; j < call.b.count; ++j) {
      apply<Scalar>(space,
                    {call.b.only(j), call.x.only(j),
                     call.residual ? std::optional(call.residual->only(j)) : std::nullopt, call.options});
    }
    return;
  }
  const Sweeps<Value, Scalar, Device> sweeps(space, *parts_, call);
  parts_->replays.run(space, sweeps.key(), [&](auto& steps) { sweeps.run(steps); });
}

#define KSPARSE_SMOOTHER(EXTERN, Value, Offset)                                                            \
  EXTERN template class SmootherEngine<PrecompiledCsr<Value, Offset>>;                                     \
  EXTERN template void SmootherEngine<PrecompiledCsr<Value, Offset>>::apply(const SpaceOf<DefaultDevice>&, \
                                                                            const SweepCall<Value>&);
KSPARSE_FOR_PRECOMPILED(KSPARSE_SMOOTHER, extern)

}  // namespace ksparse::detail
