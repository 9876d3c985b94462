#include "handles.hpp"
#include "options.hpp"

namespace c = ksparse::c;

namespace {

template <class Object, class... Options>
void apply_staged(const Object& object, c::VectorRooms& rooms, const ksparse_vectors& b,
                  const ksparse_vectors& x, const Options&... options) {
  using Vectors = c::StagedVectors<c::ScalarOf<Object>>;
  const c::Space space = c::running_space();
  const Vectors input(space, "b", b, rooms.input);
  const Vectors output(space, "x", x, rooms.output);
  output.require_apart_from("b and x", input);
  // Even from a zero guess, ghosts and skipped rows keep their x.
  object.apply(space, input.read(), output.read(), options...);
  output.write();
}

}  // namespace

int ksparse_smoother_create(const ksparse_csr* a, const ksparse_smoother_options* options,
                            ksparse_preconditioner** smoother) {
  return c::guarded(__func__, [&] {
    c::create<ksparse::GaussSeidel>(
        a, [&](auto /*scalar*/) { return c::translate(options); }, c::required("smoother", smoother));
  });
}

int ksparse_multigrid_create(const ksparse_csr* a, const ksparse_multigrid_options* options,
                             ksparse_preconditioner** multigrid) {
  return c::guarded(__func__, [&] {
    const c::Space space = c::running_space();
    ksparse::detail::Scratch<ksparse::DefaultDevice> modes_room;
    ksparse::detail::Scratch<ksparse::DefaultDevice> points_room;
    const auto translate = [&](auto scalar) {
      ksparse::MultigridOptions result = c::translate(options);
      if (options == nullptr) return result;
      result.near_null_space = c::optional_vectors<decltype(scalar)>(space, "options.near_null_space",
                                                                     options->near_null_space, modes_room);
      result.coordinates =
          c::optional_vectors<double>(space, "options.coordinates", options->coordinates, points_room);
      return result;
    };
    c::create<ksparse::Multigrid>(a, translate, c::required("multigrid", multigrid));
  });
}

int ksparse_smoother_sweep(ksparse_preconditioner* smoother, ksparse_vectors b, ksparse_vectors x,
                           const ksparse_sweep_options* options) {
  const auto sweep = [&](const auto& object) {
    apply_staged(object, smoother->rooms, b, x, c::translate(options));
  };
  return c::guarded(__func__, [&] { std::visit(sweep, c::required("smoother", smoother).object); });
}

int ksparse_preconditioner_apply(ksparse_preconditioner* preconditioner, ksparse_vectors b,
                                 ksparse_vectors x) {
  const auto apply = [&](const auto& object) { apply_staged(object, preconditioner->rooms, b, x); };
  return c::guarded(__func__,
                    [&] { std::visit(apply, c::required("preconditioner", preconditioner).object); });
}

int ksparse_preconditioner_update_values(ksparse_preconditioner* preconditioner, const ksparse_csr* a) {
  return c::guarded(__func__, [&] { c::update_values(c::required("preconditioner", preconditioner), a); });
}

void ksparse_preconditioner_destroy(ksparse_preconditioner** preconditioner) { c::destroy(preconditioner); }
