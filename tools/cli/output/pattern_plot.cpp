#include "output/plots.hpp"
#include "output/svg.hpp"

#include <array>
#include <numeric>

namespace ksparse::cli {
namespace {

constexpr int side = 360;  // of a panel, in pixels, and the most cells along it
constexpr int margin = 20;
constexpr int pattern_top = 84;
constexpr std::array palette{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                             "#e69f00", "#56b4e9", "#6a3d9a", "#8c6d31"};
constexpr std::array opacities{0.1, 0.2, 0.35, 0.6, 1.0};

/// A matrix folded into square cells, each shaded by its share of the fullest cell's entries.
class Cells {
 public:
  /// `places` says where each row stands, and so each column but the ghosts.
  Cells(const HostMatrix& a, const std::vector<int>& places, int most_cells)
      : longer_(std::max<std::int64_t>({a.rows, a.cols, 1})),
        count_(static_cast<int>(std::min<std::int64_t>(longer_, most_cells))),
        height_(a.rows > 0 ? cell_of(a.rows - 1) + 1 : 0),
        width_(a.cols > 0 ? cell_of(a.cols - 1) + 1 : 0),
        shades_(height_, std::string(width_, empty)) {
    std::vector<std::vector<std::int64_t>> entries(height_, std::vector<std::int64_t>(width_));
    std::int64_t fullest = 0;
    for (std::int64_t row = 0; row < a.rows; ++row) {
      std::vector<std::int64_t>& counts = entries[cell_of(places[row])];
      for (auto k = a.row_offsets[row]; k < a.row_offsets[row + 1]; ++k)
        fullest =
            std::max(fullest, ++counts[cell_of(a.column(k) < a.rows ? places[a.column(k)] : a.column(k))]);
    }
    // Each lighter shade stands for a third as many entries.
    for (int y = 0; y < height_; ++y) {
      for (int x = 0; x < width_; ++x) {
        if (entries[y][x] == 0) continue;
        char& shade = shades_[y][x] = opacities.size() - 1;
        for (auto scaled = 3 * entries[y][x]; shade > 0 && scaled <= fullest; scaled *= 3) --shade;
      }
    }
  }

  /// The cells of one shade in one row are a path, whose strokes are their runs.
  void draw(Svg& svg, int left, const std::string& heading, const std::vector<int>& colour_starts) const {
    const double scale = static_cast<double>(side) / count_;
    svg.text(left, pattern_top - 8, "start", heading);
    svg.add(R"svg(<g transform="translate({} {}) scale({})" shape-rendering="crispEdges">)svg", left,
            pattern_top, scale);
    for (int y = 0; y < height_; ++y) {
      for (std::size_t shade = 0; shade < opacities.size(); ++shade) {
        const std::string strokes = runs_of(shades_[y], static_cast<char>(shade));
        if (strokes.empty()) continue;
        svg.add(R"(<path stroke="{}" stroke-opacity="{}" d="M0 {}.5{}"/>)", ink(y, colour_starts),
                opacities[shade], y, strokes);
      }
    }
    svg.add("</g>");
    svg.frame(left - 0.5, pattern_top - 0.5, scale * width_ + 1, scale * height_ + 1);
  }

 private:
  static constexpr char empty = ' ';

  static std::string runs_of(const std::string& row, char shade) {
    std::string strokes;
    for (std::size_t end = 0, begin = 0; (begin = row.find(shade, end)) != std::string::npos;) {
      const std::size_t gap = begin - end;
      end = std::min(row.find_first_not_of(shade, begin), row.size());
      strokes += fmt::format("m{} 0h{}", gap, end - begin);
    }
    return strokes;
  }

  int cell_of(std::int64_t index) const { return static_cast<int>(index * count_ / longer_); }

  /// That of the first row in the cells.
  const char* ink(int y, const std::vector<int>& colour_starts) const {
    if (colour_starts.empty()) return "#222";
    const std::int64_t place = (y * longer_ + count_ - 1) / count_;
    const auto next = std::upper_bound(colour_starts.begin(), colour_starts.end(), place);
    return palette[(next - colour_starts.begin() - 1) % palette.size()];
  }

  std::int64_t longer_;
  int count_;  // cells along the longer side
  int height_;
  int width_;
  std::vector<std::string> shades_;  // for each cell, `empty` or a place in `opacities`
};

std::string draw(const std::string& title, const HostMatrix& a, const std::optional<SweepOrder>& order,
                 int most_cells) {
  Svg svg(margin + (order ? 2 : 1) * (side + margin), pattern_top + side + margin, title,
          fmt::format("{} x {}, {} entries", a.rows, a.cols, a.entries()));
  std::vector<int> places(a.rows);
  std::iota(places.begin(), places.end(), 0);
  Cells(a, places, most_cells).draw(svg, margin, "As given", {});
  if (order) {
    for (std::size_t place = 0; place < order->rows.size(); ++place)
      places[order->rows[place]] = static_cast<int>(place);
    const auto colours = static_cast<std::int64_t>(order->colour_starts.size()) - 1;
    Cells(a, places, most_cells)
        .draw(svg, side + 2 * margin, "In sweep order, " + counted(colours, "colour"), order->colour_starts);
  }
  return svg.finish();
}

}  // namespace

std::string pattern_plot(const std::string& title, const HostMatrix& a,
                         const std::optional<SweepOrder>& order) {
  // Where shades change from cell to cell, cells of 2 x 2 pixels keep the file under 1 MB.
  const std::string fine = draw(title, a, order, side);
  return fine.size() < 1000000 ? fine : draw(title, a, order, side / 2);
}

}  // namespace ksparse::cli
