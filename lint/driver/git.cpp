#include "driver/git.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>

#include "model/files.hpp"

namespace label_lint {
namespace {

/// What git prints, split at the NUL bytes of `-z`.
Names ask_git(const Checkout& checkout, const std::vector<llvm::StringRef>& question) {
  const auto program = llvm::sys::findProgramByName("git");
  if (!program) throw Error("cannot find git on the PATH");
  llvm::SmallString<128> output;
  llvm::SmallString<128> errors;
  if (llvm::sys::fs::createTemporaryFile("label-lint", "out", output) ||
      llvm::sys::fs::createTemporaryFile("label-lint", "err", errors)) {
    throw Error("cannot make a temporary file for the output of git");
  }
  const llvm::FileRemover remove_output(output);
  const llvm::FileRemover remove_errors(errors);
  std::vector<llvm::StringRef> arguments = {"git", "--literal-pathspecs", "-C", checkout.root};
  llvm::append_range(arguments, question);
  if (llvm::sys::ExecuteAndWait(*program, arguments, std::nullopt,
                                {llvm::StringRef(), output.str(), errors.str()}) != 0)
    throw Error("git: " + llvm::StringRef(read_file(errors.str().str())).split('\n').first.str());
  const std::string text = read_file(output.str().str());
  Names items;
  for (const llvm::StringRef item : llvm::split(text, '\0')) {
    if (!item.empty()) items.push_back(item.str());
  }
  return items;
}

/// Undoes the C escapes of core.quotePath.
std::string unquoted(llvm::StringRef name) {
  if (name.size() < 2 || name.front() != '"' || name.back() != '"') return name.str();
  name = name.drop_front().drop_back();
  std::string plain;
  while (!name.empty()) {
    unsigned code = 0;
    if (!name.consume_front("\\") || name.empty()) {
      plain += name.take_front();
    } else if (!name.take_front(3).getAsInteger(8, code)) {
      plain += static_cast<char>(code);
      name = name.substr(2);
    } else {
      const size_t control = llvm::StringRef("abtnvfr").find(name.front());
      plain += control == llvm::StringRef::npos ? name.front() : static_cast<char>('\a' + control);
    }
    name = name.substr(1);
  }
  return plain;
}

}  // namespace

Names files_changed_since(const Checkout& checkout, const std::string& revision) {
  if (!checkout.has_git)
    throw Error("--changed-since needs a git checkout, and " + checkout.root + " is in none");
  Names files =
      ask_git(checkout, {"diff", "--name-only", "--no-renames", "-z", "--end-of-options", revision, "--"});
  llvm::append_range(files, ask_git(checkout, {"ls-files", "--others", "--exclude-standard", "-z"}));
  for (std::string& file : files) file = real_path((llvm::Twine(checkout.root) + "/" + file).str());
  return files;
}

std::set<std::string> tracked_files(const Checkout& checkout) {
  const Names files = ask_git(checkout, {"ls-files", "-z"});
  return {files.begin(), files.end()};
}

std::optional<std::string> resolve_name(const Checkout& checkout, const std::string& name) {
  Names readings = {real_path(name), real_path(unquoted(name))};
  if (checkout.has_git) readings.push_back(real_path(checkout.root + "/" + unquoted(name)));
  for (const std::string& path : readings) {
    if (llvm::sys::fs::exists(path)) return path;
  }
  for (const std::string& path : readings) {
    if (!checkout.has_git || !is_within(path, checkout.root)) continue;
    if (!ask_git(checkout, {"ls-files", "-z", "--", path}).empty() ||
        !ask_git(checkout, {"log", "--all", "-1", "--format=%h", "--", path}).empty()) {
      return std::nullopt;
    }
  }
  throw Error(name + " does not exist");
}

}  // namespace label_lint
