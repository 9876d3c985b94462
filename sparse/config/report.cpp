#include <ksparse/config/host_facts.hpp>
#include <ksparse/config/stack_trace.hpp>
#include <ksparse/support/error.hpp>

#include <sstream>

namespace ksparse {

std::string Error::report() const {
  std::ostringstream out;
  out << detail::without_private_names(what()) << "\n\nopen regions, innermost first\n";
  for (auto region = open_regions().rbegin(); region != open_regions().rend(); ++region)
    out << "  " << *region << '\n';
  if (open_regions().empty()) out << "  none\n";
  const std::vector<void*>& addresses = origin_->return_addresses;
  out << "\nstack trace\n" << detail::describe_stack(addresses.data(), addresses.size()) << '\n';
  print_configuration(out, true);
  return out.str();
}

}  // namespace ksparse
