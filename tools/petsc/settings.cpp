#include "settings.hpp"

#include "option_reader.hpp"

namespace ksparse::petsc {
namespace {

// In the order of each enumeration.
constexpr std::array kinds{"auto", "point", "cluster", "two-stage", "sequential"};
constexpr std::array directions{"forward", "backward", "symmetric"};
constexpr std::array diagonals{"matrix", "l1"};
constexpr std::array remedies{"error", "skip", "replace"};

PetscErrorCode read_all(const OptionReader& reader, Settings& settings) {
  OptionItems PetscOptionsObject = reader.PetscOptionsObject;  // NOLINT(readability-identifier-naming)
  GaussSeidelOptions& options = settings.smoother;
  PetscOptionsHeadBegin(PetscOptionsObject, "ksparse Gauss-Seidel options");
  PetscCall(reader.choice("-pc_ksparse_kind", "The order of the rows within a rank", kinds, options.kind));
  PetscCall(reader.choice("-pc_ksparse_sweep", "The direction of a sweep", directions, settings.direction));
  PetscCall(
      reader.count("-pc_ksparse_its", "Iterations, with the ghosts exchanged between them", 1, settings.its));
  PetscCall(reader.count("-pc_ksparse_lits", "Sweeps within a rank in each iteration", 1, settings.lits));
  PetscCall(reader.number("-pc_ksparse_omega", "The damping factor", options.omega));
  PetscCall(reader.choice("-pc_ksparse_diagonal",
                          "l1 adds the magnitudes of the entries that belong to other ranks", diagonals,
                          options.diagonal));
  PetscCall(reader.count("-pc_ksparse_cluster_size", "The most rows in a cluster; 0 chooses", 0,
                         options.cluster_size));
  PetscCall(reader.count("-pc_ksparse_block_size",
                         "The rows of each inverted diagonal block; 0 is a BAIJ matrix's own, or else 1", 0,
                         options.block_size));
  PetscCall(reader.count("-pc_ksparse_inner_sweeps", "The two-stage kind's Jacobi iterations", 0,
                         options.inner_sweeps));
  PetscCall(reader.number("-pc_ksparse_inner_damping", "Their damping factor", options.inner_damping));
  PetscCall(reader.choice("-pc_ksparse_missing_diagonal", "What becomes of a row without a diagonal",
                          remedies, options.missing_diagonal));
  PetscCall(reader.number("-pc_ksparse_diagonal_threshold", "A diagonal no larger than this is missing",
                          options.diagonal_threshold));
  PetscCall(reader.choice("-pc_ksparse_precision", "The precision in which entries are kept", precisions,
                          options.precision));
  PetscOptionsHeadEnd();
  return PETSC_SUCCESS;
}

}  // namespace

PetscErrorCode read_options(MPI_Comm comm, OptionItems items, Settings& settings) {
  Settings given = settings;
  PetscCall(read_all({comm, items}, given));
  settings = given;
  return PETSC_SUCCESS;
}

PetscErrorCode print(PetscViewer viewer, const Settings& settings) {
  const GaussSeidelOptions& options = settings.smoother;
  PetscCall(PetscViewerASCIIPrintf(
      viewer, "  kind = %s, sweep = %s, its = %" PetscInt_FMT ", lits = %" PetscInt_FMT ", omega = %g\n",
      name_of(kinds, options.kind), name_of(directions, settings.direction), settings.its, settings.lits,
      options.omega));
  PetscCall(PetscViewerASCIIPrintf(
      viewer, "  cluster_size = %d, block_size = %d, inner_sweeps = %d, inner_damping = %g\n",
      options.cluster_size, options.block_size, options.inner_sweeps, options.inner_damping));
  return PetscViewerASCIIPrintf(
      viewer, "  diagonal = %s, missing_diagonal = %s, diagonal_threshold = %g, precision = %s\n",
      name_of(diagonals, options.diagonal), name_of(remedies, options.missing_diagonal),
      options.diagonal_threshold, name_of(precisions, options.precision));
}

PetscErrorCode print(PetscViewer viewer, const LocalSmoother::Summary& summary) {
  PetscCall(PetscViewerASCIIPrintf(
      viewer, "  on the first rank: kind %s, cluster size %d, block size %d, %d colours, %g MB, %d threads\n",
      name_of(kinds, summary.kind), summary.cluster_size, summary.block_size, summary.colours,
      summary.bytes / 1e6, summary.threads));
  return PetscViewerASCIIPrintf(viewer, "  set-ups = %d, refreshes of values = %d\n", summary.loads.set_ups,
                                summary.loads.refreshes);
}

}  // namespace ksparse::petsc
