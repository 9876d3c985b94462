"""The examples of the README and the manual.

A `cpp` block must stand in a program of this folder, and those are compiled and run. The commands of `sh` and
`console` blocks are run in order, page by page. A `<!-- not run: WHY -->` line before a block leaves it out.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE, BUILD = Path(os.environ["SOURCE"]), Path(os.environ["BUILD"])
MATRICES = SOURCE / "../shared/matrices/real"
ENVIRONMENT = os.environ | {"PATH": f"{BUILD / 'bin'}{os.pathsep}{os.environ['PATH']}"}
# Their commands build, need MPI or take minutes, and are left to the tests beside their subjects.
ELSEWHERE = {"architecture", "building", "lint", "performance", "petsc"}
PAGES = [SOURCE / "README.md", *(page for page in SOURCE.glob("docs/*.md") if page.stem not in ELSEWHERE)]


def blocks(page, *languages):
    pattern = r"^(<!-- not run: .*-->\n)?```(\w*)\n((?s:.*?))^```"
    found = re.findall(pattern, page.read_text(encoding="utf-8"), re.MULTILINE)
    return [(language, text) for skipped, language, text in found if language in languages and not skipped]


def commands(page):
    """Each command, with the lines that the page shows as its output."""
    for language, text in blocks(page, "sh", "console"):
        if language == "sh":
            yield from ((line, []) for line in text.splitlines() if line)
        else:
            for command, *shown in map(str.splitlines, re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]):
                yield command, [line for line in shown if line.strip() not in ("", "...")]


def squeezed(text):
    return " ".join(text.split())


class Manual(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def shell(self, command):
        return subprocess.run(
            ["bash", "-c", command],
            check=False,
            cwd=self.folder,
            env=ENVIRONMENT,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
        )

    def run_page(self, page):
        (self.folder / "app").symlink_to(BUILD / "bin/example_solve")
        shutil.copy(SOURCE / "tests/examples/unlabelled.cpp", self.folder)
        for command, shown in commands(page):
            with self.subTest(command):
                if command.startswith("label-lint") and not (BUILD / "bin/label-lint").exists():
                    self.skipTest("label-lint was not built")
                done = self.shell(command)
                statuses = re.search(r"# exits with (\d(?: or \d)?)", command)
                self.assertIn(str(done.returncode), statuses[1].split() if statuses else ["0"], done.stdout)
                # Figures and choices vary with the machine, so a line is known by its start.
                for line in shown:
                    self.assertIn(re.split(r"[\s\[]", line.strip())[0], done.stdout)

    def test_the_tutorial_runs(self):
        if not MATRICES.is_dir():
            self.skipTest(f"the public matrices are not in {MATRICES}")
        for name in ("bcsstk16.mtx", "jpwh_991.mtx", "west0479.mtx"):
            shutil.copy(MATRICES / name, self.folder)
        self.run_page(SOURCE / "docs/tutorial.md")

    def test_the_other_pages_run(self):
        for page in PAGES:
            if page.stem != "tutorial":
                self.setUp()
                self.run_page(page)
        self.assertGreater(sum(len(list(commands(page))) for page in PAGES), 20)

    def test_the_quoted_code_stands_in_a_program(self):
        programs = squeezed("".join(path.read_text() for path in (SOURCE / "tests/examples").glob("*.?pp")))
        quoted = [text for page in PAGES for _, text in blocks(page, "cpp")]
        self.assertEqual([text for text in quoted if squeezed(text) not in programs], [])
        self.assertGreater(len(quoted), 10)

    def test_the_application_solves_a_file(self):
        done = self.shell("ksparse info gen:stencil7:6 --output a.mtx >/dev/null && example_solve a.mtx")
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertIn("converged after", done.stdout)

    def test_the_announced_work_reaches_the_profile(self):
        self.assertEqual(self.shell("ksparse-prof run --output p.json -- example_axpy").returncode, 0)
        rows = json.loads((self.folder / "p.json").read_text())["rows"]
        self.assertEqual(
            [(row["bytes"], row["flops"]) for row in rows if row["name"].endswith("axpy")], [(24e5, 2e5)]
        )

    def test_links_lead_to_files_and_the_readme_lists_every_page(self):
        pages = sorted((SOURCE / "docs").glob("*.md"))
        for page in [PAGES[0], *pages]:
            prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))
            links = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", prose)
            self.assertEqual([link for link in links if not (page.parent / link).exists()], [], page.name)
        readme = PAGES[0].read_text(encoding="utf-8")
        self.assertEqual([page.name for page in pages if f"(docs/{page.name})" not in readme], [])
