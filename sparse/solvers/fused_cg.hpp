#pragma once

// CG for a plan and a smoother that hold the same matrix. The sweeps then do the product too
// (fused_updates.hpp), and the vectors stay in sweep order through a cycle.

#include <ksparse/gauss_seidel/sweeps.hpp>
#include <ksparse/solvers/fused_updates.hpp>

#include <array>

namespace ksparse::detail {

template <class Value, class Device>
bool can_fuse(const Fingerprint& a, const SmootherParts<Value, Device>& smoother) {
  return a.same_matrix(smoother.fingerprint) && a.rows == a.cols && a.rows > 0 &&
         smoother.schedule.has_all_rows() && smoother.options.kind != SmootherKind::two_stage &&
         smoother.options.block_size == 1 && !smoother.is_single() && !smoother.diagonal.skips_rows;
}

/// Takes a smoother's work memory away for a while, so that `on_iteration` may apply the smoother.
template <class Device>
class ScratchLoan {
 public:
  explicit ScratchLoan(Scratch<Device>& owner) : owner_(owner), held_(std::exchange(owner, {})) {}
  ~ScratchLoan() { owner_ = held_; }
  ScratchLoan(const ScratchLoan&) = delete;
  ScratchLoan& operator=(const ScratchLoan&) = delete;

 private:
  Scratch<Device>& owner_;
  Scratch<Device> held_;
};

template <class Value, class Scalar, class Device>
class FusedCg {
  using Space = SpaceOf<Device>;
  using Exact = DoubleOf<Value>;

 public:
  FusedCg(const Space& space, SmootherParts<Value, Device>& smoother)
      : space_(space),
        smoother_(smoother),
        schedule_(smoother.schedule),
        stride_(work_stride(schedule_.size)) {
    const std::int64_t terms = std::visit(
        [&](const auto& triangles) { return triangles.partial_dots(schedule_); }, smoother.triangles);
    const std::int64_t scalars = 5 * stride_ + work_stride(2 * schedule_.whole.segments);
    const std::int64_t partial_sums = 2 * series_room(terms);
    auto* work = reinterpret_cast<Scalar*>(smoother.scratch.template reserve<char>(
        "KokkosSparse::gauss_seidel::work", space,
        scalars * sizeof(Scalar) + partial_sums * sizeof(double) + sizeof(FusedSums)));
    auto* partial = reinterpret_cast<double*>(work + scalars);
    sums_ = reinterpret_cast<FusedSums*>(partial + partial_sums);
    segment_sums_ = work + 5 * stride_;
    smoother.visit([&](auto& triangles) { triangles.template prepare<Scalar>(space); });
    if (!smoother.news) smoother.news.emplace(space);
    const auto& diagonal = smoother.diagonal;
    vectors_ = {work,
                work + stride_,
                work + 2 * stride_,
                work + 3 * stride_,
                work + 4 * stride_,
                diagonal.inverses.data(),
                diagonal.is_inverted ? nullptr : diagonal.blocks.data(),
                static_cast<RealOf<Scalar>>(smoother.options.omega),
                sums_,
                {partial, terms}};
  }

  void run_cycle(Solve<Scalar, Device>& solve) {
    const Region named(smoother_.region.c_str());
    const ScratchLoan loan(smoother_.scratch);
    const std::int64_t rows = solve.rows;
    Steps<Space> direct{space_};
    for (Scalar* vector : std::array{vectors_.p, vectors_.w, vectors_.x}) solve.algebra.scale(0, vector);
    transfer("KokkosSparse::gauss_seidel::permute[in]", direct,
             schedule_.template to_sweep_order<Scalar>({solve.r(), rows, 1}, {vectors_.r, rows, 1}));
    // A forward half along p = 0 gives the first u and rho.
    copy_to_device<Device>(space_, sums_, std::vector<FusedSums>{{1, 1, 0}});
    forward(direct);
    const auto replay = [&](Part part) {
      smoother_.replays.run(space_, std::tuple(vectors_.p, part, sizeof(Scalar), is_complex<Scalar>),
                            [&](auto& steps) { part == Part::lower ? forward(steps) : backward(steps); });
    };
    // A backward half changes neither x nor r. So CUDA starts the next one while the host judges an
    // iteration.
    if (is_cuda<Device>) replay(Part::upper);
    do {
      if (!is_cuda<Device>) replay(Part::upper);
      replay(Part::lower);
      smoother_.news->post(space_);
      if (is_cuda<Device>) replay(Part::upper);
      const IterationNews news = smoother_.news->collect();
      if (!is_cg_step(news.alpha)) {
        solve.progress.break_down(0);
        break;
      }
      solve.progress.estimate(0, solve.relative(0, news.square));
      if (news.beta < 0) solve.progress.break_down(0);
    } while (solve.progress.end_iteration());
    auto add = schedule_.template to_given_order<Scalar>({vectors_.x, rows, 1}, {solve.x(), rows, 1});
    add.arrival = Arrival::added;
    transfer("KokkosSparse::gauss_seidel::permute[out]", direct, add);
  }

 private:
  template <class Steps>
  void backward(Steps& steps) const {
    half(steps, Part::upper, FusedBackward<Scalar, Exact>{vectors_}, 5, FinishBackward{sums_});
  }

  template <class Steps>
  void forward(Steps& steps) const {
    half(steps, Part::lower, FusedForward<Scalar, Exact>{vectors_}, 9,
         FinishForward{sums_, smoother_.news->data()});
  }

  template <class Steps, class Formula, class Finish>
  void half(Steps& steps, Part part, const Formula& formula, int vector_passes, const Finish& finish) const {
    constexpr int width = Formula::known + 1;
    const double rows = schedule_.size;
    std::visit(
        [&](const auto& triangles) {
          steps.run(label("KokkosSparse::gauss_seidel::PSGS", name_of(smoother_.options.kind),
                          direction_of(part), "fused_cg"),
                    triangles.work(part, width) +
                        Work{rows * (vector_passes * sizeof(Scalar) + sizeof(Exact)), rows * 7 * width},
                    [&](auto& sequence) {
                      launch_pass(sequence, triangles, schedule_, {part, true},
                                  Operand<Scalar>{vectors_.p, stride_, width, segment_sums_}, formula);
                      add_series<Space>(sequence, formula.partial.sums, formula.partial.length, Formula::dots,
                                        finish);
                    });
        },
        smoother_.triangles);
  }

  const Space& space_;
  SmootherParts<Value, Device>& smoother_;
  const Schedule<Device>& schedule_;
  std::int64_t stride_;
  FusedVectors<Scalar, Exact> vectors_;
  FusedSums* sums_;
  Scalar* segment_sums_;
};

template <class Value, class Scalar, class Device>
SolveReport solve_by_fused_cg(const System<Scalar, Device>& system, SmootherParts<Value, Device>& smoother) {
  return solve_in_cycles<Scalar, Device>(Method::cg, system, [&](Solve<Scalar, Device>& solve) {
    // The sweeps sum the residual's squares without weights.
    if (solve.weights(0).sizes != nullptr) return run_cg_cycle(solve);
    FusedCg<Value, Scalar, Device>(system.space, smoother).run_cycle(solve);
  });
}

}  // namespace ksparse::detail
