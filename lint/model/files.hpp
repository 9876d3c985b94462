#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "model/location.hpp"

namespace label_lint {

/// The program cannot do its job; the message names the cause.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A copy of `path` that lasts as long as the program. Thread-safe.
std::string_view intern(std::string_view path);

/// The absolute path without links. `path` need not exist.
std::string real_path(const std::string& path);

bool is_within(std::string_view path, std::string_view folder);

/// `path` relative to `folder` if it lies within it, else `path` itself.
std::string relative_to(std::string_view path, std::string_view folder);

bool is_header(std::string_view path);
bool is_cxx_source(std::string_view path);
/// A header, or a fragment such as `.inc` that cannot be parsed by itself.
bool may_be_included(std::string_view path);

/// Whether the file is named like one of Kokkos' own. Kokkos Kernels' names start `KokkosKernels_` and so on.
bool has_kokkos_name(std::string_view path);

/// Whether the path is like that of a header of Kokkos, RAJA or the libraries that they bundle.
bool looks_like_library(std::string_view path);

std::string read_file(const std::string& path);

/// Replaces the file whole or not at all, and keeps its permissions.
void replace_file(const std::string& path, std::string_view text);

/// The place of `offset` in the `text` of the interned `path`.
Location location_in(std::string_view path, std::string_view text, size_t offset);

/// The line that holds `offset`, without its line ending.
std::string_view line_at(std::string_view text, unsigned offset);

/// The white space that starts the line that holds `offset`.
std::string indent_at(std::string_view text, unsigned offset);

/// `text` with each byte that is not UTF-8 replaced, as JSON needs.
std::string as_utf8(std::string_view text);

}  // namespace label_lint
