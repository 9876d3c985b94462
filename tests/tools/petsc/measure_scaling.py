"""Times PETSc's ex45 with SOR and with the plug-in, in turn, and prints the medians as a table."""

import argparse
import os
import re
import statistics
import tempfile

from harness import compile_tutorial, launch

VARIANTS = ("-pc_type sor", "-pc_type ksparse", "-pc_type ksparse -dm_mat_type aijksparse")
EVENTS = ("PCSetUp", "PCApply", "MatMult", "KSPSolve")


def measure(ranks, command):
    """The iterations, and the slowest rank's seconds in each event."""
    done = launch(ranks, *command, "-ksp_converged_reason", "-log_view", OMP_NUM_THREADS="1")
    iterations = re.search(r"converged due to CONVERGED_RTOL iterations (\d+)", done.stdout)
    if not iterations:
        raise SystemExit(done.stdout)
    times = (re.search(rf"^{event} +\S+ +\S+ +(\S+)", done.stdout, re.MULTILINE)[1] for event in EVENTS)
    return [int(iterations[1]), *map(float, times)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugin", help="libksparse_petsc.so")
    parser.add_argument("--examples", default="/usr/share/petsc/3.18/share/petsc/examples/src")
    parser.add_argument("--size", type=int, default=112, help="grid points to a side")
    parser.add_argument("--ranks", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    os.environ["EXAMPLES"] = given.examples
    with tempfile.TemporaryDirectory() as folder:
        command = [compile_tutorial("ksp/ksp/tutorials/ex45.c", folder), "-dll_append", given.plugin]
        command += (
            f"-da_grid_x {given.size} -da_grid_y {given.size} -da_grid_z {given.size} -ksp_type cg".split()
        )
        print(
            "| Ranks | Options | Iterations |", " | ".join(EVENTS), "|\n" + "|---" * (3 + len(EVENTS)) + "|"
        )
        for ranks in given.ranks:
            rounds = [[measure(ranks, command + v.split()) for v in VARIANTS] for _ in range(given.repeats)]
            for variant, runs in zip(VARIANTS, zip(*rounds)):
                iterations, *times = map(statistics.median, zip(*runs))
                print(f"| {ranks} | `{variant}` | {iterations} |", " | ".join(f"{t:.2f}" for t in times), "|")


if __name__ == "__main__":
    main()
