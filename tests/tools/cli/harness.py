"""Runs ksparse in a temporary folder, on files that the test writes."""

import json
import os
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

KSPARSE = os.environ["KSPARSE"]
# Unbound threads make Kokkos warn, which must not reach standard output.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("KOKKOS_", "OMP_"))}
ENVIRONMENT |= {"OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "passive"}

M = [[1, 2], [0, 3]]
P = [[2, 1], [1, 2]]


def spell(values):
    """The field, and each value as a file holds it."""
    if any(isinstance(value, complex) for value in values):
        return "complex", [f"{value.real!r} {value.imag!r}" for value in values]
    return "real", [repr(value) for value in values]


def laplacian(side):
    points = [(x, y) for x in range(side) for y in range(side)]
    return [[{0: 4, 1: -1}.get(abs(x - u) + abs(y - v), 0) for u, v in points] for x, y in points]


def sweep(a, b, x, order, omega=1):
    """Gauss-Seidel as a plain loop."""
    x = list(x)
    for i in order:
        x[i] += omega * (b[i] - sum(value * x[j] for j, value in enumerate(a[i]))) / a[i][i]
    return x


def residual(a, b, x):
    return [b[i] - sum(value * x[j] for j, value in enumerate(row)) for i, row in enumerate(a)]


def norm(vector):
    return sum(abs(value) ** 2 for value in vector) ** 0.5


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return name

    def text(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def matrix(self, rows, name="a.mtx"):
        places = [(i, j) for i, row in enumerate(rows) for j, value in enumerate(row) if value != 0]
        field, values = spell([rows[i][j] for i, j in places])
        lines = [
            f"%%MatrixMarket matrix coordinate {field} general",
            f"{len(rows)} {len(rows[0])} {len(places)}",
        ]
        lines += [f"{i + 1} {j + 1} {value}" for (i, j), value in zip(places, values)]
        return self.write(name, "\n".join(lines) + "\n")

    def vectors(self, name, *columns):
        field, values = spell([value for column in columns for value in column])
        lines = [f"%%MatrixMarket matrix array {field} general", f"{len(columns[0])} {len(columns)}", *values]
        return self.write(name, "\n".join(lines) + "\n")

    def columns(self, name):
        _, size, *lines = self.text(name).splitlines()
        rows, count = map(int, size.split())
        values = [complex(*map(float, line.split())) if " " in line else float(line) for line in lines]
        self.assertEqual(len(values), rows * count)
        return [values[j * rows : (j + 1) * rows] for j in range(count)]

    def call(self, *arguments, status=0, program=KSPARSE, **streams):
        done = subprocess.run(
            [program, *map(str, arguments)],
            check=False,
            cwd=self.folder,
            env=ENVIRONMENT,
            encoding="utf-8",
            timeout=300,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams,
        )
        if status is not None:
            self.assertEqual(done.returncode, status, f"{done.stdout}{done.stderr}")
        return done

    def start(self, *arguments):
        """A running ksparse, on which Ctrl-C acts even if the tests run in the background."""
        self.addCleanup(
            signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler)
        )
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        return subprocess.Popen([KSPARSE, *map(str, arguments)], cwd=self.folder, env=ENVIRONMENT, **streams)

    def json(self, *arguments, **options):
        return json.loads(self.call(*arguments, "--json", **options).stdout)

    def results(self, *arguments):
        """The columns that the command writes."""
        self.call(*arguments, "--output", "out.mtx")
        return self.columns("out.mtx")

    def result(self, *arguments):
        (column,) = self.results(*arguments)
        return column

    def refused(self, message, *arguments, may_follow=""):
        """The run ends with one line that holds `message`, and leaves --output as it was."""
        self.write("kept.mtx", "kept")
        done = self.call(*arguments, *(() if "--output" in arguments else ("--output", "kept.mtx")), status=2)
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr.removeprefix(may_follow), r"\Aksparse: .*\n\Z")
        self.assertNotRegex(done.stderr, r": ksparse:|: options\.")
        self.assertIn(message, done.stderr)
        self.assertEqual(self.text("kept.mtx"), "kept")

    def assert_close(self, found, expected, tolerance=1e-12):
        self.assertEqual(len(found), len(expected))
        self.assertLessEqual(
            norm([f - e for f, e in zip(found, expected)]), tolerance * norm(expected), found
        )

    def assert_holds(self, found, **expected):
        self.assertEqual({key: found[key] for key in expected}, expected)
