#pragma once

// The prolongator of smoothed aggregation. On each aggregate the modes are B = T C, where the tentative
// prolongator T has orthonormal columns, and the triangular C becomes the next level's modes. Then
//
//   P = T - omega D^-1 A T
//
// within a pattern that the strong links give. Any other coupling is moved to the node's own aggregate, in a
// way that keeps P C = B - omega D^-1 A B. So P holds every null vector that T does.

#include <ksparse/multigrid/aggregation.hpp>

namespace ksparse::detail {

enum class Prolongator { smoothed, tentative };

/// A node's own aggregate, and if P is smoothed those of its links. It overwrites the links.
template <class Device>
BlockPattern prolongator_pattern(const SpaceOf<Device>& space, Arena<Device>& arena,
                                 const StrengthGraph& graph, const int* aggregates, int count,
                                 Prolongator kind) {
  constexpr int longest = 24;  // a hub with more would make the next level dense, and keeps only its own
  const int nodes = graph.a.rows;
  auto* offsets = arena.template take<std::int64_t>(space, nodes + 1LL);
  for_each_row(
      "KokkosSparse::multigrid::prolongator[count]", space, graph.a.load(), KOKKOS_LAMBDA(std::int64_t node) {
        const int own = aggregates[node];
        Link* links = graph.of(node);
        int list[longest + 1];
        int length = own == no_aggregate ? 0 : 1;
        list[0] = own;
        const int linked = kind == Prolongator::smoothed && length > 0 ? graph.counts[node] : 0;
        const float least = graph.interpolation * graph.strongest[node];
        for (int k = 0; k < linked && length <= longest; ++k) {
          const int other = aggregates[links[k].node];
          int is_new = int{other != no_aggregate} & int{links[k].weight >= least};
          for (int e = 0; e < length; ++e) is_new &= list[e] != other;
          list[length] = other;
          length += is_new;
        }
        if (length > longest) length = 1;
        // A row has a slot for each link, and one for its diagonal.
        for (int e = 0; e < length; ++e) {
          int rank = 0;
          for (int other = 0; other < length; ++other) rank += list[other] < list[e];
          links[rank].node = list[e];
        }
        offsets[node] = length;
      });
  const std::int64_t entries = counts_to_offsets<Device>(space, offsets, nodes);
  int* columns = arena.template take<int>(space, entries);
  for_each_row(
      "KokkosSparse::multigrid::prolongator[list]", space, {nodes, entries},
      KOKKOS_LAMBDA(std::int64_t node) {
        const Link* links = graph.of(node);
        for (std::int64_t k = offsets[node]; k < offsets[node + 1]; ++k) columns[k] = (links++)->node;
      });
  return {nodes, count, entries, offsets, columns};
}

/// Modified Gram-Schmidt on one aggregate. A mode that depends on the earlier ones there leaves a zero
/// column. Each lane keeps to the same rows throughout, so none reads what another wrote.
template <class Value>
struct Orthonormalise {
  BlockPattern members;  // of each aggregate
  int size;
  Modes<Value> modes;
  const Value* diagonal;
  const double* scales;  // or null, on the finest level
  Modes<Value> tentative;
  Modes<Value> coarse;
  double* coarse_scales;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t aggregate) const {
    const int count = modes.count;
    const auto each_row = [&](auto visit) {
      for (auto k = members.begin(aggregate) + lanes.rank; k < members.end(aggregate); k += lanes.size) {
        for (int i = 0; i < size; ++i) visit(std::int64_t{members.columns[k]} * size + i);
      }
    };
    double usual_scale = 1;  // for a zero column
    for (int mode = 0; mode < count; ++mode) {
      double before = 0;
      each_row([&](std::int64_t row) {
        const Value entry = tentative.row(row)[mode] = modes.row(row)[mode];
        before += real_product(entry, entry);
      });
      double square = before = lanes.sum(before);
      for (int earlier = 0; earlier < mode; ++earlier) {
        Value dot{};
        each_row([&](std::int64_t row) {
          dot += conjugate(tentative.row(row)[earlier]) * tentative.row(row)[mode];
        });
        dot = lanes.sum(dot);
        square = 0;
        each_row([&](std::int64_t row) {
          const Value entry = tentative.row(row)[mode] -= dot * tentative.row(row)[earlier];
          square += real_product(entry, entry);
        });
        square = lanes.sum(square);
        if (lanes.leads()) coarse.row(aggregate * count + earlier)[mode] = dot;
        if (lanes.leads()) coarse.row(aggregate * count + mode)[earlier] = Value();
      }
      const double norm = square > 1e-18 * before && square > DBL_MIN ? ::sqrt(square) : 0;
      const double factor = norm > 0 ? 1 / norm : 0;
      double scale = 0;
      double sign = 0;
      each_row([&](std::int64_t row) {
        const Value entry = tentative.row(row)[mode] *= factor;
        const double weight = real_product(entry, entry);
        scale += weight * (scales != nullptr ? ::fabs(scales[row]) : magnitude(diagonal[row]));
        sign += weight * (scales != nullptr ? scales[row] : real_part(diagonal[row]));
      });
      scale = ::copysign(lanes.sum(scale), lanes.sum(sign));
      if (scale != 0) usual_scale = scale;
      if (lanes.leads()) coarse.row(aggregate * count + mode)[mode] = norm;
      if (lanes.leads()) coarse_scales[aggregate * count + mode] = usual_scale;
    }
  }
};

template <class Value>
struct ProlongatorParts {
  BlockMatrix<Value> a;
  const Value* inverse;
  const int* aggregates;
  Modes<Value> modes;
  Modes<Value> tentative;
  Modes<Value> coarse;
  double omega;  // 0 leaves T as it is. A scalar row divides it by its Gershgorin bound.
  BlockPattern p;
  Value* values;
};

/// One row of P, for `Size` unknowns at a node and `Count` modes, or 0 for any.
template <int Size, int Count, class Value>
struct SmoothProlongator {
  ProlongatorParts<Value> parts;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t row) const {
    const auto& [a, inverse, aggregates, modes, tentative, coarse, omega, p, values] = parts;
    const int size = fixed_or<Size>(a.height);
    const int count = fixed_or<Count>(modes.count);
    const NodeRow at(row, size);
    const int length = p.length(at.node);
    if (length == 0) return;
    const int* listed = p.columns + p.begin(at.node);
    Value* out = values + (p.begin(at.node) * size + std::int64_t{at.within} * length) * count;
    for (int e = 0; e < length * count; ++e) out[e] = Value();
    Value moved[Count > 0 ? Count : most_modes];
    for (int mode = 0; mode < count; ++mode) moved[mode] = Value();
    double kept = 0;  // sum_j |a_ij b_j| within the pattern
    const Value* block =
        a.values + (a.begin(at.node) * size + std::int64_t{at.within} * a.length(at.node)) * size;
    for (auto k = a.begin(at.node), end = omega != 0 ? a.end(at.node) : k; k < end; ++k, block += size) {
      const std::int64_t first = std::int64_t{a.columns[k]} * size * count;
      const int aggregate = aggregates[a.columns[k]];
      if (aggregate == no_aggregate) continue;
      int place = 0;
      for (int e = 1; e < length; ++e) place += listed[e] <= aggregate;
      const bool is_kept = listed[place] == aggregate;
      if constexpr (Size == 1 && Count == 1) {
        const Value term = block[0] * modes.values[first];
        out[place] += is_kept ? term : Value();
        moved[0] += is_kept ? Value() : term;
        kept += is_kept ? magnitude(term) : 0;
      } else {
        const Value* from = (is_kept ? tentative : modes).values + first;
        Value* to = is_kept ? out + place * count : moved;
        Value sums[Count > 0 ? Count : most_modes];
        for (int mode = 0; mode < count; ++mode) {
          sums[mode] = block[0] * from[mode];
          for (int j = 1; j < size; ++j) sums[mode] += block[j] * from[j * count + mode];
        }
        for (int mode = 0; mode < count; ++mode) to[mode] += sums[mode];
      }
    }
    const int aggregate = aggregates[at.node];
    Value* own = out + p.place_of(at.node, aggregate) * count;
    Value factor = -omega * inverse[row];
    if constexpr (Size == 1 && Count == 1) {
      own[0] += moved[0];
      for (int e = 0; e < length; ++e) {
        const double norm = real_part(coarse.values[listed[e]]);
        out[e] *= norm > 0 ? 1 / norm : 0;
      }
      const Value mode = modes.values[row];
      const double bound =
          kept * magnitude(inverse[row]) - magnitude(mode) + magnitude(mode + moved[0] * inverse[row]);
      factor *= bound > 0 ? magnitude(mode) / bound : 0;
    } else {
      // moved = x C, solved for x.
      const Value* triangle = coarse.row(std::int64_t{aggregate} * count);
      for (int mode = 0; mode < count; ++mode) {
        for (int earlier = 0; earlier < mode; ++earlier)
          moved[mode] -= moved[earlier] * triangle[earlier * count + mode];
        const double norm = real_part(triangle[mode * count + mode]);
        own[mode] += moved[mode] *= norm > 0 ? 1 / norm : 0;
      }
    }
    for (int e = 0; e < length * count; ++e) out[e] *= factor;
    for (int mode = 0; mode < count; ++mode) own[mode] += tentative.row(row)[mode];
  }
};

template <class Space, class Value>
void smooth_prolongator(const Space& space, const ProlongatorParts<Value>& parts) {
  const auto launch = [&](auto size, auto count) {
    for_each_row("KokkosSparse::multigrid::prolongator[smooth]", space,
                 {parts.a.point_rows(), parts.a.point_entries()},
                 SmoothProlongator<decltype(size)::value, decltype(count)::value, Value>{parts});
  };
  const std::pair shape(parts.a.height, parts.modes.count);
  if (shape == std::pair(1, 1)) return launch(Int<1>(), Int<1>());
  if constexpr (!is_complex<Value>) {
    if (shape == std::pair(3, 6)) return launch(Int<3>(), Int<6>());
    if (shape == std::pair(3, 3)) return launch(Int<3>(), Int<3>());
  }
  launch(Int<0>(), Int<0>());
}

}  // namespace ksparse::detail
