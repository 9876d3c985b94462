#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace ksparse::detail {

/// One number's place on a line, and how Fortran reads it.
struct FortranField {
  std::size_t start = 0;
  std::size_t width = 0;
  int decimals = 0;  ///< digits that count as the fraction when the number has no point
  int scale = 0;     ///< a number without an exponent is divided by 10^scale
  bool is_integer = false;
};

/// The fields of one line under a format such as (16I5), (1P,3D24.15) or (4(1X,E19.12)).
/// Empty if `format` is not one that numbers can be read by.
std::vector<FortranField> parse_fortran_format(std::string_view format);

/// Read a field's text as Fortran does, with blanks ignored, except that a blank field is no number.
std::optional<std::int64_t> fortran_integer(std::string_view text);
std::optional<double> fortran_real(std::string_view text, const FortranField& field);

}  // namespace ksparse::detail
