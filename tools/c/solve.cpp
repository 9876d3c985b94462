#include "handles.hpp"
#include "options.hpp"

#include <ksparse/solvers/solvers.hpp>

namespace ksparse::c {
namespace {

template <class... Arguments>
SolveReport solve_by(int method, const Arguments&... arguments) {
  switch (enumerator("method", method, KSPARSE_RELAX)) {
    case KSPARSE_CG:
      return cg(arguments...);
    case KSPARSE_GMRES:
      return gmres(arguments...);
    case KSPARSE_FGMRES:
      return fgmres(arguments...);
    case KSPARSE_BICGSTAB:
      return bicgstab(arguments...);
    case KSPARSE_MINRES:
      return minres(arguments...);
    default:
      return relax(arguments...);
  }
}

template <class Plan, class Preconditioner>
SolveReport solve_staged(int method, const Plan& plan, const Preconditioner& preconditioner,
                         const ksparse_vectors& b, const ksparse_vectors& x,
                         const ksparse_solve_options* given) {
  using Vectors = StagedVectors<ScalarOf<Plan>>;
  const Space space = running_space();
  // Not the handles' rooms, since `on_iteration` may apply the handles.
  VectorRooms rooms;
  const Vectors rhs(space, "b", b, rooms.input);
  const Vectors answer(space, "x", x, rooms.output);
  answer.require_apart_from("b and x", rhs);

  SolveOptions options = translate(given);
  detail::Scratch<DefaultDevice> null_room;
  if (given != nullptr)
    options.null_space.vectors =
        optional_vectors<ScalarOf<Plan>>(space, "options.null_vectors", given->null_vectors, null_room);
  SolveReport report = solve_by(method, space, plan, preconditioner, rhs.read(), answer.read(), options);
  answer.write();
  return report;
}

}  // namespace
}  // namespace ksparse::c

namespace c = ksparse::c;

int ksparse_solve(int method, ksparse_plan* plan, ksparse_preconditioner* preconditioner, ksparse_vectors b,
                  ksparse_vectors x, const ksparse_solve_options* options, ksparse_solve_report* report) {
  const auto without_preconditioner = [&](const auto& a) {
    return c::solve_staged(method, a, ksparse::NoPreconditioner(), b, x, options);
  };
  const auto with_preconditioner = [&](const auto& a, const auto& m) -> ksparse::SolveReport {
    if constexpr (std::is_same_v<c::ScalarOf<decltype(a)>, c::ScalarOf<decltype(m)>>) {
      return c::solve_staged(method, a, m, b, x, options);
    } else {
      c::refuse("plan and preconditioner", "one scalar type", "a real one and a complex one");
    }
  };
  ksparse::SolveReport result;
  const int code = c::guarded(__func__, [&] {
    const auto& a = c::required("plan", plan).object;
    result = preconditioner == nullptr ? std::visit(without_preconditioner, a)
                                       : std::visit(with_preconditioner, a, preconditioner->object);
  });
  if (code != KSPARSE_SUCCESS) return code;
  c::set_message(__func__, result.message.c_str());
  if (report != nullptr)
    *report = {static_cast<int>(result.status), result.iterations, result.relative_residual,
               result.scaled_residual};
  return result.converged() ? KSPARSE_SUCCESS : KSPARSE_NOT_CONVERGED;
}
