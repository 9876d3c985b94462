#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include "fix/edits.hpp"
#include "model/files.hpp"
#include "output/formats.hpp"
#include "rules/catalogue.hpp"

namespace label_lint {
namespace {

using llvm::json::Array;
using llvm::json::Object;

std::string percent_encoded(llvm::StringRef path) {
  std::string uri;
  for (const char byte : path) {
    const bool plain = llvm::isAlnum(byte) || llvm::StringRef("/-._~").contains(byte);
    uri += plain ? std::string(1, byte) : "%" + llvm::toHex(llvm::StringRef(&byte, 1));
  }
  return uri;
}

Object sarif_text(const std::string& text) { return Object{{"text", as_utf8(text)}}; }

class SarifWriter {
 public:
  SarifWriter(const Report& report, const Facts& facts) : report_(report), facts_(facts) {}

  Object run() const {
    Array rules;
    for (const Rule& known : catalogue) {
      rules.push_back(
          Object{{"id", known.name},
                 {"shortDescription", sarif_text(known.summary)},
                 {"help", sarif_text(known.explanation)},
                 {"defaultConfiguration", Object{{"enabled", known.on_by_default}, {"level", "warning"}}}});
    }
    Array results;
    for (const Finding& finding : report_.findings) results.push_back(result(finding));
    Array notifications;
    for (const ParseFailure& failure : report_.failures) {
      notifications.push_back(notification(
          "error", {{intern(failure.file)}, "did not parse: " + failure.errors.front().message}));
    }
    for (const Finding& open : report_.undecided)
      notifications.push_back(notification("note", {open.where, open.message}));
    for (const Note& branch : report_.skipped_branches) notifications.push_back(notification("note", branch));
    for (const std::string& header : report_.unseen_headers) {
      notifications.push_back(
          notification("note", {{intern(header)}, "no parsed file includes this public header"}));
    }
    const std::string root_uri = "file://" + percent_encoded(llvm::StringRef(report_.root).rtrim('/')) + "/";
    Object invocation{{"executionSuccessful", report_.failures.empty()},
                      {"toolExecutionNotifications", std::move(notifications)}};
    return Object{{"tool", Object{{"driver", Object{{"name", "label-lint"},
                                                    {"version", LABEL_LINT_VERSION},
                                                    {"rules", std::move(rules)}}}}},
                  {"originalUriBaseIds", Object{{"SRCROOT", Object{{"uri", root_uri}}}}},
                  {"columnKind", "unicodeCodePoints"},
                  {"invocations", Array{std::move(invocation)}},
                  {"results", std::move(results)}};
  }

 private:
  unsigned code_point_column(const Location& where) const {
    const auto file = facts_.files.find(where.file);
    if (file == facts_.files.end()) return where.column;
    const std::string_view before = line_at(file->second.text, where.offset).substr(0, where.column - 1);
    return 1 + llvm::count_if(before, [](char byte) { return (byte & 0xC0) != 0x80; });
  }

  Object artifact(std::string_view file) const {
    const bool relative = is_within(file, report_.root);
    Object result;
    result["uri"] = (relative ? "" : "file://") + percent_encoded(relative_to(file, report_.root));
    if (relative) result["uriBaseId"] = "SRCROOT";
    return result;
  }

  Object replacement(const Edit& edit) const {
    const std::string& text = facts_.files.at(edit.file).text;
    const Location begin = location_in(edit.file, text, edit.span.begin);
    const Location end = location_in(edit.file, text, edit.span.end);
    return Object{{"deletedRegion", Object{{"startLine", begin.line},
                                           {"startColumn", code_point_column(begin)},
                                           {"endLine", end.line},
                                           {"endColumn", code_point_column(end)}}},
                  {"insertedContent", sarif_text(edit.text)}};
  }

  Object fix(const Finding& finding) const {
    Array changes;
    for (const auto& [file, edits] : plan_edits({finding}, facts_)) {
      Array replacements;
      for (const Edit& edit : edits) replacements.push_back(replacement(edit));
      changes.push_back(
          Object{{"artifactLocation", artifact(file)}, {"replacements", std::move(replacements)}});
    }
    return Object{{"description", sarif_text("Add \"" + finding.suggestion + '"')},
                  {"artifactChanges", std::move(changes)}};
  }

  Object location(const Location& where) const {
    Object physical{{"artifactLocation", artifact(where.file)}};
    if (where.line != 0)
      physical["region"] = Object{{"startLine", where.line}, {"startColumn", code_point_column(where)}};
    return Object{{"physicalLocation", std::move(physical)}};
  }

  Object notification(const char* level, const Note& note) const {
    return Object{
        {"level", level}, {"message", sarif_text(note.message)}, {"locations", Array{location(note.where)}}};
  }

  Object result(const Finding& finding) const {
    Array related;
    for (const Note& note : finding.notes) {
      Object place = location(note.where);
      place["id"] = related.size();
      place["message"] = sarif_text(note.message);
      related.push_back(std::move(place));
    }
    const std::string advice =
        finding.suggestion.empty() ? "" : "; suggested label: \"" + finding.suggestion + '"';
    Object entry{{"ruleId", finding.rule},
                 {"ruleIndex", &find_rule(finding.rule) - catalogue.data()},
                 {"level", "warning"},
                 {"message", sarif_text(finding.message + advice)},
                 {"locations", Array{location(finding.where)}},
                 {"relatedLocations", std::move(related)},
                 {"partialFingerprints", Object{{"labelLint/v1", finding.fingerprint}}}};
    if (!finding.edits.empty()) entry["fixes"] = Array{fix(finding)};
    return entry;
  }

  const Report& report_;
  const Facts& facts_;
};

}  // namespace

void write_sarif(std::ostream& out, const Report& report, const Facts& facts) {
  const llvm::json::Value document =
      Object{{"$schema",
              "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
             {"version", "2.1.0"},
             {"runs", Array{SarifWriter(report, facts).run()}}};
  out << llvm::formatv("{0:2}\n", document).str();
}

}  // namespace label_lint
