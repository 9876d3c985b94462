#include <ksparse/multigrid/options.hpp>

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <ostream>

namespace ksparse {
namespace {

double complexity(const std::vector<LevelSummary>& levels, std::int64_t LevelSummary::* count) {
  if (levels.empty() || levels[0].*count == 0) return 1;
  double total = 0;
  for (const LevelSummary& level : levels) total += static_cast<double>(level.*count);
  return total / static_cast<double>(levels[0].*count);
}

}  // namespace

double MultigridSummary::operator_complexity() const { return complexity(levels, &LevelSummary::entries); }
double MultigridSummary::grid_complexity() const { return complexity(levels, &LevelSummary::rows); }

std::string to_string(const MultigridSummary& summary) {
  const auto line = [](const auto&... cells) {
    return fmt::format("{:>5} {:>10} {:>11} {:>5}  {:<22}  {:<7} {:>11}\n", cells...);
  };
  std::string text = line("level", "rows", "entries", "block", "smoother", "storage", "bytes");
  for (std::size_t k = 0; k < summary.levels.size(); ++k) {
    const LevelSummary& level = summary.levels[k];
    text += line(k, level.rows, level.entries, level.block_size, level.smoother, level.storage, level.bytes);
  }
  text += fmt::format("operator complexity {:.2f}, grid complexity {:.2f}, {} bytes, {} precision\n",
                      summary.operator_complexity(), summary.grid_complexity(), summary.bytes,
                      summary.precision == Precision::single ? "single" : "double");
  return summary.warning.empty() ? text : text + summary.warning + '\n';
}

std::ostream& operator<<(std::ostream& stream, const MultigridSummary& summary) {
  return stream << to_string(summary);
}

namespace detail {

void require_valid(const ChebyshevOptions& options) {
  const auto require = [](bool holds, const char* argument, const char* expected, double given) {
    if (!holds || !std::isfinite(given)) refuse("Chebyshev", argument, expected, fmt::format("{:g}", given));
  };
  require(options.degree >= 1, "options.degree", "1 or more", options.degree);
  require(options.eigenvalue_ratio > 1, "options.eigenvalue_ratio", "more than 1", options.eigenvalue_ratio);
  require(options.largest_eigenvalue >= 0, "options.largest_eigenvalue", "0 or more",
          options.largest_eigenvalue);
}

int resolve_block_size(const MultigridOptions& options, std::int64_t rows, int own_block_size) {
  const auto require = [](bool holds, const char* argument, const std::string& expected, const auto& given) {
    if (!holds) refuse("Multigrid", argument, expected, fmt::to_string(given));
  };
  const auto shape = [](const AnyView::Description& view) {
    return fmt::format("{} x {}", view.rows, view.count);
  };
  require(options.chebyshev_degree >= 1, "options.chebyshev_degree", "1 or more", options.chebyshev_degree);
  const double threshold = options.strength_threshold.value_or(0);
  require(threshold >= 0 && threshold <= 1, "options.strength_threshold", "from 0 to 1", threshold);
  require(options.coarsest_rows >= 0 && options.coarsest_rows <= most_coarsest_rows, "options.coarsest_rows",
          fmt::format("from 0 to {}", most_coarsest_rows), options.coarsest_rows);
  int size = options.block_size == 0 && own_block_size > 1 ? own_block_size : options.block_size;
  require(size >= 0 && size <= most_modes, "options.block_size", fmt::format("from 0 to {}", most_modes),
          size);
  require(size == 0 || rows % size == 0, "options.block_size", fmt::format("a divisor of the {} rows", rows),
          size);
  if (options.near_null_space.has_value()) {
    const AnyView::Description& modes = options.near_null_space.description();
    require(!options.coordinates.has_value(), "options.near_null_space and options.coordinates",
            "one of them", "both");
    require(modes.rows == rows && modes.count >= 1 && modes.count <= most_modes, "options.near_null_space",
            fmt::format("{} rows, and from 1 to {} columns", rows, most_modes), shape(modes));
  }
  if (!options.coordinates.has_value() || rows == 0) return size;
  const AnyView::Description& points = options.coordinates.description();
  require(points.count >= 1 && points.count <= 3, "options.coordinates", "from 1 to 3 columns",
          shape(points));
  require(size == 0 || points.rows * size == rows, "options.coordinates",
          fmt::format("a row for each of the {} nodes", rows / std::max(size, 1)), shape(points));
  const auto has_unknowns = [&](std::int64_t count) { return points.rows * count == rows; };
  require(has_unknowns(1) || has_unknowns(points.count) || (points.count == 3 && has_unknowns(6)),
          "options.coordinates",
          fmt::format("a row for each node of the {} rows, where a node has one unknown, one for each "
                      "coordinate, or 3 displacements and 3 rotations",
                      rows),
          shape(points));
  return static_cast<int>(rows / points.rows);
}

void require_square(const char* function, std::int64_t rows, std::int64_t cols) {
  if (rows != cols) refuse(function, "a", "a square matrix", fmt::format("{} x {}", rows, cols));
}

std::string describe_stall(int level, std::int64_t rows, std::int64_t coarse_rows) {
  return fmt::format(
      "coarsening stalled at level {}, whose {} rows would become {}, so that level is only smoothed; try a "
      "lower strength threshold, or fewer near null vectors",
      level, rows, coarse_rows);
}

const char* level_name(int level) {
  static const auto& names = *[] {
    auto* made = new std::array<std::string, most_levels>;  // outlives other statics
    for (int k = 0; k < most_levels; ++k) (*made)[k] = fmt::format("level_{}", k);
    return made;
  }();
  return names.at(level).c_str();
}

}  // namespace detail
}  // namespace ksparse
