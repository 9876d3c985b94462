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

    def test_a_wrong_call_names_its_cause(self):
        for words, cause in [(["--matrix", "gen:cube"], "gen:NAME:SIZE"), (["--kernel", "lu"], "lu")]:
            done = bench(*words)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)


class Summary(unittest.TestCase):
    def test_the_fastest_peer_and_the_worse_size_count_and_a_miss_is_marked(self):
        ratios = [("stencil27:96", 3), ("stencil27:96", 1.5), ("stencil27:97", 1.3), ("mesh:9", 0.9)]
        results = [{"matrix": f"gen:{matrix}", "kernel": "spmv", "ratio": ratio} for matrix, ratio in ratios]
        with tempfile.TemporaryDirectory() as folder:
            given, plot = Path(folder, "given.json"), Path(folder, "plot.svg")
            given.write_text(json.dumps({"results": results}))
            command = [sys.executable, SUMMARISE, "--cpu", "<two>", given, "--plot", plot]
            table = subprocess.check_output(command, encoding="utf-8")
            self.assertIn("■ <two>", list(ET.parse(plot).getroot().itertext()))
        self.assertIn(
            "| SpMV | <two> | 1.30 / 1.25 | not run / 1.25 | not run / 1.25 | **0.90 / 1 ✗** |", table
        )
