#pragma once

// The benchmark's results, as a table or as JSON.

#include <map>
#include <string>
#include <vector>

namespace bench {

struct Result {
  std::string matrix;
  std::string kernel;
  std::string peer;
  double ours_ms;  // medians
  double peer_ms;
  double ratio;                           // the median of each round's peer time over ours
  double spread;                          // the range of those ratios, over their median
  std::map<std::string, double> details;  // further JSON keys
};

void print_heading();
void print_row(const Result& result);
void print_json(const std::vector<Result>& results);

}  // namespace bench
