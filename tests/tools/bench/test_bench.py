"""What ksparse-bench and its summary report. No time is asserted."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
import xml.etree.ElementTree as ET
from pathlib import Path

SUMMARISE = Path(__file__).parents[3] / "tools/bench/summarise.py"


def bench(*words):
    return subprocess.run([os.environ["KSPARSE_BENCH"], *words], capture_output=True, text=True, check=False)


def bench_tridiagonal(field, values, *kernels):
    """`values` are those of the three diagonals, from the lowest up."""
    entries = [
        f"{row} {column} {value}"
        for row in range(1, 201)
        for column, value in enumerate(values, row - 1)
        if 1 <= column <= 200
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tridiagonal.mtx")
        path.write_text(
            "\n".join([f"%%MatrixMarket matrix coordinate {field} general", "200 200 598", *entries])
        )
        return bench("--matrix", path, "--kernel", *kernels, "--rounds", "1", "--json")


class Bench(unittest.TestCase):
    def test_each_standard_kernel_meets_a_peer_that_gave_the_right_answer(self):
        done = bench("--matrix", "gen:stencil27:8", "--rounds", "1", "--json")
        self.assertEqual(done.returncode, 0, done.stderr)
        report = json.loads(done.stdout)
        self.assertIn("kokkos", report["config"])
        met = {
            result["kernel"] for result in report["results"] if result["peer"].startswith("Kokkos Kernels")
        }
        self.assertLessEqual({"spmv", "point", "sgs", "setup"}, met)
        for result in report["results"]:
            if result["peer"] != "none":
                self.assertAlmostEqual(result["ratio"], result["peer_ms"] / result["ours_ms"])

    def test_a_matrix_that_is_not_symmetric_gets_a_time_step_in_place_of_cg(self):
        for field, values in [("real", ["-2", "3", "-0.5"]), ("complex", ["-2 0.1", "3 1", "-0.5 0"])]:
            done = bench_tridiagonal(field, values, "cg", "time_step")
            self.assertEqual(done.returncode, 0, done.stderr)
            kernels = {result["kernel"] for result in json.loads(done.stdout)["results"]}
            self.assertEqual(kernels, {"time_step"})

    def test_a_hermitian_matrix_meets_the_peers_in_each_kernel(self):
        kernels = ["spmv", "point", "sgs", "cg", "cg_with_setup", "setup", "one_off", "update"]
        done = bench_tridiagonal("complex", ["-1 0.5", "3 0", "-1 -0.5"], *kernels, "multigrid")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("wrong product", done.stderr)
        results = json.loads(done.stdout)["results"]
        met = {result["kernel"] for result in results if result["peer"] != "none"}
        self.assertLessEqual({*kernels, "mg_solve"}, met)
        (solve,) = [result for result in results if result["kernel"] == "cg"]
        self.assertTrue(1 < solve["iterations"] < 20 and 1 < solve["peer_iterations"] < 20, solve)

    def test_multigrid_meets_its_own_variants_and_the_peers_that_solve(self):
        done = bench("--matrix", "gen:stencil7:12", "--kernel", "multigrid", "--rounds", "1", "--json")
        self.assertEqual((done.returncode, "left out" in done.stderr), (0, False), done.stderr)
        *peers, update, solve = json.loads(done.stdout)["results"]
        self.assertEqual((update["kernel"], solve["kernel"]), ("mg_update", "mg_solve"))
        for result in [*peers, solve]:
            self.assertTrue(1 < result["iterations"] < 30 and 1 < result["peer_iterations"] < 30, result)

    def test_a_wrong_call_names_its_cause(self):
        for words, cause in [(["--matrix", "gen:cube"], "gen:NAME:SIZE"), (["--kernel", "lu"], "lu")]:
            done = bench(*words)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)


class Summary(unittest.TestCase):
    def test_the_fastest_peer_counts_and_a_loss_is_marked(self):
        ratios = [("a/tet.mtx", "spmv", 3), ("a/tet.mtx", "spmv", 1.52), ("gen:mesh:9", "time_step", 0.9)]
        results = [{"matrix": matrix, "kernel": kernel, "ratio": ratio} for matrix, kernel, ratio in ratios]
        with tempfile.TemporaryDirectory() as folder:
            given, plot = Path(folder, "given.json"), Path(folder, "plot.svg")
            given.write_text(json.dumps({"results": results}))
            command = [sys.executable, SUMMARISE, "--cpu", "<two>", given, "--plot", plot]
            table = subprocess.check_output(command, encoding="utf-8")
            self.assertIn("■ <two>", list(ET.parse(plot).getroot().itertext()))
        self.assertIn("| tet | 1.5 |  |  |  |\n| mesh |  |  | **0.9** |  |", table)
