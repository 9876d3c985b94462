#include <ksparse/io/number_lines.hpp>
#include <ksparse/io/words.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace ksparse::detail {
namespace {

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string_view unquoted(std::string_view field) {
  return field.size() >= 2 && field.front() == '"' && field.back() == '"' ? field.substr(1, field.size() - 2)
                                                                          : field;
}

/// A spreadsheet's #N/A or #DIV/0! stands for a number, and starts no comment.
bool is_error_cell(std::string_view text) {
  const std::string_view cell = text.substr(0, text.find_first_of(",; \t"));
  return cell == "#N/A" ||
         (cell.size() > 2 && cell.front() == '#' && (cell.back() == '!' || cell.back() == '?'));
}

/// R's missing value, or something like 1+2i or 1.0.0. No heading is written so.
bool is_faulty_number(std::string_view field) {
  return field == "NA" || field == "N/A" ||
         (field.find_first_of("0123456789(+-.") == 0 && std::any_of(field.begin(), field.end(), is_digit) &&
          field.find_first_not_of("0123456789()+-.eEij") == std::string_view::npos);
}

/// A semicolon if there is one; else a comma, unless a blank alone separates two words; else a blank.
char separator_of(std::string_view line) {
  if (has(line, ";")) return ';';
  if (!has(line, ",")) return ' ';
  for (std::string_view word = take_word(line), next; !(next = take_word(line)).empty(); word = next) {
    if (word.back() != ',' && next.front() != ',') return ' ';
  }
  return ',';
}

}  // namespace

bool NumberLines::next_raw() {
  if (head_.empty()) {
    if (!input_.next_line(text_)) return false;
    line_number_ = input_.line_number();
  } else {
    text_ = held_ = std::move(head_.front().text);
    line_number_ = head_.front().number;
    head_.pop_front();
  }
  text_ = trimmed(text_);
  return true;
}

void NumberLines::read_octave_keyword(std::string_view keyword, std::string_view value) {
  if (has_begun_) {
    if (keyword == "name:" && !octave_.type.empty())
      fail("a second variable starts here; save each in a file of its own");
    return;
  }
  if (keyword == "type:" && ends_with(value, "matrix")) octave_.type = value;
  const auto count = to_integer(value);
  if (!count || *count < 0) return;
  if (keyword == "nnz:") octave_.entries = count;
  if (keyword == "rows:") octave_.rows = count;
  if (keyword == "columns:" && octave_.rows) declared_size_ = {*octave_.rows, *count};
}

void NumberLines::read_comment(std::string_view comment) {
  const std::string keyword = lower_case(take_word(comment));
  read_octave_keyword(keyword, trimmed(comment));
  if (has_begun_ || keyword != "size") return;
  std::vector<std::int64_t> sizes;
  for (std::string_view word; !(word = take_word(comment)).empty();) {
    if (word == "=" || word == "x") continue;
    const auto size = to_integer(word);
    if (!size || *size < 0) return;
    sizes.push_back(*size);
  }
  if (sizes.size() == 2) declared_size_ = {sizes[0], sizes[1]};
}

bool NumberLines::next() {
  while (next_raw()) {
    if (text_.find_first_not_of(",; \t") == std::string_view::npos) continue;
    if (text_.front() == '%' || (text_.front() == '#' && !is_error_cell(text_))) {
      read_comment(text_.substr(1));
    } else if (!variable_.empty() && text_.front() == ']') {
      return false;
    } else if (!has_begun_ && text_.back() == '[' && has(text_, "=")) {
      variable_ = trimmed(text_.substr(0, text_.find('=')));
    } else if (has_begun_ ? !starts_with(text_, "Process [")
                          : !(has(text_, "= zeros(") || has(text_, " Object:") ||
                              starts_with(text_, "type: ") || starts_with(text_, "Process ["))) {
      return has_begun_ = true;
    }
  }
  if (!variable_.empty()) fail(fmt::format("the file ends before the ] that closes {}", quote(variable_)));
  return false;
}

const std::vector<std::string_view>& NumberLines::fields() {
  fields_.clear();
  std::string_view rest = text_;
  if (rest.back() == ';' || rest.back() == ',') rest.remove_suffix(1);
  const char separator = separator_of(text_.back() == ';' && has(rest, " ") ? rest : text_);
  if (separator == ' ') {
    for (std::string_view word; !(word = take_word(rest)).empty();) fields_.push_back(unquoted(word));
    return fields_;
  }
  for (std::size_t begin = 0; begin <= rest.size();) {
    const std::size_t end = std::min(rest.find(separator, begin), rest.size());
    fields_.push_back(unquoted(trimmed(rest.substr(begin, end - begin))));
    begin = end + 1;
  }
  return fields_;
}

const std::vector<double>& NumberLines::numbers() {
  numbers_.clear();
  for (const std::string_view field : fields()) {
    const auto number = to_real(field);
    if (!number)
      fail(field.empty() ? fmt::format("field {} is empty", numbers_.size() + 1) : why_not_real(field));
    numbers_.push_back(*number);
  }
  return numbers_;
}

bool NumberLines::holds_numbers() {
  fields();
  return std::any_of(fields_.begin(), fields_.end(), [](std::string_view field) {
    return is_error_cell(field) || is_faulty_number(field) ||
           to_real(field.substr(0, field.find(','))).has_value();
  });
}

void NumberLines::check_room(std::size_t doubles) const {
  if (24 * static_cast<double>(doubles) <= memory_limit_) return;
  fail(fmt::format("the numbers so far need more memory than the limit here of {:.4g} GB",
                   memory_limit_ / 1e9));
}

}  // namespace ksparse::detail
