#pragma once

#include <set>

#include "model/config.hpp"

namespace label_lint {

/// The real paths of the files that differ from `revision`, new and deleted ones included.
Names files_changed_since(const Checkout& checkout, const std::string& revision);

/// The files and submodules that git tracks, below the checkout's root.
std::set<std::string> tracked_files(const Checkout& checkout);

/// The real path of a file as a user or git names it. Git quotes unusual names, and gives some from the top
/// of the checkout. Nothing for a file that git knows and that has been deleted; throws for any other absent
/// one.
std::optional<std::string> resolve_name(const Checkout& checkout, const std::string& name);

}  // namespace label_lint
