// Which matrix gets which storage, and what a user can ask for and read.

#include "support/device.hpp"
#include "support/events.hpp"

namespace testing {
namespace {

using ksparse::SmootherKind;

TEST_CASE("Each generated matrix gets its storage, with the reason") {
  struct Case {
    const char* name;
    int size;
    StorageKind plan;
    StorageKind smoother;
    SmootherKind kind;
    const char* reason;  // the smoother's
  };
  constexpr auto sell = StorageKind::sell;
  constexpr auto dia = StorageKind::dia;
  constexpr auto point = SmootherKind::point;
  constexpr auto cluster = SmootherKind::cluster;
  for (const Case& own : {Case{"stencil7", 33, dia, dia, cluster, "lies on 7 diagonals"},
                          {"stencil7", 10, sell, is_host ? sell : StorageKind::csr, point,
                           is_host ? "fewer than 1024 rows" : "is small"},
                          {"stencil27", 31, dia, is_host ? sell : dia, is_host ? point : cluster,
                           is_host ? "slow in DIA on a CPU" : "27 diagonals"},
                          {"elastic", 20, dia, is_host ? StorageKind::csr : sell, is_host ? cluster : point,
                           is_host ? "3 x 3 blocks" : "too many gaps"},
                          {"mesh", 40000, sell, StorageKind::csr, is_host ? cluster : point,
                           is_host ? "near numbers" : "no barrier"},
                          {"powerlaw", 20000, sell, sell, point, "a row has more than 127 entries"}}) {
    const auto a = ksparse::generate_matrix<Matrix>(own.name, own.size);
    const ksparse::GaussSeidel smoother(Space(), a);
    CAPTURE(own.name, own.size, smoother.choice().reason);
    CHECK(ksparse::SpmvPlan(Space(), a).choice().kind == automatic_storage(own.plan));
    CHECK(smoother.choice().kind == automatic_storage(own.smoother));
    CHECK(smoother.kind() == (is_portable ? point : own.kind));
    CHECK(smoother.choice().reason.find(is_portable ? "portable" : own.reason) != std::string::npos);
  }
}

TEST_CASE("A storage that does not fit is refused, with the cause") {
  const auto refused = [](const Sparse& a, const char* cause, ksparse::GaussSeidelOptions options = {}) {
    options.storage = StorageKind::dia;
    const std::string text = std::string("options.storage: expected a storage that fits, given dia, but ") +
                             (is_portable ? "the portable back end has only CSR" : cause);
    CHECK_REFUSED(ksparse::GaussSeidel(Space(), upload(a), options), text);
    if (options.kind == SmootherKind::automatic)
      CHECK_REFUSED(
          ksparse::SpmvPlan(Space(), upload(a), {ksparse::SpmvBackend::native, false, StorageKind::dia}),
          text);
  };
  refused(to_sparse(ksparse::generate_host_matrix("mesh", 2000)),
          "the matrix lies on more than 127 diagonals");
  refused(dense(std::vector(128, Vector(128, 1))), "a row has more than 127 entries");
  refused({2, {{{0, 2}, {1, 1}, {1, 1}}, {{1, 2}}}}, "the matrix has duplicate entries");
  ksparse::GaussSeidelOptions sequential;
  sequential.kind = SmootherKind::sequential;
  refused(laplacian(40, 2), "the options fix an order", sequential);
}

TEST_CASE("A plan chooses again when its values stop being symmetric") {
  if (is_portable) return;
  Sparse a = laplacian(40, 2);
  ksparse::SpmvPlan plan(Space(), upload(a));
  CHECK(plan.choice().reason == "the matrix is symmetric and lies on 5 diagonals");
  for (Entry& entry : a.rows[7]) entry.value *= 2;
  plan.update_values(Space(), upload(a));
  CHECK(plan.choice().kind == StorageKind::sell);
  CHECK(plan.choice().reason == "the values are not symmetric");
}

TEST_CASE("A name opens a region around each call") {
  if (!is_recording()) return;
  const Matrix a = upload(laplacian(10, 2));
  ksparse::SpmvOptions product;
  product.name = "pressure, level 2";
  ksparse::GaussSeidelOptions sweeps;
  sweeps.name = "velocity";
  ksparse::SpmvPlan plan(Space(), a, product);
  ksparse::GaussSeidel smoother(Space(), a, sweeps);
  const auto b = vector_of(Vector(100, 1));
  const auto x = vector_of(Vector(100));
  plan.update_values(Space(), a);
  plan.apply(Space(), 1, b, 0, x);
  smoother.update_values(Space(), a);
  smoother.apply(Space(), b, x);
  ksparse::SpmvPlan(Space(), a).apply(Space(), 1, b, 0, x);
  CHECK(events().regions.count("KokkosSparse::named[pressure, level 2]") == 3);
  CHECK(events().regions.count("KokkosSparse::named[velocity]") == 3);
  CHECK(events().regions.count("KokkosSparse::spmv[ETI]") == 2);
  CHECK(events().regions.count("") == 0);
}

}  // namespace
}  // namespace testing
