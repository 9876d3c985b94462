#pragma once

// The peers on one matrix: each is set up when first needed, checked, and kept at its fastest setting.

#include <map>
#include <optional>

#include "problem.hpp"

namespace bench {

struct Entrant {
  std::string name;
  Setting setting;
  const Problem* problem;  // the one that it works on
  Apply apply;
  double set_up_ms;
  double apply_ms;

  void run() const { apply(problem->b, problem->x); }
};

class Field {
 public:
  Field(const std::vector<Peer>& peers, const Problem& problem) : peers_(peers), problem_(problem) {}

  const std::vector<Peer>& peers() const { return peers_; }

  /// The fastest setting of each peer in a role.
  const std::vector<Entrant>& best(Role role);

  /// Every setting of every product on `problem`, without its Apply.
  const std::vector<Entrant>& product_settings(const Problem& problem);

 private:
  /// Nothing if the setting does not suit the matrix. A wrong answer is reported, and leaves it out too.
  static std::optional<Entrant> try_setting(const Peer& peer, const Setting& setting, const Problem& problem);

  const std::vector<Peer>& peers_;
  const Problem& problem_;
  std::optional<Problem> coloured_;
  std::map<Role, std::vector<Entrant>> best_;
  std::map<const Problem*, std::vector<Entrant>> product_settings_;
};

}  // namespace bench
