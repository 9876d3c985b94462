#pragma once

// What a level keeps, and its two legs of a V-cycle.

#include <ksparse/gauss_seidel/sweeps.hpp>
#include <ksparse/multigrid/chebyshev_engine.hpp>
#include <ksparse/multigrid/coarsening.hpp>
#include <ksparse/multigrid/direct.hpp>

namespace ksparse::detail {

enum class LevelMethod { gauss_seidel, symmetric_gauss_seidel, chebyshev, jacobi, direct };

constexpr bool is_sweep(LevelMethod method) {
  return method == LevelMethod::gauss_seidel || method == LevelMethod::symmetric_gauss_seidel;
}

/// All that decides how a level is stored. New values for which it is the same are copied in place.
struct LevelForm {
  LevelMethod method;
  bool is_single;
  bool has_divisors;

  bool operator==(const LevelForm& other) const {
    return method == other.method && is_single == other.is_single && has_divisors == other.has_divisors;
  }
};

template <class Value, class Device>
class Level {
  using Space = SpaceOf<Device>;
  using Smoother = SmootherEngine<LevelCsr<Value, Device>>;

 public:
  /// `csr` is the level's matrix, which only Gauss-Seidel needs. The finest level's pattern is copied, and
  /// the others' are borrowed.
  Level(const Space& space, Arena<Device>& arena, const LevelValues<Value>& values,
        const LevelCsr<Value, Device>& csr, LevelForm form, int degree)
      : form_(form),
        rows_(values.a.point_rows()),
        entries_(values.scales == nullptr ? csr.entries : values.a.point_entries()),
        block_size_(values.a.height),
        is_last_(values.p.values == nullptr) {
    const std::size_t taken = arena.bytes_taken();
    const auto take_vector = [&] { return arena.template take<Value>(space, rows_); };
    const bool is_finest = values.scales == nullptr;
    if (!is_finest) b = take_vector();
    if (!is_finest) x = take_vector();
    if (!is_last_) {
      residual_ = take_vector();
      p_ = {space, arena, values.p, form.is_single};
      r_ = {space, arena, values.r, form.is_single};
    }
    if (is_sweep(form.method)) {
      set_up_sweeps(space, csr, values);
    } else if (form.method == LevelMethod::direct) {
      const auto order = static_cast<int>(rows_);
      a_ = {space, arena, {dense_pattern(space, arena, order), order, 1, values.dense_inverse}, false};
    } else {
      BlockMatrix<Value> a = values.a;
      if (is_finest) {
        diagonal_ = take_vector();
        a.offsets = copy_of(space, arena, a.offsets, a.rows + 1LL);
        a.columns = copy_of(space, arena, a.columns, a.entries);
      }
      a_ = {space, arena, a, form.is_single};
      polynomial_ = form.method == LevelMethod::jacobi
                        ? Polynomial<Value>{jacobi_steps, 1, 1 / jacobi_damping, rows_, take_vector()}
                        : Polynomial<Value>{degree, eigenvalue_ratio, 0, rows_, take_vector()};
      other_x_ = take_vector();
      copy_diagonal(space, values);
    }
    bytes_ = arena.bytes_taken() - taken;
  }

  void update_values(const Space& space, const LevelValues<Value>& values,
                     const LevelCsr<Value, Device>& csr) {
    if (!is_last_) {
      p_.copy_values(space, values.p.values);
      r_.copy_values(space, values.r.values);
    }
    if (smoother_) return smoother_->update_values(space, csr, divisors_of(values));
    if (form_.method == LevelMethod::direct) return a_.copy_values(space, values.dense_inverse);
    a_.copy_values(space, values.a.values);
    copy_diagonal(space, values);
  }

  /// Smooths, and restricts the residual into `coarse_b`. Until up(), `own_x` need not hold the iterate.
  void down(const Space& space, const Value* own_b, Value* own_x, Guess guess, Value* coarse_b) {
    if (smoother_) {
      sweep(space, own_b, own_x, guess, Leg::down);
    } else {
      Value* before = other_x_;
      polynomial_.smooth(space, product(space), own_b, own_x, before, guess);
      a_.multiply("KokkosSparse::multigrid::residual", space, own_x, {residual_, 1, own_b});
    }
    r_.multiply("KokkosSparse::multigrid::restrict", space, residual_, {coarse_b});
  }

  /// Adds the correction, and smooths with the adjoint of down()'s smoother.
  void up(const Space& space, const Value* own_b, Value* own_x, const Value* coarse_x) {
    Value* before = other_x_;
    if (!smoother_ && polynomial_.degree % 2 == 1) std::swap(own_x, before);
    const PendingX<Value> pending =
        smoother_ ? smoother_->pending_x(space, own_x) : PendingX<Value>{own_x, nullptr};
    p_.multiply("KokkosSparse::multigrid::prolong", space, coarse_x,
                {pending.data, -1, nullptr, 1, pending.positions});
    smoother_ ? sweep(space, own_b, own_x, Guess::given, Leg::up)
              : polynomial_.smooth(space, product(space), own_b, own_x, before, Guess::given);
  }

  /// The last level's whole work.
  void solve(const Space& space, const Value* own_b, Value* own_x, Guess guess) {
    if (form_.method == LevelMethod::direct)
      return a_.multiply("KokkosSparse::multigrid::direct[solve]", space, own_b, {own_x});
    if (smoother_) return sweep(space, own_b, own_x, guess, Leg::none);
    Value* before = other_x_;
    for (const Guess start : {guess, Guess::given})
      polynomial_.smooth(space, product(space), own_b, own_x, before, start);
  }

  LevelForm form() const { return form_; }

  /// Of the finest level, whose matrix has this fingerprint unless a smoother knows better.
  KeptDiagonal<Value> diagonal(const Fingerprint& matrix) const {
    if (!smoother_) return {matrix, diagonal_, nullptr};
    const auto& parts = smoother_->parts();
    return {parts.fingerprint, parts.diagonal.blocks.data(), data_or_null(parts.schedule.positions)};
  }

  std::size_t smoother_bytes() const { return smoother_ ? smoother_->bytes() : 0; }

  LevelSummary summary() const {
    constexpr const char* names[] = {"gauss-seidel", "symmetric-gauss-seidel", "chebyshev", "jacobi",
                                     "direct"};
    const bool is_direct = form_.method == LevelMethod::direct;
    return {rows_,
            entries_,
            block_size_,
            names[static_cast<int>(form_.method)],
            smoother_   ? to_string(smoother_->parts().choice.kind)
            : is_direct ? "dense"
                        : "csr",
            bytes_ + smoother_bytes()};
  }

  Value* b = nullptr;  // a coarse level's own vectors
  Value* x = nullptr;

 private:
  static constexpr double eigenvalue_ratio = 8;  // the coarse levels take the eigenvalues below that
  static constexpr int jacobi_steps = 3;         // which save about as many iterations as a symmetric sweep
  static constexpr double jacobi_damping = 0.85;

  template <class T>
  static const T* copy_of(const Space& space, Arena<Device>& arena, const T* from, std::int64_t count) {
    T* copy = arena.template take<T>(space, count);
    copy_elements(space, copy, from, count);
    return copy;
  }

  typename Smoother::OwnDiagonal divisors_of(const LevelValues<Value>& values) const {
    if (values.divisors == nullptr) return std::nullopt;
    return Vectors<const Value>{values.divisors, rows_, 1};
  }

  void set_up_sweeps(const Space& space, const LevelCsr<Value, Device>& csr,
                     const LevelValues<Value>& values) {
    GaussSeidelOptions options;
    options.precision = form_.is_single ? Precision::single : Precision::matrix;
    smoother_ = std::make_unique<Smoother>(space, csr, 1, options, divisors_of(values), SingleRange::checked);
    // Preparing a call allocates its work vectors, so that no cycle has to.
    const SweepCall<Value> call{{nullptr, rows_, 1}, {nullptr, rows_, 1}, std::nullopt, {}};
    const Sweeps<Value, Value, Device> prepared(space, smoother_->parts(), call);
  }

  void copy_diagonal(const Space& space, const LevelValues<Value>& values) {
    if (form_.method == LevelMethod::jacobi)
      return invert_dominant_diagonal(space, values.rows, rows_, polynomial_.inverse);
    copy_elements(space, polynomial_.inverse, values.rows.inverse, rows_);
    if (diagonal_ != nullptr) copy_elements(space, diagonal_, values.rows.diagonal, rows_);
    polynomial_.largest = bound_from_estimate(values.largest_eigenvalue, values.rows.largest_spread);
  }

  void sweep(const Space& space, const Value* own_b, Value* own_x, Guess guess, Leg leg) {
    const Direction direction = form_.method == LevelMethod::symmetric_gauss_seidel || leg == Leg::none
                                    ? Direction::symmetric
                                : leg == Leg::down ? Direction::forward
                                                   : Direction::backward;
    SweepCall<Value> call{{own_b, rows_, 1}, {own_x, rows_, 1}, std::nullopt, {direction, 1, guess, {}}, leg};
    if (leg == Leg::down) call.residual = Vectors<Value>{residual_, rows_, 1};
    smoother_->apply(space, call);
  }

  Multiply<Value> product(const Space& space) const {
    return [this, &space](const Value* operand, const RowUpdate<Value>& update) {
      a_.multiply(form_.method == LevelMethod::jacobi ? "KokkosSparse::multigrid::jacobi"
                                                      : "KokkosSparse::chebyshev::step",
                  space, operand, update);
    };
  }

  LevelForm form_;
  std::int64_t rows_;
  std::int64_t entries_;
  int block_size_;
  bool is_last_;
  std::size_t bytes_;  // in the arena
  StoredMatrix<Value> p_;
  StoredMatrix<Value> r_;
  Value* residual_ = nullptr;
  std::unique_ptr<Smoother> smoother_;
  StoredMatrix<Value> a_;  // for the polynomial, or the dense inverse
  Polynomial<Value> polynomial_;
  Value* other_x_ = nullptr;
  Value* diagonal_ = nullptr;
};

}  // namespace ksparse::detail
