"""ksparse spmv, planned and one-off."""

import itertools
from math import isnan, nan

from harness import Case, M


class Planned(Case):
    flags = ()

    def product(self, *arguments):
        return self.result("spmv", *arguments, *self.flags)

    def test_a_zero_beta_leaves_y_unread(self):
        given = (self.matrix(M), "--y", self.vectors("y.mtx", [nan, nan]))
        self.assertEqual(self.product(*given), [3, 3])
        self.assertEqual(self.product(*given, "--mode", "T"), [1, 5])

    def test_alpha_and_beta(self):
        given = (self.matrix(M), "--y", self.vectors("y.mtx", [1, 2]))
        for alpha, beta in itertools.product((0, 1, -1, 2.5), repeat=2):
            found = self.product(*given, "--alpha", alpha, "--beta", beta)
            self.assertEqual(found, [3 * alpha + beta, 3 * alpha + 2 * beta])

    def test_the_four_modes(self):
        for mode, expected in {"N": [2 + 1j], "C": [2 - 1j], "T": [1j, 2], "H": [-1j, 2]}.items():
            self.assertEqual(self.product(self.matrix([[1j, 2]]), "--mode", mode), expected)

    def test_any_complex_operand_makes_the_product_complex(self):
        self.assertEqual(self.product(self.matrix(M), "--x", self.vectors("x.mtx", [1, 1j])), [1 + 2j, 3j])
        for word, value in {"1-2i": 1 - 2j, "-2i": -2j, "25e-2+5e-1i": 0.25 + 0.5j, "5e-1i": 0.5j}.items():
            self.assertEqual(self.product("a.mtx", "--alpha", word), [3 * value] * 2)

    def test_matrices_without_entries(self):
        for size, y, expected in [
            ("0 0", [], []),
            ("0 4", [], []),
            ("2 0", [1, 2], [3, 6]),
            ("2 2", [1, 2], [3, 6]),
        ]:
            self.write("a.mtx", f"%%MatrixMarket matrix coordinate real general\n{size} 0\n")
            self.assertEqual(self.product("a.mtx", "--y", self.vectors("y.mtx", y), "--beta", 3), expected)

    def test_a_nan_reaches_only_the_rows_that_store_its_column(self):
        first, second = self.product(self.matrix(M), "--x", self.vectors("x.mtx", [nan, 1]))
        self.assertTrue(isnan(first))
        self.assertEqual(second, 3)
        self.assertIsNone(self.json("spmv", "a.mtx", "--x", "x.mtx", *self.flags)["norm"])

    def test_several_columns(self):
        given = ("spmv", self.matrix(M), "--x", self.vectors("x.mtx", [1, 1], [1, 0], [0, 2]), *self.flags)
        self.assertEqual(self.results(*given), [[3, 3], [1, 0], [4, 6]])
        self.assertAlmostEqual(self.json(*given)["norm"], 71**0.5)

    def test_the_output_is_exact_and_the_norm_stays_in_range(self):
        x = [0.1 + 0.2, 1e300 / 3]
        self.assertEqual(self.product(self.matrix([[1, 0], [0, 1]]), "--x", self.vectors("x.mtx", x)), x)
        self.assertAlmostEqual(self.json("spmv", "a.mtx", "--x", "x.mtx", *self.flags)["norm"] / x[1], 1)


class OneOff(Planned):
    flags = ("--one-off",)


class Vendors(Case):
    def test_a_vendor_runs_if_it_was_built_and_is_refused_if_not(self):
        bill = self.json("config")
        for backend, spaces in {"cusparse": ["Cuda"], "mkl": ["OpenMP", "Serial"]}.items():
            given = ("spmv", self.matrix(M), "--backend", backend)
            if (
                backend in bill["build"]["vendor_paths"].lower()
                and bill["kokkos"]["execution_space"] in spaces
            ):
                self.assertEqual(self.result(*given), [3, 3])
            else:
                self.refused("backend", *given)
