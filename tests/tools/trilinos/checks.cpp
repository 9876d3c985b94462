// One source for all checks, since Trilinos' headers take long to compile. `--time SIDE` times MueLu instead.

#include "muelu_checks.hpp"
#include "operator_checks.hpp"
#include "relaxation_checks.hpp"

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  if (argc == 3 && std::string(argv[1]) == "--time") {
    time_muelu(std::stoi(argv[2]));
    return 0;
  }
  const std::array checks{products_equal_those_of_tpetra,
                          sweeps_equal_those_of_ifpack2,
                          any_column_map_and_new_values_give_the_same_sweeps,
                          belos_takes_the_iterations_that_it_does_with_ifpack2,
                          what_cannot_be_honoured_is_refused,
                          muelu_takes_the_iterations_that_it_does_with_ifpack2};
  for (const auto check : checks) check();
  if (Tpetra::getDefaultComm()->getRank() == 0) std::cout << checks.size() << " checks passed\n";
}
