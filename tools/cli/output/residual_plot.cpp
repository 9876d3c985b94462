#include "output/plots.hpp"
#include "output/svg.hpp"

#include <cmath>

namespace ksparse::cli {
namespace {

constexpr int left = 76, top = 66, width = 640, height = 340;

bool is_drawable(double residual) { return residual > 0 && std::isfinite(residual); }

/// The least of 1, 2, 5, 10, 20, ... that divides `range` into at most ten steps.
std::int64_t tick_step(std::int64_t range) {
  for (std::int64_t power = 1;; power *= 10) {
    for (const int factor : {1, 2, 5}) {
      if (range <= power * factor * 10) return factor * power;
    }
  }
}

struct Axes {
  std::int64_t iterations;
  int lowest = -1;  // powers of ten
  int highest = 0;

  void include(double residual) {
    if (!is_drawable(residual)) return;
    lowest = std::min(lowest, static_cast<int>(std::floor(std::log10(residual) - 0.01)));
    highest = std::max(highest, static_cast<int>(std::ceil(std::log10(residual) - 0.01)));
  }

  double x(std::int64_t iteration) const { return left + 1.0 * width * iteration / iterations; }
  double y_of_power(double power) const { return top + height * (highest - power) / (highest - lowest); }
  /// Zero lies on the floor, and what is not finite on the ceiling.
  double y(double residual) const {
    return y_of_power(is_drawable(residual) ? std::log10(residual) : residual == 0 ? lowest : highest);
  }

  void draw(Svg& svg) const {
    for (std::int64_t iteration = 0; iteration <= iterations; iteration += tick_step(iterations)) {
      svg.add(R"(<path stroke="#e4e4e4" d="M{:.1f} {}v{}"/>)", x(iteration), top, height);
      svg.text(x(iteration), top + height + 18, "middle", std::to_string(iteration));
    }
    for (int power = lowest; power <= highest; ++power) {
      if (power % tick_step(highest - lowest) != 0) continue;
      svg.add(R"(<path stroke="#e4e4e4" d="M{} {:.1f}h{}"/>)", left, y_of_power(power), width);
      svg.text(left - 8, y_of_power(power) + 4, "end", power == 0 ? "1" : fmt::format("1e{}", power));
    }
    svg.frame(left, top, width, height);
    svg.text(left + 0.5 * width, top + height + 38, "middle", "iteration");
    svg.add(R"svg(<g transform="translate(24 {}) rotate(-90)">)svg", top + height / 2);
    svg.text(0, 0, "middle", "relative residual");
    svg.add("</g>");
  }
};

/// Of the iterations that share a pixel, the least and the greatest residual are kept.
std::string points_of(const std::vector<double>& residuals, const Axes& axes) {
  const auto count = static_cast<std::int64_t>(residuals.size());
  const std::int64_t step = count / width + 1;
  std::string points;
  for (std::int64_t first = 0; first < count; first += step) {
    const auto begin = residuals.begin();
    const auto [least, greatest] = std::minmax_element(begin + first, begin + std::min(first + step, count));
    for (const auto point : {std::min(least, greatest), std::max(least, greatest)}) {
      points += fmt::format("{:.1f},{:.1f} ", axes.x(point - begin), axes.y(*point));
      if (least == greatest) break;
    }
  }
  return points;
}

}  // namespace

std::string residual_plot(const std::string& title, const std::string& subtitle, const SolveReport& report,
                          double tolerance) {
  Axes axes{std::max(report.iterations, 1)};
  for (const double residual : report.residuals) axes.include(residual);
  axes.include(report.relative_residual);
  axes.include(tolerance);

  Svg svg(left + width + 34, top + height + 50, title, subtitle);
  axes.draw(svg);
  if (is_drawable(tolerance)) {
    svg.add(R"(<path stroke="#d55e00" stroke-dasharray="6 4" d="M{} {:.1f}h{}"/>)", left, axes.y(tolerance),
            width);
    svg.text(left + 6, axes.y(tolerance) - 5, "start", fmt::format("tolerance {}", tolerance));
  }
  svg.add(
      R"(<polyline fill="none" stroke="#0072b2" stroke-width="1.5" stroke-linejoin="round" points="{}"/>)",
      points_of(report.residuals, axes));
  svg.add(R"(<circle cx="{:.1f}" cy="{:.1f}" r="4" fill="#0072b2"/>)", axes.x(report.iterations),
          axes.y(report.relative_residual));
  svg.text(left + width, top + height + 38, "end", "line: estimate; dot: true residual");
  return svg.finish();
}

}  // namespace ksparse::cli
