#pragma once

// The formats, and the interface that they share. A format knows no row formula, and no reason for its order.
//
// A smoother's triangles have:
//   F(space, TriangleSource)                         the pattern; may throw a Misfit
//   copy_values(space, schedule, a, values, tally)   the values; waits, and returns their fingerprint
//   launch_pass(sequence, f, schedule, pass, x, formula)   a product with a triangle, or a solve
//   prepare<Scalar>(space)                           allocates what passes need, the first time
//   takes_blocks                                     whether it runs a formula by blocks
//   permutes_in_pass                                 whether it has launch_solve, which does not read x
//   partial_dots(schedule)                           its parts of each dot
//   work(part, vectors), takes_vectors_singly(), summary(), bytes()
//
// A plan's matrix is a ProductOrder, and has:
//   F(space, a, ...)                                 the pattern
//   copy_values(space, a, values, tally)             the values, as above; may throw a Misfit
//   multiply(sequence, x, product)
//   transposed()                                     or else these three, from which a transpose is made:
//     slots(), list_slots(space, rows, columns), gather_values(space, a, values, order)
//   work(vectors), takes_vectors_singly(), summary(), bytes()

#include <ksparse/formats/csr/product.hpp>
#include <ksparse/formats/csr/triangles.hpp>
#include <ksparse/formats/dia/matrix.hpp>
#include <ksparse/formats/dia/triangles.hpp>
#include <ksparse/formats/sell/product.hpp>
#include <ksparse/formats/sell/triangles.hpp>

#include <variant>

namespace ksparse::detail {

/// The portable back end has only the first.
template <class Device, class Portable, class... Tuned>
using Formats =
    std::conditional_t<is_portable<Device>, std::variant<Portable>, std::variant<Portable, Tuned...>>;

template <class Stored, class Device>
using Triangles = Formats<Device, CsrTriangles<Stored, Device>, SellTriangles<Stored, Device>,
                          DiaTriangles<Stored, Device>>;

template <class Value, class Device>
using PlanMatrix =
    Formats<Device, CsrProduct<Value, Device>, SellProduct<Value, Device>, DiaMatrix<Value, Device>>;

}  // namespace ksparse::detail
