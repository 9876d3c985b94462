// A file is a series of objects, with big-endian numbers:
//
//   Vec         1211214  n  values[n]
//   sparse Mat  1211216  rows  columns  entries  row_lengths[rows]  column_indices[entries]  values[entries]
//   dense Mat   1211216  rows  columns  -1  values[rows * columns], row after row
//
// Integers have 32 or 64 bits, which the first one shows. Nothing says whether the values are complex, so
// that is told from where the object ends.

#include <ksparse/io/petsc_binary.hpp>

#include <fmt/core.h>

#include <cstring>

namespace ksparse::detail {
namespace {

constexpr std::int64_t vec_class = 1211214;
constexpr std::int64_t mat_class = 1211216;
constexpr std::int64_t first_class = 1211211;
constexpr std::int64_t last_class = 1211299;

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t bits = 0;
  for (const char byte : bytes) bits = bits << 8 | static_cast<unsigned char>(byte);
  return bits;
}

/// The bytes of an integer, or 0 if the file is not PETSc's.
std::size_t integer_width(std::string_view start) {
  for (const std::size_t width : {4, 8}) {
    const auto first = static_cast<std::int64_t>(big_endian(start.substr(0, width)));
    if (first == vec_class || first == mat_class) return width;
  }
  return 0;
}

struct StoredObject {
  MatrixHeader header;
  bool is_vec = false;
  // Places in the file.
  std::size_t row_lengths = 0;
  std::size_t columns = 0;
  std::size_t values = 0;
  std::size_t end = 0;
};

class PetscFile {
 public:
  PetscFile(TextInput& input, const ReadLimits& limits)
      : input_(input), limits_(limits), width_(integer_width(input.first_bytes(8))) {}

  /// Nothing at the end of the file, or for another kind of object.
  std::optional<StoredObject> object_at(std::size_t place) const {
    if (!holds(place + 1)) return std::nullopt;
    const std::int64_t kind = integer(place);
    if (kind != vec_class && kind != mat_class) return std::nullopt;
    StoredObject object;
    object.is_vec = kind == vec_class;
    MatrixHeader& header = object.header;
    header.rows = count(place + width_, "rows");
    header.cols = object.is_vec ? 1 : count(place + 2 * width_, "columns");
    header.is_dense = object.is_vec || integer(place + 3 * width_) == -1;
    header.stored = header.is_dense ? dense_entries(input_, header) : count(place + 3 * width_, "entries");
    check_limits(input_, header, limits_);
    check_memory(input_, header,
                 16 * static_cast<double>(header.rows) + 24 * static_cast<double>(header.stored));
    object.row_lengths = place + (object.is_vec ? 2 : 4) * width_;
    object.columns = object.row_lengths + (header.is_dense ? 0 : header.rows * width_);
    object.values = object.columns + (header.is_dense ? 0 : header.stored * width_);
    for (const Field field : {Field::real, Field::complex}) {
      header.field = field;
      object.end = object.values + header.stored * value_width(object);
      if (is_between_objects(object.end)) return object;
    }
    input_.fail(fmt::format(
        "the PETSc {} of {} x {} with {} entries does not end where it should: the file is cut short, or its "
        "values are not in double precision",
        object.is_vec ? "Vec" : "Mat", header.rows, header.cols, header.stored));
  }

  void read(const StoredObject& object, const EntrySink& sink) const {
    const MatrixHeader& header = object.header;
    if (header.is_dense) {
      for (std::int64_t k = 0; k < header.stored; ++k) {
        const std::int64_t row = k % header.rows;
        sink(row, k / header.rows, value(object, row * header.cols + k / header.rows));
      }
      return;
    }
    std::int64_t k = 0;
    for (std::int64_t row = 0; row < header.rows; ++row) {
      const std::int64_t length = integer(object.row_lengths + row * width_);
      if (length < 0 || length > header.stored - k) refuse_row_lengths(header);
      for (const std::int64_t end = k + length; k < end; ++k) {
        const std::int64_t column = integer(object.columns + k * width_);
        if (column < 0 || column >= header.cols) {
          input_.fail(fmt::format("row {} of the PETSc Mat has column {}, outside 0 to {}", row, column,
                                  header.cols - 1));
        }
        sink(row, column, value(object, k));
      }
    }
    if (k < header.stored) refuse_row_lengths(header);
  }

 private:
  static std::size_t value_width(const StoredObject& object) {
    return object.header.field == Field::complex ? 16 : 8;
  }

  bool holds(std::size_t bytes) const { return input_.first_bytes(bytes).size() == bytes; }

  bool is_between_objects(std::size_t place) const {
    if (!holds(place + width_)) return input_.first_bytes(place + 1).size() == place;
    return integer(place) >= first_class && integer(place) <= last_class;
  }

  std::uint64_t bits(std::size_t place, std::size_t width) const {
    const std::string_view bytes = input_.first_bytes(place + width);
    if (bytes.size() < place + width) input_.fail("the PETSc file is cut short within a header");
    return big_endian(bytes.substr(place));
  }

  std::int64_t integer(std::size_t place) const {
    const std::uint64_t found = bits(place, width_);
    return width_ == 4 ? static_cast<std::int32_t>(found) : static_cast<std::int64_t>(found);
  }

  std::int64_t count(std::size_t place, const char* what) const {
    const std::int64_t found = integer(place);
    if (found < 0) input_.fail(fmt::format("the PETSc file declares {} {}", found, what));
    return found;
  }

  std::complex<double> value(const StoredObject& object, std::int64_t k) const {
    double parts[2] = {};
    for (std::size_t part = 0; part < value_width(object) / 8; ++part) {
      const std::uint64_t found = bits(object.values + k * value_width(object) + 8 * part, 8);
      std::memcpy(&parts[part], &found, sizeof found);
    }
    return {parts[0], parts[1]};
  }

  [[noreturn]] void refuse_row_lengths(const MatrixHeader& header) const {
    input_.fail(
        fmt::format("the row lengths of the PETSc Mat do not add up to its {} entries", header.stored));
  }

  TextInput& input_;
  ReadLimits limits_;
  std::size_t width_;
};

}  // namespace

bool is_petsc_binary(std::string_view start) { return integer_width(start) > 0; }

MatrixFile open_petsc_binary(TextInput& input, const ReadLimits& limits) {
  const PetscFile file(input, limits);
  StoredObject first = file.object_at(0).value();
  std::optional<StoredObject> second = file.object_at(first.end);
  if (first.is_vec && second && !second->is_vec) std::swap(first, *second);
  MatrixFile opened{first.header, [file, first](const EntrySink& sink) { file.read(first, sink); }};
  if (first.is_vec || !second || !second->is_vec || second->header.rows != first.header.rows) return opened;
  opened.read_rhs = [file, vec = *second] {
    HostArray rhs{vec.header.rows, 1, vec.header.field == Field::complex, {}};
    file.read(vec, [&](std::int64_t, std::int64_t, std::complex<double> value) { append(rhs, value); });
    return rhs;
  };
  return opened;
}

}  // namespace ksparse::detail
