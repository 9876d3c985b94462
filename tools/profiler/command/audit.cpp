#include "command/commands.hpp"
#include "formats/text.hpp"
#include "model/faults.hpp"

#include <fmt/core.h>

namespace ksparse::prof {
namespace {

void find_unlabelled(const std::vector<Row>& rows, const std::string& path,
                     std::vector<std::string>& findings) {
  for (const Row& row : rows) {
    if (row.identity.is_unlabelled) {
      findings.push_back(fmt::format("unlabelled kernel: {} ({}, calls: {}){}{}{}{}", row.identity.name,
                                     type_text(row.identity.kind), row.timing.calls,
                                     path.empty() ? "" : " in ", path,
                                     row.identity.location.empty() ? "" : " at ", row.identity.location));
    }
    find_unlabelled(row.children, (path.empty() ? "" : path + " > ") + row.identity.name, findings);
  }
}

}  // namespace

int audit(const Profile& profile) {
  const Summary summary = summarise(profile);
  std::vector<std::string> findings = unbalanced_regions(profile);
  find_unlabelled(summary.tree, "", findings);
  for (const std::string& caveat : caveats(profile)) fmt::print("! {}\n", printable(caveat));
  for (const std::string& finding : findings) fmt::print("{}\n", printable(finding));
  if (findings.empty() &&
      std::any_of(profile.begin(), profile.end(), [](const Process& p) { return p.folded_calls > 0; })) {
    fmt::print("The launches that were recorded by name are labelled, and all regions are balanced.\n");
  } else if (findings.empty())
    fmt::print("All {} kernel launches are labelled, and all regions are balanced.\n", summary.kernel_calls);
  return findings.empty() ? 0 : 1;
}

}  // namespace ksparse::prof
