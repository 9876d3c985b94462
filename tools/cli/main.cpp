#include "commands/job.hpp"
#include "input/arguments.hpp"
#include "output/destinations.hpp"
#include "output/library_error.hpp"

#include <ksparse/config/configuration.hpp>

#include <fmt/core.h>

#include <sstream>
#include <system_error>

namespace ksparse::cli {
namespace {

/// Flushes, so that the result comes before what a tool prints when Kokkos ends.
void print(const std::string& text) {
  if (std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

int config(const Request& request) {
  std::ostringstream bill;
  if (request.json) {
    bill << configuration_json() << '\n';
  } else {
    print_configuration(bill, request.verbose);
  }
  if (request.output) write_text(*request.output, bill.str());
  print(bill.str());
  return 0;
}

int run_on_matrix(const Request& request, int (*command)(Job&)) try {
  Job job(request);
  const int status = command(job);
  print(request.json ? job.report.json() : job.report.text());
  return status;
} catch (const Error& error) {
  throw std::runtime_error(describe_library_error(request, error.what()));
}

int run(const std::vector<std::string>& words) {
  std::vector<std::string> own_words, kokkos_flags;
  for (const std::string& word : words)
    (word.rfind("--kokkos-", 0) == 0 ? kokkos_flags : own_words).push_back(word);
  if (std::count(words.begin(), words.end(), "--kokkos-help") > 0) {
    const Session prints_help(kokkos_flags);
    return 0;
  }
  const std::optional<Request> request = parse_arguments(own_words);
  if (!request) return 0;
  check_destinations(*request);
  const Session session(kokkos_flags);
  switch (request->command) {
    case Command::info:
      return run_on_matrix(*request, info);
    case Command::spmv:
      return run_on_matrix(*request, spmv);
    case Command::smooth:
      return run_on_matrix(*request, smooth);
    case Command::solve:
      return run_on_matrix(*request, solve);
    case Command::config:
      break;
  }
  return config(*request);
}

}  // namespace
}  // namespace ksparse::cli

int main(int argc, char** argv) try {
  return ksparse::cli::run({argv + 1, argv + argc});
} catch (const std::bad_alloc&) {
  fmt::print(stderr, "ksparse: out of host memory\n");
  return 2;
} catch (const std::exception& error) {
  fmt::print(stderr, "ksparse: {}\n", ksparse::cli::printable(error.what()));
  return 2;
}
