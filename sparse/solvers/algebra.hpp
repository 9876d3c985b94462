#pragma once

// The solvers' work on single, contiguous vectors. Sums are made in double precision and in a fixed order.
// They queue up on the device, and collect() fetches them with one wait and one call of the caller's hook.

#include <ksparse/backend/sequence.hpp>
#include <ksparse/backend/sums.hpp>
#include <ksparse/solvers/options.hpp>
#include <ksparse/solvers/vector_kernels.hpp>
#include <ksparse/support/memory.hpp>
#include <ksparse/support/vectors.hpp>

#include <utility>

namespace ksparse::detail {

/// A sum or a factor on the host, whatever the vectors' type.
using Number = std::complex<double>;

/// fraction 2^exponent, which may be more or less than a double holds.
struct WideNorm {
  double fraction = 0;
  int exponent = 0;
  double value() const { return std::ldexp(fraction, exponent); }
};

template <class Scalar, class Device>
class Algebra {
  using Total = DoubleOf<Scalar>;
  using Space = SpaceOf<Device>;

 public:
  /// The most vectors in one call of `dot` or `add_basis`.
  static constexpr int batch = AddBasis<Scalar>::most;

  Algebra(const Space& space, std::int64_t rows, const SolveOptions& options)
      : space_(space),
        rows_(rows),
        options_(options),
        totals_(uninitialised<Array<Total, Device>>("KokkosSparse::solve::sums", space, 64 * batch)) {}

  /// y = alpha x + beta y. A zero factor leaves its vector unread.
  void add(Number alpha, const Scalar* x, Number beta, Scalar* y) const {
    combine<Space, Scalar>("KokkosSparse::solve::add", space_, narrow(alpha), {x, rows_, 1}, narrow(beta),
                           {y, rows_, 1});
  }
  void copy(const Scalar* x, Scalar* y) const { add(1, x, 0, y); }
  void scale(Number factor, Scalar* y) const { add(0, nullptr, factor, y); }

  /// y = scale (y + the sum of factors[i] times the vector at basis + i * stride)
  void add_basis(const Number* factors, int count, const Scalar* basis, std::int64_t stride, Scalar* y,
                 double scale = 1) const {
    AddBasis<Scalar> add{basis, stride, count, y, rows_, static_cast<RealOf<Scalar>>(scale), {}};
    for (int i = 0; i < count; ++i) add.factors[i] = narrow(factors[i]);
    launch_on_lanes("KokkosSparse::solve::add_basis", space_, divide_up(rows_, lane_count), add,
                    work(count + 2, 2 * std::int64_t{count}));
  }

  void fill_ones(Scalar* y) const { fill_random(0, y); }
  /// `seed` is positive.
  void fill_random(Count seed, Scalar* y) const {
    for_rows("KokkosSparse::solve::fill", FillVector<Scalar>{seed, y}, work(1, 0));
  }

  template <class Kernel>
  void for_rows(const std::string& label, const Kernel& kernel, const Work& traffic) const {
    announce(traffic);
    Kokkos::parallel_for(label, range(space_, rows_), kernel);
  }

  /// Queues left_i^H W^2 right for `count` vectors that are `stride` apart, where W holds the weights. With
  /// `second`, each is followed by left_i^H W^2 second.
  void dot(const Scalar* left, const Scalar* right, const RowWeights& weights = {}, std::int64_t count = 1,
           std::int64_t stride = 0, const Scalar* second = nullptr) {
    const DotTerm<Scalar> term{left, stride, right, second};
    const std::int64_t series = count * (second != nullptr ? 2 : 1);
    const std::int64_t vectors = count + (left != right ? 1 : 0);
    if (weights.sizes == nullptr)
      return queue("KokkosSparse::solve::dot", term, series, work(vectors, 2 * series));
    queue("KokkosSparse::solve::dot[weighted]", WeightedDotTerm<Scalar>{term, weights}, series,
          work(vectors + 1, 5 * series));
  }

  /// x += alpha p and r -= alpha q. Queues r^H W^2 r.
  void step(Number alpha, const Scalar* p, const Scalar* q, Scalar* x, Scalar* r, const RowWeights& weights) {
    if (weights.sizes == nullptr)
      return queue("KokkosSparse::solve::step", StepTerm<Scalar>{narrow(alpha), p, q, x, r}, 1, work(6, 6));
    add(alpha, p, 1, x);
    add(-alpha, q, 1, r);
    dot(r, r, weights);
  }

  void squares(const SquareTerm<Scalar>& term) {
    queue("KokkosSparse::solve::norm", term, term.series(), work(term.series(), 4 * term.series()));
  }

  /// The roots of the terms' series, in order. A sum that leaves the range is made again with a shift.
  /// Nothing may be queued.
  std::vector<WideNorm> norms(const std::vector<SquareTerm<Scalar>>& terms) {
    for (const auto& term : terms) squares(term);
    const std::vector<Number> sums = collect();
    std::vector<WideNorm> found;
    for (SquareTerm<Scalar> term : terms) {
      for (std::int64_t series = 0; series < term.series(); ++series) {
        double sum = sums[found.size()].real();
        const int exponent = sum > 1e290 ? 600 : sum < 1e-290 ? -600 : 0;
        if (exponent != 0) {
          term.shift = std::ldexp(1.0, -exponent);
          squares(term);
          sum = collect()[series].real();
        }
        found.push_back({std::sqrt(sum), exponent});
      }
    }
    return found;
  }

  /// Queues the sums of a term's series over the rows.
  template <class Term>
  void queue(const std::string& label, const Term& term, std::int64_t series, const Work& traffic) {
    if (queued_ + series > static_cast<std::int64_t>(totals_.size())) fetch();
    const std::int64_t run_length = Constants<Device>::rows_per_sum;
    const std::int64_t runs = divide_up(rows_, run_length);
    Total* partial = partial_.template reserve<Total>("KokkosSparse::solve::partial_sums", space_,
                                                      series_room(runs) * 2 * batch);
    Sequence<Space>::run(label, space_, traffic, [&](auto& sequence) {
      sequence.launch(runs * series, SumRuns<Total, Term>{term, rows_, run_length, series, partial});
      add_series<Space>(sequence, partial, runs, series,
                        KeepTotals<std::remove_pointer_t<decltype(partial)>>{totals_.data() + queued_});
    });
    queued_ += series;
  }

  /// The queued sums, in order.
  std::vector<Number> collect() {
    fetch();
    std::vector<Total> totals = std::exchange(fetched_, {});
    const auto count = static_cast<int>(totals.size() * sizeof(Total) / sizeof(double));
    if (options_.sum && count > 0) options_.sum(reinterpret_cast<double*>(totals.data()), count);
    std::vector<Number> sums;
    sums.reserve(totals.size());
    for (const Total& total : totals) sums.emplace_back(real_part(total), imaginary_part(total));
    return sums;
  }

  Work work(std::int64_t vectors, std::int64_t flops) const {
    return {static_cast<double>(rows_ * vectors * sizeof(Scalar)),
            static_cast<double>(rows_ * flops * (is_complex<Scalar> ? 4 : 1))};
  }

 private:
  static Scalar narrow(Number value) { return from_parts<Scalar>(value.real(), value.imag()); }

  void fetch() {
    const std::vector<Total> totals = to_host<Device>(space_, totals_.data(), std::exchange(queued_, 0));
    fetched_.insert(fetched_.end(), totals.begin(), totals.end());
  }

  const Space& space_;
  std::int64_t rows_;
  const SolveOptions& options_;
  Array<Total, Device> totals_;
  Scratch<Device> partial_;
  std::int64_t queued_ = 0;
  std::vector<Total> fetched_;
};

}  // namespace ksparse::detail
