#include <ksparse/config/kokkos_facts.hpp>

#include "build_facts.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <ostream>

namespace ksparse {

namespace detail {
const char* commit();  // written at each build by commit.cmake
}

std::vector<ConfigurationEntry> configuration() {
  namespace build = detail::build;
  detail::Facts facts{{"build", "version", build::version},
                      {"build", "commit", detail::commit()},
                      {"build", "type", build::type},
                      {"build", "compiler", build::compiler},
                      {"build", "flags", build::flags}};
  detail::add_kokkos_facts(facts);
  facts.insert(facts.end(), {{"build", "vendor_paths", build::vendor_paths},
                             {"build", "cmake_line", build::cmake_line},
                             {"kokkos", "back_ends", build::kokkos_back_ends},
                             {"kokkos", "architectures", build::kokkos_architectures},
                             {"kokkos", "options", build::kokkos_options},
                             {"kokkos", "libraries", build::kokkos_libraries, true},
                             {"kokkos", "kernels_version", build::kernels_version},
                             {"libraries", "nlohmann_json", build::json_version}});
  detail::add_library_facts(facts);
  detail::add_machine_facts(facts);

  const auto place = [](const ConfigurationEntry& entry) {
    constexpr std::array sections{"build", "kokkos", "libraries", "machine", "environment"};
    return std::find(sections.begin(), sections.end(), entry.section) - sections.begin();
  };
  std::stable_sort(facts.begin(), facts.end(),
                   [&](const auto& a, const auto& b) { return place(a) < place(b); });
  for (ConfigurationEntry& entry : facts) {
    const bool is_unset = entry.value.empty() && entry.section != "environment";
    entry.value = is_unset ? "none" : detail::without_private_names(entry.value);
  }
  return facts;
}

void print_configuration(std::ostream& out, bool verbose) {
  std::string section;
  for (ConfigurationEntry& entry : configuration()) {
    if (entry.is_detail && !verbose) continue;
    if (entry.section != section) out << entry.section << '\n';
    section = entry.section;
    std::replace_if(entry.value.begin(), entry.value.end(), [](unsigned char c) { return c < ' '; }, ' ');
    out << fmt::format("  {:<20} {}\n", entry.key, entry.value);
  }
}

std::string configuration_json() {
  using Json = nlohmann::ordered_json;
  Json bill{{"format_version", 1}};
  for (const ConfigurationEntry& entry : configuration()) bill[entry.section][entry.key] = entry.value;
  bill.emplace("environment", Json::object());
  return bill.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace ksparse
