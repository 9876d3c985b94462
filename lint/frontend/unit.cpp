#include "frontend/unit.hpp"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include "frontend/names.hpp"
#include "model/files.hpp"

namespace label_lint {
using namespace clang;

Unit::Unit(ASTContext& context, Preprocessor& source, const PreprocessorLog& record,
           const std::vector<Note>& parse_errors, const Config& settings, Facts& result)
    : ast(context),
      sources(context.getSourceManager()),
      preprocessor(source),
      log(record),
      errors(parse_errors),
      config(settings),
      facts(result) {}

Unit::File Unit::file(FileID id) {
  if (const auto known = files_.find(id); known != files_.end()) return known->second;
  File result;
  if (const OptionalFileEntryRef entry = sources.getFileEntryRefForID(id)) {
    SmallString<256> path(entry->getName());
    sources.getFileManager().makeAbsolutePath(path);
    result.path = intern(real_path(path.str().str()));
    const bool is_source =
        id == sources.getMainFileID() || (is_cxx_source(result.path) && config.owns(result.path));
    const bool chosen = is_source || config.selects(result.path) || config.selects(path.str());
    result.project = chosen || !sources.isInSystemHeader(sources.getLocForStartOfFile(id));
    result.own = chosen || (result.project && config.owns(result.path));
    if ((chosen || (result.own && config.header_filter.empty())) && !config.excludes(result.path)) {
      reported_.insert(result.path);
    }
  }
  return files_[id] = result;
}

Location Unit::locate(SourceLocation location) {
  if (location.isInvalid()) return {};
  const auto [id, offset] = sources.getDecomposedLoc(sources.getFileLoc(location));
  return {file(id).path, offset, sources.getLineNumber(id, offset), sources.getColumnNumber(id, offset)};
}

Location Unit::spelling(SourceLocation location) {
  const SourceLocation spelled = sources.getSpellingLoc(location);
  const Location place = locate(spelled);
  return is_reported(place) && !has_kokkos_name(place.file) ? place : locate(location);
}

bool Unit::in_macro_body(SourceLocation location) const {
  return sources.getSpellingLoc(location) != sources.getFileLoc(location);
}

StringRef Unit::text_of_file(SourceLocation location) const {
  return sources.getBufferData(sources.getFileID(sources.getFileLoc(location)));
}

bool Unit::is_exempt(const Decl* decl) {
  const StringRef space = top_namespace(decl);
  const bool kokkos = space == "Kokkos";
  if (!kokkos && space != "RAJA" && space != "camp" && space != "desul") return false;
  const StringRef path = file(sources.getFileID(sources.getFileLoc(decl->getLocation()))).path;
  return kokkos ? looks_like_library(path) : path.contains(("/" + space + "/").str());
}

bool Unit::is_project(const Decl* decl) {
  const SourceLocation location = decl->getLocation();
  return location.isValid() && file(sources.getFileID(sources.getFileLoc(location))).project &&
         !is_exempt(decl);
}

bool Unit::is_own(const Decl* decl) {
  return is_project(decl) && file(sources.getFileID(sources.getFileLoc(decl->getLocation()))).own;
}

bool Unit::is_damaged(const Function& function) const {
  if (log.lacks_header || ast.getDiagnostics().hasFatalErrorOccurred()) return true;
  return llvm::any_of(errors, [&](const Note& error) {
    return error.where.file == function.where.file && function.body.holds(error.where.offset);
  });
}

bool Unit::is_device_function(const FunctionDecl* function) const {
  if (function->hasAttr<CUDAGlobalAttr>()) return true;
  if (const auto* device = function->getAttr<CUDADeviceAttr>(); device && !device->isImplicit()) return true;
  // A mark belongs to the declaration whose name follows it with no other declaration in between.
  const auto follows_mark = [&](SourceLocation name) {
    const auto [id, offset] = sources.getDecomposedLoc(name);
    const auto marks = log.device_marks.find(id);
    if (marks == log.device_marks.end()) return false;
    const auto after = marks->second.upper_bound(offset);
    return after != marks->second.begin() &&
           sources.getBufferData(id).slice(*std::prev(after), offset).find_first_of(";{}") == StringRef::npos;
  };
  if (const FunctionDecl* pattern = function->getTemplateInstantiationPattern(false)) function = pattern;
  return llvm::any_of(function->redecls(), [&](const FunctionDecl* declaration) {
    // A lambda's place is its capture list, which KOKKOS_LAMBDA spells.
    const SourceLocation name = declaration->getLocation();
    if (!isLambdaCallOperator(declaration)) return follows_mark(sources.getSpellingLoc(name));
    const auto [id, offset] = sources.getDecomposedLoc(sources.getFileLoc(name));
    const auto marks = log.device_marks.find(id);
    return marks != log.device_marks.end() && marks->second.count(offset) != 0;
  });
}

Key Unit::key(const FunctionDecl* function) {
  function = function->getCanonicalDecl();
  if (const auto known = keys_.find(function); known != keys_.end()) return known->second;
  const PrintingPolicy policy = ast.getPrintingPolicy();
  std::string text;
  llvm::raw_string_ostream out(text);
  if (const auto* outer = dyn_cast_or_null<FunctionDecl>(function->getParentFunctionOrMethod()))
    out << key(outer);
  function->getNameForDiagnostic(out, policy, /*Qualified=*/true);
  for (const ParmVarDecl* parameter : function->parameters()) {
    out << ',';
    parameter->getType().getCanonicalType().getUnqualifiedType().print(out, policy);
  }
  if (function->getDescribedFunctionTemplate()) {
    function->getDeclaredReturnType().getCanonicalType().print(out << "->", policy);
  }
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  if (method) out << method->isConst() << static_cast<int>(method->getRefQualifier());
  const bool file_local = function->isInAnonymousNamespace() || (!method && function->isStatic());
  if (file_local || (method && method->getParent()->isLambda())) {
    const Location where = locate(function->getLocation());
    out << where.file << where.offset;
  }
  return keys_[function] = llvm::xxh3_64bits(text);
}

Target Unit::target(const FunctionDecl* function) {
  const FunctionDecl* pattern = function->getTemplateInstantiationPattern();
  return {key(function), key(pattern ? pattern : function)};
}

Key Unit::scope_key(const DeclContext* scope) {
  const auto* named = dyn_cast<NamedDecl>(scope->getRedeclContext());
  std::string text = named ? qualified_name(named) : "";
  if (const auto* record = dyn_cast<CXXRecordDecl>(scope)) {
    const CXXRecordDecl* pattern = record->getTemplateInstantiationPattern();
    text += locate((pattern ? pattern : record)->getLocation()).file;
  }
  return llvm::xxh3_64bits(text);
}

const NamedDecl* Unit::find(StringRef name) const {
  name.consume_front("::");
  const DeclContext* context = ast.getTranslationUnitDecl();
  const NamedDecl* found = nullptr;
  for (const StringRef part : llvm::split(name, "::")) {
    if (!context) return nullptr;
    const auto results = context->lookup(&ast.Idents.get(part));
    if (results.empty()) return nullptr;
    found = results.front();
    context = dyn_cast<DeclContext>(found);
  }
  return found;
}

void Unit::record_files() {
  std::set<std::string_view> with_functions;
  for (const auto& [place, function] : facts.functions) with_functions.insert(function.where.file);
  for (const auto& [id, ranges] : log.inclusions) {
    const File read = file(id);
    facts.read_files.insert(read.path);
    const bool is_own = !looks_like_library(read.path) || id == sources.getMainFileID() ||
                        with_functions.count(read.path) != 0;
    if (!read.project || !is_own) continue;
    SourceFile& recorded = facts.files[read.path];
    recorded.hash = llvm::xxh3_64bits(sources.getBufferData(id));
    recorded.reported = reported_.count(read.path) != 0;
    std::map<Span, Location> branches;
    for (const SourceRange range : ranges) {
      const Location start = locate(range.getBegin());
      branches.emplace(Span{start.offset, sources.getFileOffset(range.getEnd())}, start);
    }
    recorded.skipped.insert(std::move(branches));
  }
}

}  // namespace label_lint
