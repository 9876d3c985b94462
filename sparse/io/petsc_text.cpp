#include <ksparse/io/petsc_text.hpp>
#include <ksparse/io/words.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace ksparse::detail {
namespace {

struct Entry {
  std::int64_t row;
  std::int64_t column;
  double value;
};

/// Removes "(column, value)" from `rest`, whose first word was `opening`.
Entry take_entry(const NumberLines& lines, std::int64_t row, std::string_view opening,
                 std::string_view& rest) {
  const std::string_view closing = take_word(rest);
  if (opening.front() == '(' && opening.back() == ',' && ends_with(closing, ")")) {
    const auto column = to_integer(opening.substr(1, opening.size() - 2));
    const auto value = to_real(closing.substr(0, closing.size() - 1));
    if (column && *column >= 0 && *column < INT64_MAX && value) return {row, *column, *value};
  }
  lines.fail(
      fmt::format("expected a column and a real value, as in (0, 4.), but found {}; have PETSc write "
                  "its binary format, with -ksp_view_mat binary:a.dat",
                  quote(fmt::format("{} {}", opening, closing))));
}

}  // namespace

bool is_petsc_row(std::string_view line) {
  return take_word(line) == "row" && ends_with(take_word(line), ":");
}

MatrixFile open_petsc_text(NumberLines& lines, const ReadLimits& limits) {
  MatrixHeader header;
  std::vector<Entry> entries;
  do {
    std::string_view rest = lines.text();
    const std::string label = fmt::format("{}:", header.rows);
    if (take_word(rest) != "row" || take_word(rest) != label)
      lines.fail(fmt::format("expected 'row {}' of a PETSc Mat, but found {}", label, quote(lines.text())));
    for (std::string_view word; !(word = take_word(rest)).empty();) {
      entries.push_back(take_entry(lines, header.rows, word, rest));
      header.cols = std::max(header.cols, entries.back().column + 1);
    }
    header.cols = std::max(header.cols, ++header.rows);
    header.stored = static_cast<std::int64_t>(entries.size());
    header.size_line = lines.line_number();
    check_limits(lines.input(), header, limits);
    lines.check_room(3 * entries.size());
  } while (lines.next());
  header.size_line = 0;
  return {header, [entries = std::move(entries)](const EntrySink& sink) {
            for (const Entry& entry : entries) sink(entry.row, entry.column, entry.value);
          }};
}

}  // namespace ksparse::detail
