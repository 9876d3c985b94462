#include "input/arguments.hpp"

#include "input/flags.hpp"

#include <stdexcept>

namespace ksparse::cli {
namespace {

/// The request, with the choices that flags make in another form.
struct Choices {
  Request request;
  std::optional<SmootherKind> kind = SmootherKind::automatic;
  bool l1 = false;
  bool dilu = false;
  std::optional<Precision> precision;
  std::optional<Preconditioner> preconditioner;
  int degree = 0;
  double strength_threshold = -1;
};

CLI::App& add_command(CLI::App& app, Request& request, Command which, const char* name, const char* summary,
                      const char* output) {
  CLI::App& command = *app.add_subcommand(name, summary);
  command.callback([&request, which] { request.command = which; });
  if (which != Command::config) {
    command
        .add_option("MATRIX", request.matrix,
                    "A Matrix Market, Harwell-Boeing, PETSc or triplet file, or gen:NAME:SIZE, where NAME is "
                    "stencil7, "
                    "stencil27, elastic, mesh or powerlaw")
        ->type_name("")
        ->required();
    Flags(command).choice("--storage", request.storage, storage_names,
                          "The format of the plan and the smoother (auto)");
  }
  Flags(command).toggle("--json", request.json, "Print one JSON object");
  Flags(command).file("--output", request.output, output);
  return command;
}

void add_smoother(CLI::App& command, Choices& choices) {
  const Flags flags(command, "Smoother");
  SmootherRequest& smoother = choices.request.smoother;
  GaussSeidelOptions& options = smoother.options;
  flags.choice("--smoother", choices.kind, smoother_names, "The kind (auto)");
  flags.count("--cluster-size", options.cluster_size, 0, "The most rows in a cluster (by back end)");
  flags.count("--block-size", options.block_size, 1,
              "The rows in each inverted diagonal block (1), or multigrid's unknowns at a node (found)",
              detail::largest_block);
  flags.positive("--omega", options.omega, "The damping (1)");
  flags.count("--inner-sweeps", options.inner_sweeps, 0,
              "Two-stage: Jacobi iterations for each triangle (1)");
  flags.positive("--inner-damping", options.inner_damping, "Two-stage: their damping (1)");
  flags.file("--diagonal", smoother.diagonal, "Divide by these, not by the matrix's diagonal");
  flags.toggle("--l1", choices.l1, "Enlarge the diagonal by the magnitudes in the ghost columns");
  flags.toggle("--dilu", choices.dilu, "Divide by the pivots of the diagonal incomplete factorisation");
  flags.non_negative("--diagonal-threshold", options.diagonal_threshold,
                     "A diagonal entry no larger than this counts as missing (0)");
  flags.choice("--missing-diagonal", options.missing_diagonal, missing_diagonal_names,
               "Refuse such rows, skip them, or raise them to the threshold (error)");
  flags.choice("--precision", choices.precision, precision_names,
               "Of the entries (double; for multigrid, single)");
  flags.file("--colours", smoother.colours, "Point: a colour for each row or block; lower ones go first");
  flags.file("--ordering", smoother.ordering, "Write the sweep's row order, counted from 1");
}

void add_system(const Flags& flags, Request& request) {
  flags.file("--rhs", request.rhs,
             "b, with a column for each right-hand side (the file's own, or A times ones)");
  flags.file("--x", request.x, "The first guess (zero)");
  flags.file("--residual", request.residual, "Write b - A x");
}

void add_multigrid(CLI::App& command, Choices& choices) {
  const Flags flags(command, "Multigrid and Chebyshev");
  MultigridRequest& multigrid = choices.request.multigrid;
  flags.file("--coordinates", multigrid.coordinates, "A row for each node, for the rigid-body modes");
  flags.file("--near-null-space", multigrid.near_null_space,
             "A column for each vector that A maps to nearly zero (constants)");
  flags.choice("--level-smoother", multigrid.options.smoother, level_smoother_names,
               "The smoother on the levels (auto)");
  flags.non_negative("--strength-threshold", choices.strength_threshold,
                     "The share of a node's strongest coupling that is strong too (by level)");
  flags.count("--coarsest-rows", multigrid.options.coarsest_rows, 1,
              "The most rows that are solved directly (by back end)", detail::most_coarsest_rows);
  flags.count("--degree", choices.degree, 1, "Of Chebyshev's polynomial (3; on multigrid's levels, 2)");
}

void add_info(CLI::App& app, Choices& choices) {
  CLI::App& command = add_command(app, choices.request, Command::info, "info", "Describe a matrix",
                                  "Write the matrix, in Matrix Market");
  Flags(command).file("--plot", choices.request.plot,
                      "Draw the pattern, as given and in sweep order, in SVG");
  add_smoother(command, choices);
}

void add_spmv(CLI::App& app, Request& request) {
  const Flags flags(
      add_command(app, request, Command::spmv, "spmv", "y = alpha op(A) x + beta y", "Write y"));
  flags.file("--x", request.x, "x, with a column for each product (ones)");
  flags.file("--y", request.y, "The y that beta scales (zero)");
  flags.scalar("--alpha", request.alpha, "Real, or complex as in 1-2i (1)");
  flags.scalar("--beta", request.beta, "Likewise (0)");
  flags.choice("--mode", request.mode, mode_names, "op: none, transpose, conjugate, or both (N)");
  flags.choice("--backend", request.backend, backend_names, "Whose product the plan runs (native)");
  flags.toggle("--one-off", request.is_one_off, "Multiply the CSR arrays as they stand, without a plan");
}

void add_smooth(CLI::App& app, Choices& choices) {
  Request& request = choices.request;
  CLI::App& command = add_command(app, request, Command::smooth, "smooth", "Sweep on A x = b", "Write x");
  const Flags flags(command);
  add_system(flags, request);
  flags.choice("--sweep", request.sweep.direction, direction_names, "The direction (symmetric)");
  flags.count("--sweeps", request.sweep.sweeps, 0, "How many (1)");
  flags.file("--rows", request.smoother.rows, "Sweep only these rows, counted from 1");
  add_smoother(command, choices);
}

void add_solve(CLI::App& app, Choices& choices) {
  Request& request = choices.request;
  CLI::App& command = add_command(app, request, Command::solve, "solve", "Solve A x = b", "Write x");
  const Flags flags(command);
  add_system(flags, request);
  flags.choice("--method", request.method, method_names, "The solver (CG or GMRES, by the matrix)");
  flags.choice("--preconditioner", choices.preconditioner, preconditioner_names,
               "What each iteration applies (gauss-seidel)");
  flags.non_negative("--tolerance", request.solve.tolerance, "The goal for |b - A x| / |b| (1e-8)");
  flags.non_negative("--absolute-tolerance", request.solve.absolute_tolerance,
                     "A |b - A x| that meets the goal too (0)");
  flags.choice("--norm", request.solve.norm, norm_names, "What the tolerances apply to (auto)");
  flags.file("--null-space", request.null_space, "Null vectors to project out, or the word constant");
  flags.count("--max-iterations", request.solve.max_iterations, 0, "The most iterations (10000)");
  flags.count("--restart", request.solve.restart, 1, "GMRES: iterations between restarts (30)");
  flags.choice("--backend", request.backend, backend_names, "Whose product the solver runs (native)");
  flags.file("--plot", request.plot, "Draw the residual history in SVG");
  add_smoother(command, choices);
  add_multigrid(command, choices);
}

void add_config(CLI::App& app, Request& request) {
  Flags(add_command(app, request, Command::config, "config", "Print what was built and what it runs on",
                    "Also write it here"))
      .toggle("--verbose", request.verbose, "Add the details, which JSON always has");
}

void refuse_if(bool fault, const std::string& message) {
  if (fault) throw std::runtime_error(message);
}

void settle_preconditioner(const Choices& choices, Request& request) {
  request.preconditioner =
      choices.preconditioner.value_or(choices.kind ? Preconditioner::gauss_seidel : Preconditioner::none);
  const std::string flag = "--preconditioner " + name_of(preconditioner_names, request.preconditioner);
  refuse_if(!choices.kind && request.preconditioner != Preconditioner::none,
            "--smoother none does not go with " + flag);
  request.smoother.is_wanted = request.preconditioner == Preconditioner::gauss_seidel;
  refuse_if(request.smoother.ordering && !request.smoother.is_wanted,
            (choices.kind ? flag : "--smoother none") + " has no order for --ordering to write");

  MultigridRequest& multigrid = request.multigrid;
  multigrid.options.block_size = request.smoother.options.block_size;
  multigrid.options.precision = choices.precision.value_or(Precision::single);
  if (choices.strength_threshold >= 0) multigrid.options.strength_threshold = choices.strength_threshold;
  if (choices.degree > 0) multigrid.options.chebyshev_degree = request.chebyshev.degree = choices.degree;
  request.chebyshev.storage = request.storage;
  refuse_if(choices.strength_threshold > 1, "--strength-threshold is a share, from 0 to 1");
  refuse_if(multigrid.coordinates && multigrid.near_null_space,
            "--coordinates makes a near null space, so it does not go with --near-null-space");
  refuse_if((multigrid.coordinates || multigrid.near_null_space) &&
                request.preconditioner != Preconditioner::multigrid,
            "--coordinates and --near-null-space need --preconditioner multigrid");
}

Request settle(const Choices& choices) {
  Request request = choices.request;
  SmootherRequest& smoother = request.smoother;
  settle_preconditioner(choices, request);
  smoother.options.precision = choices.precision.value_or(Precision::matrix);
  smoother.options.kind = choices.kind.value_or(SmootherKind::automatic);
  smoother.options.storage = request.storage;
  if (choices.l1) smoother.options.diagonal = DiagonalKind::l1;
  if (choices.dilu) smoother.options.diagonal = DiagonalKind::dilu;
  request.sweep.guess = request.x ? Guess::given : Guess::zero;
  request.solve.null_space.constant = request.null_space == "constant";
  if (request.solve.null_space.constant) request.null_space.reset();

  refuse_if(smoother.options.missing_diagonal == MissingDiagonal::replace &&
                smoother.options.diagonal_threshold == 0,
            "--missing-diagonal replace needs a positive --diagonal-threshold");
  refuse_if(
      smoother.colours && choices.kind != SmootherKind::automatic && choices.kind != SmootherKind::point,
      "--colours needs --smoother point");
  refuse_if(choices.dilu &&
                (choices.l1 || smoother.options.block_size > 1 || choices.kind == SmootherKind::two_stage),
            "--dilu does not go with --l1, --block-size or --smoother two-stage");
  refuse_if(request.is_one_off && request.backend != SpmvBackend::native,
            "--backend needs a plan, which --one-off leaves out");
  refuse_if(
      request.is_one_off && request.storage != StorageKind::automatic && request.storage != StorageKind::csr,
      "--one-off multiplies the CSR arrays, so --storage can only be csr");
  return request;
}

}  // namespace

std::optional<Request> parse_arguments(const std::vector<std::string>& words) {
  CLI::App app("Sparse products, Gauss-Seidel sweeps and solves on Kokkos.", "ksparse");
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(28);
  app.footer(
      "Vectors are plain columns or Matrix Market arrays. Defaults are in brackets.\n"
      "--kokkos-help lists Kokkos' own flags.\n"
      "Exit status: 0 for success, 1 for a solve that did not converge, 2 for an error.");
  Choices choices;
  add_info(app, choices);
  add_spmv(app, choices.request);
  add_smooth(app, choices);
  add_solve(app, choices);
  add_config(app, choices.request);
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    if (app.get_subcommands().empty())
      throw CLI::RequiredError("A command (info, spmv, smooth, solve or config)");
  } catch (const CLI::Success& help) {
    app.exit(help);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw std::runtime_error(std::string(error.what()) + " (see --help)");
  }
  return settle(choices);
}

}  // namespace ksparse::cli
