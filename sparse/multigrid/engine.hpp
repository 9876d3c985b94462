#pragma once

// A Multigrid's set-up and its cycle. All levels' numbers are first made in temporary memory, and only then
// stored, so that a refusal changes nothing.

#include <ksparse/multigrid/level.hpp>
#include <ksparse/multigrid/nodes.hpp>

namespace ksparse::detail {

template <class Value, class Device>
class MultigridEngine {
  using Space = SpaceOf<Device>;

 public:
  MultigridEngine(const Space& space, const GivenMatrix<Value>& a, int own_block_size,
                  const MultigridOptions& options);
  ~MultigridEngine();

  void update_values(const Space& space, const GivenMatrix<Value>& a);
  template <class Scalar>
  void apply(const Space& space, const Vectors<const Scalar>& b, const Vectors<Scalar>& x,
             const SweepOptions& options);

  const char* region() const { return region_.c_str(); }
  KeptDiagonal<Value> diagonal() const;
  MultigridSummary summary() const;

 private:
  enum class Patterns { find, keep };
  // Each doubles the visits to all coarser levels, and a GPU spends on a small level more than its share.
  static constexpr int most_branchings = is_gpu<Device> ? 1 : 2;

  void take_values(const char* function, Workspace<Device>& work, const BlockMatrix<Value>& rows,
                   Patterns patterns);
  bool plan_next_level(Workspace<Device>& work, const LevelValues<Value>& level);
  LevelMethod choose_method(const LevelValues<Value>& level) const;
  void store(Workspace<Device>& work, const BlockMatrix<Value>& rows,
             const std::vector<LevelValues<Value>>& values);
  void cycle(const Space& space, int depth, const Value* b, Value* x, Guess guess, int branchings);

  MultigridOptions options_;  // resolved, and without their Views
  std::string region_;
  Fingerprint fingerprint_;
  double rounding_;  // of an energy, for is_null_energy
  std::size_t slab_bytes_;
  Arena<Device> patterns_;
  Modes<Value> given_modes_;
  std::vector<Coarsening> coarsenings_;
  std::vector<std::size_t> pattern_bytes_;  // of each of those
  std::string warning_;
  Arena<Device> numbers_;
  std::vector<Level<Value, Device>> levels_;
  Scratch<Device> scratch_;
};

template <class Value, class Device>
MultigridEngine<Value, Device>::MultigridEngine(const Space& space, const GivenMatrix<Value>& a,
                                                int own_block_size, const MultigridOptions& options)
    : options_(options),
      region_(named_region(options.name)),
      rounding_(a.singles != nullptr ? 4 * FLT_EPSILON : 256 * DBL_EPSILON),
      slab_bytes_(a.slab_bytes(1.0 / 8)),
      patterns_(Lifetime::hierarchy, slab_bytes_),
      numbers_(Lifetime::hierarchy, slab_bytes_) {
  constexpr const char* function = "Multigrid";
  options_.near_null_space = options_.coordinates = {};
  options_.block_size = resolve_block_size(options, a.pattern.rows, own_block_size);
  if (options.coarsest_rows == 0) options_.coarsest_rows = is_gpu<Device> ? 300 : 120;
  GivenMatrix<Value> given = a;
  fingerprint_ =
      inspect_pattern(function, space, given.pattern, make_inspection_tally<Device>(space)).fingerprint;
  if (fingerprint_.rows == 0) return;
  Workspace<Device> work(space, given.slab_bytes(1));
  const BlockMatrix<Value> rows = plain_rows(work, given);
  if (options_.block_size == 0) options_.block_size = find_block_size(work, rows);
  given_modes_ = read_modes<Value>(work, patterns_, options, rows.rows, options_.block_size);
  take_values(function, work, rows, Patterns::find);
}

template <class Value, class Device>
MultigridEngine<Value, Device>::~MultigridEngine() = default;

template <class Value, class Device>
void MultigridEngine<Value, Device>::update_values(const Space& space, const GivenMatrix<Value>& a) {
  constexpr const char* function = "Multigrid::update_values";
  GivenMatrix<Value> given = a;
  require_same_pattern(
      function, fingerprint_,
      inspect_pattern(function, space, given.pattern, make_inspection_tally<Device>(space)).fingerprint);
  if (fingerprint_.rows == 0) return;
  Workspace<Device> work(space, given.slab_bytes(1));
  take_values(function, work, plain_rows(work, given), Patterns::keep);
}

template <class Value, class Device>
void MultigridEngine<Value, Device>::take_values(const char* function, Workspace<Device>& work,
                                                 const BlockMatrix<Value>& rows, Patterns patterns) {
  constexpr int lanczos_steps = 12;
  std::vector<LevelValues<Value>> values(1);
  values[0].a = to_blocks(work, rows, options_.block_size);
  for (std::size_t depth = 0; depth < values.size(); ++depth) {
    const Region region(
        label("KokkosSparse::multigrid::coarsen", level_name(static_cast<int>(depth))).c_str());
    LevelValues<Value>& level = values[depth];
    level.rows = survey_rows(function, work, level.a, level.scales, rounding_);
    if (level.a.point_rows() <= options_.coarsest_rows) {
      level.dense_inverse = invert_densely(work, level.a, level.rows.diagonal, level.scales, rounding_);
      break;
    }
    level.sample = sample_rows(work, level.a, level.rows, depth == 0 ? least_coupled_spread : 0);
    if (level.sample.is_convective())
      level.divisors = dominant_diagonal(work, level.rows, level.a.point_rows());
    if (choose_method(level) == LevelMethod::chebyshev) largest_eigenvalue(work, level, lanczos_steps);
    if (depth == 0) level.modes = finest_modes(work, level.a, level.rows, level.sample, given_modes_);
    if (patterns == Patterns::find ? plan_next_level(work, level) : depth < coarsenings_.size())
      values.push_back(coarsen(work, level, coarsenings_[depth]));
  }
  work.arena.trim(work.space);
  store(work, rows, values);
}

/// False if there is to be none. If the strong couplings give aggregates that are too small, or a level that
/// is too dense, it tries again with nearly all couplings, and then with an unsmoothed prolongator.
template <class Value, class Device>
bool MultigridEngine<Value, Device>::plan_next_level(Workspace<Device>& work,
                                                     const LevelValues<Value>& level) {
  const BlockMatrix<Value>& a = level.a;
  const auto depth = static_cast<int>(coarsenings_.size());
  const int modes = level.modes.count;
  const std::size_t taken = patterns_.bytes_taken();
  const auto mark = patterns_.mark();
  std::int64_t coarse_rows = 0;
  for (const Strictness strictness : {Strictness::usual, Strictness::loose}) {
    const ArenaScope scope(work.arena);
    Aggregates aggregates{find_strong_links(work, a, level.rows.diagonal, level.modes, options_.block_size,
                                            choose_thresholds(options_, strictness, depth, modes, a.load())),
                          patterns_.template take<int>(work.space, a.rows), 0};
    aggregates.count =
        aggregate(work, aggregates.graph, choose_crowding(a.load(), a.height, modes), aggregates.of_nodes);
    coarse_rows = std::int64_t{aggregates.count} * modes;
    if (coarse_rows == 0) {
      if (depth == 0 && given_modes_.count > 0 && level.rows.largest_spread >= least_coupled_spread)
        warning_ =
            "no rows are strongly coupled in the near null space, so there are no coarse levels; is it zero?";
      return false;
    }
    std::optional<Coarsening> plan;
    if (5 * coarse_rows <= 4 * a.point_rows() && depth + 1 < most_levels) {
      plan = plan_coarsening(work, patterns_, level, aggregates, Prolongator::smoothed);
      if (!plan && strictness == Strictness::loose)
        plan = plan_coarsening(work, patterns_, level, aggregates, Prolongator::tentative);
    }
    if (plan) {
      coarsenings_.push_back(*plan);
      pattern_bytes_.push_back(patterns_.bytes_taken() - taken);
      return true;
    }
    patterns_.rewind(mark);
    patterns_.trim(work.space);
  }
  warning_ = describe_stall(depth, a.point_rows(), coarse_rows);
  return false;
}

template <class Value, class Device>
LevelMethod MultigridEngine<Value, Device>::choose_method(const LevelValues<Value>& level) const {
  if (level.dense_inverse != nullptr) return LevelMethod::direct;
  if (options_.smoother == MultigridSmoother::chebyshev) return LevelMethod::chebyshev;
  if (options_.smoother == MultigridSmoother::gauss_seidel) return LevelMethod::gauss_seidel;
  if (options_.smoother == MultigridSmoother::symmetric_gauss_seidel)
    return LevelMethod::symmetric_gauss_seidel;
  // A coarse level has many colours with few rows in each, so a GPU's sweep would wait most of its time. One
  // of blocks has long rows, which a product by blocks reads in half the time.
  const bool suits_products = level.scales != nullptr && (is_gpu<Device> || level.a.height > 1);
  // Chebyshev needs real eigenvalues.
  if (level.sample.skew > 0)
    return suits_products ? LevelMethod::jacobi : LevelMethod::symmetric_gauss_seidel;
  return suits_products ? LevelMethod::chebyshev : LevelMethod::gauss_seidel;
}

template <class Value, class Device>
void MultigridEngine<Value, Device>::store(Workspace<Device>& work, const BlockMatrix<Value>& rows,
                                           const std::vector<LevelValues<Value>>& values) {
  const bool is_single = options_.precision == Precision::single &&
                         std::all_of(values.begin(), values.end(),
                                     [](const LevelValues<Value>& level) { return level.rows.fits_single; });
  std::vector<LevelForm> forms;
  std::vector<LevelCsr<Value, Device>> matrices;
  bool keeps_forms = !levels_.empty();
  for (std::size_t depth = 0; depth < values.size(); ++depth) {
    const LevelMethod method = choose_method(values[depth]);
    forms.push_back({method, is_single && method != LevelMethod::direct, values[depth].divisors != nullptr});
    matrices.push_back(depth == 0         ? as_csr(work, rows)
                       : is_sweep(method) ? as_csr(work, values[depth].a)
                                          : LevelCsr<Value, Device>{});
    keeps_forms = keeps_forms && levels_[depth].form() == forms[depth];
  }
  const Count hash = forms[0].method != LevelMethod::chebyshev
                         ? 0
                         : hash_values(work.space, pattern_of("Multigrid", matrices[0]), rows.values,
                                       make_inspection_tally<Device>(work.space));
  Arena<Device> numbers(Lifetime::hierarchy, slab_bytes_);
  std::vector<Level<Value, Device>> levels;
  for (std::size_t depth = 0; depth < values.size(); ++depth) {
    const Region region(label("KokkosSparse::multigrid::store", level_name(static_cast<int>(depth))).c_str());
    if (keeps_forms) {
      levels_[depth].update_values(work.space, values[depth], matrices[depth]);
    } else {
      levels.emplace_back(work.space, numbers, values[depth], matrices[depth], forms[depth],
                          options_.chebyshev_degree);
    }
  }
  fingerprint_.values = hash;
  work.space.fence();
  if (keeps_forms) return;
  levels_ = std::move(levels);
  numbers_ = std::move(numbers);
}

/// A level with strong convection or a tentative prolongator corrects too little, so up to `branchings` such
/// levels visit the next one twice.
template <class Value, class Device>
void MultigridEngine<Value, Device>::cycle(const Space& space, int depth, const Value* b, Value* x,
                                           Guess guess, int branchings) {
  // A level's region leaves out the coarser levels.
  const auto in_region = [depth](auto work) {
    const Region region(label("KokkosSparse::multigrid::cycle", level_name(depth)).c_str());
    work();
  };
  Level<Value, Device>& level = levels_[depth];
  if (&level == &levels_.back()) return in_region([&] { level.solve(space, b, x, guess); });
  const Level<Value, Device>& next = levels_[depth + 1];
  const bool falls_short = level.form().has_divisors || coarsenings_[depth].kind == Prolongator::tentative;
  const bool branches = branchings > 0 && falls_short && next.form().method != LevelMethod::direct;
  in_region([&] { level.down(space, b, x, guess, next.b); });
  cycle(space, depth + 1, next.b, next.x, Guess::zero, branchings - branches);
  if (branches) cycle(space, depth + 1, next.b, next.x, Guess::given, branchings - 1);
  in_region([&] { level.up(space, b, x, next.x); });
}

template <class Value, class Device>
template <class Scalar>
void MultigridEngine<Value, Device>::apply(const Space& space, const Vectors<const Scalar>& b,
                                           const Vectors<Scalar>& x, const SweepOptions& options) {
  apply_by_columns<Value>("Multigrid::apply", space, fingerprint_.rows, b, x, options, scratch_,
                          [&](const Value* own_b, Value* own_x, Guess guess) {
                            cycle(space, 0, own_b, own_x, guess, most_branchings);
                          });
}

template <class Value, class Device>
KeptDiagonal<Value> MultigridEngine<Value, Device>::diagonal() const {
  return levels_.empty() ? KeptDiagonal<Value>{} : levels_[0].diagonal(fingerprint_);
}

template <class Value, class Device>
MultigridSummary MultigridEngine<Value, Device>::summary() const {
  MultigridSummary summary{
      {}, Precision::matrix, patterns_.bytes() + numbers_.bytes() + scratch_.bytes(), warning_};
  for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
    summary.levels.push_back(levels_[depth].summary());
    if (depth < pattern_bytes_.size()) summary.levels.back().bytes += pattern_bytes_[depth];
    summary.bytes += levels_[depth].smoother_bytes();
    if (levels_[depth].form().is_single) summary.precision = Precision::single;
  }
  return summary;
}

KSPARSE_PRECONDITIONER(extern, MultigridEngine, double)
KSPARSE_PRECONDITIONER(extern, MultigridEngine, Kokkos::complex<double>)

}  // namespace ksparse::detail
