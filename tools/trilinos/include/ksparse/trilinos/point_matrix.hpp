#pragma once

// A rank's rows of a Tpetra::CrsMatrix or BlockCrsMatrix as CSR arrays, and the maps of their rows and
// columns.

#include <ksparse/storage/wrap.hpp>
#include <ksparse/support/launch.hpp>
#include <ksparse/support/region.hpp>

#include <Teuchos_CommHelpers.hpp>
#include <Tpetra_BlockCrsMatrix.hpp>
#include <Tpetra_BlockMultiVector.hpp>
#include <Tpetra_CrsMatrix.hpp>

namespace ksparse::trilinos::detail {

using namespace ksparse::detail;

/// Collective. If `work` throws on any rank it throws on all, so that none waits for one that has left.
template <class Work>
void together(const Teuchos::Comm<int>& comm, Work work) {
  std::exception_ptr fault;
  try {
    work();
  } catch (...) {
    fault = std::current_exception();
  }
  int first = 0;
  Teuchos::reduceAll(comm, Teuchos::REDUCE_MIN, fault ? comm.getRank() : comm.getSize(),
                     Teuchos::outArg(first));
  if (fault) std::rethrow_exception(fault);
  if (first < comm.getSize()) throw Error("ksparse: the set-up failed on rank " + std::to_string(first));
}

/// Writes one row of the point matrix that a matrix of blocks stands for, with its columns renumbered.
template <class Value, class Ordinal, class Offset>
struct ExpandRow {
  const Offset* block_offsets;
  const Ordinal* block_columns;
  const Value* block_values;
  const Ordinal* new_columns;  // for each block column, or null
  int size;
  bool is_row_major;
  Offset* offsets;
  Ordinal* columns;
  Value* values;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    const int i = row % size;
    const Offset first = block_offsets[row / size];
    const Offset end = block_offsets[row / size + 1];
    Offset place = (first * size + i * (end - first)) * size;
    if (row == 0) offsets[0] = 0;
    for (Offset k = first; k < end; ++k) {
      const Ordinal column = new_columns != nullptr ? new_columns[block_columns[k]] : block_columns[k];
      for (int j = 0; j < size; ++j, ++place) {
        columns[place] = column * size + j;
        values[place] = block_values[k * size * size + (is_row_major ? i * size + j : j * size + i)];
      }
    }
    offsets[row + 1] = place;
  }
};

enum class ColumnOrder {
  given,
  own_first  ///< column i is the unknown of row i, and the ghosts follow, as a smoother needs
};

template <class Scalar, class LocalOrdinal, class GlobalOrdinal, class Node>
class PointMatrix {
  using Crs = Tpetra::CrsMatrix<Scalar, LocalOrdinal, GlobalOrdinal, Node>;
  using BlockCrs = Tpetra::BlockCrsMatrix<Scalar, LocalOrdinal, GlobalOrdinal, Node>;
  using Graph = Tpetra::CrsGraph<LocalOrdinal, GlobalOrdinal, Node>;
  using Offset = typename Graph::local_graph_device_type::row_map_type::non_const_value_type;

 public:
  using RowMatrix = Tpetra::RowMatrix<Scalar, LocalOrdinal, GlobalOrdinal, Node>;
  using Map = Tpetra::Map<LocalOrdinal, GlobalOrdinal, Node>;
  using Import = Tpetra::Import<LocalOrdinal, GlobalOrdinal, Node>;
  using Device = typename Node::device_type;
  using Space = typename Device::execution_space;
  using Value = typename Crs::impl_scalar_type;
  using Local = WrappedCsr<Value, LocalOrdinal, Offset, Device>;

  /// Collective. Looks at the pattern alone.
  PointMatrix(const char* function, const Teuchos::RCP<const RowMatrix>& a, ColumnOrder order)
      : crs_(Teuchos::rcp_dynamic_cast<const Crs>(a)), blocks_(Teuchos::rcp_dynamic_cast<const BlockCrs>(a)) {
    if (crs_.is_null() && blocks_.is_null())
      refuse(function, "a", "a Tpetra::CrsMatrix or BlockCrsMatrix", a.is_null() ? "none" : "another type");
    if (!a->isFillComplete()) refuse(function, "a", "a matrix after fillComplete", "one before it");
    Teuchos::RCP<const Map> columns = graph().getColMap();
    const bool renumbers = order == ColumnOrder::own_first && !has_own_columns_first(function);
    if (renumbers) columns = renumber_columns();
    row_map_ = points_of(graph().getRowMap());
    column_map_ = points_of(columns);
    importer_ = graph().getImporter();
    if (renumbers || (block_size() > 1 && !importer_.is_null()))
      importer_ = Teuchos::rcp(new Import(a->getDomainMap(), column_map_));
  }

  int block_size() const { return blocks_.is_null() ? 1 : blocks_->getBlockSize(); }
  const Teuchos::RCP<const Map>& row_map() const { return row_map_; }
  const Teuchos::RCP<const Map>& column_map() const { return column_map_; }
  /// From the domain map to `column_map`; null if they are the same.
  const Teuchos::RCP<const Import>& importer() const { return importer_; }

  /// Calls use(a Local with the values as they are now). Only blocks and renumbered columns need a copy.
  template <class Use>
  void with_local(Use use) const {
    const Region region("KokkosSparse::trilinos::load[noETI]");
    if (blocks_.is_null()) return with_values(crs_->getLocalMatrixDevice().values, use);
    with_values(blocks_->getValuesDevice(), use);
  }

 private:
  const Graph& graph() const { return blocks_.is_null() ? *crs_->getCrsGraph() : blocks_->getCrsGraph(); }

  /// Trilinos has renamed the function that gives this.
  static LocalOrdinal size_of(const Map& map) { return map.getMaxLocalIndex() + 1; }

  Teuchos::RCP<const Map> points_of(const Teuchos::RCP<const Map>& map) const {
    if (block_size() == 1) return map;
    using Blocks = Tpetra::BlockMultiVector<Scalar, LocalOrdinal, GlobalOrdinal, Node>;
    return Teuchos::rcp(new Map(Blocks::makePointMap(*map, block_size())));
  }

  bool has_own_columns_first(const char* function) const {
    const Map& rows = *graph().getRowMap();
    if (!rows.isSameAs(*graph().getDomainMap()) || !rows.isSameAs(*graph().getRangeMap()))
      refuse(function, "a", "the same map for its rows, domain and range", "different ones");
    int everywhere = 0;
    Teuchos::reduceAll(*rows.getComm(), Teuchos::REDUCE_MIN,
                       graph().getColMap()->isLocallyFitted(rows) ? 1 : 0, Teuchos::outArg(everywhere));
    return everywhere == 1;
  }

  /// Returns the new column map.
  Teuchos::RCP<const Map> renumber_columns() {
    const Map& rows = *graph().getRowMap();
    const Map& given = *graph().getColMap();
    std::vector<GlobalOrdinal> unknowns;
    unknowns.reserve(size_of(given));
    for (LocalOrdinal row = 0; row < size_of(rows); ++row) unknowns.push_back(rows.getGlobalElement(row));
    std::vector<LocalOrdinal> numbers(size_of(given));
    for (LocalOrdinal column = 0; column < size_of(given); ++column) {
      const GlobalOrdinal unknown = given.getGlobalElement(column);
      const bool is_own = rows.isNodeGlobalElement(unknown);
      numbers[column] = is_own ? rows.getLocalElement(unknown) : static_cast<LocalOrdinal>(unknowns.size());
      if (!is_own) unknowns.push_back(unknown);
    }
    new_columns_ = to_device<Device>("KokkosSparse::trilinos::new_columns", Space(), numbers);
    return Teuchos::rcp(new Map(Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid(), unknowns.data(),
                                unknowns.size(), rows.getIndexBase(), rows.getComm()));
  }

  template <class Values, class Use>
  void with_values(const Values& given, Use use) const {
    const auto pattern = graph().getLocalGraphDevice();
    const int size = block_size();
    const std::int64_t rows = size_of(*row_map_);
    const std::int64_t cols = size_of(*column_map_);
    const std::int64_t entries = pattern.entries.size() * size * size;
    if (size == 1 && new_columns_.size() == 0) {
      return use(wrap_csr<Device>(rows, cols, entries, pattern.row_map.data(), pattern.entries.data(),
                                  given.data()));
    }
    const Space space;
    const auto offsets =
        uninitialised<Array<Offset, Device>>("KokkosSparse::trilinos::offsets", space, rows + 1);
    const auto columns =
        uninitialised<Array<LocalOrdinal, Device>>("KokkosSparse::trilinos::columns", space, entries);
    const auto values = uninitialised<Array<Value, Device>>("KokkosSparse::trilinos::values", space, entries);
    constexpr bool is_row_major =
        std::is_same_v<typename BlockCrs::little_block_type::array_layout, Kokkos::LayoutRight>;
    Kokkos::parallel_for(
        "KokkosSparse::trilinos::expand", range(space, rows),
        ExpandRow<Value, LocalOrdinal, Offset>{pattern.row_map.data(), pattern.entries.data(), given.data(),
                                               data_or_null(new_columns_), size, is_row_major, offsets.data(),
                                               columns.data(), values.data()});
    use(wrap_csr<Device>(rows, cols, entries, offsets.data(), columns.data(), values.data()));
  }

  Teuchos::RCP<const Crs> crs_;
  Teuchos::RCP<const BlockCrs> blocks_;
  Teuchos::RCP<const Map> row_map_;
  Teuchos::RCP<const Map> column_map_;
  Teuchos::RCP<const Import> importer_;
  Array<LocalOrdinal, Device> new_columns_;
};

}  // namespace ksparse::trilinos::detail
