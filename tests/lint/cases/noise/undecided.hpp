// What is only declared here is defined in a file that the run does not parse.
#include <Kokkos_Core.hpp>
#include <dependency.hpp>

namespace app {
struct Instant {};
double operator-(Instant, Instant);
template <int N> struct Vec { double x[N]; };
template <int N> inline Vec<N> operator-(Vec<N> a, Vec<N>) { return a; }
template <int N> struct Mat { Vec<N> row[N]; inline Vec<N>& operator[](int i) { return row[i]; } };
template <int N> inline Mat<N> minus(Mat<N> a, Mat<N> b) { a[0] = a[0] - b[0]; return a; }
struct Stream {};
template <int N> Stream& operator<<(Stream& out, const Mat<N>&);
template <class T> void print(Stream& out, T number) { out << number; }

[[noreturn]] void die(const char* why);
struct Failure { explicit Failure(int code); };
inline int checked(int i) {
  if (i < 0) die("negative");
  if (i > 9) throw Failure(i);
  return i;
}
template <class Mesh> int cells(const Mesh& mesh) { return mesh.count_cells(); }
inline void exchange() { dependency::send(); dependency::receive(); }

struct Base { Base(); };
struct Derived : Base { Derived() {} };  // undecided: kokkos-missing-region
}  // namespace app
