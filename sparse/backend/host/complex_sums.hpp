#pragma once

// Sums of complex products in SIMD registers, with real and imaginary parts interleaved as in memory.

#include <ksparse/backend/host/simd.hpp>

namespace ksparse::detail {

/// The sums of `Rows` rows, two in each register. With a = (p, q) and x = (r, s), it adds up (p r, q s) and
/// (p s, q r), and forms the complex sums only at the end.
template <class Scalar, int Rows>
class ComplexSums {
  using Real = RealOf<Scalar>;
  using Pair = typename Register<Real>::Quad;
  using Bits = typename Register<Real>::QuadBits;

 public:
  /// Adds values[k] x[k] to each row k that `mask` has. It loads the other rows' too.
  template <class Stored>
  [[gnu::always_inline]] void add(const Stored* values, const Scalar* x, std::uint32_t mask) {
    add_pairs(values, mask, [x](Pair& pair, std::ptrdiff_t k) { load(pair, x + k); });
  }

  /// The same with x[columns[k]].
  template <class Stored, class Column>
  [[gnu::always_inline]] void add(const Stored* values, const Column* columns, const Scalar* x,
                                  std::uint32_t mask) {
    add_pairs(values, mask, [=](Pair& pair, std::ptrdiff_t k) {
      const Scalar* first = x + columns[k];
      const Scalar* second = x + columns[k + 1];
      pair = Pair{first->real(), first->imag(), second->real(), second->imag()};
    });
  }

  [[gnu::always_inline]] void store(Scalar* sums) const {
    unrolled<Rows / 2>([&](auto p) __attribute__((always_inline)) {
      const Pair direct = direct_[p];
      const Pair crossed = crossed_[p];
      const Pair total = Pair{direct[0], crossed[0], direct[2], crossed[2]} +
                         Pair{-1, 1, -1, 1} * Pair{direct[1], crossed[1], direct[3], crossed[3]};
      std::memcpy(static_cast<void*>(sums + 2 * p), &total, sizeof total);
    });
  }

 private:
  static constexpr std::uint32_t all_rows = (1U << Rows) - 1;
  alignas(64) static constexpr typename Register<Real>::Bit masks[4][4] = {
      {0, 0, 0, 0}, {-1, -1, 0, 0}, {0, 0, -1, -1}, {-1, -1, -1, -1}};

  template <class Given>
  [[gnu::always_inline]] static void load(Pair& pair, const Given* two) {
    if constexpr (std::is_same_v<Given, Scalar>) {
      std::memcpy(&pair, two, sizeof pair);
    } else {
      pair = Pair{Real(real_part(two[0])), Real(imaginary_part(two[0])), Real(real_part(two[1])),
                  Real(imaginary_part(two[1]))};
    }
  }

  template <class Stored, class LoadX>
  [[gnu::always_inline]] void add_pairs(const Stored* values, std::uint32_t mask, LoadX load_x) {
    const auto add_each = [&](auto is_masked) __attribute__((always_inline)) {
      unrolled<Rows / 2>([&](auto p) __attribute__((always_inline)) {
        Pair a;
        Pair x;
        load(a, values + 2 * p);
        load_x(x, 2 * p);
        if (is_masked) {
          Bits kept;
          std::memcpy(&kept, masks[mask >> 2 * p & 3], sizeof kept);
          a = (Pair)((Bits)a & kept);
          x = (Pair)((Bits)x & kept);
        }
        direct_[p] += a * x;
        crossed_[p] += a * Pair{x[1], x[0], x[3], x[2]};
      });
    };
    (mask & all_rows) == all_rows ? add_each(std::false_type()) : add_each(std::true_type());
  }

  Pair direct_[Rows / 2] = {};
  Pair crossed_[Rows / 2] = {};
};

}  // namespace ksparse::detail
