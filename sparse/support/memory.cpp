#include <ksparse/support/memory.hpp>

#include <sys/mman.h>

#include <memory>

namespace ksparse::detail {

void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, data, bytes) != nullptr) {
    madvise(data, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
#endif
}

void out_of_memory(const char* label, double bytes, const char* memory_space) {
  throw Error(std::string("ksparse: out of ") + memory_space + " memory: " + label + " needs " +
              std::to_string(static_cast<std::int64_t>(bytes / 1e6) + 1) + " MB");
}

}  // namespace ksparse::detail
