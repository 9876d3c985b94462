#include <ksparse/support/labels.hpp>

#include <array>
#include <map>
#include <mutex>

namespace ksparse::detail {

const std::string& label(const char* name, const char* first, const char* second, const char* third) {
  static std::mutex mutex;
  static auto& labels = *new std::map<std::array<const char*, 4>, std::string>;  // outlives other statics
  const std::lock_guard lock(mutex);
  std::string& text = labels[{name, first, second, third}];
  if (text.empty()) {
    text = std::string(name) + '[' + first;
    for (const char* option : {second, third}) {
      if (option != nullptr) text += std::string(",") + option;
    }
    text += ']';
  }
  return text;
}

}  // namespace ksparse::detail
