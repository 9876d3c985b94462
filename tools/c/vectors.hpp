#pragma once

// The caller's vectors as Views on the device.

#include "matrix.hpp"

#include <ksparse/support/any_view.hpp>
#include <ksparse/support/vectors.hpp>

namespace ksparse::c {

/// The caller's own memory if the device can work in it, and otherwise a copy in `room`.
template <class Scalar>
class StagedVectors {
 public:
  using View = Kokkos::View<Scalar**, Kokkos::LayoutStride, DefaultDevice>;

  /// Refuses a faulty description. The contents are undefined until `read`.
  StagedVectors(const Space& space, const std::string& argument, const ksparse_vectors& given,
                detail::Scratch<DefaultDevice>& room)
      : space_(space), given_(given) {
    require_scalar<Scalar>(argument + ".scalar", given.scalar);
    if (given.stride == 0) given_.stride = given.rows;
    constexpr std::int64_t most = std::numeric_limits<int>::max();
    if (given.rows < 0 || given.rows > most || given.count < 1 || given.count > most) {
      refuse(argument, "one vector or more, with sizes that an int holds",
             std::to_string(given.rows) + " x " + std::to_string(given.count));
    }
    if (given_.stride < given.rows)
      refuse(argument + ".stride", "0, or at least the rows", std::to_string(given.stride));
    if (given.rows > 0) required((argument + ".data").c_str(), static_cast<char*>(given.data));

    is_copy_ = needs_copy((argument + ".memory").c_str(), given.memory) || !is_aligned<Scalar>(given.data);
    Scalar* data =
        is_copy_ ? room.reserve<Scalar>("KokkosSparse::import::vectors", space, given.rows * given.count)
                 : static_cast<Scalar*>(given.data);
    view_ =
        View(data, Kokkos::LayoutStride(given.rows, 1, given.count, is_copy_ ? given.rows : given_.stride));
  }

  const View& view() const { return view_; }

  /// Gives the View the caller's values.
  const View& read() const {
    for (std::int64_t j = 0; is_copy_ && j < given_.count; ++j)
      copy_in(space_, given_.memory, copied(j), callers(j), bytes());
    return view_;
  }

  /// Waits for the kernels, and gives the caller what they wrote to the View.
  void write() const {
    const auto copy = given_.memory == KSPARSE_HOST
                          ? detail::copy_and_wait<Kokkos::HostSpace, DefaultDevice, Space, char>
                          : detail::copy_and_wait<DefaultDevice, DefaultDevice, Space, char>;
    for (std::int64_t j = 0; is_copy_ && j < given_.count; ++j) copy(space_, callers(j), copied(j), bytes());
    space_.fence();
  }

  /// The library would not see an overlap of vectors that it gets as copies.
  void require_apart_from(const char* arguments, const StagedVectors& other) const {
    if (detail::overlap(as_doubles(), other.as_doubles()))
      refuse(arguments, "separate memory", "vectors that overlap");
  }

 private:
  std::int64_t bytes() const { return given_.rows * sizeof(Scalar); }
  char* callers(std::int64_t j) const {
    return static_cast<char*>(given_.data) + j * given_.stride * sizeof(Scalar);
  }
  char* copied(std::int64_t j) const { return reinterpret_cast<char*>(view_.data() + j * given_.rows); }

  detail::Vectors<const double> as_doubles() const {
    constexpr std::int64_t parts = detail::is_complex<Scalar> ? 2 : 1;
    return {static_cast<const double*>(given_.data), given_.rows * parts, given_.count, 1,
            given_.stride * parts};
  }

  Space space_;
  ksparse_vectors given_;
  bool is_copy_ = false;
  View view_;
};

/// Vectors that are an option: none if their count is 0. A copy lasts as long as `room`.
template <class Scalar>
AnyView optional_vectors(const Space& space, const char* argument, const ksparse_vectors& given,
                         detail::Scratch<DefaultDevice>& room) {
  return given.count == 0 ? AnyView() : AnyView(StagedVectors<Scalar>(space, argument, given, room).read());
}

/// A handle's room for copies of a call's input and output.
struct VectorRooms {
  detail::Scratch<DefaultDevice> input;
  detail::Scratch<DefaultDevice> output;
};

}  // namespace ksparse::c
