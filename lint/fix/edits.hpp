#pragma once

#include "model/facts.hpp"
#include "model/report.hpp"

namespace label_lint {

/// By file, edits in order that do not overlap.
using EditPlan = std::map<std::string_view, std::vector<Edit>>;

/// The findings' edits, each once, with the line endings and the layout of its file.
EditPlan plan_edits(const std::vector<Finding>& findings, const Facts& facts);

/// The part `span` of `text` after the edits, all of which lie within it.
std::string edited(std::string_view text, Span span, const std::vector<Edit>& edits);

/// Rewrites the files. Throws before it writes any if one has changed since it was parsed or is read-only.
void apply_edits(const EditPlan& plan, const Facts& facts);

/// The plan as a unified diff, with paths relative to `root`.
std::string unified_diff(const EditPlan& plan, const Facts& facts, const std::string& root);

}  // namespace label_lint
