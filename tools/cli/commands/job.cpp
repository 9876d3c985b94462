#include "commands/job.hpp"

#include "fail.hpp"
#include "output/destinations.hpp"

#include <sstream>

namespace ksparse::cli {
namespace {

std::string duration(double seconds) {
  return seconds < 0.9995 ? fmt::format("{:.3g} ms", 1e3 * seconds) : fmt::format("{:.2f} s", seconds);
}

std::string describe(const SmootherFacts& facts, const GaussSeidelOptions& options) {
  std::string text = name_of(smoother_names, std::optional(facts.kind));
  if (facts.kind == SmootherKind::cluster) text += ", up to " + counted(facts.cluster_size, "row") + " each";
  if (options.block_size > 1) text += ", blocks of " + counted(options.block_size, "row");
  text += ", " + (facts.kind == SmootherKind::two_stage    ? counted(options.inner_sweeps, "inner sweep")
                  : facts.kind == SmootherKind::sequential ? counted(facts.colours, "level")
                                                           : counted(facts.colours, "colour"));
  if (options.diagonal == DiagonalKind::dilu) text += ", DILU";
  if (options.omega != 1) text += fmt::format(", omega {}", options.omega);
  if (options.precision == Precision::single) text += ", entries in single precision";
  return text;
}

/// The library's error in the command line's terms, where rows count from 1.
[[noreturn]] void refuse_diagonal(const Request& request, const DiagonalError& error) {
  const SmootherRequest smoother = request.smoother.is_wanted ? request.smoother : SmootherRequest();
  const GaussSeidelOptions& options = smoother.options;
  const char* advice = request.command != Command::solve ? "--missing-diagonal skip"
                       : request.smoother.is_wanted
                           ? "--smoother none, or --method minres if the matrix is symmetric"
                           : "--preconditioner none";
  const bool blocks = options.block_size > 1;
  const std::string fault =
      blocks ? "a singular diagonal block"
      : options.diagonal_threshold > 0
          ? fmt::format("a diagonal that is not finite or at most {}", options.diagonal_threshold)
          : "a zero, absent or non-finite diagonal";
  fail("{}: {} {} {}, and the first is {}row {}; try {}", smoother.diagonal.value_or(request.matrix),
       counted(error.count(), blocks ? "block" : "row"), error.count() == 1 ? "has" : "have", fault,
       blocks ? "at " : "", error.first_row() + 1, advice);
}

void report_levels(Report& report, const MultigridSummary& summary) {
  std::istringstream table(to_string(summary));
  const char* heading = "multigrid";
  for (std::string line; std::getline(table, line); heading = "") report.say(heading, line);
  const auto column = [&](auto member) {
    std::vector<std::decay_t<decltype(LevelSummary().*member)>> values;
    values.reserve(summary.levels.size());
    for (const LevelSummary& level : summary.levels) values.push_back(level.*member);
    return values;
  };
  report.set("levels", static_cast<std::int64_t>(summary.levels.size()));
  report.set("operator_complexity", summary.operator_complexity());
  report.set("grid_complexity", summary.grid_complexity());
  report.set("block_size", summary.levels.empty() ? 1 : summary.levels[0].block_size);
  report.set("multigrid/rows", column(&LevelSummary::rows));
  report.set("multigrid/entries", column(&LevelSummary::entries));
  report.set("multigrid/smoothers", column(&LevelSummary::smoother));
  report.set("multigrid/storages", column(&LevelSummary::storage));
  report.set("multigrid/bytes", static_cast<std::int64_t>(summary.bytes));
  report.set("multigrid/precision", name_of(precision_names, summary.precision));
  report.set("multigrid/warning", summary.warning);
}

void report_choice(Report& report, const std::string& key, const StorageChoice& choice) {
  report.set(key + "/kind", to_string(choice.kind));
  report.set(key + "/reason", choice.reason);
}

}  // namespace

Job::Job(const Request& given) : request(given) {
  status.show("reading");
  const Stopwatch watch;
  HostSystem loaded = load_matrix(request.matrix);
  a = std::move(loaded.matrix);
  own_rhs = std::move(loaded.rhs);
  read_seconds_ = watch.seconds();
  report.say("matrix",
             fmt::format("{}: {} x {}, {} {} {}", request.matrix, a.rows, a.cols, a.entries(),
                         a.is_complex ? "complex" : "real", a.entries() == 1 ? "entry" : "entries"));
  report.set("matrix", request.matrix);
  report.set("rows", a.rows);
  report.set("cols", a.cols);
  report.set("entries", a.entries());
}

void Job::upload(std::initializer_list<bool> operands_are_complex) {
  status.show("setting up");
  bool is_complex = a.is_complex;
  for (const bool operand : operands_are_complex) is_complex |= operand;
  device = DeviceMatrix::make(a, is_complex ? DeviceMatrix::Scalar::complex : DeviceMatrix::Scalar::real);
  report.say("device", Session::execution_space() + ", " + counted(Session::concurrency(), "thread"));
  report.set("scalar", is_complex ? "complex" : "real");
  report.set("execution_space", Session::execution_space());
  report.set("threads", Session::concurrency());
}

Storage Job::set_up_plan() {
  const Stopwatch watch;
  Storage storage =
      device->set_up_plan({request.backend, detail::is_transposed(request.mode), request.storage});
  setup_seconds_ += watch.seconds();
  report.set("backend", name_of(backend_names, request.backend));
  report_choice(report, "plan_storage", storage.choice);
  return storage;
}

std::optional<SmootherFacts> Job::set_up_smoother(const std::optional<SmootherInput>& input) try {
  if (!input) {
    report.say("smoother", "none");
    report.set("smoother", "none");
    return std::nullopt;
  }
  const Stopwatch watch;
  SmootherFacts facts = device->set_up_smoother(*input);
  setup_seconds_ += watch.seconds();
  report.say("smoother", describe(facts, input->options));
  report.set("smoother", name_of(smoother_names, std::optional(facts.kind)));
  report.set("colours", facts.colours);
  report.set("cluster_size", facts.cluster_size);
  report.set("block_size", input->options.block_size);
  report_choice(report, "smoother_storage", facts.storage.choice);
  return facts;
} catch (const DiagonalError& error) {
  refuse_diagonal(request, error);
}

void Job::set_up_multigrid(const MultigridInput& input) try {
  const Stopwatch watch;
  const MultigridSummary summary = device->set_up_multigrid(input);
  setup_seconds_ += watch.seconds();
  report.set("smoother", "multigrid");
  report_levels(report, summary);
  if (!summary.warning.empty()) warn(summary.warning);
} catch (const DiagonalError& error) {
  refuse_diagonal(request, error);
}

void Job::set_up_chebyshev() try {
  const Stopwatch watch;
  const double largest = device->set_up_chebyshev(request.chebyshev);
  setup_seconds_ += watch.seconds();
  report.say("smoother", fmt::format("Chebyshev, degree {}, for eigenvalues up to {:.3g}",
                                     request.chebyshev.degree, largest));
  report.set("smoother", "chebyshev");
  report.set("degree", request.chebyshev.degree);
  report.set("largest_eigenvalue", largest);
} catch (const DiagonalError& error) {
  refuse_diagonal(request, error);
}

void Job::report_times(const char* work, double seconds) {
  std::string text = fmt::format("read {}, set-up {}", duration(read_seconds_), duration(setup_seconds_));
  report.set("read_seconds", read_seconds_);
  report.set("setup_seconds", setup_seconds_);
  if (work != nullptr) {
    text += fmt::format(", {} {}", work, duration(seconds));
    report.set(work + std::string("_seconds"), seconds);
  }
  report.say("time", text);
  status.clear();
}

void Job::write_ordering() const {
  if (request.smoother.ordering) write_rows(*request.smoother.ordering, device->ordering());
}

void Job::warn(const std::string& text) {
  status.clear();
  fmt::print(stderr, "ksparse: {}\n", printable(text));
}

}  // namespace ksparse::cli
