#include "model/config.hpp"

#include <fnmatch.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLTraits.h>

#include <filesystem>

#include "model/files.hpp"

LLVM_YAML_IS_SEQUENCE_VECTOR(label_lint::Wrapper)

namespace llvm::yaml {

template <>
struct ScalarEnumerationTraits<label_lint::Wrapper::Kind> {
  static void enumeration(IO& io, label_lint::Wrapper::Kind& kind) {
    io.enumCase(kind, "launch", label_lint::Wrapper::Kind::launch);
    io.enumCase(kind, "view", label_lint::Wrapper::Kind::view);
    io.enumCase(kind, "label", label_lint::Wrapper::Kind::label);
  }
};

template <>
struct MappingTraits<label_lint::Wrapper> {
  static void mapping(IO& io, label_lint::Wrapper& wrapper) {
    io.mapRequired("name", wrapper.name);
    io.mapOptional("label-argument", wrapper.label_argument);
    io.mapOptional("kind", wrapper.kind);
    if (wrapper.label_argument == 0) io.setError("label-argument counts from 1");
  }
};

template <>
struct MappingTraits<label_lint::RegionNames> {
  static void mapping(IO& io, label_lint::RegionNames& regions) {
    io.mapOptional("guards", regions.guards);
    io.mapOptional("push", regions.push);
    io.mapOptional("pop", regions.pop);
  }
};

template <>
struct MappingTraits<label_lint::LabelFormat> {
  static void mapping(IO& io, label_lint::LabelFormat& format) {
    io.mapOptional("namespaces", format.namespaces);
    io.mapOptional("tags", format.tags);
    io.mapOptional("pattern", format.pattern);
    io.mapOptional("views", format.views);
  }
};

template <>
struct MappingTraits<label_lint::Config> {
  static void mapping(IO& io, label_lint::Config& config) {
    unsigned version = 1;
    io.mapOptional("version", version);
    if (version != 1) io.setError("this release reads version 1, not version " + Twine(version));
    io.mapOptional("checks", config.checks);
    io.mapOptional("header-filter", config.header_filter);
    io.mapOptional("exclude", config.exclude);
    io.mapOptional("public-headers", config.public_headers);
    std::optional<label_lint::Names> private_namespaces;
    io.mapOptional("private-namespaces", private_namespaces);
    if (private_namespaces) config.private_namespaces = *private_namespaces;
    io.mapOptional("wrappers", config.wrappers);
    io.mapOptional("regions", config.regions);
    io.mapOptional("format", config.format);
  }
};

}  // namespace llvm::yaml

namespace label_lint {
namespace {

bool matches_glob(llvm::StringRef written, std::string_view file, const std::string& folder) {
  if (written == "." || written == "./") return is_within(file, folder);
  const std::filesystem::path absolute = file;
  const std::filesystem::path path =
      written.starts_with("/") ? absolute : absolute.lexically_relative(folder);
  written.consume_front("./");
  std::string glob = written.rtrim('/').str();
  // `*` crosses folders already, and `**/` must also match no folder at all.
  for (size_t at = glob.find("**/"); at != std::string::npos; at = glob.find("**/")) glob.replace(at, 3, "*");
  return fnmatch(glob.c_str(), path.c_str(), FNM_LEADING_DIR) == 0;
}

/// The last glob that matches decides, and one that starts with `!` says no.
bool matches_globs(const Names& globs, std::string_view file, const std::string& folder) {
  for (llvm::StringRef glob : llvm::reverse(globs)) {
    const bool negated = glob.consume_front("!");
    if (matches_glob(glob, file, folder)) return !negated;
  }
  return false;
}

void keep_first_message(const llvm::SMDiagnostic& diagnostic, void* context) {
  auto& message = *static_cast<std::string*>(context);
  if (!message.empty()) return;
  message = std::to_string(diagnostic.getLineNo()) + ": " + diagnostic.getMessage().str() + "\n    " +
            diagnostic.getLineContents().str();
}

}  // namespace

bool Config::excludes(std::string_view path) const { return matches_globs(exclude, path, folder); }

bool Config::owns(std::string_view path) const {
  if (checkout.owns(path) || selects(path)) return true;
  // `include` does not adopt a submodule below it, but `../include` and `submodule/include` do.
  return is_public(path) && llvm::any_of(public_roots(), [&](const std::string& root) {
           return is_within(path, root) && !checkout.owns(root + "/");
         });
}

bool Config::is_public(std::string_view path) const {
  return public_headers ? matches_globs(*public_headers, path, folder) && is_header(path) : is_header(path);
}

Names Config::public_roots() const {
  Names roots;
  for (const llvm::StringRef glob : public_headers.value_or(Names())) {
    if (glob.starts_with("!")) continue;
    const size_t wildcard = glob.find_first_of("*?[");
    const llvm::StringRef fixed =
        wildcard == llvm::StringRef::npos ? glob : glob.take_front(glob.rfind('/', wildcard) + 1);
    roots.push_back(real_path(std::filesystem::path(folder) / fixed.str()));
  }
  return roots;
}

bool Config::selects(std::string_view path) const {
  return !header_filter.empty() && llvm::Regex(header_filter).match(path);
}

Config read_config(const std::string& path) {
  const std::string text = read_file(path);
  std::string message;
  llvm::yaml::Input input(text, nullptr, keep_first_message, &message);
  Config config;
  input >> config;
  if (input.error()) throw Error(path + ":" + message);
  config.source = real_path(path);
  config.text = text;
  config.folder = llvm::sys::path::parent_path(real_path(path)).str();
  require_regex(config.header_filter, path + ": header-filter");
  require_regex(config.format.pattern, path + ": format.pattern");
  // A misspelt folder would turn the region rule off in silence.
  for (const std::string& root : config.public_roots()) {
    if (!llvm::sys::fs::exists(root))
      throw Error((llvm::Twine(path) + ": public-headers: " + root + " does not exist").str());
  }
  return config;
}

std::optional<std::string> find_upwards(const std::string& folder, const std::string& name) {
  for (llvm::StringRef at = folder; !at.empty(); at = llvm::sys::path::parent_path(at)) {
    std::string path = (at.rtrim('/') + "/" + name).str();
    if (llvm::sys::fs::exists(path)) return path;
  }
  return std::nullopt;
}

void require_regex(const std::string& pattern, const std::string& what) {
  std::string cause;
  if (!pattern.empty() && !llvm::Regex(pattern).isValid(cause)) {
    throw Error(what + " '" + pattern + "' is not a regular expression: " + cause);
  }
}

}  // namespace label_lint
