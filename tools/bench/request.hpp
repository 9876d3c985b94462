#pragma once

// The benchmark's command line.

#include <optional>
#include <string>
#include <vector>

namespace bench {

struct Request {
  std::vector<std::string> matrices;  // empty for the standard ones
  std::vector<std::string> kernels;   // empty for the standard ones
  std::vector<std::string> peers;     // empty for all
  int rounds = 7;
  bool json = false;
};

/// Nothing if the call only asked for help. Throws if it is wrong.
std::optional<Request> parse_request(int argc, char** argv, const std::vector<std::string>& kernels);

}  // namespace bench
