"""Files that other programs wrote. Each holds A = [4 1; 2 3], b = (5, 5) or both, so x = (1, 1)."""

import os
import shlex
import subprocess
import sys
import unittest
from pathlib import Path

from harness import Case

EXPORTS = Path(os.environ["MATRICES"]).parent / "exports"


def python_with_scipy():
    for python in (sys.executable, "/usr/bin/python3"):
        if Path(python).exists() and not subprocess.call(
            [python, "-c", "import scipy"], stderr=subprocess.DEVNULL
        ):
            return python
    return None


@unittest.skipUnless(EXPORTS.is_dir(), f"the exported files are not in {EXPORTS}")
class Exports(Case):
    def check_matrix(self, path):
        self.assertEqual(
            self.results("spmv", path, "--x", self.vectors("i.mtx", [1, 0], [0, 1])), [[4, 2], [1, 3]]
        )

    def test_matrices_are_read(self):
        for name in (
            "petsc-matrix.mtx",
            "petsc-matlab.m",
            "petsc-ascii.txt",
            "triplets.txt",
            "hypre-ij.00000",
        ):
            with self.subTest(name):
                self.check_matrix(EXPORTS / name)

    def test_vectors_are_read(self):
        a = EXPORTS / "petsc-matrix.mtx"
        for name in ("petsc-vector.mtx", "lis-vector.mtx", "petsc-binary.dat"):
            self.assert_close(self.result("solve", a, "--rhs", EXPORTS / name), [1, 1], 1e-7)
        first, second = self.results("solve", a, "--rhs", EXPORTS / "two-columns.csv")
        self.assert_close(first + second, [1, 1, 2, 2], 1e-7)

    def test_a_files_own_b_serves_without_rhs(self):
        for name in ("petsc-binary.dat", "amgx-with-rhs.mtx", "lis-with-rhs.mtx"):
            with self.subTest(name):
                self.check_matrix(EXPORTS / name)
                self.assertIn("from the matrix's file", self.call("solve", EXPORTS / name).stdout)
                given = ("solve", EXPORTS / name, "--rhs", self.vectors("b.mtx", [4, 2]))
                self.assert_close(self.result(*given), [1, 0], 1e-7)

    def test_the_advised_conversions_work(self):
        python = python_with_scipy()
        for name, kind in [("scipy.npz", "SciPy .npz"), ("matlab.mat", "MATLAB .mat")]:
            with self.subTest(name):
                message = self.call("info", EXPORTS / name, status=2).stderr
                self.assertIn(kind, message)
                if python is None:
                    self.skipTest("SciPy is not installed")
                *arguments, _ = shlex.split(message.partition("with: python3")[2])
                self.call(*arguments, EXPORTS / name, program=python)
                self.check_matrix("converted.mtx")
