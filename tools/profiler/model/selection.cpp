#include "model/selection.hpp"

#include <regex.h>

#include <set>
#include <stdexcept>

namespace ksparse::prof {
namespace {

// std::regex recurses for each character, which a long name would not survive.
class Filter {
 public:
  explicit Filter(const std::string& pattern) {
    const int error = regcomp(&compiled_, pattern.empty() ? "^" : pattern.c_str(), REG_EXTENDED | REG_NOSUB);
    if (error == 0) return;
    std::array<char, 128> cause{};
    regerror(error, &compiled_, cause.data(), cause.size());
    throw std::runtime_error("--filter '" + pattern + "' is not a regular expression: " + cause.data());
  }
  ~Filter() { regfree(&compiled_); }
  Filter(const Filter&) = delete;
  Filter& operator=(const Filter&) = delete;

  bool matches(const std::string& text) const {
    return regexec(&compiled_, text.c_str(), 0, nullptr, 0) == 0;
  }

 private:
  regex_t compiled_{};
};

bool is_initialisation(const Row& row) {
  return row.identity.name.rfind("Kokkos::View::initialization", 0) == 0 ||
         row.identity.name.rfind("Kokkos::View::destruction", 0) == 0;
}

struct Entry {
  const Row* row;
  int parent;  // an earlier entry, or -1
};

void list_rows(const std::vector<Row>& rows, int parent, std::vector<Entry>& entries) {
  for (const Row& row : rows) {
    entries.push_back({&row, parent});
    list_rows(row.children, static_cast<int>(entries.size()) - 1, entries);
  }
}

std::vector<Row> kept_rows(std::vector<Row>& rows, const std::set<const Row*>& kept, Folded& folded) {
  std::vector<Row> result;
  for (Row& row : rows) {
    row.children = kept_rows(row.children, kept, folded);
    if (kept.count(&row) != 0) {
      result.push_back(std::move(row));
      continue;
    }
    ++folded.rows;
    folded.initialisations += is_initialisation(row) ? 1 : 0;
    folded.unlabelled += row.identity.is_unlabelled ? 1 : 0;
    if (row.identity.kind != Kind::section) folded.seconds += row.exclusive_seconds;
  }
  return result;
}

}  // namespace

void check_filter(const std::string& filter) { const Filter compiled(filter); }

Folded select_rows(std::vector<Row>& rows, const Selection& selection, double whole_seconds) {
  const Filter filter(selection.filter);
  const std::size_t top = selection.top.value_or(0);
  std::vector<Entry> entries;
  list_rows(rows, -1, entries);
  std::vector<int> wanted;
  std::size_t matching = 0;
  for (std::size_t k = 0; k < entries.size(); ++k) {
    const Row& row = *entries[k].row;
    const bool matches = filter.matches(row.identity.name) || filter.matches(row.identity.shown());
    if (!matches || percent(row.seconds.mean, whole_seconds) < selection.min_percent) continue;
    ++matching;
    if (top == 0 || !selection.filter.empty() || !is_initialisation(row))
      wanted.push_back(static_cast<int>(k));
  }
  std::stable_sort(wanted.begin(), wanted.end(),
                   [&](int a, int b) { return entries[a].row->seconds.mean > entries[b].row->seconds.mean; });
  if (top != 0 && wanted.size() > top) wanted.resize(top);
  std::set<const Row*> kept;
  for (int entry : wanted) {
    while (entry >= 0 && kept.insert(entries[entry].row).second) entry = entries[entry].parent;
  }
  Folded folded;
  folded.is_limited_by_top = wanted.size() < matching;
  rows = kept_rows(rows, kept, folded);
  return folded;
}

}  // namespace ksparse::prof
