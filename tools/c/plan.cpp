#include "handles.hpp"
#include "options.hpp"

namespace c = ksparse::c;

ksparse_vectors ksparse_vector(const double* data, int64_t rows) {
  return {const_cast<double*>(data), rows, 1, 0, KSPARSE_REAL, KSPARSE_HOST};
}

int ksparse_plan_create(const ksparse_csr* a, const ksparse_plan_options* options, ksparse_plan** plan) {
  return c::guarded(__func__, [&] {
    c::create<ksparse::SpmvPlan>(
        a, [&](auto /*scalar*/) { return c::translate(options); }, c::required("plan", plan));
  });
}

int ksparse_plan_update_values(ksparse_plan* plan, const ksparse_csr* a) {
  return c::guarded(__func__, [&] { c::update_values(c::required("plan", plan), a); });
}

int ksparse_plan_apply(ksparse_plan* plan, int mode, double alpha, ksparse_vectors x, double beta,
                       ksparse_vectors y) {
  const auto apply = [&](const auto& object) {
    using Vectors = c::StagedVectors<c::ScalarOf<decltype(object)>>;
    const c::Space space = c::running_space();
    const Vectors input(space, "x", x, plan->rooms.input);
    const Vectors output(space, "y", y, plan->rooms.output);
    output.require_apart_from("x and y", input);
    object.apply(space, alpha, input.read(), beta, beta == 0 ? output.view() : output.read(),
                 c::enumerator("mode", mode, ksparse::Mode::conjugate_transpose));
    output.write();
  };
  return c::guarded(__func__, [&] { std::visit(apply, c::required("plan", plan).object); });
}

void ksparse_plan_destroy(ksparse_plan** plan) { c::destroy(plan); }
