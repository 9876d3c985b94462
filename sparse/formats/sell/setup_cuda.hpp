#pragma once

// The two passes over a slice's rows, on a warp with a lane for each row.

#include <ksparse/formats/sell/draft.hpp>

#ifdef KSPARSE_CUDA
namespace ksparse::detail {

__device__ __forceinline__ void write_column(const Slice& slice, Word* words, int slot, int column) {
  if (slice.form == Form::narrow) {
    reinterpret_cast<NarrowColumn*>(words + header_words(slice))[slot] = column - slice.base;
  } else {
    words[header_words(slice) + slot] = column;
  }
}

/// Walks the kept entries of a lane's row, if that is short.
struct KeptEntries {
  const SelectedRows& source;
  int position;
  int row = 0;
  std::int64_t begin = 0;
  int length = 0;
  bool is_long = false;
  int place = -1;  // in the row
  int column = Selection::dropped;

  __device__ KeptEntries(const SelectedRows& rows, Span span, int lane)
      : source(rows), position(span.first + lane) {
    if (lane >= span.count) return;
    row = source.row(position);
    begin = source.a.begin(row);
    is_long = source.a.length(row) > longest_short_row;
    length = is_long ? 0 : static_cast<int>(source.a.length(row));
  }

  __device__ bool present() const { return column != Selection::dropped; }

  /// All lanes move on together. False when none has an entry left.
  __device__ bool next() {
    column = Selection::dropped;
    while (!present() && ++place < length)
      column = source.selection.column(row, position, source.a.column(begin + place));
    return __any_sync(WarpLanes::all, present());
  }
};

/// The distinct offsets of a slice's entries, spread over the lanes' registers. It gives up past `limit` of
/// them.
struct WarpSteps {
  static constexpr int each = most_steps / lane_count;
  int lane;
  int limit;
  int count = 0;
  bool failed = false;
  SharedOffset own[each] = {};  // the steps lane, lane + 32 and so on

  /// Adds each lane's entry, and returns its step.
  __device__ int add(const KeptEntries& entry) {
    const int offset = entry.column - entry.position;
    int found = 0;
#if __CUDA_ARCH__ >= 700
    if (count == 0 && !failed) {  // most irregular slices can give up here
      const unsigned same = __match_any_sync(WarpLanes::all, entry.present() ? offset : INT_MIN);
      failed = __popc(__ballot_sync(WarpLanes::all, entry.present() && same >> lane == 1)) > limit;
    }
#endif
    for (unsigned left = __ballot_sync(WarpLanes::all, entry.present()); left != 0 && !failed;) {
      const int wanted = __shfl_sync(WarpLanes::all, offset, __ffs(left) - 1);
      const unsigned group = __ballot_sync(WarpLanes::all, entry.present() && offset == wanted);
      int step = count;
#pragma unroll
      for (int j = 0; j < each; ++j) {
        const unsigned holder = __ballot_sync(WarpLanes::all, own[j].mask != 0 && own[j].offset == wanted);
        if (holder != 0) step = j * lane_count + __ffs(holder) - 1;
      }
      bool duplicate = false;
#pragma unroll
      for (int j = 0; j < each; ++j) {
        if (step != j * lane_count + lane) continue;
        duplicate = (own[j].mask & group) != 0;
        own[j] = {wanted, own[j].mask | group};
      }
      count = greater(count, step + 1);
      failed = __any_sync(WarpLanes::all, duplicate) || count > limit;
      if ((group >> lane & 1U) != 0) found = step;
      left &= ~group;
    }
    return found;
  }
};

__device__ inline Survey survey_slice(const WarpLanes& lanes, const SelectedRows& source, Span span,
                                      int operand_rows) {
  KeptEntries entry(source, span, lanes.lane);
  WarpSteps steps{lanes.lane, step_limit(span, lanes.greatest(entry.length))};
  Survey own;
  for (; entry.next(); ++own.width) {
    steps.add(entry);
    if (!entry.present()) continue;
    ++own.entries;
    own.lowest = lesser(own.lowest, entry.column);
    own.highest = greater(own.highest, entry.column);
  }
  bool usable = !steps.failed;
#pragma unroll
  for (const SharedOffset& step : steps.own)
    usable = usable && (step.mask == 0 || is_inside(span, step.offset, operand_rows));
  WarpLanes::Values<int> entries{own.entries};
  return {lanes.sum(entries),
          own.width,
          -lanes.greatest(-own.lowest),
          lanes.greatest(own.highest),
          __all_sync(WarpLanes::all, usable) ? steps.count : 0,
          __any_sync(WarpLanes::all, entry.is_long) != 0};
}

__device__ inline void write_slice(const WarpLanes& lanes, const SelectedRows& source, const Slice& slice,
                                   Word* words, std::uint8_t* sources) {
  KeptEntries entry(source, {slice.first, slice.lanes}, lanes.lane);
  if (slice.form == Form::shared) {
    for (int slot = lanes.lane; slot < slice.slots; slot += lane_count) sources[slot] = no_source;
    WarpSteps steps{lanes.lane, slice.width};
    while (entry.next()) {
      const int step = steps.add(entry);
      if (entry.present()) sources[step * lane_count + lanes.lane] = static_cast<std::uint8_t>(entry.place);
    }
#pragma unroll
    for (int j = 0; j < WarpSteps::each; ++j) {
      if (steps.own[j].mask != 0)
        reinterpret_cast<SharedOffset*>(words)[j * lane_count + lanes.lane] = steps.own[j];
    }
    return;
  }
  WarpCursor cursor(lanes.lane);
  int length = 0;
  while (entry.next()) {
    const int slot = cursor.next(entry.present());
    if (!entry.present()) continue;
    ++length;
    sources[slot] = static_cast<std::uint8_t>(entry.place);
    write_column(slice, words, slot, entry.column);
  }
  reinterpret_cast<std::uint8_t*>(words)[lanes.lane] = static_cast<std::uint8_t>(length);
}

/// The first pass over a part, or the second.
template <bool Writes>
struct WarpSlicePass {
  SelectedRows source;
  DraftView draft;
  const int* row_order;
  const Span* spans;
  int operand_rows;

  __device__ __forceinline__ void operator()(const WarpLanes& lanes, std::int64_t item) const {
    const int s = mapped(row_order, item);
    if constexpr (Writes) {
      const Slice slice = draft.placed(s);
      lanes.sync();
      if (lanes.leads()) draft.slices[s] = slice;
      if (slice.slots > 0)
        write_slice(lanes, source, slice, draft.words + slice.word, draft.sources + slice.slot);
    } else {
      const Survey found = survey_slice(lanes, source, spans[s], operand_rows);
      if (lanes.leads()) draft.record(s, spans[s], found);
    }
  }
};

template <bool Writes, int Parts, class Device>
void launch_slice_pass(const SellBuild<Parts, Device>& build) {
  const char* name = Writes ? "KokkosSparse::sell::write[slices]" : "KokkosSparse::sell::measure[slices]";
  const auto pass_of = [&](int part) {
    return WarpSlicePass<Writes>{build.sources[part], build.drafts[part].view(),
                                 data_or_null(build.schedule.row_order), build.schedule.spans.data(),
                                 build.operand_rows};
  };
  if constexpr (Parts == 1) {
    launch_on_lanes(name, build.space, build.schedule.slices, pass_of(0));
  } else {
    launch_on_lanes(name, build.space, 2LL * build.schedule.slices,
                    Alternating<WarpSlicePass<Writes>>{{pass_of(0), pass_of(1)}});
  }
}

template <int Parts, class Device>
void build_slices(const WarpLanes&, SellBuild<Parts, Device>& build) {
  launch_slice_pass<false>(build);
  build.place();
  launch_slice_pass<true>(build);
}

}  // namespace ksparse::detail
#endif
