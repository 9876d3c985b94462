#pragma once

// The solvers' work on single, contiguous vectors. Sums are made in double precision and in a fixed order.
// They queue up on the device, and collect() fetches them with one wait and one call of the caller's hook.

#include <ksparse/backend/sequence.hpp>
#include <ksparse/backend/sums.hpp>
#include <ksparse/solvers/options.hpp>
#include <ksparse/support/memory.hpp>
#include <ksparse/support/vectors.hpp>

#include <utility>

namespace ksparse::detail {

/// partial[series * runs + run] = the sum of term(k, series) over a run of rows.
template <class Total, class Term>
struct SumRuns {
  Term term;
  std::int64_t rows;
  std::int64_t run_length;
  std::int64_t series;
  Total* partial;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    const std::int64_t run = item / series;
    const std::int64_t own = item % series;
    const Total sum = sum_over<Total>(lanes, run * run_length, lesser(rows, (run + 1) * run_length),
                                      [own, of = term](std::int64_t k) { return of(k, own); });
    if (lanes.leads()) partial[own * divide_up(rows, run_length) + run] = sum;
  }
};

template <class Scalar>
struct DotTerm {
  const Scalar* left;
  std::int64_t stride;
  const Scalar* right;
  KOKKOS_FORCEINLINE_FUNCTION DoubleOf<Scalar> operator()(std::int64_t k, std::int64_t series) const {
    return conjugate(convert<DoubleOf<Scalar>>(left[series * stride + k])) *
           convert<DoubleOf<Scalar>>(right[k]);
  }
};

template <class Scalar>
struct MagnitudeTerm {
  Vectors<const Scalar> x;
  KOKKOS_FORCEINLINE_FUNCTION DoubleOf<Scalar> operator()(std::int64_t k, std::int64_t series) const {
    return magnitude(x(k, series));
  }
};

template <class Scalar>
struct StepTerm {
  RealOf<Scalar> alpha;
  const Scalar* p;
  const Scalar* q;
  Scalar* x;
  Scalar* r;
  KOKKOS_FORCEINLINE_FUNCTION DoubleOf<Scalar> operator()(std::int64_t k, std::int64_t) const {
    const Scalar residual = r[k] - alpha * q[k];
    x[k] += alpha * p[k];
    r[k] = residual;
    return real_product(residual, residual);
  }
};

template <class Scalar>
struct AddBasis {
  static constexpr int most = 16;
  const Scalar* basis;
  std::int64_t stride;
  int count;
  Scalar* y;
  Scalar factors[most];
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t k) const {
    Scalar sum = y[k];
    for (int i = 0; i < count; ++i) sum += factors[i] * basis[i * stride + k];
    y[k] = sum;
  }
};

template <class Scalar, class Device>
class Algebra {
 public:
  using Total = DoubleOf<Scalar>;
  using Space = SpaceOf<Device>;

  /// `most_sums` may be queued at a time.
  Algebra(const Space& space, std::int64_t rows, std::int64_t most_sums, const SolveOptions& options)
      : space_(space),
        rows_(rows),
        options_(options),
        totals_(uninitialised<Array<Total, Device>>("KokkosSparse::solve::sums", space, most_sums)) {}

  /// y = alpha x + beta y. A zero factor leaves its vector unread.
  void add(Scalar alpha, const Scalar* x, Scalar beta, Scalar* y) const {
    combine<Space, Scalar>("KokkosSparse::solve::add", space_, alpha, {x, rows_, 1}, beta, {y, rows_, 1});
  }

  /// y += the sum of factors[i] times the vector at basis + i * stride
  void add_basis(const std::vector<Total>& factors, const Scalar* basis, std::int64_t stride,
                 Scalar* y) const {
    for (std::size_t first = 0; first < factors.size(); first += AddBasis<Scalar>::most) {
      const auto count =
          static_cast<int>(lesser<std::size_t>(AddBasis<Scalar>::most, factors.size() - first));
      AddBasis<Scalar> add{basis + first * stride, stride, count, y, {}};
      for (int i = 0; i < count; ++i) add.factors[i] = convert<Scalar>(factors[first + i]);
      announce(work(count + 2, 2 * count));
      Kokkos::parallel_for("KokkosSparse::solve::add_basis", range(space_, rows_), add);
    }
  }

  /// Queues left_i^H right for `count` vectors that are `stride` apart.
  void dot(const Scalar* left, const Scalar* right, std::int64_t count = 1, std::int64_t stride = 0) {
    queue("KokkosSparse::solve::dot", DotTerm<Scalar>{left, stride, right}, count,
          work(count + (left != right ? 1 : 0), 2 * count));
  }

  /// Queues each vector's 1-norm.
  void add_magnitudes(const Vectors<const Scalar>& x) {
    queue("KokkosSparse::solve::norm", MagnitudeTerm<Scalar>{x}, x.count, work(x.count, x.count));
  }

  /// x += alpha p and r -= alpha q. Queues r^H r.
  void step(double alpha, const Scalar* p, const Scalar* q, Scalar* x, Scalar* r) {
    queue("KokkosSparse::solve::step", StepTerm<Scalar>{static_cast<RealOf<Scalar>>(alpha), p, q, x, r}, 1,
          work(6, 6));
  }

  /// The queued sums, in order.
  std::vector<Total> collect() {
    std::vector<Total> sums = to_host<Device>(space_, totals_.data(), std::exchange(queued_, 0));
    const auto count = static_cast<int>(sums.size() * sizeof(Total) / sizeof(double));
    if (options_.sum && count > 0) options_.sum(reinterpret_cast<double*>(sums.data()), count);
    return sums;
  }

 private:
  Work work(std::int64_t vectors, std::int64_t flops) const {
    return {static_cast<double>(rows_ * vectors * sizeof(Scalar)),
            static_cast<double>(rows_ * flops * (is_complex<Scalar> ? 4 : 1))};
  }

  template <class Term>
  void queue(const std::string& label, const Term& term, std::int64_t series, const Work& traffic) {
    const std::int64_t run_length = Constants<Device>::rows_per_sum;
    const std::int64_t runs = divide_up(rows_, run_length);
    Total* partial = partial_.template reserve<Total>("KokkosSparse::solve::partial_sums", space_,
                                                      series_room(runs) * totals_.size());
    Sequence<Space>::run(label, space_, traffic, [&](auto& sequence) {
      sequence.launch(runs * series, SumRuns<Total, Term>{term, rows_, run_length, series, partial});
      add_series<Space>(sequence, partial, runs, series,
                        KeepTotals<std::remove_pointer_t<decltype(partial)>>{totals_.data() + queued_});
    });
    queued_ += series;
  }

  const Space& space_;
  std::int64_t rows_;
  const SolveOptions& options_;
  Array<Total, Device> totals_;
  Scratch<Device> partial_;
  std::int64_t queued_ = 0;
};

}  // namespace ksparse::detail
