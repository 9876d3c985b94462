#include "field.hpp"

#include <algorithm>
#include <iostream>

#include "timing.hpp"

namespace bench {

std::optional<Entrant> Field::try_setting(const Peer& peer, const Setting& setting, const Problem& problem) {
  Entrant entrant{peer.name + " (" + setting.name + ")", setting, &problem, {}, 0, 0};
  try {
    entrant.set_up_ms = time_once([&] { entrant.apply = setting.set_up(problem.a); });
    if (!entrant.apply) return std::nullopt;
    peer.role == Role::product ? problem.check_product("it", entrant.apply)
                               : problem.check_smoother("it", entrant.apply);
  } catch (const std::exception& error) {
    std::cerr << "ksparse-bench: " << entrant.name << " is left out: " << error.what() << '\n';
    return std::nullopt;
  }
  const auto times = interleave({[&] { entrant.run(); }}, 3)[0];
  entrant.apply_ms = *std::min_element(times.begin(), times.end());
  return entrant;
}

const std::vector<Entrant>& Field::best(Role role) {
  const auto [found, fresh] = best_.try_emplace(role);
  for (const Peer& peer : peers_) {
    if (!fresh || peer.role != role) continue;
    if (peer.in_colour_order && !coloured_) coloured_ = problem_.in_colour_order();
    std::optional<Entrant> fastest;
    for (const Setting& setting : peer.settings) {
      auto entrant = try_setting(peer, setting, peer.in_colour_order ? *coloured_ : problem_);
      if (entrant && (!fastest || entrant->apply_ms < fastest->apply_ms)) fastest = std::move(entrant);
    }
    if (fastest) found->second.push_back(*fastest);
  }
  return found->second;
}

const std::vector<Entrant>& Field::product_settings(const Problem& problem) {
  const auto [found, fresh] = product_settings_.try_emplace(&problem);
  for (const Peer& peer : peers_) {
    if (!fresh || peer.role != Role::product) continue;
    for (const Setting& setting : peer.settings) {
      if (auto entrant = try_setting(peer, setting, problem)) {
        entrant->apply = {};
        found->second.push_back(*entrant);
      }
    }
  }
  return found->second;
}

}  // namespace bench
