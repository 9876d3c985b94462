#pragma once

// What a Chebyshev holds and does.

#include <ksparse/multigrid/operands.hpp>
#include <ksparse/multigrid/polynomial.hpp>
#include <ksparse/spmv/plan_engine.hpp>

namespace ksparse::detail {

/// A preconditioner's copy of its matrix's diagonal: row k's entry is at entries[positions[k]], or at
/// entries[k] if `positions` is null. Null entries are unknown.
template <class Value>
struct KeptDiagonal {
  Fingerprint matrix;
  const Value* entries;
  const int* positions;
};

template <class Value, class Device>
class ChebyshevEngine {
  using Space = SpaceOf<Device>;

 public:
  ChebyshevEngine(const Space& space, const GivenMatrix<Value>& a, const ChebyshevOptions& options);
  ~ChebyshevEngine();

  void update_values(const Space& space, const GivenMatrix<Value>& a);
  template <class Scalar>
  void apply(const Space& space, const Vectors<const Scalar>& b, const Vectors<Scalar>& x,
             const SweepOptions& options);

  const char* region() const { return region_.c_str(); }
  double largest_eigenvalue() const { return polynomial_.largest; }
  const StorageChoice& choice() const { return plan_->choice(); }
  KeptDiagonal<Value> diagonal() const { return {plan_->fingerprint(), vector(diagonal_vector), nullptr}; }
  std::size_t bytes() const { return plan_->bytes() + bytes_of(vectors_) + scratch_.bytes(); }

 private:
  enum { diagonal_vector, inverse_vector, sum_vector, iterate_vector, vector_count };
  Value* vector(int index) const { return vectors_.data() + index * work_stride(polynomial_.rows); }

  void take_values(const char* function, const Space& space, GivenMatrix<Value> a);
  Multiply<Value> product(const Space& space);

  ChebyshevOptions options_;
  std::string region_;
  std::optional<PlanEngine<LevelCsr<Value, Device>>> plan_;
  Polynomial<Value> polynomial_;
  Array<Value, Device> vectors_;
  Scratch<Device> scratch_;
};

template <class Value, class Device>
ChebyshevEngine<Value, Device>::ChebyshevEngine(const Space& space, const GivenMatrix<Value>& a,
                                                const ChebyshevOptions& options)
    : options_(options),
      region_(named_region(options.name)),
      polynomial_{options.degree, options.eigenvalue_ratio, options.largest_eigenvalue, a.pattern.rows} {
  require_valid(options);
  vectors_ = uninitialised<decltype(vectors_)>("KokkosSparse::chebyshev::vectors", space,
                                               vector_count * work_stride(polynomial_.rows));
  polynomial_.inverse = vector(inverse_vector);
  take_values("Chebyshev", space, a);
}

template <class Value, class Device>
ChebyshevEngine<Value, Device>::~ChebyshevEngine() = default;

template <class Value, class Device>
void ChebyshevEngine<Value, Device>::update_values(const Space& space, const GivenMatrix<Value>& a) {
  take_values("Chebyshev::update_values", space, a);
}

template <class Value, class Device>
void ChebyshevEngine<Value, Device>::take_values(const char* function, const Space& space,
                                                 GivenMatrix<Value> given) {
  constexpr int lanczos_steps = 20;
  const Fingerprint found =
      inspect_pattern(function, space, given.pattern, make_inspection_tally<Device>(space)).fingerprint;
  if (plan_) require_same_pattern(function, plan_->fingerprint(), found);
  const std::int64_t rows = polynomial_.rows;
  Workspace<Device> work(space, 4096 + 8 * rows * sizeof(Value));  // the survey's and Lanczos' vectors
  const BlockMatrix<Value> a = plain_rows(work, given);
  const RowSurvey<Value> survey = survey_rows(function, work, a);
  if (plan_) {
    plan_->update_values(space, as_csr(work, a));
  } else {
    plan_.emplace(space, as_csr(work, a), SpmvOptions{SpmvBackend::native, false, options_.storage});
  }
  copy_elements(space, vector(diagonal_vector), survey.diagonal, rows);
  copy_elements(space, vector(inverse_vector), survey.inverse, rows);
  if (options_.largest_eigenvalue > 0 || rows == 0) return;
  polynomial_.largest = bound_from_estimate(
      estimate_largest_eigenvalue(work, rows, survey, product(space), lanczos_steps), survey.largest_spread);
}

template <class Value, class Device>
Multiply<Value> ChebyshevEngine<Value, Device>::product(const Space& space) {
  return [this, &space](const Value* x, const RowUpdate<Value>& update) {
    const std::int64_t rows = polynomial_.rows;
    Value* sums = vector(sum_vector);
    plan_->apply(space, Operands<Value>{1, {x, rows, 1}, 0, {sums, rows, 1}, Mode::normal});
    update_rows<Space, Value>("KokkosSparse::chebyshev::step", space, rows, sums, update);
  };
}

template <class Value, class Device>
template <class Scalar>
void ChebyshevEngine<Value, Device>::apply(const Space& space, const Vectors<const Scalar>& b,
                                           const Vectors<Scalar>& x, const SweepOptions& options) {
  const auto improve = [&](const Value* own_b, Value* own_x, Guess guess) {
    Value* newest = own_x;
    Value* before = vector(iterate_vector);
    if (guess == Guess::zero && polynomial_.degree % 2 == 1) std::swap(newest, before);  // to end in x
    polynomial_.smooth(space, product(space), own_b, newest, before, guess);
    if (newest != own_x) copy_elements(space, own_x, newest, polynomial_.rows);
  };
  apply_by_columns<Value>("Chebyshev::apply", space, polynomial_.rows, b, x, options, scratch_, improve);
}

/// Instantiates an engine, with its apply on vectors of its own type. EXTERN is `extern` or empty.
#define KSPARSE_PRECONDITIONER(EXTERN, Engine, Value)                                     \
  EXTERN template class Engine<Value, DefaultDevice>;                                     \
  EXTERN template void Engine<Value, DefaultDevice>::apply(const SpaceOf<DefaultDevice>&, \
                                                           const Vectors<const Value>&,   \
                                                           const Vectors<Value>&, const SweepOptions&);
KSPARSE_PRECONDITIONER(extern, ChebyshevEngine, double)
KSPARSE_PRECONDITIONER(extern, ChebyshevEngine, Kokkos::complex<double>)

}  // namespace ksparse::detail
