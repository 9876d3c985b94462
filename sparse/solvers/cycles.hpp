#pragma once

// A whole solve, for any method.

#include <ksparse/solvers/diagnosis.hpp>
#include <ksparse/solvers/message.hpp>

namespace ksparse::detail {

template <class Scalar, class Device>
SolveReport solve_in_cycles(Method method, const System<Scalar, Device>& system,
                            const SolveCycle<Scalar, Device>& cycle) {
  Solve<Scalar, Device> solve(method, system);
  run_cycles(solve, cycle);
  SolveReport report = solve.progress.report();
  if (const auto failure = solve.progress.worst_failure())
    report.cause = Diagnosis<Scalar, Device>(solve, cycle).cause_for(*failure);
  report.message = describe(method, system.options, report);
  solve.write_answer();
  return report;
}

}  // namespace ksparse::detail
