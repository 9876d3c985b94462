#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "driver/options.hpp"

int main(int argc, char** argv) {
  label_lint::Options options;
  options.program = argv[0];
  char** const separator = std::find(argv, argv + argc, std::string("--"));
  if (separator != argv + argc) options.compiler_flags.emplace(separator + 1, argv + argc);

  CLI::App app("Finds Kokkos and RAJA launches without a label, and entry points without a profiling region.",
               "label-lint");
  app.footer(
      "Compiler flags go after --. With -p they are added to each command.\n"
      "Exit status: 0 clean; 1 findings; 2 a file did not parse, or the call was wrong.");
  app.set_version_flag("--version", "label-lint " LABEL_LINT_VERSION);
  app.add_option("FILE", options.files, "Files, as git lists them, or folders (default: the whole database)");
  app.add_option("-p", options.build_folders, "A folder with compile_commands.json; several merge")
      ->type_name("BUILD_DIR")
      ->allow_extra_args(false);
  app.add_option("--checks", options.checks, "The rules to run: a,b or all; +a,-b changes the configured set")
      ->type_name("RULES")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--header-filter", options.header_filter,
                 "Report in the headers that match, system ones too")
      ->type_name("REGEX");
  app.add_option("--config", options.config, "The configuration (default: the nearest .label-lint.yml)")
      ->type_name("FILE");
  app.add_option("-j,--jobs", options.jobs, "Files to parse at once (default: one for each core)")
      ->check(CLI::Range(0U, 4096U));
  CLI::Option* format = app.add_option("--format", options.format, "The form of the report")
                            ->check(CLI::IsMember({"text", "json", "sarif", "github"}));
  app.add_flag("--keep-going", options.keep_going, "List parse errors, and let the findings decide");
  app.add_flag("--strict", options.strict,
               "Also fail on anything undecided, and on a public header not seen");
  CLI::Option* fix =
      app.add_flag("--fix", options.fix, "Insert labels and regions, then report what is left");
  CLI::Option* diff = app.add_flag("--diff", options.diff, "Print what --fix would do, as a unified diff")
                          ->excludes(fix, format);
  CLI::Option* baseline =
      app.add_option("--baseline", options.baseline, "Ignore the findings in this file")->type_name("FILE");
  CLI::Option* accept = app.add_option("--write-baseline", options.write_baseline,
                                       "Record the findings in this file, and accept them")
                            ->type_name("FILE")
                            ->excludes(baseline);
  app.add_option("--changed-since", options.changed_since,
                 "Report only the findings that the changes since this git revision touch")
      ->type_name("REVISION")
      ->excludes(accept);
  CLI::Option* cache = app.add_option("--cache", options.cache_folder,
                                      "Keep what was parsed here (default: BUILD_DIR/.label-lint-cache)")
                           ->type_name("FOLDER");
  app.add_flag("--no-cache", options.no_cache, "Parse every file anew, and keep nothing")->excludes(cache);
  app.add_flag("-v,--verbose", options.verbose, "List what is undecided, not seen or stale in the baseline");
  app.add_flag("--init", options.init, "Write a commented .label-lint.yml that suits the project")
      ->excludes(fix, diff, accept);
  app.add_flag("--list-checks", options.list_checks, "List the rules");
  app.add_option("--explain", options.explain, "Describe one rule")->type_name("RULE");
  try {
    app.parse(static_cast<int>(separator - argv), argv);
    return label_lint::run(options);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    std::cerr << "label-lint: " << error.what() << '\n';
    return 2;
  }
}
