#pragma once

#include "model/config.hpp"
#include "model/facts.hpp"

namespace label_lint {

/// The text of a commented `.label-lint.yml` for the top of the checkout.
std::string initial_configuration(const Facts& facts, const Checkout& checkout);

}  // namespace label_lint
