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

void Contest::race_streaming(const std::string& kernel, const Task& ours, Role role, std::size_t held_bytes) {
  std::vector<Rival> rivals;
  for (const Entrant& entrant : field_.best(role)) rivals.push_back({entrant.name, [&] { entrant.run(); }});
  const Stream stream = make_stream();
  rivals.push_back({"", stream.run});
  std::vector<Result> results;
  race(name_, kernel, ours, rivals, rounds_, {}, [&](const Result& result) { results.push_back(result); });
  const Result streamed = results.back();
  const double bytes = bytes_moved(ours);
  if (results.size() > 1) {
    results.pop_back();
  } else {
    results[0] = {name_, kernel, "none", streamed.ours_ms, 0, 0, 0, {}};
  }
  for (Result& result : results) {
    result.details = {{"stream_gb_per_s", stream.bytes / streamed.peer_ms / 1e6},
                      {"stream_share", streamed.ratio * bytes / stream.bytes},
                      {"bytes_over_csr", static_cast<double>(held_bytes) / problem_.csr_bytes()}};
    report_(result);
  }
}

void Contest::spmv() {
  problem_.visit([&](const auto& own) {
    const std::size_t held = ksparse::SpmvPlan(space_, own.a).bytes();
    const auto plan = problem_.make_plan(own);
    race_streaming("spmv", [&] { plan.apply(space_, 1, own.b, 0, own.x); }, Role::product, held);
  });
}

void Contest::sweep(const std::string& kernel, SmootherKind kind, Role role) {
  problem_.visit([&](const auto& own) {
    const std::size_t held = ksparse::GaussSeidel(space_, own.a, of_kind(kind)).bytes();  // no work vectors
    const auto smoother = problem_.make_smoother(own, of_kind(kind));
    race_streaming(kernel, [&] { smoother.apply(space_, own.b, own.x); }, role, held);
  });
}

void Contest::point() { sweep("point", SmootherKind::point, Role::point); }
void Contest::cluster() { sweep("cluster", SmootherKind::cluster, Role::cluster); }
void Contest::sgs() { sweep("sgs", SmootherKind::automatic, Role::smoother); }

void Contest::set_up() {
  std::vector<Rival> rivals;
  for (const Entrant& entrant : field_.best(Role::point)) {
    rivals.push_back({entrant.name, [&] { entrant.setting.set_up(problem_.a); }});
  }
  for (const SmootherKind kind : {SmootherKind::automatic, SmootherKind::point}) {
    const auto make = [&](const auto& own) { const ksparse::GaussSeidel made(space_, own.a, of_kind(kind)); };
    race(
        name_, kind == SmootherKind::point ? "setup_point" : "setup", [&] { problem_.visit(make); }, rivals,
        slow_rounds(), {}, report_);
  }
}

void Contest::update() {
  problem_.visit([&](const auto& own) {
    const auto plan = problem_.make_plan(own);
    auto smoother = problem_.make_smoother(own);
    const Rival five{"5 of our products", [&] {
                       for (int k = 0; k < 5; ++k) plan.apply(space_, 1, own.b, 0, own.x);
                     }};
    race(name_, "update", [&] { smoother.update_values(space_, own.a); }, {five}, rounds_, {}, report_);
  });
}

void Contest::one_off() {
  const Apply ours = problem_.visit([&](const auto& own) {
    return as_apply(
        own.a, [this, a = own.a](const auto& x, const auto& y) { ksparse::spmv(space_, 1, a, x, 0, y); });
  });
  problem_.check_product("ksparse", ours);
  std::vector<Rival> rivals;
  for (const Entrant& entrant : field_.best(Role::product))
    rivals.push_back({entrant.name, [&] { entrant.run(); }});
  race(name_, "one_off", [&] { ours(problem_.b, problem_.x); }, rivals, rounds_, {}, report_);
}

void Contest::many_vectors() {
  constexpr int count = 8;
  problem_.visit([&](const auto& own) {
    using Vectors = Kokkos::View<decltype(own.b.data())*, Kokkos::LayoutLeft, Device>;
    const Vectors b("KokkosSparse::bench::vectors", own.b.size(), count);
    const Vectors x("KokkosSparse::bench::vectors", own.b.size(), count);
    const auto column = [](const Vectors& all, int j) { return Kokkos::subview(all, Kokkos::ALL, j); };
    for (int j = 0; j < count; ++j) Kokkos::deep_copy(column(b, j), own.b);
    const auto compare = [&](const std::string& kernel, auto apply) {
      const Rival singly{"8 of our single calls", [&] {
                           for (int j = 0; j < count; ++j) apply(column(b, j), column(x, j));
                         }};
      race(name_, kernel, [&] { apply(b, x); }, {singly}, rounds_, {}, report_);
    };
    const auto plan = problem_.make_plan(own);
    compare("spmv8", [&](const auto& in, const auto& out) { plan.apply(space_, 1, in, 0, out); });
    const auto smoother = problem_.make_smoother(own);
    compare("sgs8", [&](const auto& in, const auto& out) { smoother.apply(space_, in, out); });
  });
}

}  // namespace bench
