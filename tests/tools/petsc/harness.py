"""Starts MPI programs on this machine alone, and compiles PETSc's tutorials as their users do."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path

ENVIRONMENT = {
    **{
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("OMP_", "KOKKOS_", "PETSC_OPTIONS"))
    },
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
}
# mpiexec forwards the ranks' output in pieces that cut lines, so each rank writes to a file of its own.
REDIRECT = 'exec "$@" >"$0/${OMPI_COMM_WORLD_RANK:-$PMI_RANK}" 2>&1'


def launch(ranks, *command, before=(), **variables):
    """`stdout` has each rank's output in turn, then mpiexec's. The time limit turns a hang into a failure."""
    mpiexec = os.environ.get("MPIEXEC", "mpiexec")
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [*before, mpiexec, "-n", str(ranks), "sh", "-c", REDIRECT, folder, *map(str, command)],
            check=False,
            env=ENVIRONMENT | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        logs = sorted(Path(folder).iterdir(), key=lambda log: int(log.name))
        done.stdout = "".join(log.read_text() for log in logs) + done.stdout
    return done


def ask_pkg_config(*options):
    return shlex.split(subprocess.check_output(["pkg-config", *options, "PETSc"], text=True))


def compile_tutorial(name, folder):
    source = Path(os.environ["EXAMPLES"], name)
    program = Path(folder, source.stem)
    flags = [
        *ask_pkg_config("--cflags", "--libs"),
        "-Wl,-rpath," + ask_pkg_config("--variable=libdir")[0],
        "-lm",
    ]
    subprocess.run(
        [*ask_pkg_config("--variable=ccompiler"), "-O1", source, "-o", program, *flags], check=True
    )
    return program
