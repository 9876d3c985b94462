#include "frontend/preprocessor.hpp"

#include <clang/Lex/PPCallbacks.h>

namespace label_lint {
using namespace clang;
namespace {

class Recorder : public PPCallbacks {
 public:
  Recorder(PreprocessorLog& log, const SourceManager& sources) : log_(log), sources_(sources) {}

  void FileChanged(SourceLocation location, FileChangeReason reason, SrcMgr::CharacteristicKind /*kind*/,
                   FileID /*previous*/) override {
    if (reason == EnterFile) log_.inclusions.try_emplace(sources_.getFileID(location));
  }

  void SourceRangeSkipped(SourceRange range, SourceLocation /*endif*/) override {
    log_.inclusions[sources_.getFileID(range.getBegin())].push_back(range);
  }

  void InclusionDirective(SourceLocation hash, const Token& /*directive*/, StringRef /*name*/,
                          bool /*angled*/, CharSourceRange /*range*/, OptionalFileEntryRef file,
                          StringRef /*search_path*/, StringRef /*relative_path*/, const Module* /*module*/,
                          bool /*imported*/, SrcMgr::CharacteristicKind /*kind*/) override {
    log_.lacks_header |= !file;
    if (file)
      log_.includes[sources_.getFileEntryForID(sources_.getFileID(hash))].insert(&file->getFileEntry());
  }

  void MacroExpands(const Token& token, const MacroDefinition& /*definition*/, SourceRange /*range*/,
                    const MacroArgs* /*arguments*/) override {
    const StringRef name = token.getIdentifierInfo()->getName();
    if (!name.starts_with("KOKKOS_") || !(name.ends_with("_FUNCTION") || name.ends_with("_LAMBDA"))) return;
    // The mark may sit in a macro that defines whole functions, or behind the project's own name for it.
    for (const SourceLocation at :
         {sources_.getSpellingLoc(token.getLocation()), sources_.getFileLoc(token.getLocation())}) {
      log_.device_marks[sources_.getFileID(at)].insert(sources_.getFileOffset(at));
    }
  }

 private:
  PreprocessorLog& log_;
  const SourceManager& sources_;
};

}  // namespace

void PreprocessorLog::attach(Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<Recorder>(*this, preprocessor.getSourceManager()));
}

bool PreprocessorLog::reaches(const FileEntry* from, const FileEntry* to) const {
  std::set<const FileEntry*> seen = {from};
  std::vector<const FileEntry*> pending = {from};
  while (!pending.empty() && seen.count(to) == 0) {
    const auto direct = includes.find(pending.back());
    pending.pop_back();
    if (direct == includes.end()) continue;
    for (const FileEntry* file : direct->second) {
      if (seen.insert(file).second) pending.push_back(file);
    }
  }
  return seen.count(to) != 0;
}

}  // namespace label_lint
