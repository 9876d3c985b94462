"""ksparse solve with the other preconditioners."""

import os
import unittest
from pathlib import Path

from harness import Case, P, laplacian, norm, residual

MULTIGRID = ("--preconditioner", "multigrid")
MATRICES = Path(os.environ["MATRICES"])


def truss(side):
    """The stiffness of a braced square of bars that is pinned along one edge, and its joints."""
    joints = [(x, y) for x in range(side) for y in range(side)]
    a = [[0.0] * (2 * len(joints)) for _ in range(2 * len(joints))]
    for i, (x, y) in enumerate(joints):
        for axis in range(2):
            a[2 * i + axis][2 * i + axis] += x == 0
        for j, (u, v) in enumerate(joints):
            bar = (u - x, v - y)
            for p in range(2 * (max(map(abs, bar)) == 1)):
                for q in range(2):
                    a[2 * i + p][2 * i + q] += bar[p] * bar[q]
                    a[2 * i + p][2 * j + q] -= bar[p] * bar[q]
    return a, joints


class Multigrid(Case):
    def test_it_solves_and_reports_its_levels(self):
        a = laplacian(24)
        b = [i % 7 - 2.0 for i in range(len(a))]
        arguments = ("solve", self.matrix(a), "--rhs", self.vectors("b.mtx", b), *MULTIGRID)
        found = self.json(*arguments, "--output", "x.mtx")
        self.assertLess(norm(residual(a, b, self.columns("x.mtx")[0])), 1e-8 * norm(b))
        self.assert_holds(found, preconditioner="multigrid", method="cg", levels=2, block_size=1, advice="")
        self.assertLess(found["iterations"], 20)
        rows, entries = found["multigrid"]["rows"], found["multigrid"]["entries"]
        self.assertEqual((rows[0], entries[0]), (576, found["entries"]))
        self.assertAlmostEqual(found["operator_complexity"], sum(entries) / entries[0])
        self.assertRegex(self.call(*arguments).stdout, r"multigrid +level +rows.*\n +0 +576 +2784 ")

    def test_its_flags_reach_the_levels(self):
        def run(*flags):
            return self.json("solve", "gen:stencil7:10", *MULTIGRID, *flags)["multigrid"]

        usual = run()
        self.assertEqual(
            (usual["precision"], run("--precision", "double")["precision"]), ("single", "double")
        )
        self.assertEqual(run("--coarsest-rows", 1000)["smoothers"], ["direct"])
        self.assertEqual(run("--level-smoother", "chebyshev")["smoothers"][0], "chebyshev")
        self.assertGreater(run("--strength-threshold", 0.8)["rows"][1], usual["rows"][1])
        self.assertEqual(
            self.json("solve", "gen:stencil7:10", *MULTIGRID, "--block-size", 2)["block_size"], 2
        )

    def test_coordinates_and_their_modes_save_iterations(self):
        a, joints = truss(18)
        solve = ("solve", self.matrix(a), *MULTIGRID)
        points = self.vectors("points.mtx", *zip(*joints))
        rotation = [value for x, y in joints for value in (-y, x)]
        modes = self.vectors("modes.mtx", [1, 0] * len(joints), [0, 1] * len(joints), rotation)
        by_points = self.json(*solve, "--coordinates", points)
        self.assertEqual(by_points["block_size"], 2)
        self.assertLess(by_points["iterations"], self.json(*solve, "--block-size", 2)["iterations"])
        by_modes = self.json(*solve, "--block-size", 2, "--near-null-space", modes)
        self.assertEqual(by_modes["iterations"], by_points["iterations"])

    def test_many_sweeps_suggest_it(self):
        chain = [[{0: 2, 1: -1}.get(abs(i - j), 0) for j in range(500)] for i in range(500)]
        found = self.json("solve", self.matrix(chain))
        self.assert_holds(found, converged=True, preconditioner="gauss-seidel", advice=" ".join(MULTIGRID))
        self.assertLess(5 * self.json("solve", "a.mtx", *MULTIGRID)["iterations"], found["iterations"])
        self.assertEqual(self.json("solve", "gen:stencil7:6")["advice"], "")

    def test_an_indefinite_matrix_does_not_suggest_it(self):
        shifted = [[value - 0.9 * (value == 4) for value in row] for row in laplacian(20)]
        found = self.json("solve", self.matrix(shifted))
        self.assertNotEqual(found["method"], "cg")
        self.assertGreaterEqual(found["iterations"], 100)
        self.assert_holds(found, converged=True, advice="")

    @unittest.skipUnless(MATRICES.is_dir(), "the public matrices are absent")
    def test_where_it_amplifies_errors_the_advice_offers_no_preconditioner(self):
        found = self.json("solve", MATRICES / "real/qc324.cua", *MULTIGRID, status=1)
        self.assertEqual(found["cause"], "unstable preconditioner")
        self.assertIn("--preconditioner none", found["advice"])

    def test_a_stall_is_reported(self):
        modes = self.vectors("modes.mtx", *([i**power for i in range(400)] for power in range(9)))
        done = self.call("solve", self.matrix(laplacian(20)), *MULTIGRID, "--near-null-space", modes)
        self.assertIn("coarsening stalled at level 0", done.stderr)

    def test_chebyshev_and_none(self):
        def run(*flags):
            return self.json("solve", self.matrix(laplacian(16)), "--preconditioner", *flags)

        none, low, high = run("none"), run("chebyshev"), run("chebyshev", "--degree", 6)
        self.assert_holds(none, smoother="none", preconditioner="none")
        self.assert_holds(high, smoother="chebyshev", degree=6, largest_eigenvalue=2)
        self.assertTrue(none["iterations"] > low["iterations"] > high["iterations"])

    def test_what_does_not_fit_is_refused(self):
        solve = ("solve", self.matrix(P), *MULTIGRID)
        three = self.vectors("three.mtx", [1, 2, 3])
        self.refused("--coordinates three.mtx: expected a row for each node", *solve, "--coordinates", three)
        self.refused("--near-null-space needs 2 rows", *solve, "--near-null-space", three)
        self.refused("--block-size: expected a divisor of the 2 rows", *solve, "--block-size", 3)
        self.refused("need --preconditioner multigrid", "solve", "a.mtx", "--coordinates", three)
        self.refused("does not go with", *solve, "--coordinates", three, "--near-null-space", three)
        self.refused("--smoother none does not go with", *solve, "--smoother", "none")
        self.refused("has no order for --ordering", *solve, "--ordering", "order.mtx")
        self.refused("three.mtx", *solve, "--coordinates", three, "--residual", three)
        self.matrix([[1, 1], [1, 0]])
        self.refused("the first is row 2; try --preconditioner none", *solve)

    @unittest.skipUnless(MATRICES.is_dir(), "the public matrices are absent")
    def test_it_solves_every_public_matrix_that_cg_does(self):
        table = [line.split() for line in (MATRICES / "expected.tsv").read_text().splitlines()[1:]]
        known = {row[0]: int(row[4]) for row in table if row[4] != "-"}
        self.assertGreater(len(known), 5)
        for name, with_sweeps in known.items():
            with self.subTest(name):
                found = self.json("solve", MATRICES / name, *MULTIGRID)
                self.assertLessEqual(found["iterations"], 1.5 * with_sweeps)
