#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "rules/rules.hpp"

namespace label_lint {
namespace {

/// One entry point: the function as written, and the instantiation that reaches furthest.
struct Entry {
  const CallGraph::Node* written = nullptr;
  const CallGraph::Node* instance = nullptr;

  /// Instantiations settle what lookup only guesses, but they may all skip a branch that the template has.
  const CallGraph::Node& witness() const {
    return !instance || (written && written->reach == Reach::certain) ? *written : *instance;
  }
};

/// Whether an instantiation reaches its launch through a callable that its caller supplied, and so is the
/// caller's code.
bool runs_callers_code(const CallGraph::Node& instance) {
  if (instance.function->invoked.empty()) return false;
  std::vector<const Function*> path;
  for (const CallGraph::Node* at = &instance; at; at = at->callee) {
    const Function& function = *at->function;
    const bool is_callable =
        function.kind == Function::Kind::lambda || llvm::StringRef(function.name).ends_with("::operator()");
    const auto encloses = [&](const Function* outer) {
      return outer->where.file == function.where.file && outer->body.holds(function.where.offset);
    };
    const bool is_handed_down = !path.empty() && llvm::all_of(path, [](const Function* outer) {
      return !outer->invoked.empty() || outer->kind == Function::Kind::lambda;
    });
    if (is_callable && is_handed_down && llvm::none_of(path, encloses)) return true;
    path.push_back(&function);
  }
  return false;
}

std::vector<Edit> edits_for(const Facts& facts, const CallGraph::Node& written,
                            const CallGraph::Node& witness, const std::string& label) {
  // A region in a constructor's body opens after the initialisers have run.
  if (witness.call->in_initialiser) return {};
  const RegionFix& fix = written.function->entry->fix;
  std::vector<Edit> edits = fix.edits;
  for (Edit& edit : edits) edit.text = llvm::join(llvm::split(edit.text, RegionFix::label_marker), label);
  if (!fix.header.empty()) {
    const std::string_view file = written.function->where.file;
    const unsigned offset = facts.files.at(file).tokens.include_offset;
    edits.push_back({file, {offset, offset}, "#include <" + fix.header + ">\n"});
  }
  return edits;
}

}  // namespace

void check_missing_region(Analysis& analysis) {
  std::vector<Location>& doubtful = analysis.doubtful[rule::missing_region];
  for (const auto& [key, heads] : analysis.facts.public_declarations) {
    if (analysis.graph.definitions({key, key}).empty()) llvm::append_range(doubtful, heads);
  }
  const LabelStyle style = analysis.style_of(Label::Kind::region);
  std::map<Location, Entry> entries;
  for (const CallGraph::Node& node : analysis.graph.nodes()) {
    if (!node.function->entry) continue;
    if (node.function->is_wrapper || (node.function->instantiated && runs_callers_code(node))) {
      llvm::append_range(doubtful, node.function->entry->heads);
      continue;
    }
    Entry& entry = entries[node.function->where];
    const CallGraph::Node*& slot = node.function->instantiated ? entry.instance : entry.written;
    if (!slot || slot->reach < node.reach) slot = &node;
  }
  analysis.entry_points =
      llvm::count_if(entries, [&](const auto& entry) { return analysis.selection.shows(entry.first.file); });

  for (const auto& [where, entry] : entries) {
    const CallGraph::Node& witness = entry.witness();
    const Function& function = *(entry.written ? entry.written : &witness)->function;
    const EntryPoint& point = *function.entry;
    if (witness.reach != Reach::none || (entry.written && entry.written->reach != Reach::none)) {
      llvm::append_range(doubtful, point.heads);
    }
    if (witness.reach < Reach::undecided) continue;
    Finding finding;
    finding.rule = rule::missing_region;
    finding.where = function.reported ? where : point.declaration;
    finding.function = function.name;
    finding.aliases = point.heads;
    finding.notes = CallGraph::path_from(witness);
    for (const CallGraph::Node* at = &witness; at; at = at->callee)
      finding.causes.insert(at->function->helper_files.begin(), at->function->helper_files.end());
    if (witness.reach == Reach::undecided) {
      finding.message = "cannot tell whether '" + function.name + "' reaches a launch outside any region";
      analysis.undecided.push_back(std::move(finding));
      continue;
    }
    finding.message = "public entry point '" + function.name + "' reaches a launch outside any region";
    if (!(finding.where == point.declaration))
      finding.notes.push_back({point.declaration, "declared public here"});
    if (!point.suggestion.scope.empty()) finding.suggestion = style.spell(point.suggestion);
    if (entry.written) finding.edits = edits_for(analysis.facts, *entry.written, witness, finding.suggestion);
    analysis.findings.push_back(std::move(finding));
  }
}

}  // namespace label_lint
