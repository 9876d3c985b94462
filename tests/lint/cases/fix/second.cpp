#include "solver.hpp"

double second() { return app::norm(4); }
