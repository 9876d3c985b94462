#pragma once

// A smoother's two triangles in CSR, for any schedule without tiles. Off the host, its stages must not be
// joined.

#include <ksparse/formats/csr/kernel_cuda.hpp>

namespace ksparse::detail {

template <class Stored, class Device>
struct CsrTriangles : CsrMatrix<Stored, Device> {
  using Matrix = CsrMatrix<Stored, Device>;
  static constexpr bool takes_blocks = true;
  static constexpr bool permutes_in_pass = is_cuda<Device>;

  CsrTriangles() = default;
  CsrTriangles(const SpaceOf<Device>& space, const TriangleSource<Device>& source)
      : Matrix(source.nodes.size > 1
                   ? Matrix(space, source.nodes, source.schedule, Part::lower)
                   : Matrix(space, source.a, source.schedule, source.selection.with(Part::lower))),
        keeps_rows(source.schedule.keeps_rows()) {}

  template <class Value>
  Count copy_values(const SpaceOf<Device>& space, const Schedule<Device>& schedule, const Pattern& a,
                    const Value* given, const Array<Count, Device>& tally) {
    const Count swept = this->copy_and_hash(space, a, given, tally);
    return schedule.size < a.rows ? hash_values(space, a, given, tally) : swept;
  }

  Work work(Part, std::int64_t count) const { return Matrix::work(count) * 0.5; }
  std::int64_t partial_dots(const Schedule<Device>& schedule) const {
    return is_cuda<Device> ? this->chunks().warps()
                           : std::int64_t{schedule.slices} * Constants<Device>::threads_per_slice;
  }
  /// Rows in place have near columns, so several vectors stay in a cache beside a slice.
  bool takes_vectors_singly() const { return !keeps_rows; }

  bool keeps_rows = false;
};

}  // namespace ksparse::detail
