#pragma once

// A smoother's two triangles in sliced DIA. It needs a schedule of blocks with cyclic colours.

#include <ksparse/formats/dia/kernel.hpp>
#include <ksparse/formats/dia/triangles_fill_cuda.hpp>
#include <ksparse/formats/summary.hpp>

#include <climits>

namespace ksparse::detail {

template <class Stored, class Device>
struct DiaTriangles {
  static constexpr bool takes_blocks = false;
  static constexpr bool permutes_in_pass = false;

  DiaShape shape;
  StepLists lower;
  StepLists upper;
  Array<std::uint8_t, Device> sources;
  Array<Stored, Device> values;
  std::int64_t entries = 0;
  std::int64_t longest_row;  // in the CSR arrays

  /// Throws a Misfit on a duplicate, or an entry off the diagonals.
  DiaTriangles(const SpaceOf<Device>& space, const TriangleSource<Device>& source)
      : shape{source.a.rows, static_cast<int>(source.distances.size())}, longest_row(source.longest_row) {
    // A CPU streams one side at a time. A GPU reads some of each, from slices that are far apart.
    const std::int64_t side = std::int64_t{shape.width} * lane_count;
    shape.slice_stride = is_host<Device> ? side : 2 * side;
    shape.side_stride = is_host<Device> ? side * shape.slices() : side;
    std::vector<int> offsets{0};
    for (const int distance : source.distances) {
      if (distance < lane_count) shape.near |= 1U << distance;
      offsets.insert(offsets.begin(), -distance);
      offsets.push_back(distance);
    }
    offsets.push_back(INT_MAX);

    const auto known = to_device<Device>("KokkosSparse::dia::offsets", space, offsets);
    sources = uninitialised<decltype(sources)>("KokkosSparse::dia::sources", space, shape.slots());
    const auto tally = make_tally<Device>(space, {0, 0});
    launch_on_lanes("KokkosSparse::dia::place", space,
                    divide_up(shape.slices(), PlaceEntries::slices_in_item),
                    PlaceEntries{source.a, shape, known.data(), sources.data(), tally.data()});
    const auto found = to_host(space, tally);
    if (found[PlaceEntries::misfit] != 0) throw Misfit();
    entries = static_cast<std::int64_t>(found[PlaceEntries::placed]);
    values = uninitialised<decltype(values)>("KokkosSparse::dia::values", space, shape.slots());
    lower =
        list_steps(shape, source.distances, source.schedule.block_slices, source.schedule.cycle, Part::lower);
    upper =
        list_steps(shape, source.distances, source.schedule.block_slices, source.schedule.cycle, Part::upper);
  }

  template <class Value>
  Count copy_values(const SpaceOf<Device>& space, const Schedule<Device>&, const Pattern& a,
                    const Value* given, const Array<Count, Device>& tally) const {
    constexpr int most_items = is_host<Device> ? 1024 : 65536;  // each ends with an atomic addition
    const FillSlices<Stored, Value> fill{shape,
                                         sources.data(),
                                         a.row_offsets,
                                         given,
                                         values.data(),
                                         tally.data(),
                                         shape.slices() / most_items + 1};
    copy_to_device<Device>(space, tally.data(), std::vector<Count>{0});
    with_fill_kernel(
        typename Sequence<SpaceOf<Device>>::Lanes(), fill, longest_row, [&](auto kernel, int warps) {
          kernel.slices_in_item *= warps;
          launch_on_lanes("KokkosSparse::dia::copy_values", space,
                          divide_up(shape.slices(), kernel.slices_in_item) * warps, kernel,
                          {static_cast<double>(values.size() * (sizeof(Stored) + sizeof(Value) + 1)), 0});
        });
    return to_host(space, tally)[0];
  }

  Work work(Part, std::int64_t count) const {
    return matrix_work<Stored>(bytes_of(values), entries, count) * 0.5;
  }
  std::int64_t partial_dots(const Schedule<Device>& schedule) const { return schedule.slices; }
  template <class Scalar>
  void prepare(const SpaceOf<Device>&) {}
  bool takes_vectors_singly() const { return false; }
  StorageSummary summary() const { return {entries, 0, 0, 0, shape.slots() - entries}; }
  std::size_t bytes() const { return bytes_of(values, sources); }
};

/// A slice's steps depend on its colour, so even a product goes stage by stage.
template <class Sequence, class Stored, class Device, class Scalar, class Formula>
void launch_pass(Sequence& sequence, const DiaTriangles<Stored, Device>& a, const Schedule<Device>& schedule,
                 Pass pass, const Operand<Scalar>& x, const Formula& formula) {
  const bool forward = pass.part == Part::lower;
  Pass{pass.part, true}.each_stage(schedule, [&](const Stage& stage) {
    const DiaPass<Stored, Scalar> own{a.shape,
                                      a.values.data(),
                                      x,
                                      stage.first_slice,
                                      stage.stride,
                                      forward,
                                      pass.in_order && a.shape.near != 0};
    launch_dia_stage(sequence, own, forward ? a.lower : a.upper, stage, formula);
  });
}

}  // namespace ksparse::detail
