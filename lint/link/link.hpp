#pragma once

#include "model/facts.hpp"

namespace label_lint {

/// Finds the functions that pass a label or a kernel on to a launch, and makes sites of their calls.
void link_wrappers(Facts& facts);

/// Finds the helpers and guards that open regions, and walks each function's paths with them.
void link_regions(Facts& facts);

/// Works out what no single file shows, and sets the fields of `facts` that are marked for it.
inline void link(Facts& facts) {
  link_wrappers(facts);
  link_regions(facts);
}

}  // namespace label_lint
