#pragma once

#include <cstdint>
#include <memory>
#include <typeinfo>

namespace ksparse {

/// A View of rank 1 or 2 in any layout, without its type, so that options can hold it. It shares the View's
/// memory. Whatever takes the options refuses one whose scalar type or memory space does not fit.
class AnyView {
 public:
  struct Description {
    const void* data = nullptr;
    std::int64_t rows = 0;
    std::int64_t count = 0;
    std::int64_t row_stride = 1;
    std::int64_t stride = 0;
    const std::type_info* scalar = nullptr;
    const std::type_info* memory_space = nullptr;
  };

  AnyView() = default;

  template <class View, class Memory = typename View::memory_space>
  AnyView(const View& view) : owner_(std::make_shared<View>(view)) {
    constexpr int rank = static_cast<int>(View::rank);
    static_assert(rank == 1 || rank == 2, "vectors are Views of rank 1 or 2");
    description_ = {view.data(),
                    static_cast<std::int64_t>(view.extent(0)),
                    static_cast<std::int64_t>(view.extent(1)),
                    static_cast<std::int64_t>(view.stride(0)),
                    static_cast<std::int64_t>(view.stride(rank - 1)),
                    &typeid(typename View::non_const_value_type),
                    &typeid(Memory)};
  }

  bool has_value() const { return owner_ != nullptr; }
  const Description& description() const { return description_; }

 private:
  std::shared_ptr<const void> owner_;
  Description description_;
};

}  // namespace ksparse
