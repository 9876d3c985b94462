#pragma once

#include <string>
#include <vector>

namespace ksparse::prof {

/// Runs a program to its end and returns its wait status. Requests to stop this process go to it instead.
int run_child(const std::vector<std::string>& command);

/// The exit status that a wait status stands for. If the child died of a signal, this process dies of the
/// same.
int end_like(int status);

}  // namespace ksparse::prof
