#pragma once

// A profile merged over threads, instantiations and ranks: what the reports show.

#include "model/names.hpp"
#include "model/profile.hpp"

#include <tuple>

namespace ksparse::prof {

struct Identity {
  Kind kind = Kind::region;
  std::string name;
  bool is_unlabelled = false;
  std::string location = {};  ///< as in a node
  std::string object = {};    ///< in a flat list, the name of the plan or smoother that it ran for

  bool operator<(const Identity& other) const {
    return std::tie(kind, name, is_unlabelled, location, object) <
           std::tie(other.kind, other.name, other.is_unlabelled, other.location, other.object);
  }
  /// The name, with all that tells it from its namesakes.
  std::string shown() const;
};

/// A time over the ranks. A rank that lacks a row counts as zero.
struct Spread {
  double min = 0;
  double mean = 0;
  double max = 0;

  /// By how many percent the slowest rank exceeds the mean.
  double imbalance() const { return mean > 0 ? 100 * (max / mean - 1) : 0; }
};

struct Row {
  Identity identity;
  Timing timing;                 ///< summed over the ranks
  Spread seconds;                ///< inclusive
  double exclusive_seconds = 0;  ///< mean over the ranks
  std::vector<Row> children;     ///< in a tree, in order of first appearance

  /// Of one rank, over the calls that announced their work.
  std::optional<double> gigabytes_per_second() const { return rate(timing.bytes); }
  std::optional<double> gigaflops_per_second() const { return rate(timing.flops); }

 private:
  std::optional<double> rate(double amount) const {
    if (amount <= 0 || timing.work_seconds <= 0) return std::nullopt;
    return amount / timing.work_seconds / 1e9;
  }
};

/// The rows that a report leaves out.
struct Folded {
  std::size_t rows = 0;
  std::size_t initialisations = 0;
  std::size_t unlabelled = 0;
  double seconds = 0;              ///< exclusive, so that nothing counts twice
  bool is_limited_by_top = false;  ///< whether `--top 0` would show more
};

struct Summary {
  std::string title;
  int ranks = 0;  ///< or separate profiles, where they have no rank
  Spread seconds;
  double kernel_seconds = 0;  ///< mean over the ranks; a kernel inside a kernel counts once
  double copy_seconds = 0;    ///< likewise, and without the kernels inside the copies
  std::uint64_t kernel_calls = 0;
  std::vector<Row> tree;                            ///< the call paths, and then the sections
  std::vector<Row> flat;                            ///< slowest first; a recursive region counts once
  std::map<std::string, std::uint64_t> peak_bytes;  ///< the largest of any process
  std::map<std::string, std::vector<Allocation>> peak_views;  ///< of that process
  Folded folded;
  Configuration configuration;     ///< where processes differ, their values side by side
  std::vector<std::string> notes;  ///< what a reader must know before trusting the figures
};

Summary summarise(const Profile& profile, Grouping grouping = Grouping::label);

inline double percent(double part, double whole) { return whole > 0 ? 100 * part / whole : 0; }

}  // namespace ksparse::prof
