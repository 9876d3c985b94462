#include <ksparse/config/stack_trace.hpp>

#include <cxxabi.h>
#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

namespace ksparse::detail {
namespace {

// The full symbol table of an ELF file. dladdr knows only exported functions, and a program exports none.
class SymbolTable {
 public:
  explicit SymbolTable(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    const auto header = read<ElfW(Ehdr)>(file, 0, 1);
    if (header.empty()) return;
    const auto sections = read<ElfW(Shdr)>(file, header[0].e_shoff, header[0].e_shnum);
    for (const auto& section : sections) {
      if (section.sh_type != SHT_SYMTAB || section.sh_link >= sections.size()) continue;
      symbols_ = read<ElfW(Sym)>(file, section.sh_offset, section.sh_size / sizeof(ElfW(Sym)));
      names_ = read<char>(file, sections[section.sh_link].sh_offset, sections[section.sh_link].sh_size);
    }
  }

  const char* function_at(std::uintptr_t offset) const {
    for (const auto& symbol : symbols_) {
      if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && offset - symbol.st_value < symbol.st_size &&
          symbol.st_name < names_.size()) {
        return &names_[symbol.st_name];
      }
    }
    return nullptr;
  }

 private:
  template <class Item>
  static std::vector<Item> read(std::ifstream& file, std::streamoff offset, std::size_t count) {
    std::vector<Item> items(count);
    if (!file.seekg(offset).read(reinterpret_cast<char*>(items.data()), count * sizeof(Item))) items.clear();
    return items;
  }

  std::vector<ElfW(Sym)> symbols_;
  std::vector<char> names_;
};

}  // namespace

std::string demangle(const char* name) {
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(name, nullptr, nullptr, nullptr),
                                                    std::free);
  std::string readable = text ? text.get() : name;
  constexpr std::string_view spelled_out =
      "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >";
  for (std::size_t at = 0; (at = readable.find(spelled_out, at)) != std::string::npos;)
    readable.replace(at, spelled_out.size(), "std::string");
  return readable;
}

std::string describe_stack(void* const* addresses, std::size_t count) {
  std::map<std::string, SymbolTable> tables;
  std::string text;
  for (std::size_t frame = 0; frame < count; ++frame) {
    // A return address can lie past the end of a function whose last call does not return.
    const char* call = static_cast<const char*>(addresses[frame]) - 1;
    Dl_info found{};
    link_map* module = nullptr;
    if (dladdr1(call, &found, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) {
      text += fmt::format("  #{:<2} ?\n", frame);
      continue;
    }
    const std::string path = module->l_name[0] != '\0' ? module->l_name : "/proc/self/exe";
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(call) - module->l_addr;
    const char* name = tables.try_emplace(path, path).first->second.function_at(offset);
    if (name == nullptr) name = found.dli_sname != nullptr ? found.dli_sname : "?";
    text += fmt::format("  #{:<2} {} ({}+{:#x})\n", frame, name[0] == '_' ? demangle(name) : name,
                        std::filesystem::path(found.dli_fname).filename().string(), offset);
  }
  return text;
}

}  // namespace ksparse::detail
