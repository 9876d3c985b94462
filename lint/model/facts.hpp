#pragma once

// What parsing learns, free of Clang's types. Each translation unit yields one `Facts`; the rules read their
// union, so a header counts once and a call can be followed into another file.

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "model/location.hpp"

namespace label_lint {

/// In rising order of precedence when sightings of one site disagree.
enum class Verdict { foreign, nested, undecided, labelled, missing };

/// Where a label can be written: `span` becomes before + "label" + after.
struct LabelSlot {
  Span span;
  std::string before;
  std::string after;
};

/// A place in the source that takes a label.
struct Site {
  enum class Kind { kokkos_launch, raja_launch, view };
  Kind kind = Kind::kokkos_launch;
  Location where;
  Location expansion;  ///< differs from `where` in a macro's body
  Verdict verdict = Verdict::undecided;
  std::string callee;
  std::string function;
  std::string spelling;  ///< the arguments' text, which tells siblings apart in a baseline
  std::string suggestion;
  std::optional<LabelSlot> slot;
  std::vector<Note> notes;
  bool reported = false;      ///< lies in a file that gets findings
  bool resolved = false;      ///< the compiler chose the callee, so the verdict is no inference
  bool instantiated = false;  ///< seen in an instantiation, not as written
  bool empty = false;         ///< has a label, and it is ""
  bool computed = false;      ///< the label depends on a template argument
};

/// A label or region name whose whole value is known.
struct Label {
  enum class Kind { launch, region, view };
  Kind kind = Kind::launch;
  Location where;
  std::string value;
  Location owner;  ///< the call or declaration that takes it
  std::string function;

  friend bool operator<(const Label& a, const Label& b) {
    return std::tie(a.where, a.value) < std::tie(b.where, b.value);
  }
};

/// Names one function or one instantiation alike in every translation unit.
using Key = std::uint64_t;

struct Target {
  Key exact = 0;
  Key pattern = 0;  ///< the template to read when no file instantiates `exact`

  friend bool operator<(const Target& a, const Target& b) { return a.exact < b.exact; }
};

struct Call {
  enum class Kind {
    launch,      ///< a launch; `where` is its site
    direct,      ///< the compiler chose the target, or lookup found a single one
    candidates,  ///< a dependent or virtual call that goes to one of the targets
    by_name      ///< a dependent call that lookup cannot follow; the targets only share its name
  };
  Kind kind = Kind::direct;
  Location where;
  std::string name;
  std::vector<Target> targets;
  std::vector<Target> receivers;  ///< for a callback, the functions that it is handed to
  bool in_region = false;
  bool in_initialiser = false;
  bool is_virtual = false;

  friend bool operator<(const Call& a, const Call& b) {
    return std::tie(a.where.offset, a.kind, a.in_region, a.targets) <
           std::tie(b.where.offset, b.kind, b.in_region, b.targets);
  }
};

/// How to put a function's body in a region.
struct RegionFix {
  std::vector<Edit> edits;
  std::string header;  ///< to include first, if any
};

struct EntryPoint {
  Location declaration;
  std::vector<Location> heads;  ///< where its declarations start and name it
  std::string suggestion;
  RegionFix fix;
};

struct Function {
  std::string name;
  Location where;
  Span body;
  std::set<Call> calls;
  std::set<Location> regions;  ///< where it opens one
  std::optional<EntryPoint> entry;
  bool reported = false;
  bool instantiated = false;
  bool damaged = false;  ///< a parse error may have cost it a statement
};

struct RegionFault {
  std::string function;
  std::string message;
  std::vector<Note> notes;
};

/// A comment that names rules to suppress on the lines [first_line, last_line].
struct Suppression {
  Location where;
  std::string rule;
  unsigned first_line = 0;
  unsigned last_line = 0;
};

/// What a file's tokens show whatever the preprocessor skips.
struct Tokens {
  std::vector<Suppression> suppressions;
  std::vector<unsigned> launches;
  std::vector<unsigned> regions;
  std::vector<Span> macros;
  unsigned include_offset = 0;  ///< where another unconditional #include can go
};

struct SourceFile {
  std::string text;
  /// For each distinct way in which the file was preprocessed, the branches that were skipped.
  std::set<std::map<Span, Location>> skipped;
  Tokens tokens;
  bool reported = false;
  bool has_errors = false;  ///< read by a translation unit that did not parse

  /// The start of the branch that hid `offset` from every translation unit, if any did.
  std::optional<Location> hidden_by(unsigned offset) const;
  bool hides_part_of(Span span) const;
};

struct Facts {
  std::map<std::string_view, SourceFile> files;
  std::map<std::pair<Location, Location>, Site> sightings;  ///< by site, then by macro expansion
  std::set<Label> labels;
  std::map<std::pair<Key, Location>, Function> functions;
  std::map<Key, std::set<Target>> overriders;
  std::set<Key> kernels;
  std::map<Key, std::vector<Location>> public_declarations;  ///< those without a body in their file
  std::map<Location, RegionFault> faults;
  std::set<std::string> include_folders;
  std::set<std::string_view> read_files;  ///< the libraries' as well

  void add(Site site);
  void add(Key key, Function function);
  void merge(Facts other);

  /// One site for each spelling, whatever the number of expansions.
  std::map<Location, Site> sites() const;
};

}  // namespace label_lint
