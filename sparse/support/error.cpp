#include <ksparse/support/error.hpp>
#include <ksparse/support/region.hpp>

#include <execinfo.h>

namespace ksparse {

Error::Error(const std::string& message) : std::runtime_error(message) {
  auto origin = std::make_shared<Origin>();
  for (const auto* region = detail::Region::innermost(); region != nullptr; region = region->parent()) {
    origin->open_regions.insert(origin->open_regions.begin(), region->name());
  }
  constexpr int deepest = 64;
  origin->return_addresses.resize(deepest);
  origin->return_addresses.resize(backtrace(origin->return_addresses.data(), deepest));
  origin_ = std::move(origin);
}

void detail::refuse(const std::string& function, const std::string& argument, const std::string& expected,
                    const std::string& given) {
  throw Error("ksparse::" + function + ": " + argument + ": expected " + expected + ", given " + given);
}

}  // namespace ksparse
