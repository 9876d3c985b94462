#pragma once

#include "model/selection.hpp"

namespace ksparse::prof {

/// Each format is a function of its own file.
std::string flat_report(const Profile& profile, const Summary& summary);
std::string tree_report(const Profile& profile, const Summary& summary);
std::string html_report(const Profile& profile, const Summary& summary);
std::string json_report(const Profile& profile, const Summary& summary);
std::string csv_report(const Profile& profile, const Summary& summary);
std::string trace_report(const Profile& profile, const Summary& summary);

inline constexpr const char* default_format = "tree";

inline const auto& formats() {
  using Formats = std::map<std::string, std::string (*)(const Profile&, const Summary&)>;
  // Never destroyed: the plug-in also reports at exit.
  static const auto* const all =
      new Formats{{"flat", flat_report}, {"tree", tree_report}, {"html", html_report},
                  {"json", json_report}, {"csv", csv_report},   {"trace", trace_report}};
  return *all;
}

/// `tree` and `flat` show `default_top` rows unless the selection says otherwise, and the others all.
std::string render(const Profile& profile, const std::string& format, Grouping grouping = Grouping::label,
                   Selection selection = {});

/// Whether a process that has just ended prints its report. Ranks that save theirs leave it to rank 0,
/// unless they ended badly.
inline bool is_worth_printing(const Profile& profile, bool is_saved) {
  return !is_saved || std::any_of(profile.begin(), profile.end(), [](const Process& process) {
    return process.rank.value_or(0) == 0 || process.is_partial();
  });
}

}  // namespace ksparse::prof
