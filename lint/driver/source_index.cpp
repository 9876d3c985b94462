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

const Outline& SourceIndex::outline(const std::string& path) {
  const auto [known, is_new] = outlines_.try_emplace(path);
  // A database also lists sources that the build has yet to generate.
  if (is_new && llvm::sys::fs::is_regular_file(path)) known->second = outline_of(read_file(path));
  return known->second;
}

std::vector<Command> SourceIndex::take_if(llvm::function_ref<bool(const Outline&)> is_wanted) {
  std::vector<Command> taken;
  for (Command& command : std::exchange(commands_, {}))
    (is_wanted(outline(command.file)) ? taken : commands_).push_back(std::move(command));
  return taken;
}

// Headers are matched by their last name, since the include paths differ from one command to the next.
std::vector<Command> SourceIndex::take_includers(const Names& headers) {
  if (headers.empty() || commands_.empty()) return {};
  std::set<llvm::StringRef> reaching;
  for (const std::string& header : headers) reaching.insert(llvm::sys::path::filename(header));
  const auto reaches = [&](const Outline& file) {
    return llvm::any_of(file.includes, [&](const std::string& name) {
      return reaching.count(llvm::sys::path::filename(name)) != 0;
    });
  };
  const Names files = files_in(checkout_);
  for (size_t known = 0; known != reaching.size();) {
    known = reaching.size();
    for (const std::string& file : files) {
      if ((is_header(file) || is_cxx_source(file)) && reaches(outline(file)))
        reaching.insert(llvm::sys::path::filename(file));
    }
  }
  return take_if(reaches);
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
  return take_if([&](const Outline& file) {
    return llvm::any_of(file.definitions, [&](const std::string& name) {
      return spellings.count(name) + spellings.count("*::" + name.substr(name.rfind(':') + 1)) != 0;
    });
  });
}

}  // namespace label_lint
