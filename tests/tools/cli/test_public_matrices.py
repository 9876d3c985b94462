"""Public matrices, against the answers that come with them."""

import csv
import json
import os
import unittest
from pathlib import Path

from harness import Case

MATRICES = Path(os.environ["MATRICES"])
REAL = MATRICES / "real"


@unittest.skipUnless(MATRICES.is_dir(), f"the public matrices are not in {MATRICES}")
class Public(Case):
    def expected(self):
        rows = list(csv.DictReader((MATRICES / "expected.tsv").read_text().splitlines(), delimiter="\t"))
        self.assertGreater(len(rows), 30)
        return rows

    def test_every_product_has_its_norm(self):
        for row in self.expected():
            with self.subTest(row["file"]):
                x = self.vectors("x.mtx", [1 + j % 7 / 8 for j in range(int(row["cols"]))])
                found = self.json("spmv", MATRICES / row["file"], "--x", x)
                self.assert_holds(found, rows=int(row["rows"]), cols=int(row["cols"]))
                self.assertAlmostEqual(found["norm"], float(row["norm"]), delta=1e-12 * float(row["norm"]))
                self.assertEqual(self.json("info", MATRICES / row["file"])["entries"], found["entries"])

    def test_cg_is_picked_converges_and_takes_its_iterations(self):
        for row in self.expected():
            for kind in ("auto", "point", "cluster", "sequential") if row["cg"] != "-" else ():
                with self.subTest(row["file"], kind=kind):
                    found = self.json("solve", MATRICES / row["file"], "--smoother", kind)
                    self.assertEqual(found["method"], "cg")
                    self.assertLessEqual(found["relative_residual"], 1e-8)
                    if kind == "sequential":
                        self.assertAlmostEqual(
                            found["iterations"], int(row["cg"]), delta=max(2, 0.05 * int(row["cg"]))
                        )

    def test_gmres_is_picked_and_converges(self):
        for name in ("jpwh_991.mtx", "memplus.mtx"):
            found = self.json("solve", REAL / name)
            self.assertEqual(found["method"], "gmres")
            self.assertLessEqual(found["relative_residual"], 1e-8)

    def test_cg_on_jpwh_991_points_to_gmres(self):
        done = self.call("solve", REAL / "jpwh_991.mtx", "--method", "cg", status=2)
        self.assertRegex(done.stderr, "not symmetric.*GMRES")

    def test_nos7_converges_or_stagnates_truly(self):
        done = self.call("solve", REAL / "nos7.mtx", "--json", status=None)
        found = json.loads(done.stdout)
        verdict = ("converged", 0) if found["relative_residual"] <= 1e-8 else ("stagnated", 1)
        self.assertEqual((found["status"], done.returncode), verdict)
        self.assertTrue(self.json("solve", REAL / "nos7.mtx", "--tolerance", "1e-6")["converged"])

    def test_missing_diagonals_are_counted(self):
        self.refused("471 rows have a zero, absent or non-finite diagonal", "solve", REAL / "west0479.mtx")
