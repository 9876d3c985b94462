"""Builds outside applications in a temporary folder."""

import json
import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = Path(os.environ["BUILD"])
CMAKE, CPACK, CTEST = (Path(os.environ["CMAKE"]).with_name(name) for name in ("cmake", "cpack", "ctest"))
PARTS = os.environ["PARTS"].split()
JOBS = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "2")
THIS_KOKKOS = [
    f"-DKokkos_DIR={os.environ['KOKKOS_PACKAGE']}",
    f"-DKokkosKernels_DIR={os.environ['KERNELS_PACKAGE']}",
]
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if name not in ("CMAKE_BUILD_TYPE", "CXXFLAGS")},
    "OMP_NUM_THREADS": "1",
    "OMP_PROC_BIND": "false",
}


def command_of(build, name):
    """The words of the command that compiles the application's file `name`."""
    entries = json.loads((build / "compile_commands.json").read_text())
    return shlex.split(
        next(entry["command"] for entry in entries if entry["file"].endswith(f"application/{name}"))
    )


class Case(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)

    @classmethod
    def call(cls, *command, fails=False):
        done = subprocess.run(
            command,
            check=False,
            cwd=cls.folder,
            env=ENVIRONMENT,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if (done.returncode != 0) != fails:
            raise AssertionError(
                f"{shlex.join(map(str, command))} exited with {done.returncode}:\n{done.stdout}"
            )
        return done.stdout

    def build_and_run(self, build):
        self.call(CMAKE, "--build", build, "-j", JOBS)
        self.assertRegex(self.call(build / "application"), r"converged in [1-9]\d iterations")
