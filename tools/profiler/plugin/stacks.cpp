#include "plugin/stacks.hpp"

#include "model/load.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/core.h>
#include <link.h>

#include <filesystem>

namespace ksparse::prof {
namespace {

// Unoptimised, the plug-in and Kokkos take up to 16.
constexpr int most_frames = 24;

const link_map* module_of(const void* address) {
  Dl_info symbol{};
  void* module = nullptr;
  return dladdr1(address, &symbol, &module, RTLD_DL_LINKMAP) != 0 ? static_cast<link_map*>(module) : nullptr;
}

// [[file, address in the file], ...], without the plug-in's own frames.
std::string as_json(const std::vector<void*>& frames) {
  const link_map* plugin = module_of(&most_frames);
  std::string json;
  for (const void* frame : frames) {
    const link_map* module = module_of(frame);
    if (module == plugin) json.clear();  // a sanitizer's frame comes before them
    if (module == nullptr || module == plugin) continue;
    std::error_code ignored;
    const auto file =
        std::filesystem::canonical(*module->l_name != '\0' ? module->l_name : "/proc/self/exe", ignored);
    // A frame holds where the call returns to, which may be on the next line.
    const std::uintptr_t call = reinterpret_cast<std::uintptr_t>(frame) - 1 - module->l_addr;
    json += fmt::format("{}[{},{}]", json.empty() ? "" : ",", json_string(file.string()), call);
  }
  return "[" + json + "]";
}

}  // namespace

int Stacks::current() {
  std::vector<void*> frames(most_frames);
  frames.resize(backtrace(frames.data(), most_frames));
  const std::lock_guard lock(mutex_);
  const auto [known, is_new] = numbers_.try_emplace(frames, static_cast<int>(numbers_.size()));
  if (is_new) recording_.stacks.append([&](std::string& json, int) { json = as_json(frames); });
  return known->second;
}

}  // namespace ksparse::prof
