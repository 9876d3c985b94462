#include "model/facts.hpp"

#include <algorithm>

namespace label_lint {

std::optional<Location> SourceFile::hidden_by(unsigned offset) const {
  std::optional<Location> innermost;
  for (const auto& branches : skipped) {
    const auto branch = std::find_if(branches.begin(), branches.end(),
                                     [&](const auto& entry) { return entry.first.holds(offset); });
    if (branch == branches.end()) return std::nullopt;
    if (!innermost || *innermost < branch->second) innermost = branch->second;
  }
  return innermost;
}

bool SourceFile::hides_part_of(Span span) const {
  for (const auto& branches : skipped) {
    for (const auto& [branch, start] : branches) {
      if (span.holds(branch.begin) && hidden_by(branch.begin + (branch.end - branch.begin) / 2)) return true;
    }
  }
  return false;
}

// An instantiation overrules what was inferred from the template, but the template says what to write: the
// one text has to suit every instantiation.
void Facts::add(Site site) {
  const auto [entry, is_new] = sightings.try_emplace({site.where, site.expansion}, site);
  if (is_new) return;
  Site& known = entry->second;
  const Site& written = known.instantiated && !site.instantiated ? site : known;
  const bool overrules = std::tie(known.resolved, known.verdict) < std::tie(site.resolved, site.verdict);
  Site merged = overrules ? site : known;
  merged.suggestion = written.suggestion.is_complete() ? written.suggestion : merged.suggestion;
  merged.spelling = written.spelling.empty() ? merged.spelling : written.spelling;
  merged.instantiated = written.instantiated;
  merged.computed = known.computed || site.computed;
  merged.reported = known.reported || site.reported;
  const auto lacks_slot = [](const Site& one) { return !one.slot && one.verdict != Verdict::foreign; };
  if (lacks_slot(known) || lacks_slot(site)) merged.slot.reset();
  known = std::move(merged);
}

void Facts::add(Key key, Function function) {
  const std::pair place(key, function.where);
  const auto known = functions.find(place);
  if (known == functions.end() || (known->second.damaged && !function.damaged)) {
    functions.insert_or_assign(place, std::move(function));
    return;
  }
  if (function.damaged && !known->second.damaged) return;
  std::move(function.bodies.begin(), function.bodies.end(), std::back_inserter(known->second.bodies));
  known->second.invoked.merge(function.invoked);
  known->second.reported |= function.reported;
  known->second.own |= function.own;
  if (!known->second.entry) known->second.entry = std::move(function.entry);
}

void Facts::add(std::string_view path, SourceFile file) {
  SourceFile& known = files[path];
  known.hash = file.hash;
  known.skipped.merge(file.skipped);
  known.reported |= file.reported;
  known.has_errors |= file.has_errors;
}

std::vector<const Function*> Facts::definitions(const Target& target) const {
  std::vector<const Function*> found;
  for (const Key key : {target.exact, target.pattern}) {
    for (auto at = functions.lower_bound({key, {}}); at != functions.end() && at->first.first == key; ++at)
      found.push_back(&at->second);
    if (!found.empty()) break;
  }
  return found;
}

std::map<Location, Site> Facts::sites() const {
  std::map<Location, Site> result;
  for (const auto& [place, site] : sightings) {
    const auto [entry, is_new] = result.try_emplace(site.where, site);
    if (!is_new && entry->second.verdict < site.verdict) entry->second = site;
  }
  return result;
}

}  // namespace label_lint
