#pragma once

// A function's body, reduced to its calls and the control flow around them. Whether a call opens a region may
// depend on another file, so the paths are walked only after all files are merged (link/balance.cpp).

#include <cstdint>
#include <optional>
#include <vector>

#include "model/location.hpp"

namespace label_lint {

/// Names one function, instantiation, class or namespace alike in every translation unit.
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
  std::vector<Target> receivers;              ///< for a callback, the functions that it is handed to
  std::optional<unsigned> callback_position;  ///< and the parameter that takes it
  unsigned step = 0;                          ///< the `number` of its step
  bool in_region = false;                     ///< on every path; set by linking
  bool in_initialiser = false;
  bool is_virtual = false;
  bool passes_name = false;     ///< an argument comes from a parameter or a member of the caller
  bool resembles_push = false;  ///< returns nothing, and takes a string first
  bool resembles_pop = false;   ///< returns nothing, and takes a string or nothing

  friend bool operator<(const Call& a, const Call& b) {
    return std::tie(a.where.offset, a.kind, a.in_region, a.targets) <
           std::tie(b.where.offset, b.kind, b.in_region, b.targets);
  }
};

struct Step {
  enum class Kind {
    sequence,     ///< its parts in order
    block,        ///< likewise, and the guards that they declare end with it
    call,         ///< the calls whose `step` is `number`
    may_throw,    ///< a call inside a `try`
    push,         ///< `flag`: the name comes from a parameter or a member
    pop,          //
    variable,     ///< of the class `key`, or of a known guard if that is 0; `flag`: it is given a string
    member,       ///< likewise, in a constructor's initialisers
    temporary,    ///< likewise, and discarded
    lambda,       ///< the lambda `key` is made
    assign,       ///< the condition `number` becomes `value`, or unknown
    branch,       ///< part 0 if the condition `number` equals `flag`, else part 1; `value`: the known outcome
    loop,         ///< condition, body, increment; `flag`: it tests first; `value`: the condition is constant
    selection,    ///< a switch; `flag`: some case is always taken
    option,       ///< a case label
    attempt,      ///< a try block, then its handlers
    returns,      //
    throws,       //
    stops,        ///< a call that does not return
    breaks,       //
    continues,    //
    jumps,        ///< to the label `number`
    destination,  ///< the label `number`
  };
  Kind kind = Kind::sequence;
  Location where;
  unsigned number = 0;
  Key key = 0;
  bool flag = false;
  std::optional<bool> value;
  std::vector<Step> parts;
};

/// Calls `visit` on `root` and on every step under it.
template <class Visit>
void for_each_step(const Step& root, const Visit& visit) {
  visit(root);
  for (const Step& part : root.parts) for_each_step(part, visit);
}

struct Body {
  Step steps;  ///< `where` is the closing brace
  std::vector<Call> calls;
};

}  // namespace label_lint
