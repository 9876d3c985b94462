#include <llvm/ADT/STLExtras.h>

#include "link/link.hpp"

namespace label_lint {
namespace {

class Wrappers {
 public:
  explicit Wrappers(Facts& facts) : facts_(facts) {}

  void run() {
    while (follow_forwards()) continue;
    while (follow_fixed_labels()) continue;
    mark_functions();
    for (const WrapperCall& call : facts_.wrapper_calls) add_site(call);
  }

 private:
  // The template counts too: `if constexpr` may have discarded the launch from this instantiation.
  static bool has(const std::set<Parameter>& parameters, const Target& target, unsigned position) {
    return parameters.count({target.exact, position}) + parameters.count({target.pattern, position}) != 0;
  }
  static bool has_any(const std::set<Parameter>& parameters, Key function) {
    const auto first = parameters.lower_bound({function, 0});
    return first != parameters.end() && first->function == function;
  }
  bool has_fixed_label(const Target& target) const {
    return facts_.fixed_labels.count(target.exact) + facts_.fixed_labels.count(target.pattern) != 0;
  }

  bool follow_forwards() {
    bool changed = false;
    for (const Forward& forward : facts_.forwards) {
      auto& parameters = forward.is_text ? facts_.label_parameters : facts_.kernel_parameters;
      if (has(parameters, forward.callee, forward.position))
        changed |= parameters.insert(forward.source).second;
    }
    return changed;
  }

  bool follow_fixed_labels() {
    const size_t before = facts_.fixed_labels.size();
    for (const WrapperCall& call : facts_.wrapper_calls) {
      for (const Overload& overload : call.overloads) {
        const TextArgument* label = label_of(overload);
        if (label && label->values.complete) facts_.fixed_labels.insert(call.caller);
      }
    }
    for (const Forward& forward : facts_.forwards) {
      if (has(facts_.kernel_parameters, forward.callee, forward.position) && has_fixed_label(forward.callee))
        facts_.fixed_labels.insert(forward.source.function);
    }
    return facts_.fixed_labels.size() > before;
  }

  /// A template is a wrapper if any instantiation is, and so is an overload that supplies the label itself.
  void mark_functions() {
    std::set<Location> places;
    for (const auto& [place, function] : facts_.functions) {
      const bool takes_label = has_any(facts_.label_parameters, place.first);
      if (takes_label || has_any(facts_.kernel_parameters, place.first)) places.insert(function.where);
      if (takes_label && function.kind == Function::Kind::ordinary) facts_.wrappers.insert(function.name);
    }
    for (const auto& [place, function] : facts_.functions) {
      if (facts_.fixed_labels.count(place.first) != 0 && facts_.wrappers.count(function.name) != 0)
        places.insert(function.where);
    }
    for (auto& [place, function] : facts_.functions) function.is_wrapper = places.count(function.where) != 0;
  }

  /// Of several labels, an empty one.
  const TextArgument* label_of(const Overload& overload) const {
    const TextArgument* label = nullptr;
    for (const TextArgument& text : overload.texts) {
      if (has(facts_.label_parameters, overload.target, text.position) && (!label || is_empty(text)))
        label = &text;
    }
    return label;
  }

  static bool is_empty(const TextArgument& text) {
    return text.values.complete && text.values.known.count("") != 0;
  }

  bool may_launch(const Target& target, std::set<const Function*>& seen) const {
    const auto launches = [&](const Call& call) {
      return call.kind == Call::Kind::launch ||
             llvm::any_of(call.targets, [&](const Target& next) { return may_launch(next, seen); });
    };
    return llvm::any_of(facts_.definitions(target), [&](const Function* function) {
      return seen.insert(function).second && llvm::any_of(function->bodies, [&](const Body& body) {
               return llvm::any_of(body.calls, launches);
             });
    });
  }

  Site judge_label(const WrapperCall& call, const Overload& overload, const TextArgument& label) const {
    Site site = call.site;
    site.empty = is_empty(label) && !label.omitted;
    site.computed = label.computed;
    site.slot = label.slot;
    // A default that names the wrapper's own kernel is a label. One for every caller's kernel is none.
    const bool is_shared = label.omitted && label.values.complete && call.passes_functor;
    site.verdict = is_empty(label) || is_shared ? Verdict::missing : Verdict::labelled;
    if (site.verdict == Verdict::missing) {
      site.notes.push_back({overload.where, !label.omitted ? "this wrapper passes the label on to Kokkos"
                                            : is_empty(label)
                                                ? "this wrapper's label defaults to \"\""
                                                : "all callers that leave the label out share \"" +
                                                      *label.values.known.begin() + '"'});
    }
    return site;
  }

  Site judge(const WrapperCall& call, const Overload& overload) const {
    if (const TextArgument* label = label_of(overload)) return judge_label(call, overload, *label);
    Site site = call.site;
    const auto labelled = llvm::find_if(overload.longer, [&](const LongerOverload& other) {
      return has(facts_.label_parameters, other.target, other.position);
    });
    // One overload that calls another is judged at its own callers.
    if (labelled != overload.longer.end() && call.passes_functor && has_fixed_label(overload.target) &&
        site.function != site.callee) {
      site.verdict = Verdict::missing;
      site.slot = labelled->slot;
      site.notes.push_back({overload.where,
                            "the callers of this overload cannot be told apart in a profile; "
                            "another overload of the wrapper takes a label"});
      return site;
    }
    std::set<const Function*> seen;
    if (!call.configured || (!overload.fits_configuration && !may_launch(overload.target, seen)))
      site.verdict = Verdict::foreign;
    return site;
  }

  void add_site(const WrapperCall& call) {
    std::optional<Site> site;
    for (const Overload& overload : call.overloads) {
      Site judged = judge(call, overload);
      record_labels(judged, overload);
      if (!site) {
        site = std::move(judged);
      } else if (site->verdict != judged.verdict) {
        // Only an instantiation says which overload is meant. That matters only if one lacks its label.
        const Verdict worst = std::max(site->verdict, judged.verdict);
        const bool is_open = worst == Verdict::missing || site->verdict == Verdict::undecided;
        site->verdict = is_open ? Verdict::undecided : worst;
      }
    }
    if (site && (site->verdict != Verdict::foreign || site->instantiated)) facts_.add(std::move(*site));
  }

  void record_labels(const Site& site, const Overload& overload) {
    const TextArgument* label = label_of(overload);
    if (!label || label->omitted || !site.reported) return;
    for (const std::string& value : label->values.known) {
      if (!value.empty())
        facts_.labels.insert({Label::Kind::launch, label->where, value, site.where, site.function});
    }
  }

  Facts& facts_;
};

}  // namespace

void link_wrappers(Facts& facts) { Wrappers(facts).run(); }

}  // namespace label_lint
