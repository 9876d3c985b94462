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

/// A hub with more aggregates would make the next level dense, and keeps only its own.
inline constexpr int longest_prolongator_row = 24;

/// A node's own aggregate, and if P is smoothed those of its links. It overwrites the links.
template <class Device>
KSPARSE_HAS_LAMBDA BlockPattern prolongator_pattern(const SpaceOf<Device>& space, Arena<Device>& arena,
                                                    const StrengthGraph& graph, const int* aggregates,
                                                    int count, Prolongator kind) {
  constexpr int longest = longest_prolongator_row;
  const int nodes = graph.a.rows;
  auto* offsets = arena.template take<std::int64_t>(space, nodes + 1LL);
  for_each_row(
      "KokkosSparse::multigrid::prolongator[count]", space, graph.a.load(), KOKKOS_LAMBDA(std::int64_t node) {
        const int own = aggregates[node];
        if (own == no_aggregate) return void(offsets[node] = 0);
        // A row has a slot for each link, and one for its diagonal.
        Link* links = graph.of(node);
        const float least = graph.interpolation * graph.strongest[node];
        int linked = 0;
        for (int k = 0, end = kind == Prolongator::smoothed ? graph.counts[node] : 0; k < end; ++k) {
          const int other = links[linked].node = aggregates[links[k].node];
          linked += int{other != no_aggregate} & int{other != own} & int{links[k].weight >= least};
        }
        links[linked++].node = own;
        // Each pass finds the next aggregate. Those up to the last one wrap round to large numbers.
        int list[longest + 1];
        int length = 0;
        for (unsigned next = 0; length <= longest; list[length++] = static_cast<int>(next++)) {
          unsigned step = ~0U;
          for (int k = 0; k < linked; ++k) step = lesser(step, static_cast<unsigned>(links[k].node) - next);
          if (step > INT_MAX) break;
          next += step;
        }
        if (length > longest) list[0] = own;
        if (length > longest) length = 1;
        for (int e = 0; e < length; ++e) links[e].node = list[e];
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
  const double* scales;   // or null, on the finest level
  const double* weights;  // of the rows in R, or null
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
        const double weight = real_product(entry, entry) * (weights != nullptr ? weights[row] : 1);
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

/// The place of an aggregate in a row of P, or the row's length if it has none.
KOKKOS_FORCEINLINE_FUNCTION int place_in(const int* listed, int length, int aggregate) {
  int place = length;
  for (int e = 0; e < length; ++e) place -= (length - e) & -int{listed[e] == aggregate};
  return place;
}

/// The value or zero, without a branch that a CPU would mispredict.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Value kept_if(bool holds, const Value& value) {
  const auto masked = [&](double part) {
    const Count bits = bits_of(part) & -Count{holds};
    memcpy(&part, &bits, sizeof part);
    return part;
  };
  return from_parts<Value>(masked(real_part(value)), masked(imaginary_part(value)));
}

/// One row of P, for one unknown and one mode b. Then T is b over its norm on each aggregate.
template <class Value>
struct SmoothScalarRow {
  ProlongatorParts<Value> parts;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t row) const {
    const auto& [a, inverse, aggregates, modes, tentative, coarse, omega, p, values] = parts;
    const int length = p.length(row);
    if (length == 0) return;
    const int* listed = p.columns + p.begin(row);
    Value* out = values + p.begin(row);
    // Sums of a_ij b_j, and of their magnitudes: for each aggregate, a few at a time in registers, and for
    // all.
    constexpr int held = 4;
    Value moved{};
    double kept = 0;
    for (int first = 0; first < length; first += held) {
      std::int64_t wanted[held];
      Value sums[held] = {};
      double sizes[held] = {};
      Value all{};
      KSPARSE_UNROLL
      for (int h = 0; h < held; ++h) wanted[h] = first + h < length ? listed[first + h] : INT_MAX;
      for (auto k = a.begin(row), end = omega != 0 ? a.end(row) : k; k < end; ++k) {
        const int aggregate = aggregates[a.columns[k]];
        const Value term = kept_if(aggregate != no_aggregate, a.values[k] * modes.values[a.columns[k]]);
        const double size = magnitude(term);
        KSPARSE_SIMD
        for (int h = 0; h < held; ++h) {
          sums[h] += kept_if(aggregate == wanted[h], term);
          sizes[h] += kept_if(aggregate == wanted[h], size);
        }
        all += term;
      }
      kept += (sizes[0] + sizes[1]) + (sizes[2] + sizes[3]);
      if (first == 0) moved = all;
      KSPARSE_UNROLL
      for (int h = 0; h < held; ++h) {
        moved -= sums[h];
        out[lesser(first + held - 1 - h, length - 1)] =
            sums[held - 1 - h];  // downwards, so the last is right
      }
    }
    const Value mode = modes.values[row];
    const double bound =
        kept * magnitude(inverse[row]) - magnitude(mode) + magnitude(mode + moved * inverse[row]);
    const Value factor = inverse[row] * (bound > 0 ? -omega * magnitude(mode) / bound : 0);
    const int own = aggregates[row];
    for (int e = 0; e < length; ++e) {
      const double norm = real_part(coarse.values[listed[e]]);
      out[e] = (norm > 0 ? factor / norm : Value()) * (out[e] + kept_if(listed[e] == own, moved)) +
               kept_if(listed[e] == own, tentative.values[row]);
    }
  }
};

/// One row of P, for `Size` unknowns at a node and `Count` modes, or 0 for any.
template <int Size, int Count, class Value>
struct SmoothBlockRow {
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
    Value moved[Count > 0 ? Count : most_modes];  // the sum of A_ij B_j outside the pattern
    for (int mode = 0; mode < count; ++mode) moved[mode] = Value();
    const Value* block = a.row(at.node, at.within);
    for (auto k = a.begin(at.node), end = omega != 0 ? a.end(at.node) : k; k < end; ++k, block += size) {
      const int aggregate = aggregates[a.columns[k]];
      if (aggregate == no_aggregate) continue;
      const int place = place_in(listed, length, aggregate);
      const Value* from =
          (place < length ? tentative.values : modes.values) + std::int64_t{a.columns[k]} * size * count;
      Value sums[Count > 0 ? Count : most_modes];
      for (int mode = 0; mode < count; ++mode) {
        sums[mode] = block[0] * from[mode];
        for (int j = 1; j < size; ++j) sums[mode] += block[j] * from[j * count + mode];
      }
      Value* to = place < length ? out + place * count : moved;
      for (int mode = 0; mode < count; ++mode) to[mode] += sums[mode];
    }
    // The own aggregate takes x, where x C = moved.
    Value* own = out + place_in(listed, length, aggregates[at.node]) * count;
    const Value* triangle = coarse.row(std::int64_t{aggregates[at.node]} * count);
    for (int mode = 0; mode < count; ++mode) {
      for (int earlier = 0; earlier < mode; ++earlier)
        moved[mode] -= moved[earlier] * triangle[earlier * count + mode];
      const double norm = real_part(triangle[mode * count + mode]);
      own[mode] += moved[mode] *= norm > 0 ? 1 / norm : 0;
    }
    const Value factor = -omega * inverse[row];
    for (int e = 0; e < length * count; ++e) out[e] *= factor;
    for (int mode = 0; mode < count; ++mode) own[mode] += tentative.row(row)[mode];
  }
};

template <class Space, class Value>
void smooth_prolongator(const Space& space, const ProlongatorParts<Value>& parts) {
  const auto launch = [&](const auto& kernel) {
    for_each_row("KokkosSparse::multigrid::prolongator[smooth]", space,
                 {parts.a.point_rows(), parts.a.point_entries()}, kernel);
  };
  const std::pair shape(parts.a.height, parts.modes.count);
  if (shape == std::pair(1, 1)) return launch(SmoothScalarRow<Value>{parts});
  if constexpr (!is_complex<Value>) {
    if (shape == std::pair(3, 6)) return launch(SmoothBlockRow<3, 6, Value>{parts});
    if (shape == std::pair(6, 6)) return launch(SmoothBlockRow<6, 6, Value>{parts});
  }
  launch(SmoothBlockRow<0, 0, Value>{parts});
}

}  // namespace ksparse::detail
