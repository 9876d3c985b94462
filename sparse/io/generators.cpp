#include <ksparse/backend/tally.hpp>
#include <ksparse/io/generators.hpp>
#include <ksparse/io/matrix_file.hpp>
#include <ksparse/support/launch.hpp>
#include <ksparse/support/region.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace ksparse {
namespace {

using detail::Count;
using Row = std::vector<int>;
/// Appends a row's columns, its own among them, in any order and maybe twice.
using Neighbours = std::function<void(int row, Row& columns)>;

constexpr Count no_row = Count{1} << 32;  // for draws that are no edge's weight

double uniform(Count a, Count b) { return static_cast<double>(detail::scramble(a, b) >> 11) * 0x1p-53; }

HostMatrix assemble(int rows, const Neighbours& neighbours) {
  constexpr int run = 1024;
  HostMatrix a{rows, rows, false, std::vector<std::int64_t>(rows + std::size_t{1}), {}, {}, {}};
  const auto each_row = [&](const char* label, const std::function<void(int, const Row&)>& visit) {
    const Kokkos::DefaultHostExecutionSpace space;
    Kokkos::parallel_for(label, detail::range(space, detail::divide_up(rows, run)), [&](std::int64_t k) {
      Row columns;
      for (auto row = static_cast<int>(k * run); row < std::min<std::int64_t>(rows, (k + 1) * run); ++row) {
        columns.clear();
        neighbours(row, columns);
        if (!std::is_sorted(columns.begin(), columns.end())) std::sort(columns.begin(), columns.end());
        columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
        visit(row, columns);
      }
    });
    space.fence();
  };
  each_row("KokkosSparse::generate::count", [&](int row, const Row& columns) {
    a.row_offsets[row + 1] = static_cast<std::int64_t>(columns.size());
  });
  std::partial_sum(a.row_offsets.begin(), a.row_offsets.end(), a.row_offsets.begin());
  a.columns.resize(a.entries());
  a.values.resize(a.entries());
  each_row("KokkosSparse::generate::fill", [&](int row, const Row& columns) {
    std::int64_t k = a.row_offsets[row];
    std::int64_t diagonal = k;
    double weights = 0;
    for (const int column : columns) {
      const double weight = column == row ? 0 : 0.5 + uniform(std::min(row, column), std::max(row, column));
      if (column == row) diagonal = k;
      weights += weight;
      a.columns[k] = column;
      a.values[k++] = -weight;
    }
    a.values[diagonal] = weights > 0 ? 1.0001 * weights : 1;
  });
  return a;
}

/// Calls visit(cell) on the cells of a cube that differ from one in at most `reach` coordinates, each by 1.
template <class Visit>
void each_cell_around(int cell, int side, int reach, Visit visit) {
  const int x = cell % side;
  const int y = cell / side % side;
  const int z = cell / side / side;
  for (int k = std::max(z - 1, 0); k <= std::min(z + 1, side - 1); ++k) {
    for (int j = std::max(y - 1, 0); j <= std::min(y + 1, side - 1); ++j) {
      for (int i = std::max(x - 1, 0); i <= std::min(x + 1, side - 1); ++i) {
        if ((i != x) + (j != y) + (k != z) <= reach) visit((k * side + j) * side + i);
      }
    }
  }
}

HostMatrix grid(int side, int reach, int unknowns) {
  return assemble(side * side * side * unknowns, [=](int row, Row& columns) {
    each_cell_around(row / unknowns, side, reach, [&](int node) {
      for (int unknown = 0; unknown < unknowns; ++unknown) columns.push_back(node * unknowns + unknown);
    });
  });
}

/// Lists of values by key, from pairs that `each_pair(add)` gives twice over.
struct Lists {
  std::vector<std::int64_t> starts;
  std::vector<int> values;

  template <class EachPair>
  Lists(std::size_t keys, EachPair each_pair) : starts(keys + 2) {
    each_pair([&](int key, int) { ++starts[key + 2]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    values.resize(starts.back());
    each_pair([&](int key, int value) { values[starts[key + 1]++] = value; });
  }
};

HostMatrix mesh(int count) {
  constexpr int bits = 21;
  // A uniform Morton code is a uniform point, so the codes are drawn and sorted, and then taken apart.
  std::vector<Count> codes(count);
  for (int k = 0; k < count; ++k) codes[k] = detail::scramble(k, no_row) >> 1;
  std::sort(codes.begin(), codes.end());
  std::vector<std::array<float, 3>> points(count);
  for (int k = 0; k < count; ++k) {
    for (int axis = 0; axis < 3; ++axis) {
      unsigned whole = 0;
      for (int bit = 0; bit < bits; ++bit)
        whole |= static_cast<unsigned>(codes[k] >> (3 * bit + axis) & 1U) << bit;
      points[k][axis] = static_cast<float>(whole) / (1 << bits);
    }
  }
  const double radius = std::cbrt(20 / (4 * M_PI / 3 * count));
  const int side = std::max(1, static_cast<int>(1 / radius));
  const auto cell_of = [&](int k) {
    const auto along = [&](int axis) { return static_cast<int>(1.0 * points[k][axis] * side); };
    return (along(2) * side + along(1)) * side + along(0);
  };
  const Lists cells(static_cast<std::size_t>(side) * side * side, [&](auto add) {
    for (int k = 0; k < count; ++k) add(cell_of(k), k);
  });
  return assemble(count, [&](int row, Row& columns) {
    each_cell_around(cell_of(row), side, 3, [&](int cell) {
      for (std::int64_t k = cells.starts[cell]; k < cells.starts[cell + 1]; ++k) {
        double squared = 0;
        for (int axis = 0; axis < 3; ++axis) {
          const double distance = points[row][axis] - points[cells.values[k]][axis];
          squared += distance * distance;
        }
        if (squared <= radius * radius) columns.push_back(cells.values[k]);
      }
    });
  });
}

HostMatrix powerlaw(int count) {
  const Lists links(count, [&](auto add) {
    for (int row = 0; row < count; ++row) {
      add(row, row);
      for (int link = 0; link < 8; ++link) {
        const double u = uniform(row, no_row + link);
        const auto other = static_cast<int>(count * u * u * u);
        add(row, other);
        add(other, row);
      }
    }
  });
  return assemble(count, [&](int row, Row& columns) {
    columns.assign(links.values.begin() + links.starts[row], links.values.begin() + links.starts[row + 1]);
  });
}

struct Generator {
  const char* name;
  int dimensions;
  int unknowns;
  int row_length;  // at most, on average
  HostMatrix (*make)(int size);
};

constexpr Generator generators[] = {{"stencil7", 3, 1, 7, [](int side) { return grid(side, 1, 1); }},
                                    {"stencil27", 3, 1, 27, [](int side) { return grid(side, 3, 1); }},
                                    {"elastic", 3, 3, 81, [](int side) { return grid(side, 3, 3); }},
                                    {"mesh", 1, 1, 21, mesh},
                                    {"powerlaw", 1, 1, 17, powerlaw}};

}  // namespace

HostMatrix generate_host_matrix(const std::string& name, std::int64_t size, const ReadLimits& limits) {
  constexpr const char* function = "generate_matrix";
  const detail::Region region("KokkosSparse::generate[ETI]");
  const auto* generator = std::find_if(std::begin(generators), std::end(generators),
                                       [&](const Generator& known) { return known.name == name; });
  if (generator == std::end(generators)) {
    detail::refuse(function, "name", "stencil7, stencil27, elastic, mesh or powerlaw", '"' + name + '"');
  }
  if (size < 1) detail::refuse(function, "size", "1 or more", std::to_string(size));
  const double rows = std::pow(static_cast<double>(size), generator->dimensions) * generator->unknowns;
  const double entries = rows * generator->row_length;
  const auto require = [&](double needed, double most, const char* what) {
    if (needed <= most) return;
    detail::refuse(function, "size", fmt::format("at most {:.0f} {}", most, what),
                   fmt::format("{}, which needs {:.0f}", size, needed));
  };
  require(rows,
          static_cast<double>(std::min<std::int64_t>(limits.max_dimension, std::numeric_limits<int>::max())),
          "rows");
  require(entries, static_cast<double>(limits.max_entries), "entries");
  require((12 * entries + 8 * rows) / 1e6, detail::memory_limit() / 1e6, "MB of memory");
  return generator->make(static_cast<int>(size));
}

}  // namespace ksparse
