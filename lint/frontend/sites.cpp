#include "frontend/sites.hpp"

#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

#include "frontend/arguments.hpp"
#include "frontend/names.hpp"
#include "frontend/strings.hpp"
#include "frontend/suggestions.hpp"
#include "model/files.hpp"

namespace label_lint {
using namespace clang;
namespace {

/// The arguments without white space or lambdas, whose bodies change more often than the launch does.
std::string spelling_of(Unit& unit, const Arguments& arguments) {
  std::string spelling;
  for (const Expr* argument : arguments) {
    if (isa<LambdaExpr>(bare(argument))) continue;
    const CharSourceRange range = unit.sources.getExpansionRange(argument->getSourceRange());
    if (argument->getBeginLoc().isMacroID() || range.isInvalid()) continue;
    llvm::copy_if(Lexer::getSourceText(range, unit.sources, unit.ast.getLangOpts()),
                  std::back_inserter(spelling), [](char letter) { return !llvm::isSpace(letter); });
    spelling += ',';
  }
  return spelling;
}

/// The "" that `label` is, but for conversions.
const StringLiteral* written_blank(const Expr* label) {
  label = bare(label);
  if (const auto* literal = dyn_cast<StringLiteral>(label)) return literal;
  const Arguments inner = isa<CallExpr>(label) ? Arguments() : arguments_of(label);
  return inner.size() == 1 ? written_blank(inner.front()) : nullptr;
}

}  // namespace

Site start_site(Unit& unit, const Scope& scope, Site::Kind kind, SourceLocation name, std::string callee,
                const Arguments& arguments) {
  Site site;
  site.kind = kind;
  site.where = unit.spelling(name);
  site.expansion = unit.locate(name);
  site.callee = std::move(callee);
  site.function = scope.name;
  site.spelling = spelling_of(unit, arguments);
  site.suggestion = parts_of(scope.decl, unit.config);
  site.reported = unit.is_reported(site.where);
  site.instantiated = scope.instantiated;
  if (!(site.where == site.expansion)) site.notes.push_back({site.expansion, "in the macro expanded here"});
  return site;
}

void judge_label(Unit& unit, const Scope& scope, Site& site, const Expr* label) {
  const Label::Kind kind = site.kind == Site::Kind::view ? Label::Kind::view : Label::Kind::launch;
  const Strings values = site.kind == Site::Kind::raja_launch
                             ? strings_of(label)
                             : record_label(unit, scope, kind, label, site.where);
  // Beside an unknown value, "" stands for a label that someone else left out.
  site.empty = values.complete && values.known.count("") != 0;
  site.verdict = site.empty ? Verdict::missing : Verdict::labelled;
  site.computed = !values.complete && label->isInstantiationDependent();
  if (site.empty) site.slot = slot_of_blank(unit, site, label);
}

std::optional<LabelSlot> slot_of_blank(Unit& unit, const Site& site, const Expr* label) {
  const StringLiteral* blank = written_blank(label);
  if (!blank || blank->getNumConcatenated() != 1 || unit.in_macro_body(blank->getBeginLoc()))
    return std::nullopt;
  const Location start = unit.locate(blank->getBeginLoc());
  // A "" that is a macro's argument may have other uses in the macro.
  if (site.where == site.expansion && start.file == site.where.file &&
      unit.text_of_file(blank->getBeginLoc()).substr(start.offset, 2) == "\"\"" &&
      (blank->getBeginLoc().isFileID() || start.offset > site.where.offset)) {
    return LabelSlot{{start.offset, start.offset + 2}, "", ""};
  }
  return std::nullopt;
}

std::optional<LabelSlot> slot_at_end(Unit& unit, const CallExpr* call, const Arguments& arguments) {
  if (unit.in_macro_body(callee_location(call)) || unit.in_macro_body(call->getRParenLoc()))
    return std::nullopt;
  const unsigned closing = unit.locate(call->getRParenLoc()).offset;
  const StringRef before = unit.text_of_file(call->getRParenLoc()).take_front(closing).rtrim();
  // Right after the last argument, unless its line may end in a comment or is a directive.
  const StringRef last_line = before.substr(before.rfind('\n') + 1);
  const bool is_plain = !last_line.contains("//") && !last_line.ltrim().starts_with("#");
  const unsigned offset = is_plain ? before.size() : closing;
  return LabelSlot{{offset, offset}, arguments.empty() ? "" : ", ", ""};
}

std::optional<LabelSlot> slot_before(Unit& unit, const CallExpr* call, const Expr* argument) {
  if (unit.in_macro_body(callee_location(call)) || unit.in_macro_body(call->getRParenLoc()))
    return std::nullopt;
  const Location name = unit.locate(callee_location(call));
  const Location start = unit.locate(argument->getBeginLoc());
  if (start.file != name.file || start.offset <= name.offset) return std::nullopt;
  const StringRef text = unit.text_of_file(argument->getBeginLoc());
  // The argument may be one branch of an #if, and the other branches need the label as well.
  const StringRef between = text.slice(name.offset, start.offset);
  if (between.contains('#')) {
    if (argument != call->getArg(0)) return std::nullopt;
    const auto inside = static_cast<unsigned>(name.offset + between.find('(') + 1);
    return LabelSlot{{inside, inside}, "", ","};
  }
  const std::string indent = indent_at(text, start.offset);
  return LabelSlot{
      {start.offset, start.offset}, "", indent.size() + 1 == start.column ? ",\n" + indent : ", "};
}

const Wrapper* wrapper_of(const Config& config, const CallExpr* call, Wrapper::Kind kind) {
  const StringRef name = callee_name(call);
  for (const Wrapper& wrapper : config.wrappers) {
    if (name.empty() || wrapper.kind != kind || !StringRef(wrapper.name).ends_with(name)) continue;
    if (llvm::any_of(callees_of(call),
                     [&](const FunctionDecl* callee) { return is_named(callee, wrapper.name); })) {
      return &wrapper;
    }
  }
  return nullptr;
}

void judge_wrapper(Unit& unit, const Scope& scope, Site& site, const CallExpr* call, const Wrapper& wrapper) {
  const size_t index = wrapper.label_argument - 1;
  Arguments arguments = arguments_of(call);
  if (arguments.size() > index + 1) arguments.resize(index + 1);
  if (has_pack(arguments)) return;
  const Expr* label = index < call->getNumArgs() ? call->getArg(index) : nullptr;
  if (const Functions callees = callees_of(call); !label && index < callees.front()->getNumParams()) {
    label = default_of(callees.front(), index);
    if (!label) return;
  }
  const Role role = label ? role_of(label) : Role::object;
  if (role == Role::text || role == Role::unknown) {
    judge_label(unit, scope, site, label);
    if (index >= arguments.size())
      site.slot = index == arguments.size() ? slot_at_end(unit, call, arguments) : std::nullopt;
  } else {
    site.verdict = Verdict::missing;
  }
}

void record_built_label(Unit& unit, const Scope& scope, const CallExpr* call) {
  const Wrapper* builder = wrapper_of(unit.config, call, Wrapper::Kind::label);
  if (!builder || builder->label_argument > call->getNumArgs()) return;
  record_label(unit, scope, Label::Kind::launch, call->getArg(builder->label_argument - 1),
               scope.place(unit, callee_location(call)));
}

}  // namespace label_lint
