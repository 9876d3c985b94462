#include "frontend/parse.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticDriver.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Support/xxhash.h>

#include "frontend/functions.hpp"
#include "model/files.hpp"

namespace label_lint {
using namespace clang;
namespace {

/// Searched last. It holds the headers that Clang's CUDA wrapper includes and CUDA 13 no longer has.
constexpr const char* stub_folder = "/label-lint/stubs";

// nvcc's loads and stores with a cache hint, most of which Clang's CUDA headers lack.
constexpr const char* cache_hints = R"(#pragma clang system_header
#ifdef __CUDA__
#define LABEL_LINT_LOAD(name) template <class T> __attribute__((device)) T name(const T*);
#define LABEL_LINT_STORE(name) template <class T, class U> __attribute__((device)) void name(T*, U);
LABEL_LINT_LOAD(__ldca) LABEL_LINT_LOAD(__ldcg) LABEL_LINT_LOAD(__ldcs) LABEL_LINT_LOAD(__ldcv)
LABEL_LINT_LOAD(__ldlu)
LABEL_LINT_STORE(__stcg) LABEL_LINT_STORE(__stcs) LABEL_LINT_STORE(__stwb) LABEL_LINT_STORE(__stwt)
#endif
)";

class ErrorCollector : public DiagnosticConsumer {
 public:
  explicit ErrorCollector(std::vector<Note>& errors) : errors_(errors) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) override {
    // Flags that only the project's own compiler knows.
    const bool foreign_flag = llvm::is_contained<unsigned>(
        {diag::err_drv_unknown_argument, diag::err_drv_unknown_argument_with_suggestion,
         diag::err_drv_unsupported_opt, diag::err_drv_unsupported_opt_with_suggestion,
         diag::err_drv_unsupported_opt_for_target, diag::err_drv_unsupported_option_argument},
        diagnostic.getID());
    if (level < DiagnosticsEngine::Error || foreign_flag) return;
    SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    Location where;
    if (diagnostic.getLocation().isValid() && diagnostic.hasSourceManager()) {
      const SourceManager& sources = diagnostic.getSourceManager();
      const SourceLocation at = sources.getFileLoc(diagnostic.getLocation());
      if (SmallString<256> path = sources.getFilename(at); !path.empty()) {
        sources.getFileManager().makeAbsolutePath(path);
        where = {intern(real_path(path.str().str())), sources.getFileOffset(at),
                 sources.getSpellingLineNumber(at), sources.getSpellingColumnNumber(at)};
      }
    }
    errors_.push_back({where, message.str().str()});
  }

 private:
  std::vector<Note>& errors_;
};

/// Notes the files that are not found, since making one would change what an #include means.
class RecordingFileSystem : public llvm::vfs::ProxyFileSystem {
 public:
  explicit RecordingFileSystem(std::set<std::string>& absent)
      : ProxyFileSystem(llvm::vfs::createPhysicalFileSystem()), absent_(absent) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const Twine& path) override {
    return noted(path, ProxyFileSystem::status(path));
  }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const Twine& path) override {
    return noted(path, ProxyFileSystem::openFileForRead(path));
  }

 private:
  template <class Result>
  Result noted(const Twine& path, Result result) {
    SmallString<256> absolute;
    path.toVector(absolute);
    if (result.getError() == std::errc::no_such_file_or_directory && !makeAbsolute(absolute))
      absent_.insert(absolute.str().str());
    return result;
  }

  std::set<std::string>& absent_;
};

class FactConsumer : public ASTConsumer {
 public:
  FactConsumer(Preprocessor& preprocessor, const Config& config, Parse& result)
      : preprocessor_(preprocessor), config_(config), result_(result) {
    log_.attach(preprocessor);
  }

  void HandleTranslationUnit(ASTContext& context) override {
    Unit unit(context, preprocessor_, log_, result_.errors, config_, result_.facts);
    read_functions(unit);
    unit.record_files();
    for (const auto& [id, skipped] : log_.inclusions) {
      const OptionalFileEntryRef file = context.getSourceManager().getFileEntryRefForID(id);
      if (!file || file->getName().starts_with(stub_folder)) continue;
      SmallString<256> path(file->getName());
      preprocessor_.getFileManager().makeAbsolutePath(path);
      result_.inputs[path.str().str()] = llvm::xxh3_64bits(context.getSourceManager().getBufferData(id));
    }
    for (const DirectoryLookup& folder : preprocessor_.getHeaderSearchInfo().search_dir_range()) {
      SmallString<256> path(folder.getName());
      preprocessor_.getFileManager().makeAbsolutePath(path);
      if (!folder.isSystemHeaderDirectory())
        result_.facts.include_folders.insert(real_path(path.str().str()));
    }
  }

 private:
  Preprocessor& preprocessor_;
  const Config& config_;
  Parse& result_;
  PreprocessorLog log_;
};

class FactAction : public ASTFrontendAction {
 public:
  FactAction(const Config& config, Parse& result) : config_(config), result_(result) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef /*file*/) override {
    // After a fatal error Clang instantiates nothing, which would leave --keep-going little to check.
    compiler.getDiagnostics().setSeverity(diag::err_pp_file_not_found, diag::Severity::Error, {});
    return std::make_unique<FactConsumer>(compiler.getPreprocessor(), config_, result_);
  }

 private:
  const Config& config_;
  Parse& result_;
};

}  // namespace

Parse parse(const Command& command, const Config& config) {
  const auto stubs = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const char* header : {"texture_fetch_functions.h", "curand_mtgp32_kernel.h"}) {
    stubs->addFile(Twine(stub_folder) + "/" + header, 0, llvm::MemoryBuffer::getMemBuffer(""));
  }
  const std::string prelude = std::string(stub_folder) + "/cache_hints.h";
  stubs->addFile(prelude, 0, llvm::MemoryBuffer::getMemBuffer(cache_hints));
  // A physical file system has its own working directory, so threads do not share the process's.
  Parse result;
  const auto disk = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      llvm::makeIntrusiveRefCnt<RecordingFileSystem>(result.absent));
  disk->pushOverlay(stubs);
  if (const std::error_code error = disk->setCurrentWorkingDirectory(command.directory)) {
    result.errors.push_back({{}, "cannot enter " + command.directory + ": " + error.message()});
    return result;
  }
  const auto files = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), disk);
  std::vector<std::string> arguments = command.arguments;
  arguments.insert(arguments.begin() + 1, {"-idirafter", stub_folder, "-include", prelude});

  ErrorCollector collector(result.errors);
  tooling::ToolInvocation invocation(arguments, std::make_unique<FactAction>(config, result), files.get());
  invocation.setDiagnosticConsumer(&collector);
  llvm::CrashRecoveryContext::Enable();
  if (!llvm::CrashRecoveryContext().RunSafely([&] { invocation.run(); })) {
    return {{}, {{{}, "the parser crashed"}}, {}, {}};
  }
  if (result.errors.empty() && result.facts.files.empty())
    result.errors.push_back({{}, "Clang did not read the file"});
  for (auto& [path, file] : result.facts.files) file.has_errors = !result.errors.empty();
  return result;
}

}  // namespace label_lint
