#pragma once

// The comparisons that can be made on one matrix.

#include "field.hpp"
#include "results.hpp"
#include "timing.hpp"

namespace bench {

using Details = std::map<std::string, double>;
using Report = std::function<void(const Result&)>;

struct Rival {
  std::string name;
  Task run;
  Details details = {};
};

/// Times ours and its rivals in interleaved rounds, and reports a result for each rival.
void race(const std::string& matrix, const std::string& kernel, const Task& ours,
          const std::vector<Rival>& rivals, int rounds, const Details& details, const Report& report);

inline ksparse::GaussSeidelOptions of_kind(ksparse::SmootherKind kind, int cluster_size = 0) {
  ksparse::GaussSeidelOptions options;
  options.kind = kind;
  options.cluster_size = cluster_size;
  return options;
}

class Contest {
 public:
  Contest(std::string name, ksparse::HostMatrix matrix, const std::vector<Peer>& peers, int rounds,
          Report report);

  /// Against the peers.
  void spmv();
  void point();
  void cluster();
  void sgs();
  void cg();
  void cg_with_set_up();
  void set_up();
  void time_step();
  void multigrid();
  /// Against ksparse's own other calls.
  void update();
  void one_off();
  void many_vectors();
  void kinds();

 private:
  /// A peer's smoother, with its iterations of CG.
  struct Solver {
    const Entrant* smoother;
    int iterations;
    double solve_ms;
    bool is_fused;  // with the smoother's own product
  };

  void sweep(const std::string& kernel, ksparse::SmootherKind kind, Role role);
  /// Races a kernel that memory bounds. The streaming kernel is a rival too, scaled to our bytes.
  void race_streaming(const std::string& kernel, const Task& ours, Role role, std::size_t held_bytes);
  const std::vector<Solver>& solvers();
  /// With its set-up counted once or not at all. Null without peers.
  const Solver* fastest_solver(double set_up_weight);
  /// For tasks that take seconds.
  int slow_rounds() const { return (rounds_ + 2) / 3; }

  std::string name_;
  Problem problem_;
  Field field_;
  int rounds_;
  Report report_;
  Space space_;
  std::optional<std::vector<Solver>> solvers_;
};

/// Odd shapes against regular ones of the same size. These make their own matrices.
void race_shapes(int rounds, const Report& report);
/// Sweeps on small matrices, which it makes too.
void race_levels(const std::vector<Peer>& peers, int rounds, const Report& report);

}  // namespace bench
