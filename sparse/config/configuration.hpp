#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace ksparse {

/// One fact of the bill of materials. None holds a user name, a host name or a home folder.
struct ConfigurationEntry {
  std::string section;  ///< build, kokkos, libraries, machine or environment
  std::string key;
  std::string value;
  bool is_detail = false;  ///< printed only when verbose
};

/// What was built and what it runs on, section by section. Threads and the GPU in use are known only while
/// Kokkos is initialised.
std::vector<ConfigurationEntry> configuration();

void print_configuration(std::ostream& out, bool verbose = false);

/// One JSON object: "format_version", and for each section an object of strings.
std::string configuration_json();

/// Prints the bill on standard error when Kokkos is finalised.
void print_configuration_at_finalize();

/// From now on, a fatal signal or an uncaught exception prints what `Error::report` holds on standard error.
/// The handlers that were in place then run as before. Call it after `Kokkos::initialize`.
void report_fatal_errors();

}  // namespace ksparse
