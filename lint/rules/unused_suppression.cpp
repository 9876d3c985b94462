#include <llvm/ADT/STLExtras.h>

#include "model/files.hpp"
#include "rules/rules.hpp"

namespace label_lint {
namespace {

bool covers(const Suppression& comment, const Location& place) {
  return place.file == comment.where.file && comment.first_line <= place.line &&
         place.line <= comment.last_line;
}

/// Removes the findings that a comment covers, notes the comments that did, and counts the findings.
size_t suppress(std::vector<Finding>& findings, const Analysis& analysis,
                std::set<const Suppression*>& used) {
  const Facts& facts = analysis.facts;
  size_t count = 0;
  llvm::erase_if(findings, [&](const Finding& finding) {
    std::vector<Location> places = finding.aliases;
    places.push_back(finding.where);
    bool covered = false;
    for (const Location& place : places) {
      const auto file = facts.files.find(place.file);
      if (file == facts.files.end()) continue;
      for (const Suppression& comment : file->second.tokens.suppressions) {
        if (comment.rule != finding.rule || !covers(comment, place)) continue;
        used.insert(&comment);
        covered = true;
      }
    }
    if (covered && analysis.selection.shows(finding)) ++count;
    return covered;
  });
  return count;
}

/// The bytes from the comment to the end of the last line that it covers.
Span extent_of(const Suppression& comment, const std::string& text) {
  size_t end = comment.where.offset;
  for (unsigned line = comment.where.line; line <= comment.last_line && end < text.size(); ++line) {
    end = std::min(text.find('\n', end + 1), text.size());
  }
  return {comment.where.offset, static_cast<unsigned>(end)};
}

/// Whether a build, a file or an instantiation that this run did not see might need the comment.
bool may_be_needed(const Analysis& analysis, const SourceFile& file, const Suppression& comment) {
  const Span extent = extent_of(comment, file.text);
  if (file.has_errors || file.hidden_by(extent.begin) || file.hidden_by(extent.end) ||
      file.hides_part_of(extent)) {
    return true;
  }
  if (llvm::any_of(file.tokens.macros, [&](const Span& macro) { return macro.holds(extent.end); }))
    return true;
  const auto doubtful = analysis.doubtful.find(comment.rule);
  if (doubtful != analysis.doubtful.end() &&
      llvm::any_of(doubtful->second, [&](const Location& place) { return covers(comment, place); })) {
    return true;
  }
  // A skipped branch can change a path through its function, or the arguments of a call or a label's value in
  // it.
  const bool needs_paths = comment.rule == rule::unbalanced_region || comment.rule == rule::label_format;
  const size_t statement_end =
      std::min(file.text.find(';', extent.begin - comment.where.column + 1), file.text.size());
  if (file.hides_part_of({extent.begin, static_cast<unsigned>(statement_end)})) return true;
  return needs_paths && llvm::any_of(analysis.graph.nodes(), [&](const CallGraph::Node& node) {
           const Function& function = *node.function;
           const bool encloses = function.where.file == comment.where.file &&
                                 (function.body.holds(extent.begin) || function.body.holds(extent.end));
           return encloses && file.hides_part_of(function.body);
         });
}

}  // namespace

size_t apply_suppressions(Analysis& analysis) {
  const Checks& checks = analysis.checks;
  std::set<const Suppression*> used;
  const size_t count = suppress(analysis.findings, analysis, used);
  suppress(analysis.undecided, analysis, used);
  if (checks.count(rule::unused_suppression) == 0) return count;

  std::vector<Finding> unused;
  for (const auto& [path, file] : analysis.facts.files) {
    for (const Suppression& comment : file.tokens.suppressions) {
      if (!file.reported || checks.count(comment.rule) == 0 || comment.rule == rule::unused_suppression ||
          used.count(&comment) != 0 || may_be_needed(analysis, file, comment)) {
        continue;
      }
      Finding finding;
      finding.rule = rule::unused_suppression;
      finding.where = comment.where;
      finding.message = "this suppression of " + comment.rule + " suppresses nothing";
      finding.subject = comment.rule;
      finding.aliases = {{path, 0, comment.last_line, 1}};
      unused.push_back(std::move(finding));
    }
  }
  const size_t excused = suppress(unused, analysis, used);
  llvm::append_range(analysis.findings, unused);
  return count + excused;
}

}  // namespace label_lint
