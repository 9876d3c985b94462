#pragma once

// Strength of connection. With u a mode whose energy on the diagonal is 1 at each node,
// the weight of a coupling is
//
//   w_ij = -Re(u_i^H A_ij u_j),
//
// summed over the translations, with each row turned so that its diagonal is positive. For a scalar that is
// -a_ij / sqrt(a_ii a_jj). Couplings of the other sign, as stretched and high-order elements have, are never
// strong.
//
// Several modes without nodes mean a system whose rows are of different kinds, which an aggregate must mix.
// The signs say nothing then, and the weight is |a_ij| / sqrt(a_ii a_jj).

#include <ksparse/multigrid/modes.hpp>

namespace ksparse::detail {

/// Shares of a node's greatest weight.
struct Thresholds {
  float link;           // that a link must have
  float mutual;         // that it must have at its other end too, to count when roots are chosen
  float interpolation;  // that it must have to widen P's pattern
  // A weight below minus `opposed` is a sign of anisotropy. The elements then make up for it by weights in
  // other directions that seem strong, so a link must have the higher share `anisotropic`.
  float opposed;
  float anisotropic;
};

enum class Strictness { usual, loose };

/// The defaults were measured on diffusion and elasticity, in 2D and 3D, with elements of orders 1 to 3. Low
/// thresholds give large aggregates, which save more on the coarse levels than they cost in iterations.
inline Thresholds choose_thresholds(const MultigridOptions& options, Strictness strictness, int depth,
                                    int modes, Load load) {
  if (options.strength_threshold) {
    const auto given = static_cast<float>(*options.strength_threshold);
    return {given, given, given, 0, given};
  }
  if (strictness == Strictness::loose) return {0.001F, 0.001F, 0.15F, 0, 0.001F};
  if (depth > 0) return {0.25F, 0.1F, 0.25F, 0.18F, 0.45F};
  if (modes > 1) return {0.03F, 0.03F, 0.15F, 0.4F, 0.45F};
  // Ordinary tetrahedra have opposed weights too, but their rows are longer than those of 2D elements.
  return {0.1F, 0.1F, 0.25F, load.entries <= 10 * load.rows ? 0.18F : 0.4F, 0.45F};
}

template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Value phase_of(const Value& value) {
  if constexpr (is_complex<Value>) {
    return value / magnitude(value);
  } else {
    return value < 0 ? -1 : 1;
  }
}

struct Link {
  int node;
  float weight;
};

/// Each node's links: the couplings that are strong against its own strongest. They stand in the first of the
/// node's slots in the matrix's pattern. Those that are strong for the other node too come first.
struct StrengthGraph {
  BlockPattern a;
  float interpolation;  // the threshold
  Link* links;
  int* counts;
  int* mutual_counts;
  float* strongest;  // weight at each node

  KOKKOS_FORCEINLINE_FUNCTION Link* of(std::int64_t node) const { return links + a.begin(node); }
};

/// `Size` is 1 for one unknown and one mode, and otherwise 0.
template <int Size, class Value>
struct WeighCouplings {
  BlockMatrix<Value> a;
  const Value* diagonal;
  Modes<Value> units;
  bool is_signed;
  Thresholds thresholds;
  StrengthGraph graph;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t node) const {
    const int size = fixed_or<Size>(a.height);
    const int count = fixed_or<Size>(units.count);
    const int length = a.length(node);
    const int* columns = a.columns + a.begin(node);
    const Value* values = a.values + a.begin(node) * size * size;
    Link* links = graph.of(node);
    for (int k = lanes.rank; Size != 1 && k < length; k += lanes.size) links[k].weight = 0;
    for (int i = 0; i < size; ++i) {
      const std::int64_t row = node * size + i;
      for (int mode = 0; mode < count; ++mode) {
        const Value own = units.values[row * count + mode] * -phase_of(diagonal[row]);
        if (Size != 1 && own == Value()) continue;
        for (int k = lanes.rank; k < length; k += lanes.size) {
          const Value* block = values + (std::int64_t{i} * length + k) * size;
          const Value* other = units.values + std::int64_t{columns[k]} * size * count + mode;
          Value sum = block[0] * other[0];
          for (int j = 1; j < size; ++j) sum += block[j] * other[std::int64_t{j} * count];
          const double weight = is_signed ? real_product(own, sum) : magnitude(own * sum);
          links[k].weight = (Size == 1 ? 0 : links[k].weight) + static_cast<float>(weight);
        }
      }
    }
    float most = FLT_MIN;
    float opposed = 0;
    for (int k = lanes.rank; k < length; k += lanes.size) {
      const float weight = columns[k] == node ? 0.0F : links[k].weight;
      most = greater(most, weight);
      opposed = greater(opposed, -weight);
    }
    most = lanes.greatest(most);
    opposed = lanes.greatest(opposed);
    const float share = opposed >= thresholds.opposed * most ? thresholds.anisotropic : thresholds.link;
    const float least = greater(share * most, FLT_MIN);
    int kept = 0;
    for (int first = 0; first < length; first += lanes.size) {
      const int k = first + lanes.rank;
      const Link link = k < length ? Link{columns[k], links[k].weight} : Link{};
      lanes.append(links, kept, link, int{link.weight >= least} & int{link.node != node});
    }
    if (lanes.leads()) graph.counts[node] = kept;
    if (lanes.leads()) graph.strongest[node] = most;
  }
};

/// `node_size` is the finest level's. That many modes are translations, and give the weights; if it is 1, any
/// may be. The graph is in the workspace.
template <class Device, class Value>
KSPARSE_HAS_LAMBDA StrengthGraph find_strong_links(Workspace<Device>& work, const BlockMatrix<Value>& a,
                                                   const Value* diagonal, const Modes<Value>& modes,
                                                   int node_size, const Thresholds& thresholds) {
  const StrengthGraph graph{a,
                            thresholds.interpolation,
                            work.template take<Link>(a.entries),
                            work.template take<int>(a.rows),
                            work.template take<int>(a.rows),
                            work.template take<float>(a.rows)};
  const ArenaScope scope(work.arena);
  const int size = a.height;
  const int translations = lesser(modes.count, node_size > 1 ? node_size : size);
  const bool is_signed = size > 1 || modes.count == 1;
  const Modes<Value> units{work.template take<Value>(a.point_rows() * translations), translations};
  for_each_row(
      "KokkosSparse::multigrid::strength[scale]", work.space, {a.rows, 4 * a.point_rows()},
      KOKKOS_LAMBDA(std::int64_t node) {
        if (!is_signed) {
          bool has_modes = false;
          for (int mode = 0; mode < modes.count; ++mode) has_modes |= modes.row(node)[mode] != Value();
          return void(units.values[node] = has_modes ? 1 / ::sqrt(magnitude(diagonal[node])) : 0);
        }
        for (int mode = 0; mode < translations; ++mode) {
          double energy = 0;
          for (auto row = node * size; row < (node + 1) * size; ++row)
            energy += real_product(modes.row(row)[mode], modes.row(row)[mode]) * magnitude(diagonal[row]);
          const double factor = energy > 0 ? 1 / ::sqrt(energy) : 0;
          for (auto row = node * size; row < (node + 1) * size; ++row)
            units.row(row)[mode] = factor * modes.row(row)[mode];
        }
      });
  constexpr const char* name = "KokkosSparse::multigrid::strength[weigh]";
  const Load load{a.rows, is_host<Device> ? a.point_entries() : a.entries};
  const auto weigh = [&](const auto& kernel) { share_each_row(name, work.space, load, kernel); };
  size == 1 ? weigh(WeighCouplings<1, Value>{a, diagonal, units, is_signed, thresholds, graph})
            : weigh(WeighCouplings<0, Value>{a, diagonal, units, is_signed, thresholds, graph});
  for_each_row(
      "KokkosSparse::multigrid::strength[mutual]", work.space, a.load(), KOKKOS_LAMBDA(std::int64_t node) {
        Link* links = graph.of(node);
        int mutual = 0;
        for (int k = 0, count = graph.counts[node]; k < count; ++k) {
          const Link link = links[k];
          if (is_host<Device> || k != mutual) {  // a CPU would mispredict, and a GPU's stores are scattered
            links[k] = links[mutual];
            links[mutual] = link;
          }
          mutual += link.weight >= thresholds.mutual * graph.strongest[link.node] ? 1 : 0;
        }
        graph.mutual_counts[node] = mutual;
      });
  return graph;
}

}  // namespace ksparse::detail
