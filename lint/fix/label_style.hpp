#pragma once

#include "model/config.hpp"
#include "model/facts.hpp"

namespace label_lint {

/// Spells new labels as most of the project's labels of that kind are spelled. With too few to tell, or where
/// the format rule applies, that is `Namespace::Class::function::Functor::Tag[Options]`.
class LabelStyle {
 public:
  LabelStyle(const Facts& facts, const Config& config, Label::Kind kind, bool keeps_grammar);

  /// `number` tells siblings apart, from 2 on.
  std::string spell(const LabelParts& parts, int number = 1) const;

 private:
  void learn_prefix(const std::vector<const Label*>& scoped);
  std::string spell_scoped(const LabelParts& parts, int number) const;
  std::string spell_flat(const LabelParts& parts, int number) const;

  const Config& config_;
  bool keeps_grammar_;
  std::string separator_ = "::";  // empty for CamelCase
  std::string prefix_;            // stands in place of the namespace
  bool has_namespace_ = true;
  bool is_lower_case_ = false;
};

}  // namespace label_lint
