#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/checkout.hpp"

namespace label_lint {

using Names = std::vector<std::string>;

/// A function that passes one of its arguments on as a label, or builds a label from it.
struct Wrapper {
  enum class Kind { launch, view, label };
  std::string name;
  unsigned label_argument = 1;  ///< counts from 1
  Kind kind = Kind::launch;
};

/// The project's own spellings of a region, by qualified name.
struct RegionNames {
  Names guards;
  Names push;
  Names pop;
};

struct LabelFormat {
  Names namespaces;
  Names tags;
  std::string pattern;
  bool views = false;
};

/// The contents of `.label-lint.yml`; docs/lint.md describes each key.
struct Config {
  std::string folder;  ///< where the file lies; globs are relative to it
  Names checks;
  std::string header_filter;
  Names exclude;
  std::optional<Names> public_headers;
  Names private_namespaces = {"Impl", "detail"};
  std::vector<Wrapper> wrappers;
  RegionNames regions;
  LabelFormat format;

  std::string source;  ///< the real path of the file, if there is one
  std::string text;
  Checkout checkout;

  bool excludes(std::string_view path) const;
  /// Whether the file is the project's own, or one that `public_headers` or `header_filter` names.
  bool owns(std::string_view path) const;
  bool is_public(std::string_view path) const;
  /// For each glob of `public_headers`, the file or folder that holds all that it matches.
  Names public_roots() const;
  /// Whether there is a header filter and `path` matches it.
  bool selects(std::string_view path) const;
};

/// Throws on an unknown key, a wrong value or a later format version.
Config read_config(const std::string& path);

/// The nearest file or folder called `name` in `folder` or above it.
std::optional<std::string> find_upwards(const std::string& folder, const std::string& name);

/// Throws unless `pattern` is a POSIX extended regular expression. `what` names it in the message.
void require_regex(const std::string& pattern, const std::string& what);

}  // namespace label_lint
