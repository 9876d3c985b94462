#pragma once

// Products and transposes of block matrices. Patterns and values are made apart, so that new values can keep
// the patterns. A pattern goes into `arena`, which may be the workspace's own.

#include <ksparse/multigrid/spgemm_device.hpp>
#include <ksparse/multigrid/spgemm_host.hpp>

namespace ksparse::detail {

/// Nothing if it has more than `most` entries. The left factor's rows may be in any order, with duplicates.
/// Under Order::any, the result serves only as the right factor of another product.
template <class Device>
std::optional<BlockPattern> product_pattern(Workspace<Device>& work, Arena<Device>& arena,
                                            const BlockPattern& left, const BlockPattern& right,
                                            std::int64_t most, [[maybe_unused]] Order order) {
  if constexpr (is_host<Device>) {
    return mark_patterns(work.space, arena, left, right, most, order);
  } else {
    return merge_patterns(work, arena, left, right, most);
  }
}

/// Writes the values of left times right, whose pattern is `product`.
template <class Device, class Value>
BlockMatrix<Value> product_values(Workspace<Device>& work, const BlockMatrix<Value>& left,
                                  const BlockMatrix<Value>& right, const BlockPattern& product,
                                  Value* values) {
  if constexpr (is_host<Device>) {
    scatter_values(work.space, left, right, product, values);
  } else {
    search_values(work.space, left, right, product, values);
  }
  return {product, left.height, right.width, values};
}

template <class Device>
BlockPattern transpose_pattern(Workspace<Device>& work, Arena<Device>& arena, const BlockPattern& a) {
  if constexpr (is_host<Device>) {
    return transpose_by_counts(work, arena, a);
  } else {
    return transpose_by_ranks(work, arena, a);
  }
}

/// Writes the values of the conjugate transpose of `a`, whose pattern is `transpose`.
template <class Device, class Value>
BlockMatrix<Value> transpose_values(Workspace<Device>& work, const BlockMatrix<Value>& a,
                                    const BlockPattern& transpose, Value* values) {
  const BlockMatrix<Value> result{transpose, a.width, a.height, values};
  if constexpr (is_host<Device>) {
    scatter_transpose(work, a, result, values);
  } else {
    gather_transpose(work.space, a, result, values);
  }
  return result;
}

}  // namespace ksparse::detail
