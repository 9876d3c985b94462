#include "results.hpp"

#include <ksparse/config/configuration.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <iostream>

namespace bench {

void print_heading() {
  ksparse::print_configuration(std::cout);
  std::cout << fmt::format("\n{:<22} {:<13} {:>10} {:>10} {:>7} {:>7}  {}\n", "matrix", "kernel", "ours ms",
                           "peer ms", "ratio", "spread", "peer");
}

void print_row(const Result& result) {
  std::cout << fmt::format("{:<22} {:<13} {:>10.5g} {:>10.5g} {:>7.2f} {:>6.0f}%  {}", result.matrix,
                           result.kernel, result.ours_ms, result.peer_ms, result.ratio, 100 * result.spread,
                           result.peer);
  for (const auto& [key, value] : result.details) std::cout << fmt::format(" {}={:.4g}", key, value);
  std::cout << '\n' << std::flush;
}

void print_json(const std::vector<Result>& results) {
  using Json = nlohmann::ordered_json;
  Json rows = Json::array();
  for (const Result& result : results) {
    Json row{{"matrix", result.matrix}, {"kernel", result.kernel},   {"ours_ms", result.ours_ms},
             {"peer", result.peer},     {"peer_ms", result.peer_ms}, {"ratio", result.ratio},
             {"spread", result.spread}};
    for (const auto& [key, value] : result.details) row[key] = value;
    rows.push_back(row);
  }
  const Json all{
      {"format_version", 1}, {"config", Json::parse(ksparse::configuration_json())}, {"results", rows}};
  std::cout << all.dump(1, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace bench
