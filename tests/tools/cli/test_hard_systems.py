"""ksparse solve on systems that are badly scaled, singular, or not quite what CG wants."""

from harness import Case, P, norm, residual


def tridiagonal(order, sign=1):
    return {
        (i, j): sign * (2 if i == j else -1)
        for i in range(order)
        for j in (i - 1, i, i + 1)
        if 0 <= j < order
    }


def neumann(order):
    return tridiagonal(order) | {(0, 0): 1, (order - 1, order - 1): 1}


def ramp(order):
    return [i / (order - 1) for i in range(order)]


class Systems(Case):
    def system(self, entries, *b):
        order = 1 + max(entries)[0]
        lines = ["%%MatrixMarket matrix coordinate real general", f"{order} {order} {len(entries)}"]
        lines += [f"{i + 1} {j + 1} {value!r}" for (i, j), value in entries.items()]
        rhs = ("--rhs", self.vectors("b.mtx", *b)) if b else ()
        return "solve", self.write("a.mtx", "\n".join(lines)), *rhs


class Scaling(Systems):
    def test_penalty_rows_give_the_line(self):
        for p in (1e9, 1e30):
            given = self.system(tridiagonal(21) | {(0, 0): 2 + p, (20, 20): 2 + p}, [0] * 20 + [p])
            for flags in ("", "--smoother none", "--method gmres", "--norm scaled", "--norm preconditioned"):
                with self.subTest(p=p, flags=flags):
                    self.assert_close(self.result(*given, *flags.split()), ramp(21), 1e-6)
            self.assert_holds(self.json(*given, "--norm", "residual"), iterations=1, norm="residual")

    def test_an_absolute_tolerance_ends_the_solve_sooner(self):
        given = self.system(tridiagonal(100), [1] * 100)
        found = self.json(*given, "--absolute-tolerance", 1e-2)
        self.assertEqual(found["iterations"], self.json(*given, "--tolerance", 1e-3)["iterations"])
        self.assertLess(found["iterations"], self.json(*given)["iterations"])

    def test_a_negligible_diagonal_entry_does_not_hold_a_solve_back(self):
        a = self.matrix([[3, 1, 0.7], [1, 2, 0.3], [0.7, 0.3, -1e-30]])
        given = ("solve", a, "--rhs", self.vectors("b.mtx", [1, 2, 0]), "--smoother", "none")
        self.assertTrue(self.json(*given)["converged"])

    def test_an_answer_that_overflows_fails(self):
        found = self.json(*self.system({(0, 0): 1e-200}, [1e200]), status=1)
        self.assert_holds(found, cause="out of range", relative_residual=1)


class AutomaticMethod(Systems):
    def test_unit_rows_get_cg(self):
        for sign, unit in [(1, 1), (-1, 1), (-1, -1)]:
            a = {(i, j): value for (i, j), value in tridiagonal(1500, sign).items() if 0 < i < 1499}
            given = self.system(a | {(0, 0): unit, (1499, 1499): unit}, [0] * 1499 + [unit])
            found = self.json(*given, "--output", "x.mtx", "--max-iterations", 2000)
            self.assertIn("symmetric but for its unit rows", found["method_reason"])
            self.assert_close(self.columns("x.mtx")[0], ramp(1500), 1e-6)

    def test_solving_unit_rows_first_leaves_no_x_worse_than_the_guess(self):
        a = self.matrix([[1, 0, 0], [-1e6, 2e6, -1e6], [0, -1e6, 2e6]])
        given = ("solve", a, "--rhs", self.vectors("b.mtx", [1, 0, 0]), "--max-iterations", 0)
        self.assertEqual(self.json(*given, status=1)["relative_residual"], 1)

    def test_negative_definite_and_nearly_symmetric_matrices_get_cg(self):
        for a, reason in [
            (tridiagonal(1500, -1), "symmetric with a negative diagonal"),
            (tridiagonal(1500) | {(700, 701): -1 + 1e-9}, "nearly symmetric"),
        ]:
            for flags in ((), ("--smoother", "none")):
                found = self.json(*self.system(a), *flags)
                self.assert_holds(found, method="cg", converged=True)
                self.assertIn(reason, found["method_reason"])
                self.assertLess(found["max_error"], 1e-4)

    def test_an_indefinite_system_that_defeats_gmres_gets_minres(self):
        a = tridiagonal(200) | {(i, i): 1.9 for i in range(200)}
        found = self.json(*self.system(a), "--restart", 5, "--max-iterations", 500)
        self.assert_holds(found, method="minres", converged=True)

    def test_minres_solves_a_system_with_a_zero_block(self):
        a = [[4, -1, 0, 1, 0], [-1, 4, -1, -1, 1], [0, -1, 4, 0, -1], [1, -1, 0, 0, 0], [0, 1, -1, 0, 0]]
        self.refused("--method minres", "solve", self.matrix(a))
        for kind in ("auto", "none"):
            self.assert_close(
                self.result("solve", "a.mtx", "--method", "minres", "--smoother", kind), [1] * 5, 1e-7
            )
        self.refused("as MINRES needs", "solve", self.matrix([[2, 1], [0.5, 2]]), "--method", "minres")


class Preconditioner(Systems):
    def test_dilu_is_exact_on_a_chain_in_natural_order(self):
        found = self.json(*self.system(tridiagonal(100)), "--dilu", "--smoother", "sequential")
        self.assert_holds(found, iterations=1, converged=True)


class Singular(Systems):
    def test_the_advice_for_an_inconsistent_system_works(self):
        given = self.system(neumann(8), [1, 0, 0, 0, 0, 0, 0, 0])
        found = self.json(*given, status=1)
        self.assertIn("seems singular", found["message"])
        self.assertLessEqual(found["relative_residual"], 1)
        self.assertEqual(found["advice"], "--null-space constant")
        for null_space in ("constant", self.vectors("n.mtx", [3] * 8)):
            found = self.json(*given, "--null-space", null_space, "--output", "x.mtx")
            self.assertAlmostEqual(found["null_space_residual"], 8**-0.5)
            rows = [[neumann(8).get((i, j), 0) for j in range(8)] for i in range(8)]
            self.assertLess(norm(residual(rows, [7 / 8] + [-1 / 8] * 7, self.columns("x.mtx")[0])), 1e-8)

    def test_a_consistent_column_is_solved_beside_one_that_is_not(self):
        found = self.json(*self.system(neumann(8), [1, 0, 0, 0, 0, 0, 0, -1], [1] * 8), status=1)
        self.assertEqual([status == "converged" for status in found["column_statuses"]], [True, False])

    def test_the_default_b_is_refused_where_it_is_zero(self):
        self.refused("the default b, A times ones, is zero; give --rhs", *self.system(neumann(5)))

    def test_a_wrong_null_space_is_refused(self):
        message = "--null-space constant: expected vectors that the matrix maps to zero"
        self.refused(message, "solve", self.matrix(P), "--null-space", "constant")


class Notes(Case):
    def test_info_names_the_pitfalls(self):
        for rows, note, key in [
            ([[1, -1], [-1, 1]], "every row sums to zero", "rows_sum_to_zero"),
            ([[2, 0], [1, 2]], "only the lower triangle is stored", "one_triangle"),
            ([[1e30, 1], [1, 1]], "the diagonal spans 30 orders of magnitude", None),
        ]:
            self.assertIn(note, self.call("info", self.matrix(rows)).stdout)
            found = self.json("info", "a.mtx")
            for name in ("rows_sum_to_zero", "one_triangle"):
                self.assertEqual(found[name], name == key)
        self.assertNotIn("note", self.call("info", self.matrix(P)).stdout)
