#pragma once

// CG for a plan and a smoother that hold the same matrix. The sweeps then do the product too
// (fused_updates.hpp), and the vectors stay in sweep order through a cycle.

#include <ksparse/gauss_seidel/engine.hpp>
#include <ksparse/solvers/fused_updates.hpp>

#include <array>

namespace ksparse::detail {

template <class Value, class Device>
bool can_fuse(const Fingerprint& a, const SmootherParts<Value, Device>& smoother) {
  return a.same_matrix(smoother.fingerprint) && a.rows == a.cols && a.rows > 0 &&
         smoother.layout.has_all_rows() && smoother.options.kind != SmootherKind::two_stage &&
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
        slicing_(smoother.layout.slicing),
        stride_(work_stride(slicing_.positions)) {
    const std::int64_t scalars = 5 * stride_ + work_stride(2 * slicing_.whole.segments);
    const std::int64_t partial_sums = 2 * series_room(slicing_.slices);
    auto* work = reinterpret_cast<Scalar*>(smoother.scratch.template reserve<char>(
        "KokkosSparse::gauss_seidel::work", space,
        scalars * sizeof(Scalar) + partial_sums * sizeof(double) + sizeof(FusedSums)));
    auto* partial = reinterpret_cast<double*>(work + scalars);
    sums_ = reinterpret_cast<FusedSums*>(partial + partial_sums);
    segment_sums_ = work + 5 * stride_;
    if (!smoother.news) smoother.news.emplace();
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
                partial,
                slicing_.slices};
  }

  void run_cycle(Solve<Scalar, Device>& solve) {
    const ScratchLoan loan(smoother_.scratch);
    const std::int64_t rows = solve.rows;
    Steps<Space> direct{space_};
    for (Scalar* vector : std::array{vectors_.p, vectors_.w, vectors_.x}) solve.algebra.scale(0, vector);
    transfer("KokkosSparse::gauss_seidel::permute[in]", direct,
             smoother_.layout.template to_sweep_order<Scalar>({solve.r(), rows, 1}, {vectors_.r, rows, 1}));
    // A forward half along p = 0 gives the first u and rho.
    copy_to_device<Device>(space_, sums_, std::vector<FusedSums>{{1, 1, 0}});
    forward(direct);
    const auto replay = [&](Travel travel) {
      smoother_.replays.run(
          space_, std::tuple(vectors_.p, travel, sizeof(Scalar), is_complex<Scalar>),
          [&](auto& steps) { travel == Travel::forward ? forward(steps) : backward(steps); });
    };
    // A backward half changes neither x nor r. So a GPU starts the next one while the host judges an
    // iteration.
    if (is_gpu<Device>) replay(Travel::backward);
    do {
      if (!is_gpu<Device>) replay(Travel::backward);
      replay(Travel::forward);
      smoother_.news->post(space_);
      if (is_gpu<Device>) replay(Travel::backward);
      const IterationNews news = smoother_.news->collect();
      if (!is_cg_step(news.alpha)) {
        solve.progress.break_down(0);
        break;
      }
      solve.progress.estimate(0, solve.relative(0, news.square));
      if (news.beta < 0) solve.progress.break_down(0);
    } while (solve.progress.end_iteration());
    auto add = smoother_.layout.template to_given_order<Scalar>({vectors_.x, rows, 1}, {solve.x(), rows, 1});
    add.arrival = Arrival::added;
    transfer("KokkosSparse::gauss_seidel::permute[out]", direct, add);
  }

 private:
  template <class Steps>
  void backward(Steps& steps) const {
    half<1>(steps, Travel::backward, FusedBackward<Scalar, Exact>{vectors_}, 5, FinishBackward{sums_});
  }

  template <class Steps>
  void forward(Steps& steps) const {
    half<2>(steps, Travel::forward, FusedForward<Scalar, Exact>{vectors_}, 9,
            FinishForward{sums_, smoother_.news->data()});
  }

  /// Multiplies `Width` vectors, and makes as many sums.
  template <int Width, class Steps, class Update, class Finish>
  void half(Steps& steps, Travel travel, const Update& update, int vector_passes,
            const Finish& finish) const {
    const double rows = slicing_.positions;
    steps.run(label("KokkosSparse::gauss_seidel::PSGS", name_of(smoother_.options.kind), name_of(travel),
                    "fused_cg"),
              smoother_.triangles.work(behind(travel), Width) +
                  Work{rows * (vector_passes * sizeof(Scalar) + sizeof(Exact)), rows * 7 * Width},
              [&](auto& sequence) {
                smoother_.triangles.template launch<Width>(
                    sequence, behind(travel), slicing_, travel,
                    Operand<Scalar>{vectors_.p, stride_, Width, segment_sums_}, update);
                add_series<Space>(sequence, vectors_.partial, slicing_.slices, Width, finish);
              });
  }

  const Space& space_;
  SmootherParts<Value, Device>& smoother_;
  const Slicing<Device>& slicing_;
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
