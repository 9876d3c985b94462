// Single products and sweeps, and set-up.

#include "contest.hpp"

#include <algorithm>

namespace bench {

using ksparse::SmootherKind;

void race(const std::string& matrix, const std::string& kernel, const Task& ours,
          const std::vector<Rival>& rivals, int rounds, const Details& details, const Report& report) {
  if (rivals.empty()) return;
  std::vector<Task> tasks{ours};
  for (const Rival& rival : rivals) tasks.push_back(rival.run);
  const auto times = interleave(tasks, rounds);
  for (std::size_t k = 1; k < tasks.size(); ++k) {
    std::vector<double> ratios(rounds);
    std::transform(times[k].begin(), times[k].end(), times[0].begin(), ratios.begin(), std::divides());
    const auto [least, most] = std::minmax_element(ratios.begin(), ratios.end());
    Details all = rivals[k - 1].details;
    all.insert(details.begin(), details.end());
    report({matrix, kernel, rivals[k - 1].name, median(times[0]), median(times[k]), median(ratios),
            (*most - *least) / median(ratios), all});
  }
}

Contest::Contest(std::string name, ksparse::HostMatrix matrix, const std::vector<Peer>& peers, int rounds,
                 Report report)
    : name_(std::move(name)),
      problem_(std::move(matrix)),
      field_(peers, problem_),
      rounds_(rounds),
      report_(std::move(report)) {}

const ksparse::SpmvPlan<Matrix>& Contest::plan() {
  if (!plan_) {
    plan_.emplace(space_, problem_.a);
    problem_.check_product("ksparse",
                           [&](const Vector& x, const Vector& y) { plan_->apply(space_, 1, x, 0, y); });
  }
  return *plan_;
}

ksparse::GaussSeidel<Matrix> Contest::make_smoother(SmootherKind kind, int cluster_size) const {
  ksparse::GaussSeidelOptions options;
  options.kind = kind;
  options.cluster_size = cluster_size;
  ksparse::GaussSeidel made(space_, problem_.a, options);
  problem_.check_smoother("ksparse", [&](const Vector& b, const Vector& x) { made.apply(space_, b, x); });
  return made;
}

const ksparse::GaussSeidel<Matrix>& Contest::smoother() {
  if (!smoother_) smoother_ = make_smoother(SmootherKind::automatic);
  return *smoother_;
}

void Contest::race_streaming(const std::string& kernel, const Task& ours, Role role, std::size_t held_bytes) {
  std::vector<Rival> rivals;
  for (const Entrant& entrant : field_.best(role)) rivals.push_back({entrant.name, [&] { entrant.run(); }});
  const Stream stream = make_stream();
  rivals.push_back({"", stream.run});
  std::vector<Result> results;
  race(name_, kernel, ours, rivals, rounds_, {}, [&](const Result& result) { results.push_back(result); });
  const Result streamed = results.back();
  const double bytes = bytes_moved(ours);
  const double csr_bytes = 12.0 * problem_.a.nnz() + 4.0 * (problem_.a.numRows() + 1);
  if (results.size() > 1) {
    results.pop_back();
  } else {
    results[0] = {name_, kernel, "none", streamed.ours_ms, 0, 0, 0, {}};
  }
  for (Result& result : results) {
    result.details = {{"stream_gb_per_s", stream.bytes / streamed.peer_ms / 1e6},
                      {"stream_share", streamed.ratio * bytes / stream.bytes},
                      {"bytes_over_csr", static_cast<double>(held_bytes) / csr_bytes}};
    report_(result);
  }
}

void Contest::spmv() {
  const std::size_t held = ksparse::SpmvPlan(space_, problem_.a).bytes();
  race_streaming(
      "spmv", [&, &ours = plan()] { ours.apply(space_, 1, problem_.b, 0, problem_.x); }, Role::product, held);
}

void Contest::sweep(const std::string& kernel, const ksparse::GaussSeidel<Matrix>& ours, Role role) {
  ksparse::GaussSeidelOptions options;
  if (role != Role::smoother) options.kind = ours.kind();
  const std::size_t held = ksparse::GaussSeidel(space_, problem_.a, options).bytes();  // without work vectors
  race_streaming(kernel, [&] { ours.apply(space_, problem_.b, problem_.x); }, role, held);
}

void Contest::point() { sweep("point", make_smoother(SmootherKind::point), Role::point); }
void Contest::cluster() { sweep("cluster", make_smoother(SmootherKind::cluster), Role::cluster); }
void Contest::sgs() { sweep("sgs", smoother(), Role::smoother); }

void Contest::set_up() {
  std::vector<Rival> rivals;
  for (const Entrant& entrant : field_.best(Role::point)) {
    rivals.push_back({entrant.name, [&] { entrant.setting.set_up(problem_.a); }});
  }
  for (const SmootherKind kind : {SmootherKind::automatic, SmootherKind::point}) {
    ksparse::GaussSeidelOptions options;
    options.kind = kind;
    race(
        name_, kind == SmootherKind::point ? "setup_point" : "setup",
        [&] { const ksparse::GaussSeidel made(space_, problem_.a, options); }, rivals, slow_rounds(), {},
        report_);
  }
}

void Contest::update() {
  const Rival five{"5 of our products", [&, &ours = plan()] {
                     for (int k = 0; k < 5; ++k) ours.apply(space_, 1, problem_.b, 0, problem_.x);
                   }};
  smoother();
  race(name_, "update", [&] { smoother_->update_values(space_, problem_.a); }, {five}, rounds_, {}, report_);
}

void Contest::one_off() {
  const Apply ours = [&](const Vector& x, const Vector& y) { ksparse::spmv(space_, 1, problem_.a, x, 0, y); };
  problem_.check_product("ksparse", ours);
  std::vector<Rival> rivals;
  for (const Entrant& entrant : field_.best(Role::product))
    rivals.push_back({entrant.name, [&] { entrant.run(); }});
  race(name_, "one_off", [&] { ours(problem_.b, problem_.x); }, rivals, rounds_, {}, report_);
}

void Contest::many_vectors() {
  constexpr int count = 8;
  using Vectors = Kokkos::View<double**, Kokkos::LayoutLeft, Device>;
  const Vectors b("KokkosSparse::bench::vectors", problem_.b.size(), count);
  const Vectors x("KokkosSparse::bench::vectors", problem_.b.size(), count);
  const auto column = [](const Vectors& all, int j) { return Kokkos::subview(all, Kokkos::ALL, j); };
  for (int j = 0; j < count; ++j) Kokkos::deep_copy(column(b, j), problem_.b);
  const auto compare = [&](const std::string& kernel, auto apply) {
    const Rival singly{"8 of our single calls", [&] {
                         for (int j = 0; j < count; ++j) apply(column(b, j), column(x, j));
                       }};
    race(name_, kernel, [&] { apply(b, x); }, {singly}, rounds_, {}, report_);
  };
  compare("spmv8",
          [&, &ours = plan()](const auto& in, const auto& out) { ours.apply(space_, 1, in, 0, out); });
  compare("sgs8", [&, &ours = smoother()](const auto& in, const auto& out) { ours.apply(space_, in, out); });
}

}  // namespace bench
