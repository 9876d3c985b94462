#pragma once

// Plain CSR of the entries that a Selection keeps, by position. It runs on every back end.
//
// Two triangles are kept as one matrix of twice the rows: the lower triangle, and then the upper one from its
// last row to its first. So both sweeps read upwards in memory.
//
// Where the rows come in nodes, the entries are blocks, each with one column (BSR).

#include <ksparse/formats/csr/chunks.hpp>
#include <ksparse/formats/csr/setup_cuda.hpp>
#include <ksparse/formats/csr/setup_in_place.hpp>
#include <ksparse/formats/csr/setup_nodes.hpp>
#include <ksparse/formats/summary.hpp>

#include <limits>

namespace ksparse::detail {

template <class Stored, class Device>
class CsrMatrix {
  using Space = SpaceOf<Device>;

 public:
  CsrMatrix() = default;

  /// A selection of Part::lower keeps both triangles. The first copy_values writes the columns.
  CsrMatrix(const Space& space, const Pattern& a, const Schedule<Device>& schedule,
            const Selection& selection)
      : selection_(selection),
        row_positions_(data_or_null(schedule.positions)),
        rows_(data_or_null(schedule.rows)) {
    view_.size = schedule.size;
    view_.last = std::int64_t{schedule.size} * (selection.part == Part::lower ? 2 : 1) - 1;
    if (selection.part == Part::lower && schedule.keeps_rows()) {
      block_colours_ = schedule.block_colours;
      view_.block_bits = schedule.block_bits();
      view_.last += 2 * static_cast<std::int64_t>(block_colours_.size()) - 1;
    }
    const bool is_wide = a.entries > std::numeric_limits<int>::max();
    entries_ = is_wide ? make_offsets<std::int64_t>(space, a) : make_offsets<int>(space, a);
    view_.columns =
        (columns_ = uninitialised<decltype(columns_)>("KokkosSparse::csr::columns", space, entries_)).data();
    view_.values =
        (values_ = uninitialised<decltype(values_)>("KokkosSparse::csr::values", space, entries_)).data();
    if constexpr (is_cuda<Device>) {
      chunks_ =
          cut_chunks(space, view_.offsets, view_.last + 1, entries_, 1,
                     selection.part == Part::fixed ? unordered_schedule<Device>(schedule.size) : schedule);
    }
  }

  /// The whole matrix or both triangles, by a schedule of the nodes.
  CsrMatrix(const Space& space, const Nodes<Device>& nodes, const Schedule<Device>& schedule, Part part)
      : node_offsets_(nodes.offsets), columns_(nodes.columns) {
    const int size = view_.node_size = nodes.size;
    view_.size = schedule.size;
    view_.last = std::int64_t{schedule.size} * (part == Part::lower ? 2 : 1) - 1;
    view_.slots = nodes.blocks.entries;
    if (part == Part::lower) split_nodes(space, nodes, schedule);
    view_.offsets = Indices(node_offsets_.data());
    view_.columns = columns_.data();
    values_ = uninitialised<decltype(values_)>("KokkosSparse::csr::values", space, view_.slots * size * size);
    view_.values = values_.data();
    entries_ = static_cast<std::int64_t>(values_.size() + within_.size());
    if constexpr (is_cuda<Device>)
      chunks_ = cut_chunks(space, view_.offsets, view_.last + 1, view_.slots, size, schedule);
  }

  /// Adds the fingerprint of the swept rows' values to `hash`, unless that is null.
  template <class Value>
  void copy_values(const Space& space, const Pattern& a, const Value* given, const std::int64_t* order,
                   Count* hash) {
    const Work work{static_cast<double>(a.entries * (sizeof(Value) + sizeof(int)) + bytes_of(values_)), 0};
    Sequence<Space>::run("KokkosSparse::csr::copy_values", space, work, [&](auto& sequence) {
      if (view_.node_size > 1) return copy_nodes(sequence, a, given, hash);
      if constexpr (is_host<Device>) {
        if (block_colours_.size() > 0)
          return view_.offsets.wide ? copy_blocks<std::int64_t>(sequence, a, given, *hash)
                                    : copy_blocks<int>(sequence, a, given, *hash);
      }
      launch_csr_setup(sequence,
                       CopyEntries<Stored, Value>{split(a), view_.offsets, given, order,
                                                  has_columns_ ? nullptr : columns_.data(), values_.data()},
                       hash);
    });
    has_columns_ = true;
  }

  /// Waits, and returns the fingerprint of the swept rows' values.
  template <class Value>
  Count copy_and_hash(const Space& space, const Pattern& a, const Value* given,
                      const Array<Count, Device>& tally) {
    copy_to_device<Device>(space, tally.data(), std::vector<Count>{0});
    copy_values(space, a, given, nullptr, tally.data());
    return to_host(space, tally)[0];
  }

  /// Makes what CUDA's solves need for vectors of this type, the first time.
  template <class Scalar>
  void prepare([[maybe_unused]] const Space& space) {
    if constexpr (is_cuda<Device>) {
      Array<unsigned, Device>& words = exchanges_[sizeof(Scalar) / 8];
      if (words.size() == 0)
        words = unset_words<Device>(space, ticket_words + std::int64_t{2} * view_.size * view_.node_size *
                                                              (sizeof(Scalar) / sizeof(unsigned)));
    }
  }

  /// The counter from which a solve's blocks draw their chunks, and the two arrays in which rows publish
  /// their x.
  template <class Scalar>
  std::pair<unsigned*, Scalar*> exchange() const {
    unsigned* words = exchanges_[sizeof(Scalar) / 8].data();
    return {words, reinterpret_cast<Scalar*>(words + ticket_words)};
  }

  const CsrView<Stored>& view() const { return view_; }
  const Array<Stored, Device>& values() const { return values_; }
  const Chunks<Device>& chunks() const { return chunks_; }
  bool empty() const { return entries_ == 0; }
  Work work(std::int64_t vectors) const {
    const std::int64_t columns = entries_ / (view_.node_size * view_.node_size);
    return matrix_work<Stored>(entries_ * sizeof(Stored) + columns * sizeof(int) +
                                   bytes_of(offset_bytes_, node_offsets_, chunks_.starts),
                               entries_, vectors);
  }
  StorageSummary summary() const { return {0, 0, entries_, 0, 0, 0, view_.node_size > 1 ? entries_ : 0}; }
  std::size_t bytes() const {
    return bytes_of(offset_bytes_, node_offsets_, columns_, values_, within_, targets_, chunks_.starts,
                    exchanges_[0], exchanges_[1], exchanges_[2]);
  }

 private:
  RowSplit split(const Pattern& a) const {
    return {a, selection_, row_positions_, rows_, view_.size, view_.last};
  }

  /// Returns the slots that are needed.
  template <class Offset>
  std::int64_t make_offsets(const Space& space, const Pattern& a) {
    offset_bytes_ = uninitialised<decltype(offset_bytes_)>("KokkosSparse::csr::offsets", space,
                                                           (view_.last + 2) * sizeof(Offset));
    const Array<Offset, Device> counts(reinterpret_cast<Offset*>(offset_bytes_.data()), view_.last + 2);
    view_.offsets = Indices(counts.data());
    if (block_colours_.size() > 0) return a.entries;
    Sequence<Space>::run("KokkosSparse::csr::count", space, {}, [&](auto& sequence) {
      launch_csr_setup(sequence, CountEntries<Offset>{split(a), counts.data()}, nullptr);
    });
    return counts_to_starts(space, counts);
  }

  template <class Offset, class Sequence, class Value>
  void copy_blocks(Sequence& sequence, const Pattern& a, const Value* given, Count& hash) {
    const CopyBlock<Stored, Value, Offset> blocks{a,
                                                  given,
                                                  block_colours_.data(),
                                                  view_,
                                                  reinterpret_cast<Offset*>(offset_bytes_.data()),
                                                  columns_.data(),
                                                  values_.data()};
    Count entries = 0;
    sequence.launch_threads(block_colours_.size(), [&](std::int64_t block) {
      a.columns.visit([&](const auto* columns) {
        const auto copied = has_columns_ ? blocks.template copy<false>(columns, block)
                                         : blocks.template copy<true>(columns, block);
        add_to(hash, copied.hash);
        add_to(entries, copied.entries);
      });
    });
    entries_ = static_cast<std::int64_t>(entries);
  }

  void split_nodes(const Space& space, const Nodes<Device>& nodes, const Schedule<Device>& schedule) {
    node_offsets_ = uninitialised<decltype(columns_)>("KokkosSparse::csr::offsets", space, view_.last + 2);
    SplitNodes split{nodes.blocks,
                     data_or_null(schedule.positions),
                     schedule.block_colours.data(),
                     schedule.keeps_rows() ? schedule.block_bits() : 0,
                     view_.last,
                     node_offsets_.data()};
    Kokkos::parallel_for("KokkosSparse::csr::split_nodes[count]", range(space, view_.size), split);
    view_.slots = counts_to_starts(space, node_offsets_);
    columns_ = uninitialised<decltype(columns_)>("KokkosSparse::csr::columns", space, view_.slots);
    targets_ = uninitialised<decltype(columns_)>("KokkosSparse::csr::targets", space, nodes.blocks.entries);
    within_ = uninitialised<decltype(within_)>("KokkosSparse::csr::values", space,
                                               std::int64_t{view_.size} * nodes.size * (nodes.size - 1));
    view_.within = within_.data();
    split.columns = columns_.data();
    split.targets = targets_.data();
    Kokkos::parallel_for("KokkosSparse::csr::split_nodes[place]", range(space, view_.size), split);
    space.fence();
  }

  template <class Sequence, class Value>
  void copy_nodes(Sequence& sequence, const Pattern& a, const Value* given, Count* hash) {
    const auto each =
        static_cast<int>(divide_up(Constants<Device>::entries_per_copy * view_.size, a.entries));
    with_node_size<takes_nodes<Stored, Device>>(view_.node_size, [&](auto size) {
      if constexpr (decltype(size)::value > 1) {
        sequence.launch(divide_up(view_.size, each), CopyNodes<decltype(size)::value, Stored, Value>{
                                                         a, given, data_or_null(targets_), view_,
                                                         values_.data(), within_.data(), hash, each});
      }
    });
  }

  Selection selection_;
  const int* row_positions_ = nullptr;
  const int* rows_ = nullptr;
  Array<int, Device> block_colours_;  // if the triangles' rows stay in place
  CsrView<Stored> view_{};
  std::int64_t entries_ = 0;
  Array<char, Device> offset_bytes_;  // of 32-bit offsets, if that is enough
  Array<int, Device> node_offsets_;   // instead, for nodes
  Array<int, Device> columns_;
  Array<Stored, Device> values_;
  Array<Stored, Device> within_;  // for the triangles of nodes
  Array<int, Device> targets_;    // likewise: the slot of each of the caller's blocks
  bool has_columns_ = false;
  Chunks<Device> chunks_;                 // for CUDA
  Array<unsigned, Device> exchanges_[3];  // likewise, for scalars of 4, 8 and 16 bytes
};

}  // namespace ksparse::detail
