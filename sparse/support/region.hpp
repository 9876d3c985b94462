#pragma once

#include <string>

namespace ksparse::detail {

/// Keeps a Kokkos profiling region open for its scope. `name` must outlive the guard. An empty
/// name opens none.
class Region {
 public:
  explicit Region(const char* name);
  ~Region();
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;

  /// This thread's open regions, as a list that can be walked without allocating.
  static const Region* innermost() noexcept;
  const Region* parent() const noexcept { return parent_; }
  const char* name() const noexcept { return name_; }

 private:
  const char* name_;
  const Region* parent_;
  bool pushed_;
};

/// The region that keeps the work of an object with this name apart in a profile; empty if it has no name.
inline std::string named_region(const std::string& name) {
  return name.empty() ? name : "KokkosSparse::named[" + name + "]";
}

/// Hands the bill of materials to the loaded Kokkos tool as metadata, the first time it is called.
void declare_configuration();

}  // namespace ksparse::detail
