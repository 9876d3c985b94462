#pragma once

// The part of the bill that any process can learn about itself. The profiler's plug-in compiles it too,
// so it uses nothing else of the library.

#include "configuration.hpp"

namespace ksparse::detail {

using Facts = std::vector<ConfigurationEntry>;

/// The section "libraries": what is loaded, asked for its own version where it can tell.
void add_library_facts(Facts& facts);

/// The sections "machine" and "environment".
void add_machine_facts(Facts& facts);

/// A function of the loaded library whose file name starts with `prefix`, or null. Loads nothing.
void* loaded_function(const std::string& prefix, const char* name);

/// `text` with ${HOME}, ${USER} and ${HOSTNAME} in the place of what they stand for.
std::string without_private_names(std::string text);

}  // namespace ksparse::detail
