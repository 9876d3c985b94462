"""Times whole GAMG solves with PETSc's smoothers and with the plug-in, in turn, and prints the medians."""

import argparse
import os
import re
import tempfile
from pathlib import Path
from statistics import median

from harness import compile_tutorial, launch

COMMON = "-ksp_type cg -ksp_rtol 1e-8 -ksp_norm_type unpreconditioned -pc_type gamg"
ONE_SWEEP = "-mg_levels_ksp_type richardson -mg_levels_ksp_max_it 1 -mg_levels_pc_type"
VARIANTS = {
    "chebyshev": "",
    "sor": f"{ONE_SWEEP} sor",
    "ksparse": f"{ONE_SWEEP} ksparse -mat_type aijksparse",
    "ksparse, plans": f"{ONE_SWEEP} ksparse -mat_type aijksparse -mat_ksparse_plan square",
    "ksparse_multigrid": "-pc_type ksparse_multigrid -mat_type aijksparse",
}


def measure(ranks, command):
    """The iterations, or 0 for a failure; the seconds of set-up and solve; and the ranks' peak memory in MB."""
    done = launch(ranks, *command, "-ksp_converged_reason", "-log_view", "-memory_view", OMP_NUM_THREADS="1")
    iterations = re.search(r"(?:CONVERGED_RTOL|DIVERGED_PC_FAILED) iterations (\d+)", done.stdout)
    if not iterations:
        raise SystemExit(done.stdout)
    stages = [
        re.search(rf"^ *\d+: +{stage}: (\S+)", done.stdout, re.MULTILINE)[1] for stage in ("Setup", "Solve")
    ]
    memory = re.search(r"Maximum \(over computational time\) process memory: +total (\S+)", done.stdout)[1]
    return [int(iterations[1]), *map(float, stages), float(memory) / 1e6]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder with the target petsc_solve_file")
    parser.add_argument("problem", help="a PETSc binary file, or ex56")
    parser.add_argument("--coordinates", help="three for each node, for rigid-body modes")
    parser.add_argument("--examples", default="/usr/share/petsc/3.18/share/petsc/examples/src")
    parser.add_argument("--size", type=int, default=31, help="ex56's elements to a side")
    parser.add_argument("--ranks", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    os.environ["EXAMPLES"] = given.examples
    with tempfile.TemporaryDirectory() as folder:
        if given.problem == "ex56":
            command = [compile_tutorial("ksp/ksp/tutorials/ex56.c", folder), "-ne", given.size]
            command += ["-use_mat_nearnullspace", "-dll_append", given.build / "lib/libksparse_petsc.so"]
        else:
            command = [given.build / "bin/petsc_solve_file", "-f", given.problem]
            command += (
                ["-coordinates", given.coordinates, "-matload_block_size", 3] if given.coordinates else []
            )
        rounds = [
            [
                measure(given.ranks, [*command, *COMMON.split(), *options.split()])
                for options in VARIANTS.values()
            ]
            for _ in range(given.repeats)
        ]
    # Each round's ratio is against the faster of PETSc's smoothers in that round.
    peers = [min(run[1] + run[2] for run in runs[:2] if run[0] > 0) for runs in rounds]
    print("| Smoother | Iterations | Set-up | Solve | Ratio | MB |\n" + "|---" * 6 + "|")
    for name, runs in zip(VARIANTS, zip(*rounds)):
        iterations, setup, solve, memory = map(median, zip(*runs))
        ratio = median(peer / (run[1] + run[2]) for peer, run in zip(peers, runs))
        print(f"| {name} | {iterations:.0f} | {setup:.2f} | {solve:.2f} | {ratio:.2f} | {memory:.0f} |")


if __name__ == "__main__":
    main()
