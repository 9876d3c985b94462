#include "output/report.hpp"

#include <ksparse/io/words.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace ksparse::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace); }

}  // namespace

void Report::say(const std::string& heading, const std::string& text) {
  text_ += fmt::format("{:<10} {}\n", heading, printable(text));
}

void Report::set(const std::string& key, const Value& value) { values_.emplace_back(key, value); }

std::string Report::json() const {
  Json object = Json::object();
  for (const auto& [key, value] : values_) {
    object[Json::json_pointer('/' + key)] = std::visit([](const auto& held) { return Json(held); }, value);
  }
  return dump(object) + '\n';
}

std::string printable(const std::string& text) {
  return Json::parse(dump(detail::printable_path(text))).get<std::string>();
}

std::string counted(std::int64_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace ksparse::cli
