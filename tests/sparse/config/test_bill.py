"""The bill of materials against what the build and the system say by other ways."""

import json
import os
import re
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import run

SOURCE = Path(os.environ["SOURCE"])


def bill(**variables):
    return json.loads(run("json", **variables).stdout)


def numbers(version):
    return [int(part) for part in version.split(".")]


class Facts(unittest.TestCase):
    def test_versions_are_those_of_the_build(self):
        found = bill()
        self.assertEqual(
            list(found), ["format_version", "build", "kokkos", "libraries", "machine", "environment"]
        )
        self.assertEqual(found["build"]["version"], os.environ["VERSION"])
        self.assertIn(os.environ["COMPILER_VERSION"], found["build"]["compiler"])
        self.assertEqual(numbers(found["kokkos"]["version"]), numbers(os.environ["KOKKOS_RELEASE"]))
        self.assertRegex(found["kokkos"]["kernels_version"], r"^\d+\.\d+")
        self.assertIn(found["kokkos"]["execution_space"].upper(), found["kokkos"]["back_ends"])

    def test_the_commit_is_one_of_the_checkout(self):
        commit = bill()["build"]["commit"].removesuffix("-dirty")
        if (SOURCE / ".git").exists():
            self.assertEqual(
                subprocess.check_output(["git", "cat-file", "-t", commit], cwd=SOURCE), b"commit\n"
            )
        else:
            self.assertEqual(commit, "unknown")

    def test_the_cmake_line_configures_the_same_build(self):
        with tempfile.TemporaryDirectory() as folder:
            line = bill()["build"]["cmake_line"].replace(" -B build", f" -B {folder}", 1)
            subprocess.run(["sh", "-c", line], cwd=SOURCE, check=True, stdout=subprocess.DEVNULL)
            facts = "sparse/config/build_facts.hpp"
            self.assertEqual(Path(folder, facts).read_text(), Path(os.environ["BUILD"], facts).read_text())

    def test_libraries_are_those_really_loaded(self):
        found = bill(LD_PRELOAD=os.environ["STAND_IN_BLAS"])["libraries"]
        self.assertIn(os.confstr("CS_GNU_LIBC_VERSION").split()[1], found["c_runtime"])
        self.assertEqual(found["blas"], "OpenBLAS 9.8.7 (libopenblas.so)")
        self.assertEqual(found["lapack"], "3.21.4 (libopenblas.so)")
        self.assertLessEqual({"openmp", "mpi", "cuda_runtime"}, found.keys())
        self.assertNotIn("9.8.7", bill()["libraries"]["blas"])

    def test_an_mkl_that_the_program_has_not_called_is_not_called(self):
        if "libmkl" in bill()["libraries"]["loaded"]:
            self.skipTest("a real MKL is linked")
        self.assertEqual(bill(LD_PRELOAD=os.environ["STAND_IN_MKL"])["libraries"]["mkl"], "libmkl_rt.so")

    def test_threads_and_their_binding_are_those_of_the_run(self):
        found = bill(OMP_NUM_THREADS="3", OMP_PROC_BIND="spread", OMP_PLACES="threads")
        if found["kokkos"]["host_space"] != "OpenMP":
            self.skipTest("Kokkos has no OpenMP back end")
        self.assertEqual(found["kokkos"]["threads"], "3")
        self.assertEqual(
            found["machine"]["thread_binding"], f"spread over {len(os.sched_getaffinity(0))} places"
        )
        self.assertEqual(bill()["machine"]["thread_binding"], "unbound")

    def test_there_is_a_bill_before_kokkos_is_initialised(self):
        self.assertEqual(json.loads(run("uninitialised").stdout)["kokkos"]["threads"], "not initialised")


class Privacy(unittest.TestCase):
    def test_only_allowed_variables_appear(self):
        text = run("verbose", OMP_TOKEN="hunter2", KOKKOS_TOOLS_NOTE="hunter2", MKL_NUM_THREADS="5").stdout
        self.assertRegex(text, "MKL_NUM_THREADS +5")
        self.assertNotIn("hunter2", text)

    def test_names_and_homes_are_replaced(self):
        value = f"/nfs/u1/a /scratch/ada/b /home/grace/c ada@{socket.gethostname()}"
        found = bill(HOME="/nfs/u1", USER="ada", MKL_THREADING_LAYER=value)
        expected = "${HOME}/a /scratch/${USER}/b ${HOME}/c ${USER}@${HOSTNAME}"
        self.assertEqual(found["environment"]["MKL_THREADING_LAYER"], expected)

    def test_the_home_of_whoever_built_it_is_not_shown_to_another_user(self):
        if Path.home() != Path("/"):
            self.assertNotIn(f"{Path.home()}/", run("verbose", HOME="/nfs/u1").stdout)


class Forms(unittest.TestCase):
    def test_text_data_and_json_agree(self):
        found = bill()
        brief, verbose = run("brief").stdout, run("verbose").stdout
        entries = [line.split("\t") for line in run("entries").stdout.splitlines()]
        self.assertGreater(len(entries), 30)
        for section, key, value in entries:
            self.assertEqual(found[section][key], value)
            self.assertRegex(verbose, f"\n  {key} +{re.escape(value)}\n")
        self.assertLess(set(brief.splitlines()), set(verbose.splitlines()))

    def test_it_is_printed_at_finalize_on_request(self):
        self.assertRegex(run("at_finalize").stderr, r"finalising\nbuild\n  version")
        self.assertNotIn("version", run("nothing").stderr)

    @unittest.skipUnless("PROF" in os.environ, "the profiler is not built")
    def test_it_reaches_a_tool_as_metadata(self):
        done = run("region", under=[os.environ["PROF"], "run", "--output", "/dev/stdout", "--"])
        stored = json.loads(done.stdout)["processes"][0]["configuration"]
        for section in ("build", "kokkos", "machine"):
            for key, value in bill()[section].items():
                self.assertEqual(stored[f"{section}.{key}"], value)
