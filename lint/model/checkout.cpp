#include "model/checkout.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <mutex>

#include "model/config.hpp"
#include "model/files.hpp"

namespace label_lint {
namespace {

bool starts_dependency(llvm::StringRef folder) {
  static std::mutex mutex;
  static llvm::StringMap<bool> answers;
  const std::scoped_lock lock(mutex);
  const auto [answer, is_new] = answers.try_emplace(folder, false);
  if (is_new) {
    answer->second = llvm::sys::path::filename(folder) == "_deps" ||
                     llvm::sys::fs::exists(folder + "/.git") ||
                     llvm::sys::fs::exists(folder + "/core/src/Kokkos_Core.hpp");
  }
  return answer->second;
}

/// Whether the file lies in PREFIX/include, and there is a PREFIX/lib.
bool is_installed(llvm::StringRef path) {
  const size_t include = path.rfind("/include/");
  return include != llvm::StringRef::npos && (llvm::sys::fs::exists(path.take_front(include) + "/lib") ||
                                              llvm::sys::fs::exists(path.take_front(include) + "/lib64"));
}

std::optional<std::string> git_top(const std::string& path) {
  const auto git = find_upwards(path, ".git");
  return git ? std::optional(llvm::sys::path::parent_path(*git).str()) : std::nullopt;
}

}  // namespace

bool Checkout::is_vendored(std::string_view path) const {
  if (!is_within(path, root)) return false;
  for (llvm::StringRef folder = llvm::sys::path::parent_path(path); folder.size() > root.size();
       folder = llvm::sys::path::parent_path(folder)) {
    if (starts_dependency(folder)) return true;
  }
  return false;
}

bool Checkout::holds(std::string_view path) const { return is_within(path, root) && !is_vendored(path); }

bool Checkout::owns(std::string_view path) const {
  if (llvm::any_of(adopted, [&](const std::string& named) { return is_within(path, named); })) return true;
  return is_within(path, root) ? !is_vendored(path) : !has_git && !is_installed(path);
}

Checkout find_checkout(const std::string& start, const std::vector<std::string>& sources) {
  const auto count_in = [&](const std::string& folder) {
    return llvm::count_if(sources, [&](const std::string& source) { return is_within(source, folder); });
  };
  const auto top = git_top(start);
  if (top && (sources.empty() || count_in(*top) > 0)) return {*top, true, {}};

  // From a build folder elsewhere: the checkout with most of the sources.
  std::optional<std::string> best;
  for (const std::string& source : sources) {
    if (best && is_within(source, *best)) continue;
    const auto candidate = git_top(source);
    if (candidate && (!best || count_in(*candidate) > count_in(*best))) best = candidate;
  }
  if (best) return {*best, true, {}};
  if (sources.empty() || count_in(start) > 0) return {start, false, {}};
  std::string common = llvm::sys::path::parent_path(sources.front()).str();
  while (static_cast<size_t>(count_in(common)) < sources.size())
    common = llvm::sys::path::parent_path(common).str();
  return {common, false, {}};
}

}  // namespace label_lint
