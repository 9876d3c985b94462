#include "formats/formats.hpp"

namespace ksparse::prof {

std::string render(const Profile& profile, const std::string& format, Grouping grouping,
                   Selection selection) {
  Summary summary = summarise(profile, grouping);
  if (format == "tree" || format == "flat") selection.top = selection.top.value_or(default_top);
  summary.folded =
      select_rows(format == "tree" ? summary.tree : summary.flat, selection, summary.seconds.mean);
  return formats().at(format)(profile, summary);
}

}  // namespace ksparse::prof
