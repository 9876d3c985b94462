#include <ksparse/io/signatures.hpp>
#include <ksparse/io/text_input.hpp>
#include <ksparse/io/words.hpp>
#include <ksparse/support/error.hpp>

#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

namespace ksparse::detail {

struct TextInput::File {
  std::unique_ptr<gzFile_s, int (*)(gzFile)> handle{nullptr, gzclose};
};

TextInput::TextInput(const std::string& path)
    : path_(printable_path(path)), file_(std::make_unique<File>()), buffer_(std::size_t{1} << 16) {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode)) fail("this is a folder, not a file");
  file_->handle.reset(gzopen(path.c_str(), "rbe"));
  if (!file_->handle) fail("cannot open: " + std::generic_category().message(errno));
  if (read_bytes() == 0) fail("the file is empty");
}

std::string_view TextInput::first_bytes(std::size_t count) {
  while (end_ < count && end_ == buffer_.size()) {
    buffer_.resize(end_ + std::min(end_, std::size_t{1} << 30));
    read_bytes();
  }
  return {buffer_.data(), std::min(count, end_)};
}

void TextInput::begin_text() {
  if (const char* cause = why_unreadable({buffer_.data(), end_})) fail(cause);
  unify_line_ends(0);
  if (std::string_view(buffer_.data(), end_).substr(0, 3) == "\xef\xbb\xbf") begin_ = 3;
}

TextInput::~TextInput() = default;

bool TextInput::next_line(std::string_view& line) {
  do {
    const char* begin = buffer_.data() + begin_;
    if (const auto* end = static_cast<const char*>(std::memchr(begin, '\n', end_ - begin_))) {
      line = std::string_view(begin, end - begin);
      begin_ += line.size() + 1;
      ++line_number_;
      return true;
    }
  } while (refill());
  if (begin_ == end_) return false;
  line = std::string_view(buffer_.data() + begin_, end_ - begin_);
  begin_ = end_;
  ++line_number_;
  return true;
}

void TextInput::fail_at(std::int64_t line, const std::string& cause) const {
  throw Error(path_ + (line > 0 ? ":" + std::to_string(line) : "") + ": " + cause);
}

// Fills the rest of the buffer, short only at the end of the file.
std::size_t TextInput::read_bytes() {
  gzFile handle = file_->handle.get();
  const int count = gzread(handle, buffer_.data() + end_, static_cast<unsigned>(buffer_.size() - end_));
  int status = Z_OK;
  gzerror(handle, &status);
  if (status == Z_ERRNO) fail_at(0, "cannot read: " + std::generic_category().message(errno));
  if (status == Z_BUF_ERROR) fail_at(0, "the gzip data is truncated");
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (count < 0 || status != Z_OK) fail_at(0, "the gzip data is damaged");
  end_ += count;
  return count;
}

// Turns CR LF and a lone CR into LF, even where a pair is split between two reads.
void TextInput::unify_line_ends(std::size_t from) {
  char* const data = buffer_.data();
  if (!after_carriage_return_ && std::memchr(data + from, '\r', end_ - from) == nullptr) return;
  bool after = after_carriage_return_;
  std::size_t kept = from;
  for (const char c : std::string_view(data + from, end_ - from)) {
    if (c != '\n' || !after) data[kept++] = c == '\r' ? '\n' : c;
    after = c == '\r';
  }
  after_carriage_return_ = after;
  end_ = kept;
}

bool TextInput::refill() {
  std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  if (end_ == buffer_.size()) {
    if (end_ >= longest_line) fail_at(line_number_ + 1, "the line is longer than the limit of 1 MiB");
    buffer_.resize(2 * end_);
  }
  const std::size_t from = end_;
  if (read_bytes() == 0) return false;
  unify_line_ends(from);
  return true;
}

}  // namespace ksparse::detail
