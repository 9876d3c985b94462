"""ksparse smooth against a sequential loop."""

import itertools

from harness import Case, P, laplacian, norm, residual, sweep

FORWARD = ("--smoother", "sequential", "--sweep", "forward")


class Smooth(Case):
    def on_p(self, *flags):
        return self.result("smooth", self.matrix(P), "--rhs", self.vectors("b.mtx", [4, 5]), *flags)

    def test_the_default_is_one_symmetric_sweep_from_zero(self):
        self.assertEqual(self.on_p("--smoother", "sequential"), [1.25, 1.5])
        self.assertEqual(self.result("smooth", "a.mtx", "--smoother", "sequential"), [1.125, 0.75])

    def test_the_options_reach_the_sweep(self):
        self.assertEqual(self.on_p(*FORWARD), [2, 1.5])
        self.assertEqual(self.on_p(*FORWARD, "--omega", 0.5), [1, 1])
        self.assertEqual(self.on_p(*FORWARD, "--diagonal", self.vectors("d.mtx", [4, 4])), [1, 1])
        self.assertEqual(self.on_p(*FORWARD, "--x", self.vectors("x.mtx", [0, 2])), [1, 2])
        self.assertEqual(self.on_p(*FORWARD, "--rows", self.vectors("rows.mtx", [2])), [0, 2.5])
        self.assertEqual(
            self.on_p("--sweep", "forward", "--colours", self.vectors("c.mtx", [7, 3])), [0.75, 2.5]
        )
        self.assertEqual(self.on_p("--smoother", "none", "--x", "x.mtx"), [0, 2])
        self.assert_close(self.on_p(*FORWARD, "--block-size", 2), [1, 2])

    def test_two_stage(self):
        staged = ("--smoother", "two-stage", "--sweep", "forward")
        self.assertEqual(self.on_p(*staged, "--inner-sweeps", 0), [2, 2.5])
        self.assertEqual(self.on_p(*staged), [2, 1.5])
        self.assertGreater(self.on_p(*staged, "--inner-damping", 0.5)[1], 1.5)

    def test_single_precision_rounds_only_the_entries(self):
        given = (
            "smooth",
            self.matrix([[1, 0], [1 + 2**-30, 1]]),
            "--rhs",
            self.vectors("b.mtx", [1, 2**-40]),
            *FORWARD,
        )
        self.assertEqual(self.result(*given), [1, 2**-40 - 1 - 2**-30])
        self.assertEqual(self.result(*given, "--precision", "single"), [1, 2**-40 - 1])

    def test_each_kind_equals_a_loop_in_the_order_that_it_writes(self):
        a = laplacian(7)
        b, guess = [1 + i % 5 for i in range(49)], [i % 3 for i in range(49)]
        given = (
            "smooth",
            self.matrix(a),
            "--rhs",
            self.vectors("b.mtx", b),
            "--x",
            self.vectors("x.mtx", guess),
        )
        for kind, direction in itertools.product(
            ("auto", "point", "cluster", "sequential"), ("forward", "backward", "symmetric")
        ):
            with self.subTest(kind=kind, direction=direction):
                flags = (
                    "--smoother",
                    kind,
                    "--sweep",
                    direction,
                    "--sweeps",
                    2,
                    "--omega",
                    1.2,
                    "--cluster-size",
                    5,
                )
                report = self.json(
                    *given, *flags, "--ordering", "o.mtx", "--residual", "r.mtx", "--output", "out.mtx"
                )
                order = [int(row) - 1 for row in self.columns("o.mtx")[0]]
                self.assertEqual(sorted(order), list(range(49)))
                passes = {"forward": order, "backward": order[::-1], "symmetric": order + order[::-1]}
                x = sweep(a, b, guess, passes[direction] * 2, 1.2)
                self.assert_close(self.columns("out.mtx")[0], x)
                self.assert_close(self.columns("r.mtx")[0], residual(a, b, x))
                self.assertAlmostEqual(report["relative_residual"], norm(residual(a, b, x)) / norm(b))

    def test_the_ordering_is_spelled_in_integers(self):
        self.call("smooth", "gen:stencil7:47", "--smoother", "sequential", "--ordering", "o.mtx")
        self.assertEqual(self.text("o.mtx").splitlines()[2:], [str(row + 1) for row in range(47**3)])

    def test_several_right_hand_sides(self):
        for count in (2, 3, 8, 17):
            b = self.vectors("b.mtx", *([[4, 5], [2, 1]] * 9)[:count])
            found = self.results("smooth", self.matrix(P), "--rhs", b, *FORWARD)
            self.assertEqual(found, ([[2, 1.5], [1, 0]] * 9)[:count])

    def test_a_ghost_column_is_read_and_never_written(self):
        given = (
            "smooth",
            self.matrix([[2, 1, 1], [1, 2, 0]]),
            "--rhs",
            self.vectors("b.mtx", [6, 5]),
            *FORWARD,
        )
        self.assertEqual(self.result(*given, "--x", self.vectors("x.mtx", [0, 0, 2])), [2, 1.5, 2])
        self.assertEqual(self.result(*given), [3, 1, 0])
        self.assert_close(self.result(*given, "--l1"), [2, 1.5, 0])

    def test_a_missing_diagonal_is_refused_skipped_or_replaced(self):
        vectors = ("--rhs", self.vectors("b.mtx", [1, 4]), "--x", self.vectors("x.mtx", [2, 0]))
        given = ("smooth", self.matrix([[0, 1], [1, 2]]), *vectors, *FORWARD)
        self.refused(
            "a.mtx: 1 row has a zero, absent or non-finite diagonal, and the first is row 1;", *given
        )
        self.refused(
            "2 rows have a diagonal that is not finite or at most 2", *given, "--diagonal-threshold", 2
        )
        self.assertEqual(self.result(*given, "--missing-diagonal", "skip"), [2, 1])
        self.assertEqual(
            self.result(*given, "--missing-diagonal", "replace", "--diagonal-threshold", 0.5), [4, 0]
        )

    def test_a_singular_block_is_named(self):
        self.refused("1 block has a singular", "smooth", self.matrix([[1, 2], [2, 4]]), "--block-size", 2)
