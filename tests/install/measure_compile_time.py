"""Times the compiler on application files, and on one that only includes Kokkos and CrsMatrix, in turn."""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

KOKKOS = "#include <Kokkos_Core.hpp>\n#include <KokkosSparse_CrsMatrix.hpp>\n"
SET_UP = """#include <ksparse/ksparse.hpp>
using Matrix = KokkosSparse::CrsMatrix<double, int, ksparse::DefaultDevice>;
void work(const Matrix& a, const Kokkos::View<double*>& b, const Kokkos::View<double*>& x) {
  const Kokkos::DefaultExecutionSpace space;
  const ksparse::SpmvPlan plan(space, a);
  const ksparse::GaussSeidel smoother(space, a);
"""
FILES = {
    "includes alone": KOKKOS,
    "a product and a sweep": SET_UP + "plan.apply(space, 1.0, x, 0.0, b); smoother.apply(space, b, x); }",
    "CG": SET_UP + "ksparse::cg(space, plan, smoother, b, x); }",
    "the whole application": Path(__file__).with_name("application").joinpath("main.cpp").read_text(),
    "one View, no ksparse": KOKKOS + 'void work() { Kokkos::deep_copy(Kokkos::View<double*>("b", 9), 1); }',
}


def seconds(compiler, text):
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "file.cpp")
        source.write_text(text)
        start = time.perf_counter()
        subprocess.run([*compiler, "-c", source, "-o", source.with_suffix(".o")], check=True)
        return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", nargs=argparse.REMAINDER, help="the compiler and its flags")
    compiler = parser.parse_args().command
    rounds = [[seconds(compiler, text) for text in FILES.values()] for _ in range(5)]
    medians = [statistics.median(times) for times in zip(*rounds)]
    for name, median in zip(FILES, medians):
        print(f"| {name} | {median:.2f} | {median / medians[0]:.2f} |")


if __name__ == "__main__":
    main()
