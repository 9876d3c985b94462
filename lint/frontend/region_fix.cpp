#include "frontend/region_fix.hpp"

#include <clang/Lex/HeaderSearch.h>

#include "model/files.hpp"

namespace label_lint {
using namespace clang;
namespace {

constexpr const char* scoped_region_header = "Kokkos_Profiling_ScopedRegion.hpp";

bool can_include(Preprocessor& preprocessor, StringRef header) {
  return llvm::any_of(preprocessor.getHeaderSearchInfo().search_dir_range(),
                      [&](const DirectoryLookup& folder) {
                        return preprocessor.getFileManager()
                            .getOptionalFileRef((folder.getName() + "/" + header).str())
                            .has_value();
                      });
}

bool leaves_early(const Stmt* statement) {
  if (!statement || isa<LambdaExpr>(statement)) return false;
  return isa<ReturnStmt, CXXThrowExpr, GotoStmt>(statement) ||
         llvm::any_of(statement->children(), leaves_early);
}

}  // namespace

RegionFixer::RegionFixer(Unit& unit)
    : unit_(unit), has_scoped_region_header_(can_include(unit.preprocessor, scoped_region_header)) {}

// Coming earlier in this translation unit is not enough: another one may include the file on its own.
bool RegionFixer::is_visible(const NamedDecl* decl, SourceLocation from) {
  const SourceManager& sources = unit_.sources;
  if (!decl || !sources.isBeforeInTranslationUnit(decl->getLocation(), from)) return false;
  const auto file_of = [&](SourceLocation at) {
    return sources.getFileEntryForID(sources.getFileID(sources.getFileLoc(at)));
  };
  const auto [known, is_new] = reaches_.try_emplace({file_of(from), file_of(decl->getLocation())});
  if (is_new) known->second = unit_.log.reaches(known->first.first, known->first.second);
  return known->second;
}

RegionFix RegionFixer::plan(const FunctionDecl* function) {
  const auto* body = dyn_cast<CompoundStmt>(function->getBody());
  if (!body || body->body_empty() || function->isConstexpr() || body->getLBracLoc().isMacroID() ||
      body->getRBracLoc().isMacroID()) {
    return {};
  }
  const SourceLocation brace = body->getLBracLoc();
  const StringRef text = unit_.text_of_file(brace);
  const Location open = unit_.locate(brace);
  const Location close = unit_.locate(body->getRBracLoc());
  const Location first = unit_.locate(body->body_front()->getBeginLoc());
  const bool on_own_lines = first.file == open.file && first.line > open.line;
  const std::string separator = on_own_lines ? "\n" + indent_at(text, first.offset) : " ";

  // After a comment that ends the brace's line, so that the comment stays with the signature.
  const StringRef rest =
      text.substr(open.offset + 1).take_until([](char c) { return c == '\r' || c == '\n'; });
  const bool skip_rest = on_own_lines && (rest.ltrim().starts_with("//") || rest.trim().empty());
  const auto start = static_cast<unsigned>(open.offset + 1 + (skip_rest ? rest.size() : 0));

  std::string variable = "profiling_region";
  while (text.slice(unit_.locate(function->getLocation()).offset, close.offset).contains(variable))
    variable += '_';
  const std::string argument = std::string("(\"") + RegionFix::label_marker + "\");";
  const auto starting_with = [&](const std::string& statement, const std::string& header) {
    return RegionFix{{{open.file, {start, start}, separator + statement}}, header};
  };

  for (const std::string& guard : unit_.config.regions.guards) {
    if (is_visible(unit_.find(guard), brace))
      return starting_with((Twine("const ") + guard + " " + variable + argument).str(), "");
  }
  const bool has_scoped_region = is_visible(unit_.find("Kokkos::Profiling::ScopedRegion"), brace);
  if (has_scoped_region || has_scoped_region_header_) {
    return starting_with("const Kokkos::Profiling::ScopedRegion " + variable + argument,
                         has_scoped_region ? "" : scoped_region_header);
  }
  const std::string header =
      is_visible(unit_.find("Kokkos::Profiling::pushRegion"), brace) ? "" : "Kokkos_Core.hpp";
  const std::string push = "Kokkos::Profiling::pushRegion" + argument;
  const std::string pop = "Kokkos::Profiling::popRegion();";
  // A branch that this build skips may return as well.
  if (leaves_early(body) || text.slice(open.offset, close.offset).contains('#')) {
    const std::string inner = separator + (on_own_lines ? "  " : "");
    return starting_with("struct ProfilingRegion {" + inner + "ProfilingRegion() { " + push + " }" + inner +
                             "~ProfilingRegion() { " + pop + " }" + separator + "} " + variable + ";",
                         header);
  }
  RegionFix fix = starting_with(push, header);
  const auto end = static_cast<unsigned>(text.take_front(close.offset).rtrim().size());
  const bool ends_own_line = text.slice(end, close.offset).contains('\n');
  fix.edits.push_back(
      {open.file, {end, end}, (ends_own_line ? "\n" + indent_at(text, first.offset) : " ") + pop});
  return fix;
}

}  // namespace label_lint
