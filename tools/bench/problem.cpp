#include "problem.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <regex>

namespace bench {
namespace {

using ksparse::HostMatrix;
using Values = std::vector<double>;

Values random_values(std::int64_t count) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> draw(-1, 1);
  Values values(count);
  for (double& value : values) value = draw(random);
  return values;
}

Vector upload(const Values& values) {
  return ksparse::detail::to_device<Device>("KokkosSparse::bench::vector", Space(), values);
}

/// The doubles in a scalar.
int parts_of(const HostMatrix& a) { return a.is_complex ? 2 : 1; }

Matrix upload(const HostMatrix& a) {
  return a.is_complex ? Matrix(ksparse::to_matrix<Crs<Complex>>(a))
                      : Matrix(ksparse::to_matrix<Crs<double>>(a));
}

/// Of complex vectors, this is the real part.
double dot(const Values& a, const Values& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void each_row(const char* label, std::int64_t rows, const std::function<void(std::int64_t)>& visit) {
  Kokkos::parallel_for(label, ksparse::detail::range(Kokkos::DefaultHostExecutionSpace(), rows), visit);
}

/// The rows by colour, where each in turn took the lowest colour that no earlier neighbour has.
std::vector<int> colour_order(const HostMatrix& a) {
  std::vector<int> colours(a.rows);
  std::vector<int> taken_by(a.rows + 1, -1);
  for (int row = 0; row < a.rows; ++row) {
    for (auto k = a.row_offsets[row]; k < a.row_offsets[row + 1] && a.columns[k] < row; ++k) {
      taken_by[colours[a.columns[k]]] = row;
    }
    while (taken_by[colours[row]] == row) ++colours[row];
  }
  std::vector<int> order(a.rows);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int i, int j) { return colours[i] < colours[j]; });
  return order;
}

}  // namespace

Problem::Problem(HostMatrix given) : Problem(std::move(given), {}) {}

Problem::Problem(HostMatrix given, Values rhs)
    : host(std::move(given)),
      a(upload(host)),
      x(make_vector(host.rows * parts_of(host))),
      host_b_(rhs.empty() ? random_values(host.rows * parts_of(host)) : std::move(rhs)) {
  if (host.rows != host.cols || host.rows == 0)
    throw std::runtime_error("the matrix must be square and not empty");
  b = upload(host_b_);
  product_ = multiply(host_b_);
  const Values other(host_b_.rbegin(), host_b_.rend());
  is_hermitian = std::abs(dot(other, product_) - dot(host_b_, multiply(other))) <=
                 1e-10 * std::sqrt(dot(other, other) * dot(product_, product_));
}

Problem Problem::in_colour_order() const {
  const std::vector<int> order = colour_order(host);
  std::vector<int> places(host.rows);
  const std::int64_t parts = parts_of(host);
  Values rhs(host_b_.size());
  HostMatrix permuted = host;
  for (int place = 0; place < host.rows; ++place) {
    const int row = order[place];
    places[row] = place;
    std::copy_n(&host_b_[row * parts], parts, &rhs[place * parts]);
    permuted.row_offsets[place + 1] =
        permuted.row_offsets[place] + host.row_offsets[row + 1] - host.row_offsets[row];
  }
  each_row("KokkosSparse::bench::permute", host.rows, [&](std::int64_t row) {
    thread_local std::vector<std::pair<int, std::int64_t>> entries;
    entries.clear();
    for (auto k = host.row_offsets[row]; k < host.row_offsets[row + 1]; ++k) {
      entries.emplace_back(places[host.columns[k]], k);
    }
    std::sort(entries.begin(), entries.end());
    auto at = permuted.row_offsets[places[row]];
    for (const auto& [column, k] : entries) {
      permuted.columns[at] = column;
      std::copy_n(&host.values[k * parts], parts, &permuted.values[at++ * parts]);
    }
  });
  return {std::move(permuted), std::move(rhs)};
}

Values Problem::multiply(const Values& in) const {
  Values out(in.size());
  each_row("KokkosSparse::bench::check", host.rows, [&](std::int64_t row) {
    const auto at = [&](const Values& values, std::int64_t k) {
      return ksparse::detail::value_at<Complex>(values, host.is_complex, k);
    };
    Complex sum = 0;
    for (auto k = host.row_offsets[row]; k < host.row_offsets[row + 1]; ++k)
      sum += at(host.values, k) * at(in, host.columns[k]);
    out[row * parts_of(host)] = sum.real();
    if (host.is_complex) out[2 * row + 1] = sum.imag();
  });
  return out;
}

Values Problem::answer(const Apply& apply, const Values& in) const {
  Kokkos::deep_copy(x, 1e6);
  apply(upload(in), x);
  Kokkos::fence();
  return ksparse::detail::to_host(Space(), x);
}

void Problem::check_product(const std::string& who, const Apply& apply) const {
  Values error = answer(apply, host_b_);
  std::transform(error.begin(), error.end(), product_.begin(), error.begin(), std::minus());
  if (!(dot(error, error) <= 1e-22 * dot(product_, product_)))
    throw std::runtime_error(who + " gives a wrong product");
}

/// Each smoother has its own order, so the check is of what all must have. With y = M^-1 A b, the error y - b
/// has less energy than b. And with z = M^-1 b, symmetry makes b . y equal to z . A b.
void Problem::check_smoother(const std::string& who, const Apply& apply) const {
  const Values y = answer(apply, product_);
  if (!is_hermitian) {  // there is no energy, so the error's length stands in for it
    if (!(dot(y, y) < 2 * dot(y, host_b_))) throw std::runtime_error(who + " does not lower the error");
    return;
  }
  const Values z = answer(apply, host_b_);
  const double remaining = dot(y, multiply(y)) - 2 * dot(y, product_) + dot(host_b_, product_);
  if (!(remaining < dot(host_b_, product_))) throw std::runtime_error(who + " does not lower the error");
  if (!(std::abs(dot(host_b_, y) - dot(z, product_)) <=
        1e-6 * std::sqrt(dot(host_b_, host_b_) * dot(y, y)))) {
    throw std::runtime_error(who + " is not symmetric");
  }
}

void Problem::check_solution(const Values& solution) const {
  Values residual = multiply(solution);
  std::transform(residual.begin(), residual.end(), host_b_.begin(), residual.begin(), std::minus());
  if (!(std::sqrt(dot(residual, residual) / dot(host_b_, host_b_)) < 2e-8))
    throw std::runtime_error("its residual misses the tolerance");
}

HostMatrix load_matrix(const std::string& name) {
  const auto limits = ksparse::detail::limits_of<Crs<double>>();
  if (name.rfind("gen:", 0) != 0) return ksparse::read_host_matrix(name, limits);
  std::smatch parts;
  if (!std::regex_match(name, parts, std::regex(R"(gen:(\w+):(\d{1,18}))"))) {
    throw std::runtime_error("expected gen:NAME:SIZE, given " + name);
  }
  return ksparse::generate_host_matrix(parts[1], std::stoll(parts[2]), limits);
}

}  // namespace bench
