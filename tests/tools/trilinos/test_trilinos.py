"""The adapters against Tpetra, Ifpack2 and MueLu. On four ranks, one has no rows."""

import json
import os
import re
import runpy
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
launch = runpy.run_path(str(HERE.parent / "petsc/harness.py"))["launch"]


class Trilinos(unittest.TestCase):
    def test_the_adapters_agree_with_trilinos_own(self):
        for ranks in (1, 2, 4):
            with self.subTest(ranks=ranks):
                done = launch(ranks, os.environ["PROGRAM"], OMP_NUM_THREADS="1")
                self.assertEqual(done.returncode, 0, done.stdout)
                self.assertRegex(done.stdout, r"[1-9] checks passed")

    @unittest.skipUnless("PROF" in os.environ, "ksparse-prof is not built")
    def test_a_profile_of_muelu_shows_each_level(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "profile.json")
            before = [os.environ["PROF"], "run", "--output", path, "--"]
            done = launch(2, os.environ["PROGRAM"], "--time", 20, before=before, OMP_NUM_THREADS="1")
            self.assertEqual(done.returncode, 0, done.stdout)
            rows = json.loads(path.read_text())["rows"]
        levels = {
            row.get("object") for row in rows if row["name"] == "KokkosSparse::gauss_seidel::apply[ETI]"
        }
        self.assertLessEqual({"level_0", "level_1"}, levels)

    def test_the_manual_quotes_these_checks(self):
        lines = {line.strip() for path in HERE.glob("*.hpp") for line in path.read_text().splitlines()}
        page = (HERE.parents[2] / "docs/trilinos.md").read_text()
        quoted = "".join(re.findall(r"^```cpp\n(.*?)^```", page, re.DOTALL | re.MULTILINE)).splitlines()
        self.assertGreater(len(quoted), 5)
        self.assertEqual([line for line in quoted if line.strip() not in lines], [])
