"""The pictures, read back as XML."""

import random
import re
from xml.etree import ElementTree

from harness import Case, P, laplacian


def cells(panel, attribute="stroke"):
    """The colour, or another attribute, of each marked cell, by row and column."""
    marked = {}
    for path in panel:
        row, column = int(re.match(r"M0 (\d+)", path.get("d"))[1]), 0
        for gap, run in re.findall(r"m(\d+) 0h(\d+)", path.get("d")):
            column += int(gap) + int(run)
            marked |= {(row, j): path.get(attribute) for j in range(column - int(run), column)}
    return marked


class Plots(Case):
    def plot(self, *arguments, status=0):
        self.call(*arguments, "--plot", "p.svg", status=status)
        self.assertLess((self.folder / "p.svg").stat().st_size, 1e6)
        self.assertNotRegex(self.text("p.svg"), r"\b(nan|inf)\b")
        return ElementTree.parse(self.folder / "p.svg").getroot()

    def curve(self, *arguments, **options):
        points = self.plot("solve", *arguments, **options).find("{*}polyline").get("points")
        return [tuple(map(float, point.split(","))) for point in points.split()]

    def test_the_pattern_is_drawn_as_given_and_in_sweep_order(self):
        a = laplacian(5)
        a[0][24] = 1
        picture = self.plot("info", self.matrix(a), "--smoother", "point", "--ordering", "o.mtx")
        given, ordered = map(cells, picture.findall("{*}g"))
        order = [int(row) - 1 for row in self.columns("o.mtx")[0]]
        self.assertEqual(set(given), {(i, j) for i in range(25) for j in range(25) if a[i][j]})
        self.assertEqual({(order[i], order[j]) for i, j in ordered}, set(given))
        self.assertTrue(all(ordered[i, i] != ordered[j, j] for i, j in ordered if i != j))

    def test_the_worst_pattern_stays_under_a_megabyte(self):
        board = self.matrix([[(i + j + 1) % 2 for j in range(360)] for i in range(360)])
        picture = self.plot("info", board, "--smoother", "two-stage")
        self.assertEqual([len(cells(panel)) for panel in picture.findall("{*}g")], [360 * 180] * 2)

    def test_a_large_matrix_is_folded_and_an_empty_one_is_drawn(self):
        given = cells(self.plot("info", "gen:powerlaw:20000").find("{*}g"))
        self.assertEqual(max(given), (359, 359))
        self.write("a.mtx", "%%MatrixMarket matrix coordinate real general\n0 0 0\n")
        self.assertEqual(cells(self.plot("info", "a.mtx").find("{*}g")), {})

    def test_cells_are_shaded_by_density(self):
        # A mesh in no order has entries in every cell, and far more on the diagonal.
        draw = random.Random(1).randrange
        lines = (f"{i} {j} 1\n" for i in range(1, 30001) for j in (i, *(1 + draw(30000) for _ in range(10))))
        shades = cells(self.plot("info", self.write("a.txt", "".join(lines))).find("{*}g"), "stroke-opacity")
        self.assertEqual({shade for (i, j), shade in shades.items() if i == j}, {"1"})
        others = [float(shade) for (i, j), shade in shades.items() if i != j]
        self.assertGreater(len(others), 30000)
        self.assertLess(sum(others) / len(others), 0.4)

    def test_a_name_stays_text(self):
        name = self.matrix(P, "<b>&é{}\udcff.mtx")
        for command in ("info", "solve"):
            self.assertEqual(self.plot(command, name).find("{*}title").text, "<b>&é{}\ufffd.mtx")

    def test_the_curve_has_a_point_for_each_iteration_and_falls(self):
        points = self.curve("gen:stencil7:8")
        self.assertEqual(len(points), self.json("solve", "gen:stencil7:8")["iterations"] + 1)
        self.assertGreater(points[-1][1], points[0][1] + 200)

    def test_a_long_history_is_thinned(self):
        slow = self.matrix([[1, 0.99999], [0.99999, 1]])
        given = (slow, "--rhs", self.vectors("b.mtx", [1, -1]), "--method", "relax", "--max-iterations", 3000)
        self.assertIn(len(self.curve(*given, status=1)), range(500, 1300))

    def test_a_solve_that_diverges_or_is_exact_is_drawn(self):
        rising = self.curve(self.matrix([[1, 3], [3, 1]]), "--method", "relax", status=1)
        self.assertLess(rising[-1][1], rising[0][1])
        self.assertEqual(len(self.curve(self.matrix([[2]]), "--tolerance", 0)), 2)
