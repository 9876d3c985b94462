#pragma once

// What parsing learns, free of Clang's types. Each translation unit yields one `Facts`; the rules read their
// union, so a header counts once and a call can be followed into another file.

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "model/sites.hpp"

namespace label_lint {

/// How to put a function's body in a region.
struct RegionFix {
  static constexpr const char* label_marker = "@LABEL@";
  std::vector<Edit> edits;  ///< with `label_marker` for the region's name
  std::string header;       ///< to include first, if any
};

struct EntryPoint {
  Location declaration;
  std::vector<Location> heads;  ///< where its declarations start and name it
  LabelParts suggestion;
  RegionFix fix;
};

struct Function {
  enum class Kind { ordinary, constructor, destructor, lambda };
  Kind kind = Kind::ordinary;
  std::string name;
  Key scope = 0;  ///< its class or namespace
  Location where;
  Span body;
  std::vector<Body> bodies;    ///< as each build saw it
  std::set<unsigned> invoked;  ///< the parameters that it may call before it returns
  std::optional<EntryPoint> entry;
  bool reported = false;
  bool own = false;  ///< the project's, and not a dependency's
  bool instantiated = false;
  bool on_device = false;
  bool damaged = false;  ///< a parse error may have cost it a statement

  // Set by linking.
  std::set<Call> calls;
  std::set<Location> regions;               ///< where it opens one
  std::set<std::string_view> helper_files;  ///< where those of its callees lie that could push or pop for it
  std::set<std::string> doubts;  ///< the functions that may open a region for it, and that no file defines
  bool is_wrapper = false;
};

/// A class that has a destructor of its own, or a base or member with one.
struct Class {
  std::string name;
  std::set<Key> parts;  ///< such bases and members, at any depth; 0 for a known guard
  bool has_destructor = false;
  bool takes_name = false;  ///< it can be made from one string
};

struct RegionFault {
  std::string function;
  std::string message;
  std::vector<Note> notes;
  std::set<std::string_view> causes = {};  ///< as in a finding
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
  std::uint64_t hash = 0;  ///< of the text that was parsed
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
  std::map<Key, Class> classes;
  std::vector<WrapperCall> wrapper_calls;
  std::set<Parameter> label_parameters;   ///< those that a launch takes as its label
  std::set<Parameter> kernel_parameters;  ///< those that a launch runs
  std::set<Forward> forwards;
  std::set<Key> fixed_labels;  ///< the functions that launch with a constant label, or none
  std::set<std::string> include_folders;
  std::set<std::string_view> read_files;  ///< the libraries' as well

  // Set by linking.
  std::map<Location, RegionFault> faults;
  std::set<std::string> wrappers, pushes, pops, guards;  ///< by qualified name

  void add(Site site);
  void add(Key key, Function function);
  void add(std::string_view path, SourceFile file);

  /// The bodies of `target`, else those of its template. None if no parsed file defines it.
  std::vector<const Function*> definitions(const Target& target) const;

  /// One site for each spelling, whatever the number of expansions.
  std::map<Location, Site> sites() const;
};

}  // namespace label_lint
