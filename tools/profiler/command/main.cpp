#include "command/commands.hpp"
#include "formats/text.hpp"
#include "model/load.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <cstdio>
#include <filesystem>

namespace {

using namespace ksparse::prof;

void add_format(CLI::App& command, std::string& format) {
  std::vector<std::string> names;
  for (const auto& entry : formats()) names.push_back(entry.first);
  command.add_option("--format", format, "The report's format")
      ->check(CLI::IsMember(names))
      ->capture_default_str();
}

void add_grouping(CLI::App& command, Grouping& grouping) {
  const auto choose = [&grouping](const std::string& name) {
    if (name == "function") grouping = Grouping::function;
    if (name == "top-level") grouping = Grouping::top_level;
  };
  command
      .add_option_function<std::string>(
          "--group-by", choose,
          "Merge rows across [options] (function), and also across subfunctions (top-level)")
      ->check(CLI::IsMember({"label", "function", "top-level"}));
}

void add_amount(CLI::App& command, const char* flag, double& amount, const char* help) {
  const auto check = [](const std::string& text) {
    return std::strtod(text.c_str(), nullptr) >= 0 ? "" : "expected a number, 0 or more, given " + text;
  };
  command.add_option(flag, amount, help)->check(check)->capture_default_str();
}

void add_selection(CLI::App& command, Selection& selection) {
  command
      .add_option_function<std::size_t>(
          "--top", [&selection](std::size_t rows) { selection.top = rows; },
          fmt::format("Show the N slowest rows and fold the rest; 0 shows all (tree and flat: {})",
                      default_top))
      ->type_name("N")
      ->check([](const std::string& text) {
        return text.find_first_not_of("0123456789") == std::string::npos
                   ? ""
                   : "expected a whole number, 0 or more, given " + text;
      });
  add_amount(command, "--min-percent", selection.min_percent, "Fold the rows below this share of the run");
  command.add_option("--filter", selection.filter, "Show only the rows whose name matches")
      ->type_name("REGEX");
}

int dispatch(int argc, char** argv) {
  CLI::App app("Records and reads profiles of Kokkos programs.", "ksparse-prof");
  app.require_subcommand(0, 1);

  RunOptions run_options;
  CLI::App& run_command =
      *app.add_subcommand("run", "Run a program, and print its profile on standard error");
  run_command.add_option("-o,--output", run_options.output,
                         "Save the profile here; %r is the MPI rank, %p the process id");
  add_format(run_command, run_options.format);
  add_grouping(run_command, run_options.grouping);
  add_selection(run_command, run_options.selection);
  run_command.add_flag("--trace", run_options.is_traced, "Record each call, for the trace format");
  run_command.add_option("--trace-limit", run_options.trace_limit, "The most calls that a trace keeps")
      ->check(CLI::Range(std::size_t{1}, largest_trace_limit))
      ->capture_default_str();
  run_command.add_flag("--no-fence", run_options.is_unfenced,
                       "Do not wait for the device around each kernel");
  run_command.footer("The program and its arguments follow `--`.");

  std::vector<std::string> paths;
  std::string format = default_format;
  std::string output;
  Grouping grouping = Grouping::label;
  CLI::App& report_command =
      *app.add_subcommand("report", "Print saved profiles; several are merged as ranks");
  report_command.add_option("PROFILE", paths, "Saved profiles")->required();
  add_format(report_command, format);
  add_grouping(report_command, grouping);
  Selection selection;
  add_selection(report_command, selection);
  report_command.add_option("-o,--output", output, "Write the report here, not to standard output");

  CLI::App& audit_command =
      *app.add_subcommand("audit", "List unlabelled kernels and unbalanced regions; exit 1 if any");
  audit_command.add_option("PROFILE", paths, "Saved profiles")->required();

  DiffOptions diff_options;
  std::string before, after;
  CLI::App& diff_command =
      *app.add_subcommand("diff", "Compare times and configuration; exit 1 if B is slower");
  diff_command.add_option("A", before, "The earlier profile")->required();
  diff_command.add_option("B", after, "The later profile")->required();
  add_amount(diff_command, "--threshold", diff_options.threshold_percent,
             "A regression is slower by more than this percentage");
  add_amount(diff_command, "--min-seconds", diff_options.min_seconds, "and by more than this time");
  add_grouping(diff_command, diff_options.grouping);

  // The program's words bypass the parser, which would split one such as [a,b].
  char** const end = argv + argc;
  char** own_end = end;
  if (argc > 1 && std::string(argv[1]) == "run") own_end = std::find(argv, end, std::string("--"));
  if (own_end != end) run_options.command.assign(own_end + 1, end);
  run_command.allow_extras();
  try {
    app.parse(static_cast<int>(own_end - argv), argv);
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A command (run, report, audit or diff)");
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw std::runtime_error(std::string(error.what()) + " (see --help)");
  }

  if (run_command) {
    const std::vector<std::string> extras = run_command.remaining();
    if (!extras.empty())
      throw std::runtime_error("run: '" + extras[0] + "' is not an option; the program follows `--`");
    if (run_options.command.empty())
      throw std::runtime_error("run: name a program, as in `ksparse-prof run -- PROGRAM ARGS...`");
    check_filter(run_options.selection.filter);
    return run(run_options);
  }
  if (audit_command) return audit(load_profiles(paths));
  if (diff_command) return diff(load_profiles({before}), load_profiles({after}), diff_options);
  for (const std::string& path : paths) {
    if (std::error_code ignored; std::filesystem::equivalent(path, output, ignored))
      throw std::runtime_error(output + ": the report would replace the profile that it is made from");
  }
  const std::string text = render(load_profiles(paths), format, grouping, selection);
  output.empty() ? fmt::print("{}", text) : save(output, text);
  return 0;
}

}  // namespace

int main(int argc, char** argv) try {
  const int status = dispatch(argc, argv);
  if (std::fflush(stdout) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  return status;
} catch (const std::exception& error) {
  fmt::print(stderr, "ksparse-prof: {}\n", printable(error.what()));
  return 2;
}
