#include "rules/catalogue.hpp"

#include <llvm/ADT/StringRef.h>

#include "model/files.hpp"

namespace label_lint {

const std::array<Rule, 7> catalogue = {{
    {rule::missing_label, true, "A top-level launch or graph node has no label, or an empty one.",
     R"(A profile shows such a kernel under its functor's mangled type name.

  Kokkos::parallel_for(n, scale);                      // finding
  Kokkos::parallel_for("App::scale::for", n, scale);

Nested calls, such as those over a TeamThreadRange, take no label. A computed label counts. A function that passes
its label on is a wrapper, and its callers are checked. --fix writes a label in the project's style.)"},
    {rule::missing_region, true, "A public entry point reaches a launch outside any region.",
     R"(A profile cannot then say which call of the library a kernel belongs to.

  void solve() { Impl::sweep(); }                      // finding, if sweep launches
  void solve() {
    Kokkos::Profiling::ScopedRegion region("App::solve");
    Impl::sweep();
  }

The region may open anywhere on the way to the launch, also in another file. `public-headers` and
`private-namespaces` say what is public. A launch wrapper needs none. --fix opens a region at the top of the
function.)"},
    {rule::unbalanced_region, true,
     "A path leaks a push or pops too often, a guard is discarded, or a kernel opens a region.",
     R"(After one such slip, every later time is booked to the wrong region.

  Kokkos::Profiling::pushRegion("App::solve");
  if (n == 0) return;                                  // finding
  Kokkos::Profiling::popRegion();

  Kokkos::Profiling::ScopedRegion("App::solve");       // finding: closes at once

Use a named guard, which closes on every path.)"},
    {rule::label_format, false,
     "A label or region is off Namespace::TopLevelFunction::Subfunction[Options], or off the configured "
     "format.",
     R"(One grammar lets a profile be grouped by library and by function.

  "my kernel"                                          // finding
  "App::solve::sweep[forward]"

Under `format`, `namespaces` and `tags` limit the first name and the options, and `pattern` replaces the grammar.
Only labels whose value can be worked out are checked. There is no fix, since scripts may rely on a name.)"},
    {rule::unlabelled_view, false, "An allocating View has an empty label.",
     R"(Memory profiles and Kokkos' bounds errors name a View by its label.

  Kokkos::View<double*> x("", n);                      // finding
  Kokkos::View<double*> x("App::solve::x", n);

A View that wraps a pointer or copies another allocates nothing. --fix writes a label.)"},
    {rule::raja_missing_name, true, "RAJA::forall or RAJA::launch has no kernel name.",
     R"(Caliper leaves a kernel without a name out of its report.

  RAJA::forall<Policy>(range, body);                   // finding
  RAJA::forall<Policy>(range, RAJA::Name("App::scale"), body);

RAJA::expt::KernelName and the string argument of older releases count too. --fix adds RAJA::Name where RAJA
has it.)"},
    {rule::unused_suppression, true, "A suppression of one of these rules suppresses nothing.",
     R"(A stale suppression would hide the next real finding on its line. Remove it.

A suppression is left alone if its rule is off, if #if skips its line, or if a file or an instantiation that this
run did not see could need it.)"},
}};

const Rule& find_rule(std::string_view name) {
  for (const Rule& known : catalogue) {
    if (name == known.name) return known;
  }
  throw Error("there is no rule '" + std::string(name) + "'; --list-checks names them");
}

Checks default_checks() {
  Checks checks;
  for (const Rule& known : catalogue) {
    if (known.on_by_default) checks.emplace(known.name);
  }
  return checks;
}

Checks select_checks(const Names& list, Checks base) {
  for (const std::string& item : list) {
    llvm::StringRef name = llvm::StringRef(item).trim();
    const bool removes = name.consume_front("-");
    if (!removes && !name.consume_front("+") && &item == &list.front()) base.clear();
    const bool all = name == "all" || name == "*";
    for (const Rule& known : catalogue) {
      if (!all && &known != &find_rule(name)) continue;
      if (removes) {
        base.erase(known.name);
      } else {
        base.emplace(known.name);
      }
    }
  }
  return base;
}

}  // namespace label_lint
