#pragma once

// A plan's square matrix in DIA: one array for each diagonal. A symmetric one keeps only its upper triangle,
// and a row finds its lower entries where earlier rows have just read them, in a cache.

#include <ksparse/formats/dia/matrix_fill.hpp>
#include <ksparse/formats/dia/product.hpp>
#include <ksparse/formats/selection.hpp>

#include <climits>

namespace ksparse::detail {

enum class Mirror { none, upper };

template <class Value, class Device>
class DiaMatrix : public ProductOrder<Device> {
  using Space = SpaceOf<Device>;

 public:
  /// `distances` are those of the diagonals from the main one, rising.
  DiaMatrix(const Space& space, const Pattern& a, const std::vector<int>& distances, Mirror mirror)
      : diagonals_{{0, 0}}, rows_(a.rows), mirror_(mirror) {
    const std::int64_t side = static_cast<std::int64_t>(distances.size() + 1) * work_stride(rows_);
    for (const int distance : distances) {
      const std::int64_t start = diagonals_.back().start + work_stride(rows_);
      diagonals_.push_back({mirror == Mirror::upper ? start - distance : side + start, -distance});
      diagonals_.push_back({start, distance});
    }
    values_ = uninitialised<Array<Value, Device>>("KokkosSparse::dia::values", space,
                                                  mirror == Mirror::upper ? side : 2 * side);
  }

  /// Throws a Misfit on a duplicate, or an entry off the diagonals.
  Count copy_values(const Space& space, const Pattern& a, const Value* given,
                    const Array<Count, Device>& tally) {
    using Fill = FillDiagonals<Value>;
    const auto count = static_cast<int>(diagonals_.size());
    Fill fill{a, given, values_.data(), work_stride(rows_), tally.data(), 1, count / 2 + 1, {}};
    for (int k = 0; k < count; ++k) fill.all_offsets[k] = diagonals_[k].offset;
    std::sort(fill.all_offsets, fill.all_offsets + count);
    fill.all_offsets[count] = INT_MAX;
    copy_to_device<Device>(space, tally.data(), std::vector<Count>{0, 0, 0});
    for (; fill.side >= (mirror_ == Mirror::upper ? 1 : -1);
         fill.side -= 2, fill.stored += fill.kept * fill.stride)
      launch_on_lanes("KokkosSparse::dia::copy_values", space,
                      divide_up(rows_, Fill::slices_in_item * lane_count), fill);
    const auto found = to_host(space, tally);
    if (found[Fill::misfit] != 0) throw Misfit();
    const auto mirrored = static_cast<std::int64_t>(mirror_ == Mirror::upper ? found[Fill::beside] : 0);
    const std::int64_t kept = mirror_ == Mirror::upper ? fill.kept : 2 * fill.kept - 1;
    summary_ = {a.entries, 0, 0, 0, kept * rows_ - (a.entries - mirrored), mirrored};
    return found[Fill::hash];
  }

  /// It shares this matrix's values.
  DiaMatrix transposed() const {
    DiaMatrix result = *this;
    for (std::size_t k = 1; k < diagonals_.size(); ++k)
      result.diagonals_[k].start = diagonals_[k % 2 == 1 ? k + 1 : k - 1].start + diagonals_[k].offset;
    return result;
  }

  template <class Sequence, class Scalar>
  void multiply(Sequence& sequence, const Operand<Scalar>& x, const Product<Scalar>& formula) const {
    launch_dia_product(
        sequence,
        DiaView<Value>{diagonals_.data(), static_cast<int>(diagonals_.size()), rows_, values_.data()}, x,
        formula);
  }

  Work work(std::int64_t count) const { return matrix_work<Value>(bytes(), summary_.entries(), count); }
  bool takes_vectors_singly() const { return false; }
  StorageSummary summary() const { return summary_; }
  std::size_t bytes() const { return bytes_of(values_); }

 private:
  std::vector<DiagonalRef> diagonals_;
  int rows_;
  Mirror mirror_;
  Array<Value, Device> values_;
  StorageSummary summary_;
};

}  // namespace ksparse::detail
