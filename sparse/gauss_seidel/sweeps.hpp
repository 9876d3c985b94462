#pragma once

// One call of a smoother, as passes over its triangles. With A = L + D + U in sweep order, a forward half is
//   x <- (1 - omega) x + omega D^-1 (t - L x),  where t = b - U x from before it,
// and it leaves t = b - L x for the backward half. So a symmetric sweep reads each triangle once.

#include <ksparse/gauss_seidel/diagonal.hpp>
#include <ksparse/gauss_seidel/relax.hpp>
#include <ksparse/gauss_seidel/substitute.hpp>
#include <ksparse/gauss_seidel/triangles.hpp>
#include <ksparse/storage/product.hpp>
#include <ksparse/support/labels.hpp>

namespace ksparse::detail {

template <class Scalar>
struct SweepCall {
  Vectors<const Scalar> b;
  Vectors<Scalar> x;
  std::optional<Vectors<Scalar>> residual;
  SweepOptions options;
};

template <class Stored, class Value, class Scalar, class Device>
class Sweeps {
  using Space = SpaceOf<Device>;
  using Update = Relax<Scalar, DoubleOf<Value>>;
  using Real = RealOf<Scalar>;

 public:
  Sweeps(const Space& space, const GaussSeidelOptions& options, const Layout<Device>& layout,
         const Triangles<Stored, Device>& triangles, const Diagonal<Value, Device>& diagonal,
         const SweepCall<Scalar>& call, Scratch<Device>& scratch)
      : options_(options),
        layout_(layout),
        slicing_(layout.slicing),
        triangles_(triangles),
        diagonal_(diagonal),
        call_(call),
        omega_(static_cast<Real>(call.options.omega.value_or(options.omega))),
        stride_(work_stride(slicing_.positions)),
        count_(call.b.count) {
    // Every call of a width takes the same room, so that only the first allocates.
    const bool staged = options.kind == SmootherKind::two_stage;
    const std::int64_t vector = stride_ * count_;
    const std::int64_t sums = slicing_.whole.segments * count_;
    const std::int64_t packed =
        triangles.fixed.empty() || call.x.row_stride == 1 ? 0 : work_stride(call.x.rows) * count_;
    const int vectors = 3 + (options.block_size > 1 ? 1 : 0) + (staged ? 2 : 0);
    x_ = scratch.template reserve<Scalar>("KokkosSparse::gauss_seidel::work", space,
                                          vectors * vector + sums + packed);
    own_b_ = x_ + vector;
    b_ = own_b_;
    t_ = own_b_ + vector;
    corrections_ = t_ + vector;
    remainders_ = x_ + (vectors - 1) * vector;
    segment_sums_ = x_ + vectors * vector;
    packed_ = segment_sums_ + sums;
    if (layout.keeps_rows()) take_vectors_in_place();
  }

  /// All that the launches depend on, besides the smoother's own arrays.
  auto key() const {
    const SweepOptions& how = call_.options;
    return std::tuple(own_b_, call_.b, call_.x, call_.residual.value_or(Vectors<Scalar>{}), how.direction,
                      how.sweeps, how.guess, omega_, sizeof(Scalar), is_complex<Scalar>);
  }

  template <class Steps>
  void run(Steps& steps) const {
    const SweepOptions& how = call_.options;
    const bool symmetric = how.direction == Direction::symmetric;
    const bool from_zero = how.guess == Guess::zero;
    const std::int64_t halves = how.sweeps * std::int64_t{symmetric ? 2 : 1};
    const auto travel_of = [&](std::int64_t index) {
      return how.direction == Direction::backward || (symmetric && index % 2 == 1) ? Travel::backward
                                                                                   : Travel::forward;
    };
    if (needs_one_vector()) return precondition(steps, travel_of(0), symmetric);
    if (b_ == own_b_) gather(steps, call_.b, own_b_);
    if (!from_zero) {
      gather(steps, call_.x.read_only(), x_);
      subtract_fixed(steps);
    } else if (halves == 0) {
      pass(steps, "KokkosSparse::gauss_seidel::clear", Part::lower, nullptr,
           {x_, nullptr, nullptr, 0, 0, nullptr});
    }
    // The direction whose triangle t has just been saved for, if any.
    std::optional<Travel> saved;
    for (std::int64_t index = 0; index < halves; ++index) {
      const Travel travel = travel_of(index);
      const bool zero = from_zero && index == 0;
      if (options_.kind == SmootherKind::two_stage) {
        two_stage_half(steps, travel, zero);
        continue;
      }
      if (!zero && !saved) subtract_ahead(steps, travel);
      const bool saves = index + 1 < halves ? symmetric : call_.residual.has_value();
      Update update = damped(zero ? b_ : t_, zero ? nullptr : x_, 0);
      update.saved = saves ? t_ : nullptr;
      update.rhs = b_;
      sweep(steps, travel, zero ? "zero_guess" : nullptr, x_, update);
      saved = saves ? std::optional(travel) : std::nullopt;
    }
    scatter(steps, x_, call_.x);
    if (!call_.residual) return;
    if (!saved) subtract_ahead(steps, Travel::backward);
    finish_residual(steps, ahead(saved.value_or(Travel::forward)));
    scatter(steps, t_, *call_.residual);
  }

 private:
  bool needs_one_vector() const {
    return call_.options.guess == Guess::zero && call_.options.sweeps == 1 && !call_.residual &&
           options_.kind != SmootherKind::two_stage;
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
    if (fits(call_.b) && (triangles_.fixed.empty() || call_.options.guess == Guess::zero)) b_ = call_.b.data;
    if (call_.residual && fits(*call_.residual)) t_ = call_.residual->data;
  }

  /// One sweep from zero, in one vector. The forward half leaves b - L x = D x / omega, which needs no
  /// saving.
  template <class Steps>
  void precondition(Steps& steps, Travel first, bool symmetric) const {
    if (b_ == own_b_) gather(steps, call_.b, x_);
    sweep(steps, first, "zero_guess", x_, damped(b_ == own_b_ ? x_ : b_, nullptr, 0));
    if (symmetric) sweep(steps, Travel::backward, nullptr, x_, damped(nullptr, x_, 1));
    scatter(steps, x_, call_.x);
  }

  /// x <- (1 + extra) x + omega inverse (in - sum - D x), without D if the inverse is its own.
  Update damped(const Scalar* in, const Scalar* old, Real extra) const {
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

  /// x += h, where Jacobi iterations from zero give h for (D / omega + L) h = b - A x.
  template <class Steps>
  void two_stage_half(Steps& steps, Travel travel, bool zero) const {
    if (!zero) {
      subtract_ahead(steps, travel);
      finish_residual(steps, behind(travel));
    }
    const auto gamma = static_cast<Real>(options_.inner_damping);
    const Scalar* h = nullptr;
    for (int inner = 0; inner <= options_.inner_sweeps; ++inner) {
      Scalar* next =
          zero && inner == options_.inner_sweeps ? x_ : corrections_ + inner % 2 * stride_ * count_;
      sweep(steps, travel, zero ? "zero_guess" : nullptr, h,
            {next, zero ? b_ : t_, gamma == 1 ? nullptr : h, 1 - gamma, gamma * omega_,
             diagonal_.inverses.data()});
      h = next;
    }
    if (zero) return;
    transfer("KokkosSparse::gauss_seidel::add_correction", steps,
             Transfer<Scalar>{vectors(h), nullptr, vectors(x_), nullptr, slicing_.positions, Arrival::added});
  }

  /// t = b - (the triangle ahead) x
  template <class Steps>
  void subtract_ahead(Steps& steps, Travel travel) const {
    pass(steps,
         label("KokkosSparse::gauss_seidel::PSGS", name_of(options_.kind), name_of(travel), "old_values"),
         ahead(travel), x_, {t_, b_, nullptr, 0, 1, nullptr});
  }

  /// t -= (triangle + D) x
  template <class Steps>
  void finish_residual(Steps& steps, Part triangle) const {
    pass(steps, "KokkosSparse::gauss_seidel::residual", triangle, x_,
         {t_, t_, x_, 0, 1, nullptr, diagonal_.blocks.data()});
  }

  /// b -= (the fixed columns) times the caller's x
  template <class Steps>
  void subtract_fixed(Steps& steps) const {
    if (triangles_.fixed.empty()) return;
    Vectors<Scalar> x = call_.x;
    if (x.row_stride != 1) {
      x = {packed_, x.rows, count_, 1, work_stride(x.rows)};
      transfer("KokkosSparse::gauss_seidel::pack", steps,
               Transfer<Scalar>{call_.x.read_only(), nullptr, x, nullptr, x.rows});
    }
    launch(steps, "KokkosSparse::gauss_seidel::fixed_columns", Part::fixed, std::nullopt,
           {x.data, x.stride, count_, segment_sums_}, {own_b_, b_, nullptr, 0, 1, nullptr});
  }

  template <class Steps>
  void sweep(Steps& steps, Travel travel, const char* option, const Scalar* operand,
             const Update& update) const {
    launch(steps, label("KokkosSparse::gauss_seidel::PSGS", name_of(options_.kind), name_of(travel), option),
           behind(travel), travel, {operand, stride_, count_, segment_sums_}, update);
  }

  template <class Steps>
  void pass(Steps& steps, const std::string& name, Part part, const Scalar* operand,
            const Update& update) const {
    launch(steps, name, part, std::nullopt, {operand, stride_, count_, segment_sums_}, update);
  }

  /// Stage by stage in a direction, or all rows at once without one.
  template <class Steps>
  void launch(Steps& steps, const std::string& name, Part part, std::optional<Travel> travel,
              const Operand<Scalar>& operand, Update update) const {
    update.stride = stride_;
    update.count = count_;
    const int size = options_.block_size;
    const double rows = slicing_.positions;
    const Work work = Work{rows * update.row_bytes(size), rows * count_ * (2 * size + 2)} +
                      (triangles_.work(part, count_) + Work{rows * count_ * sizeof(Scalar), 0}) *
                          (operand.data != nullptr ? 1 : 0);
    const RelaxBlocks<Scalar, DoubleOf<Value>> blocks{
        update, triangles_.sliced(part).pattern.slices.data(), slicing_.rows.data(), slicing_.positions,
        size,   travel == Travel::backward ? 0 : size - 1,     remainders_};
    steps.run(name, work, [&](auto& sequence) {
      const auto run = [&](auto width) {
        constexpr int at_once = decltype(width)::value;
        if (size > 1)
          return triangles_.template launch<at_once>(sequence, part, slicing_, travel, operand, blocks);
        if (triangles_.is_striped(part) && needs_one_vector() && update.diagonal == nullptr) {
          const bool is_second = update.in == nullptr;
          return triangles_.template launch_striped<at_once>(
              sequence, part, slicing_, true, operand,
              Substitute<Scalar, DoubleOf<Value>>{x_, is_second ? x_ : update.in, update.inverse, update.keep,
                                                  omega_, is_second, stride_, count_});
        }
        triangles_.template launch<at_once>(sequence, part, slicing_, travel, operand, update);
      };
      count_ == 1 ? run(Int<1>()) : run(Int<vectors_at_once>());
    });
  }

  template <class T>
  Vectors<T> vectors(T* data) const {
    return {data, slicing_.positions, count_, 1, stride_};
  }

  template <class Steps>
  void gather(Steps& steps, const Vectors<const Scalar>& from, Scalar* to) const {
    if (from.data == to) return;
    transfer("KokkosSparse::gauss_seidel::permute[in]", steps, layout_.to_sweep_order(from, vectors(to)));
  }

  template <class Steps>
  void scatter(Steps& steps, const Scalar* from, const Vectors<Scalar>& to) const {
    if (from == to.data) return;
    transfer("KokkosSparse::gauss_seidel::permute[out]", steps, layout_.to_given_order(vectors(from), to));
  }

  const GaussSeidelOptions& options_;
  const Layout<Device>& layout_;
  const Slicing<Device>& slicing_;
  const Triangles<Stored, Device>& triangles_;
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

}  // namespace ksparse::detail
