#pragma once

// The places that take a label, and what hands one on to them.

#include <set>

#include "model/body.hpp"

namespace label_lint {

/// In rising order of precedence when sightings of one site disagree.
enum class Verdict { foreign, nested, undecided, labelled, missing };

/// Where a label can be written: `span` becomes before + "label" + after.
struct LabelSlot {
  Span span;
  std::string before;
  std::string after;
};

/// What a new label is made of. `LabelStyle` joins the parts.
struct LabelParts {
  std::string space;                 ///< the outermost public namespace, if any
  std::vector<std::string> scope;    ///< the classes and the function
  std::vector<std::string> kernel;   ///< the functor and the work tag, or a View's variable
  std::string pattern;               ///< "for" or the like, which stands in for an empty `kernel`
  std::vector<std::string> options;  ///< the work tag's template arguments
  std::vector<std::string> variant;  ///< the functor's, used if siblings differ in nothing else

  bool is_complete() const { return !kernel.empty() || !pattern.empty(); }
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
  LabelParts suggestion;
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

/// The values that a string expression may have.
struct Strings {
  std::set<std::string> known;
  bool complete = false;  ///< it has no other value
};

struct Parameter {
  Key function = 0;
  unsigned position = 0;

  friend bool operator<(const Parameter& a, const Parameter& b) {
    return std::tie(a.function, a.position) < std::tie(b.function, b.position);
  }
};

/// A function passes its parameter `source`, unchanged, to `callee`.
struct Forward {
  Parameter source;
  Target callee;
  unsigned position = 0;
  bool is_text = false;

  friend bool operator<(const Forward& a, const Forward& b) {
    return std::tie(a.source, a.callee, a.position) < std::tie(b.source, b.callee, b.position);
  }
};

/// A string that a call passes, or leaves to its default.
struct TextArgument {
  unsigned position = 0;
  Location where;
  Strings values;
  bool computed = false;
  bool omitted = false;
  std::optional<LabelSlot> slot;
};

/// An overload that takes a call's arguments and one string more.
struct LongerOverload {
  Target target;
  unsigned position = 0;
  std::optional<LabelSlot> slot;
};

struct Overload {
  Target target;
  Location where;
  std::vector<TextArgument> texts;
  std::vector<LongerOverload> longer;
  bool fits_configuration = true;  ///< a string can stand where the configuration says that the label is
};

/// A call that is a launch if the function that it calls turns out to be a wrapper.
struct WrapperCall {
  Site site;  ///< undecided, unless `configured`
  Key caller = 0;
  std::vector<Overload> overloads;  ///< several in a template
  bool configured = false;
  bool passes_functor = false;
};

}  // namespace label_lint
