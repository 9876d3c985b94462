#include <ksparse/io/triplets.hpp>
#include <ksparse/io/words.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace ksparse::detail {
namespace {

bool is_index(double number) { return number >= 0 && number < 0x1p53 && number == std::floor(number); }

/// The indices that rows, or columns, have in the file.
struct Span {
  std::int64_t least = INT64_MAX;
  std::int64_t most = -1;
};

class Triplets {
 public:
  Triplets(NumberLines& lines, const ReadLimits& limits) : lines_(lines), limits_(limits) {}

  MatrixFile read() {
    first_ = {std::string(lines_.text()), lines_.line_number()};
    const bool is_dense_variable = !lines_.variable().empty() && lines_.variable() != "zzz";
    if (!lines_.holds_numbers() || is_dense_variable) refuse_first_line();
    const OctaveHeader& octave = lines_.octave();
    if (octave.is_dense() || octave.type == "sparse complex matrix") {
      fail(fmt::format(
          "Octave's {} is not read as a matrix; convert it, in Octave, with: [i, j, v] = find(A); "
          "t = [i j {}]; save -ascii -double converted.txt t",
          quote(octave.type), octave.type.find("complex") != std::string::npos ? "real(v) imag(v)" : "v"));
    }
    const std::vector<double> first = lines_.numbers();
    width_ = first.size();
    if (width_ != 3 && width_ != 4) refuse_first_line();
    bool has_more = lines_.next();
    const bool is_hypre = width_ == 4 && has_more && lines_.fields().size() == 3;
    is_hypre ? void(width_ = 3) : add(first, first_.number);
    for (; has_more; has_more = lines_.next()) add(lines_.numbers(), lines_.line_number());
    if (octave.is_sparse() && octave.entries.value_or(header_.stored) != header_.stored)
      fail(fmt::format("the header calls for {} entries, but the file holds {}", *octave.entries,
                       header_.stored));
    header_.field = width_ == 4 ? Field::complex : Field::real;
    is_hypre ? take_hypre_bounds(first) : infer_shape(first);
    header_.size_line = 0;
    return {header_, [numbers = std::move(numbers_), width = width_, base = base_](const EntrySink& sink) {
              for (std::size_t k = 0; k < numbers.size(); k += width) {
                sink(static_cast<std::int64_t>(numbers[k]) - base,
                     static_cast<std::int64_t>(numbers[k + 1]) - base,
                     {numbers[k + 2], width == 4 ? numbers[k + 3] : 0});
              }
            }};
  }

 private:
  [[noreturn]] void refuse_first_line() const {
    refuse_unknown_format(lines_.input(), first_.number, first_.text, "lines of row, column and value");
  }
  [[noreturn]] void fail(const std::string& cause) const { lines_.input().fail_at(0, cause); }

  void add(const std::vector<double>& entry, std::int64_t line) {
    const TextInput& input = lines_.input();
    if (entry.size() != width_)
      input.fail_at(line, fmt::format("this line has {} numbers, but the entries before it have {}",
                                      entry.size(), width_));
    for (const int k : {0, 1}) {
      if (!is_index(entry[k])) {
        input.fail_at(line, fmt::format("{} is not a {} index; a matrix without a header needs lines of row, "
                                        "column and value",
                                        entry[k], k == 0 ? "row" : "column"));
      }
      spans_[k].least = std::min(spans_[k].least, static_cast<std::int64_t>(entry[k]));
      spans_[k].most = std::max(spans_[k].most, static_cast<std::int64_t>(entry[k]));
    }
    header_.rows = spans_[0].most;
    header_.cols = spans_[1].most;
    header_.size_line = line;
    ++header_.stored;
    check_limits(input, header_, limits_);
    lines_.check_room(numbers_.size() + width_);
    numbers_.insert(numbers_.end(), entry.begin(), entry.end());
  }

  /// The first and last row, and the first and last column, of one rank.
  void take_hypre_bounds(const std::vector<double>& bounds) {
    if (!std::all_of(bounds.begin(), bounds.end(), is_index)) refuse_first_line();
    const auto bound = [&](int k) { return static_cast<std::int64_t>(bounds[k]); };
    base_ = bound(0);
    if (base_ > 1 || bound(2) != base_ || std::min(spans_[0].least, spans_[1].least) < base_ ||
        spans_[0].most > bound(1) || spans_[1].most > bound(3)) {
      fail(
          "this is one rank's part of a hypre IJ matrix; join all parts with: tail -qn +2 NAME.0* "
          ">joined.txt");
    }
    header_.rows = bound(1) - base_ + 1;
    header_.cols = bound(3) - base_ + 1;
  }

  /// An index 0 shows that they count from 0. An index as large as the declared size shows that they count
  /// from 1, and without a declared size, so does a least index of 1.
  void infer_shape(const std::vector<double>& first) {
    const auto [rows, cols] = spans_;
    const auto& size = lines_.declared_size();
    if (width_ == 3 && !size && first[2] == static_cast<double>(header_.stored - 1) && first[2] > 0 &&
        first[0] == static_cast<double>(rows.most) && first[1] == static_cast<double>(cols.most)) {
      lines_.input().fail_at(
          first_.number,
          fmt::format("expected a Matrix Market banner (%%MatrixMarket matrix ...) before the size line {}",
                      quote(first_.text)));
    }
    const std::int64_t least = std::min(rows.least, cols.least);
    const bool from_one = size ? rows.most == size->first || cols.most == size->second ||
                                     !lines_.variable().empty() || lines_.octave().is_sparse()
                               : least == 1;
    const bool is_shifted =
        least == 0 && rows.least + cols.least == 1 && rows.most - rows.least == cols.most - cols.least;
    if ((least == 0) == from_one || (is_shifted && !size && header_.stored > rows.most - rows.least + 1)) {
      fail(fmt::format(
          "it is unclear whether the indices count from 0 or from 1: rows run from {} to {}, and columns "
          "from {} to {}; add an entry of value 0 in the first row and column, and one in the last",
          rows.least, rows.most, cols.least, cols.most));
    }
    base_ = from_one ? 1 : 0;
    header_.rows = rows.most - base_ + 1;
    header_.cols = cols.most - base_ + 1;
    if (size && (header_.rows > size->first || header_.cols > size->second)) {
      fail(fmt::format("the entries reach to {} x {}, past the declared size of {} x {}", header_.rows,
                       header_.cols, size->first, size->second));
    }
    if (size) std::tie(header_.rows, header_.cols) = *size;
    const bool is_square_table = header_.stored == static_cast<std::int64_t>(width_);
    if (!size && is_square_table && (header_.rows != header_.cols || header_.rows > header_.stored))
      fail("these numbers could be a dense matrix or triplets; write them as Matrix Market");
  }

  NumberLines& lines_;
  const ReadLimits& limits_;
  NumberedLine first_{"", 0};
  std::size_t width_ = 0;
  std::vector<double> numbers_;
  std::array<Span, 2> spans_;
  MatrixHeader header_;
  std::int64_t base_ = 0;
};

}  // namespace

MatrixFile open_triplets(NumberLines& lines, const ReadLimits& limits) {
  return Triplets(lines, limits).read();
}

}  // namespace ksparse::detail
