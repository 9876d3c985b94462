#include <Kokkos_Core.hpp>
#include <algorithm>
#include <functional>
#include <vector>

template <class F> void host_loop(F f) { f(); }

struct Solver {
  std::vector<void (Solver::*)()> members;
  std::vector<std::function<void()>> tasks;
  void add(void (Solver::*task)()) { members.push_back(task); }
  void keep(std::function<void()> task) { tasks.push_back(std::move(task)); }
  void run(const std::function<void()>& task) { task(); }

  void plans_an_address() { add(&Solver::work); }
  void plans_a_lambda() { keep([this] { work(); }); }
  void plans_directly() { tasks.emplace_back([this] { work(); }); }
  void runs() { run([this] { work(); }); }  // finding: kokkos-missing-region
  void loops() { host_loop([this] { work(); }); }  // finding: kokkos-missing-region
  void visits() {  // finding: kokkos-missing-region
    std::for_each(members.begin(), members.end(), [this](auto) { work(); });
  }

 private:
  void work() { Kokkos::parallel_for("Solver::work", 4, KOKKOS_LAMBDA(int) {}); }
};
