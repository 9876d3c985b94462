#pragma once

// Values as bytes, for one build of this program to read back. A struct takes part through an overload
// `auto fields(T&)` that ties its members.

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/LEB128.h>
#include <llvm/Support/xxhash.h>

#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <type_traits>

#include "model/files.hpp"

namespace label_lint {

template <class T, class = void>
constexpr bool is_container = false;
template <class T>
constexpr bool is_container<T, std::void_t<typename T::iterator>> = true;

/// The element of a container, without the const of a map's key.
template <class T>
struct Mutable {
  using type = T;
};
template <class First, class Second>
struct Mutable<std::pair<const First, Second>> {
  using type = std::pair<First, Second>;
};

class ArchiveWriter {
 public:
  std::string bytes;
  std::set<std::string_view> paths;  ///< written as their hashes, so the reader needs this table

  void operator()(const std::string& text) {
    (*this)(text.size());
    bytes += text;
  }
  /// A `string_view` is an interned path.
  void operator()(std::string_view path) {
    if (!path.empty()) paths.insert(path);
    (*this)(path.empty() ? 0 : llvm::xxh3_64bits(path));
  }
  template <class First, class Second>
  void operator()(const std::pair<First, Second>& pair) {
    (*this)(pair.first);
    (*this)(pair.second);
  }
  template <class T>
  void operator()(const std::optional<T>& value) {
    (*this)(value.has_value());
    if (value) (*this)(*value);
  }
  template <class T>
  void operator()(const T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      std::array<std::uint8_t, 10> digits{};
      bytes.append(digits.begin(),
                   digits.begin() + llvm::encodeULEB128(static_cast<std::uint64_t>(value), digits.data()));
    } else if constexpr (is_container<T>) {
      (*this)(value.size());
      for (const auto& element : value) (*this)(element);
    } else {
      std::apply([&](const auto&... members) { ((*this)(members), ...); }, fields(const_cast<T&>(value)));
    }
  }
};

/// The bytes must be those of an `ArchiveWriter`; nothing is checked.
class ArchiveReader {
 public:
  explicit ArchiveReader(std::string_view bytes) : rest_(bytes) {}

  void add_path(const std::string& path) { paths_[llvm::xxh3_64bits(path)] = intern(path); }

  template <class T>
  T take() {
    T value{};
    (*this)(value);
    return value;
  }

  /// The next `size` bytes, which stay unread.
  std::string_view peek(size_t size) const { return rest_.substr(0, size); }
  void skip(size_t size) { rest_.remove_prefix(size); }

  void operator()(std::string& text) {
    text = peek(take<size_t>());
    skip(text.size());
  }
  void operator()(std::string_view& path) { path = paths_.lookup(take<std::uint64_t>()); }
  template <class First, class Second>
  void operator()(std::pair<First, Second>& pair) {
    (*this)(pair.first);
    (*this)(pair.second);
  }
  template <class T>
  void operator()(std::optional<T>& value) {
    if (take<bool>()) value = take<T>();
  }
  template <class T>
  void operator()(T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      unsigned size = 0;
      value = static_cast<T>(llvm::decodeULEB128(reinterpret_cast<const std::uint8_t*>(rest_.data()), &size));
      skip(size);
    } else if constexpr (is_container<T>) {
      for (auto count = take<size_t>(); count > 0; --count)
        value.insert(value.end(), take<typename Mutable<typename T::value_type>::type>());
    } else {
      std::apply([&](auto&... members) { ((*this)(members), ...); }, fields(value));
    }
  }

 private:
  std::string_view rest_;
  llvm::DenseMap<std::uint64_t, std::string_view> paths_;
};

}  // namespace label_lint
