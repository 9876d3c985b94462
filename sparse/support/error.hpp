#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace ksparse {

/// What the library throws. `what()` is one line that names the cause.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message);

  /// The library's regions that were open on the throwing thread, outermost first.
  const std::vector<std::string>& open_regions() const noexcept { return origin_->open_regions; }

  /// The message, the open regions, a stack trace and the bill of materials: fit for a bug tracker.
  std::string report() const;

 private:
  struct Origin {
    std::vector<std::string> open_regions;
    std::vector<void*> return_addresses;
  };
  std::shared_ptr<const Origin> origin_;  // shared, so that copying an Error cannot throw
};

namespace detail {

/// Throws "ksparse::<function>: <argument>: expected <expected>, given <given>".
[[noreturn]] void refuse(const std::string& function, const std::string& argument,
                         const std::string& expected, const std::string& given);

}  // namespace detail
}  // namespace ksparse
