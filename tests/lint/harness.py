"""Runs label-lint on files in a temporary folder, and compares findings with the marks in the files."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
SETTINGS = dict(
    line.split("=", 1) for line in Path(os.environ["LABEL_LINT_TEST_SETTINGS"]).read_text().splitlines()
)
# Kokkos' targets also list /usr/include, and -isystem on that breaks the standard library.
INCLUDES = [
    Path(folder)
    for folder in dict.fromkeys(SETTINGS["includes"].split(";"))
    if folder and folder != "/usr/include"
]
KOKKOS_3 = SETTINGS["version"].startswith("3.")
LANGUAGE = ["-std=c++17", *(["-fopenmp"] if "OPENMP" in SETTINGS["devices"].upper() else [])]
KOKKOS = LANGUAGE + [f"-isystem{folder}" for folder in INCLUDES]
# Declares the forms that Kokkos 3.4 lacks, and parses in no time.
STAND_IN = ["-std=c++17", f"-isystem{HERE / 'stand_in'}"]

UNLABELLED = "#include <Kokkos_Core.hpp>\nvoid work() {\n  Kokkos::parallel_for(4, [](int) {});\n}\n"
LABELLED = UNLABELLED.replace("(4,", '("App::work", 4,')


def places(entries):
    return sorted((Path(entry["file"]).name, entry["line"], entry["rule"]) for entry in entries)


def marks(folder, kind):
    """`// KIND: rule` marks its own line, and `// KIND below: rule` the next one."""
    found = []
    for path in folder.rglob("*pp"):
        for number, line in enumerate(path.read_text().splitlines(), 1):
            for below, rule in re.findall(rf"\b{kind}( below)?: ([a-z-]+)", line):
                found.append((path.name, number + bool(below), rule))
    return sorted(found)


class LintTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="label lint ")).resolve()
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def copy(self, case):
        source = HERE / "cases" / case
        if source.is_dir():
            shutil.copytree(source, self.folder, dirs_exist_ok=True)
        else:
            shutil.copy(source, self.folder)

    def database(self, build, commands):
        entries = [
            {"directory": str(self.folder), "file": file, "arguments": words} for file, words in commands
        ]
        self.write(f"{build}/compile_commands.json", json.dumps(entries))

    def git(self, *arguments):
        return self.execute(
            "git", "-c", "user.name=test", "-c", "user.email=test@localhost", *arguments
        ).stdout

    def commit(self):
        self.git("init", "-q")
        self.git("add", "-A")
        self.git("commit", "-q", "-m", "all")

    def build(self, *sources):
        """A compile database in build/, which git ignores."""
        self.write(".gitignore", "build\n")
        self.database("build", [(name, ["g++", *STAND_IN, name]) for name in sources])

    def execute(self, *command, status=0, **options):
        result = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, errors="replace", check=False, **options
        )
        self.assertEqual(result.returncode, status, result.stdout[-4000:] + result.stderr[-4000:])
        return result

    def lint(self, *arguments, status, flags=STAND_IN):
        return self.execute(
            SETTINGS["program"], *arguments, *(["--", *flags] if flags else []), status=status
        )

    def report(self, *arguments, status=1, flags=STAND_IN):
        return json.loads(self.lint("--format=json", *arguments, status=status, flags=flags).stdout)

    def assert_as_marked(self, *arguments, flags=KOKKOS):
        report = self.report(*arguments, flags=flags)
        self.assertEqual(places(report["findings"]), marks(self.folder, "finding"))
        self.assertEqual(places(report["undecided"]), marks(self.folder, "undecided"))
        return report
