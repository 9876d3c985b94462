"""ksparse info and ksparse config."""

import json

from harness import Case, M, P

SYMMETRIES = ("symmetric", "hermitian", "skew_symmetric", "symmetric_pattern")


class Info(Case):
    def test_symmetry_is_taken_from_the_values(self):
        for rows, expected, words in [
            (P, "symmetric hermitian symmetric_pattern", "symmetric"),
            ([[2, 1], [1 + 1e-15, 2]], "symmetric hermitian symmetric_pattern", "symmetric"),
            ([[2, 1], [1 + 1e-9, 2]], "symmetric_pattern", "not symmetric, but its pattern is"),
            (M, "", "not symmetric, nor is its pattern"),
            ([[1, 0], [2, 3]], "", "not symmetric, nor is its pattern"),
            ([[0, -3], [3, 0]], "skew_symmetric symmetric_pattern", "skew-symmetric"),
            ([[2, 1 - 2j], [1 + 2j, 2]], "hermitian symmetric_pattern", "Hermitian"),
            ([[2, 1 + 2j], [1 + 2j, 2]], "symmetric symmetric_pattern", "complex symmetric, not Hermitian"),
            ([[1, 0, 0], [0, 1, 0]], "", "none: not square"),
        ]:
            with self.subTest(rows):
                found = self.json("info", self.matrix(rows))
                self.assertEqual([key for key in SYMMETRIES if found[key]], expected.split())
                self.assertIn(f"symmetry   {words}\n", self.call("info", "a.mtx").stdout)

    def test_a_matrix_that_the_smoother_refuses_is_described(self):
        entries = "1 1 5\n1 4 1\n2 2 -1\n2 1 3\n2 3 3\n3 3 0\n"
        found = self.json(
            "info", self.write("a.mtx", "%%MatrixMarket matrix coordinate real general\n4 4 6\n" + entries)
        )
        self.assert_holds(found, rows=4, cols=4, entries=6, bandwidth=3, scalar="real", finite=True)
        self.assertEqual(
            found["diagonal"], {"positive": 1, "other": 1, "zero": 1, "absent": 1, "dominant_rows": 1}
        )
        self.assertEqual(found["row_lengths"], {"min": 0, "mean": 1.5, "max": 3})

    def test_a_tall_matrix_has_no_smoother(self):
        self.assert_holds(self.json("info", self.matrix([[1], [2]])), rows=2, cols=1, smoother="none")

    def test_colours_and_storage_account_for_the_matrix(self):
        found = self.json("info", "gen:stencil7:12", "--smoother", "point")
        self.assert_holds(found, rows=12**3, entries=7 * 12**3 - 6 * 12**2, smoother="point", symmetric=True)
        self.assertIn(found["colours"], range(2, 8))
        forms = ("shared_offsets", "narrow_columns", "wide_columns", "long_rows")
        self.assertEqual(sum(found["plan_storage"][form] for form in forms), found["entries"])
        below = (found["entries"] - found["rows"]) // 2
        self.assertEqual(found["plan_storage"]["mirrored"], below)
        self.assert_holds(
            found["plan_storage"], kind="dia", reason="the matrix is symmetric and lies on 7 diagonals"
        )
        self.assertEqual(
            sum(found["smoother_storage"][form] for form in forms), found["entries"] - found["rows"]
        )

    def test_a_storage_can_be_asked_for_unless_it_does_not_fit(self):
        for storage in ("sell", "dia", "csr"):
            found = self.json("solve", "gen:stencil7:8", "--storage", storage)
            for key in ("plan_storage", "smoother_storage"):
                self.assert_holds(found[key], kind=storage, reason="it was asked for")
        self.assertIn(
            "sell, since the matrix has fewer than 1024 rows", self.call("info", "gen:stencil7:8").stdout
        )
        self.refused(
            "given dia, but the matrix lies on more than 127 diagonals",
            "spmv",
            "gen:mesh:2000",
            "--storage",
            "dia",
        )
        self.refused("--storage can only be csr", "spmv", "gen:mesh:2000", "--one-off", "--storage", "sell")

    def test_the_written_matrix_gives_the_same_product(self):
        self.assertLess(
            self.json("info", "gen:mesh:300", "--output", "mesh.mtx.gz")["row_lengths"]["mean"], 25
        )
        self.assertEqual(self.result("spmv", "mesh.mtx.gz"), self.result("spmv", "gen:mesh:300"))


class Config(Case):
    def test_the_bill_is_printed_and_written(self):
        bill = self.json("config", "--output", "bill.json")
        self.assertEqual(bill["format_version"], 1)
        self.assertEqual(json.loads(self.text("bill.json")), bill)
        self.assertIn(bill["build"]["compiler"], self.call("config").stdout)
        self.assertNotIn("kernels_options", self.call("config").stdout)
        self.assertIn("kernels_options", self.call("config", "--verbose").stdout)
