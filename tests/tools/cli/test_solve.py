"""ksparse solve: its answers, its choice of method and its verdicts."""

import json
import os
import pty
from math import inf

from harness import Case, P, laplacian, norm, residual

INDEFINITE = [[1, 3], [3, 1]]


class Answers(Case):
    def test_every_method_and_smoother_reports_the_residual_that_its_answer_has(self):
        a, b = laplacian(6), [1 + i % 5 for i in range(36)]
        given = (
            "solve",
            self.matrix(a),
            "--rhs",
            self.vectors("b.mtx", b),
            "--output",
            "x.mtx",
            "--residual",
            "r.mtx",
        )
        for method in ("cg", "gmres", "fgmres", "bicgstab", "minres", "relax"):
            for kind in ("point", "cluster", "two-stage", "sequential", "none")[
                : 4 if method == "relax" else 5
            ]:
                with self.subTest(method=method, kind=kind):
                    found = self.json(*given, "--method", method, "--smoother", kind, "--tolerance", "1e-6")
                    self.assert_holds(
                        found, converged=True, method=method, smoother=kind, rows=36, entries=156
                    )
                    true = norm(residual(a, b, self.columns("x.mtx")[0])) / norm(b)
                    self.assertLessEqual(true, 1e-6)
                    self.assertAlmostEqual(found["relative_residual"], true, delta=1e-13)
                    self.assertAlmostEqual(norm(self.columns("r.mtx")[0]) / norm(b), true, delta=1e-13)

    def test_every_generator_is_solved_for_ones(self):
        for source, rows in {
            "stencil7:9": 729,
            "stencil27:8": 512,
            "elastic:5": 375,
            "mesh:900": 900,
            "powerlaw:900": 900,
        }.items():
            found = self.json("solve", f"gen:{source}")
            self.assert_holds(found, rows=rows, converged=True, method="cg", tolerance=1e-8)
            self.assertLess(found["max_error"], 1e-5)
            self.assertGreater(found["solve_seconds"], 0)

    def test_it_starts_from_the_guess(self):
        given = ("solve", "gen:stencil7:8", "--output", "x.mtx")
        self.assertGreater(self.json(*given)["iterations"], 5)
        self.assertEqual(self.json(*given, "--x", "x.mtx")["iterations"], 0)

    def test_several_right_hand_sides_and_complex_ones(self):
        found = self.results("solve", self.matrix(P), "--rhs", self.vectors("b.mtx", [4, 5], [0, 0], [3j, 3]))
        for column, expected in zip(found, ([1, 2], [0, 0], [-1 + 2j, 2 - 1j])):
            self.assert_close(column, expected, 1e-7)
        self.assertEqual(len(found), 3)

    def test_a_short_restart_costs_iterations(self):
        given = ("solve", self.matrix(laplacian(6)), "--method", "gmres", "--smoother", "none")
        self.assertGreater(
            self.json(*given, "--restart", 2)["iterations"], 2 * self.json(*given)["iterations"]
        )


class Methods(Case):
    def test_the_method_is_picked_from_the_matrix_and_said(self):
        for rows, line in [
            (P, "cg, since the matrix is symmetric with a positive diagonal"),
            ([[2, 1j], [-1j, 2]], "cg, since the matrix is Hermitian with a positive diagonal"),
            ([[2, 1j], [1j, 2]], "gmres, since the matrix is not Hermitian"),
            ([[2, 1], [0.5, 2]], "gmres, since the matrix is not symmetric"),
            ([[-2, 1], [1, -2]], "cg, since the matrix is symmetric with a negative diagonal"),
            ([[2, 1], [1, -2]], "gmres, since the diagonal is not all positive or all negative"),
            ([[2, 0], [1, 2]], "gmres, since the matrix is not symmetric: it holds only its lower triangle"),
            (INDEFINITE, "gmres, since CG found the system not positive definite"),
        ]:
            with self.subTest(rows):
                self.assertIn(line, self.call("solve", self.matrix(rows), "--output", "x.mtx").stdout)
                self.assert_close(self.columns("x.mtx")[0], [1, 1], 1e-7)

    def test_cg_refuses_a_matrix_that_is_not_symmetric_but_for_its_rounding(self):
        message = "not symmetric, as CG needs: compare entries (2, 1) and (1, 2); try GMRES"
        self.refused(message, "solve", self.matrix([[1, 0], [9, 1]]), "--method", "cg")
        self.assertTrue(
            self.json("solve", self.matrix([[2, 0.333333], [1 / 3, 2]]), "--method", "cg")["converged"]
        )


class Verdicts(Case):
    def test_relaxation_diverges_soon(self):
        found = self.json("solve", self.matrix(INDEFINITE), "--method", "relax", status=1)
        self.assert_holds(found, converged=False, status="diverged")
        self.assertLess(found["iterations"], 50)

    def test_cg_breaks_down_and_points_to_gmres(self):
        printed = self.call("solve", self.matrix(INDEFINITE), "--method", "cg", status=1).stdout
        self.assertRegex(printed, "breakdown.*not positive definite.*GMRES")

    def test_an_unconverged_answer_replaces_no_file(self):
        given = ("solve", "gen:stencil7:8", "--output", "x.mtx", "--max-iterations")
        self.assert_holds(
            self.json(*given, 2, status=1), converged=False, status="iteration limit", iterations=2
        )
        first = self.columns("x.mtx")
        self.assertIn("x.mtx: left as it was", self.call(*given, 3, status=1).stderr)
        self.assertEqual(self.columns("x.mtx"), first)

    def test_what_cannot_be_solved_is_refused(self):
        self.refused("needs a square matrix, but this is 1 x 2", "solve", self.matrix([[1, 2]]))
        self.refused(
            "a.mtx: a solve needs finite values, but row 2, column 1",
            "solve",
            self.matrix([[1, 0], [inf, 1]]),
        )
        self.refused("try --smoother none", "solve", self.matrix([[0, 1], [1, 2]]))
        self.assert_close(self.result("solve", "a.mtx", "--smoother", "none"), [1, 1], 1e-7)
        for flag in ("--rhs", "--x"):
            self.refused(
                "v.mtx: a solve needs finite values, but row 2",
                "solve",
                self.matrix(P),
                flag,
                self.vectors("v.mtx", [1, inf]),
            )


class Progress(Case):
    def test_progress_shows_on_a_terminal_only_and_is_wiped(self):
        self.assertEqual(self.call("solve", "gen:stencil7:8").stderr, "")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        done = self.call("solve", "gen:stencil7:8", "--json", stderr=terminal)
        os.write(terminal, b"$")
        shown = b""
        while not shown.endswith(b"$"):
            shown += os.read(screen, 4096)
        self.assertRegex(shown.decode(), r"cg: iteration 1, residual \d.*\r +\r\$\Z")
        self.assertTrue(json.loads(done.stdout)["converged"])
