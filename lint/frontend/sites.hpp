#pragma once

// What launches and Views share: describing the place, judging the label, and finding room for one.

#include "frontend/lookup.hpp"
#include "frontend/unit.hpp"

namespace label_lint {

/// An undecided site at the token `name`.
Site start_site(Unit& unit, const Scope& scope, Site::Kind kind, clang::SourceLocation name,
                std::string callee, const Arguments& arguments);

/// Sets the verdict from the values of `label`. A written "" becomes the slot.
void judge_label(Unit& unit, const Scope& scope, Site& site, const clang::Expr* label);

/// The "" that is written for `label`, if it can be replaced.
std::optional<LabelSlot> slot_of_blank(Unit& unit, const Site& site, const clang::Expr* label);

/// Room for a new argument before `argument`, unless a macro's body holds part of the call.
std::optional<LabelSlot> slot_before(Unit& unit, const clang::CallExpr* call, const clang::Expr* argument);

/// Likewise after all of `arguments`.
std::optional<LabelSlot> slot_at_end(Unit& unit, const clang::CallExpr* call, const Arguments& arguments);

/// The configured wrapper of that kind which `call` calls, or null.
const Wrapper* wrapper_of(const Config& config, const clang::CallExpr* call, Wrapper::Kind kind);

/// Judges the argument that carries the wrapper's label.
void judge_wrapper(Unit& unit, const Scope& scope, Site& site, const clang::CallExpr* call,
                   const Wrapper& wrapper);

/// If `call` is to a configured function that builds a label, records its argument for the format rule.
void record_built_label(Unit& unit, const Scope& scope, const clang::CallExpr* call);

}  // namespace label_lint
