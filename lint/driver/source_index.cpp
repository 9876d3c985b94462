#include "driver/source_index.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "model/files.hpp"

namespace label_lint {

Names files_in(const Checkout& checkout) {
  namespace fs = llvm::sys::fs;
  Names files;
  std::error_code error;
  for (fs::recursive_directory_iterator at(checkout.root, error, /*follow_symlinks=*/false), end; at != end;
       at.increment(error)) {
    if (at->type() != fs::file_type::directory_file) {
      files.push_back(at->path());
    } else if (llvm::sys::path::filename(at->path()).starts_with(".") ||
               checkout.is_vendored(at->path() + "/")) {
      at.no_push();
    }
  }
  llvm::sort(files);
  return files;
}

static std::string last_name(const std::string& path) { return llvm::sys::path::filename(path).str(); }

SourceIndex::SourceIndex(const Work& work, const Checkout& checkout)
    : commands_(work.others), checkout_(checkout) {
  for (const Command& command : llvm::concat<const Command>(work.commands, work.others))
    llvm::append_range(sources_, command.sources);
}

const Outline& SourceIndex::outline(const std::string& path) {
  const auto [known, is_new] = outlines_.try_emplace(path);
  // A database also lists sources that the build has yet to generate.
  if (is_new && llvm::sys::fs::is_regular_file(path)) known->second = outline_of(read_file(path));
  return known->second;
}

std::vector<Command> SourceIndex::take_if(llvm::function_ref<bool(const std::string& source)> is_wanted) {
  std::vector<Command> taken;
  for (Command& command : std::exchange(commands_, {}))
    (llvm::any_of(command.sources, is_wanted) ? taken : commands_).push_back(std::move(command));
  return taken;
}

// Files are matched by their last name, since the include paths differ from one command to the next.
std::set<std::string> SourceIndex::names_reaching(const Names& headers) {
  if (!includers_) {
    includers_.emplace();
    Names files = files_in(checkout_);
    llvm::erase_if(files,
                   [](const std::string& file) { return !may_be_included(file) && !is_cxx_source(file); });
    for (const std::string& file : llvm::concat<std::string>(files, sources_)) {
      for (const std::string& name : outline(file).includes)
        (*includers_)[last_name(name)].push_back(last_name(file));
    }
  }
  std::set<std::string> reaching;
  Names pending;
  llvm::transform(headers, std::back_inserter(pending), last_name);
  while (!pending.empty()) {
    const std::string name = std::move(pending.back());
    pending.pop_back();
    if (reaching.insert(name).second) llvm::append_range(pending, (*includers_)[name]);
  }
  return reaching;
}

bool SourceIndex::is_included(const std::string& header) {
  const std::set<std::string> reaching = names_reaching({header});
  return llvm::any_of(sources_,
                      [&](const std::string& source) { return reaching.count(last_name(source)) != 0; });
}

std::vector<Command> SourceIndex::take_includers(const Names& headers) {
  if (headers.empty()) return {};
  const std::set<std::string> reaching = names_reaching(headers);
  return take_if([&](const std::string& source) { return reaching.count(last_name(source)) != 0; });
}

std::vector<Command> SourceIndex::take_definers(const std::set<std::string>& functions) {
  if (functions.empty()) return {};
  std::set<std::string> spellings;
  for (llvm::StringRef function : functions) {
    if (const size_t at = function.find("operator");
        at != llvm::StringRef::npos && !llvm::isAlnum(function.back()))
      function = function.take_front(at + llvm::StringRef("operator").size());
    const llvm::StringRef name = function.substr(function.rfind(':') + 1);
    const llvm::StringRef scope = function.drop_back(name.size()).rtrim(':');
    spellings.insert({name.str(), (scope.substr(scope.rfind(':') + 1) + "::" + name).str()});
  }
  return take_if([&](const std::string& source) {
    return llvm::any_of(outline(source).definitions, [&](const std::string& name) {
      return spellings.count(name) + spellings.count("*::" + name.substr(name.rfind(':') + 1)) != 0;
    });
  });
}

}  // namespace label_lint
