"""The wheel in an empty virtual environment, and the hook and the Action that use it."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import HERE, KOKKOS, LABELLED, UNLABELLED, LintTest

ROOT = HERE.parents[1]


class Wheel(LintTest):
    @classmethod
    def setUpClass(cls):
        cls.place = Path(tempfile.mkdtemp(prefix="wheel"))
        cls.addClassCleanup(shutil.rmtree, cls.place)
        cls.programs = cls.place / "empty/bin"
        for name in ("empty", "tools"):
            subprocess.run([sys.executable, "-m", "venv", cls.place / name], check=True)
        pip = [cls.place / "tools/bin/pip", "--quiet"]
        subprocess.run([*pip, "wheel", "--wheel-dir", cls.place, ROOT / "lint"], check=True)
        subprocess.run([*pip, "install", "pre-commit"], check=True)
        (cls.wheel,) = cls.place.glob("*.whl")
        subprocess.run([cls.programs / "pip", "--quiet", "install", "--no-index", cls.wheel], check=True)

    def test_it_links_no_llvm_and_reads_its_own_built_in_headers(self):
        program = self.programs / "label-lint"
        self.assertNotRegex(self.execute("ldd", program).stdout, r"(?i)llvm|clang|z3|zstd|stdc\+\+")
        self.write("a.cpp", UNLABELLED)
        printed = self.execute(program, "--cache=cache", "a.cpp", "--", *KOKKOS, status=1, env={}).stdout
        self.assertIn("a.cpp:3:11: warning: Kokkos::parallel_for has no label", printed)
        # A cache entry names every file that was read.
        (entry,) = (self.folder / "cache").glob("[0-9a-f]*")
        self.assertRegex(entry.read_bytes(), rb"/empty/share/label-lint/clang/\d+/include/stddef\.h")
        self.assertNotIn(b"/llvm-", entry.read_bytes())

    def test_the_hook_stops_a_commit_with_an_unlabelled_launch(self):
        project, self.folder = self.folder / "project", self.folder / "hooks"
        self.write(".pre-commit-hooks.yaml", (ROOT / ".pre-commit-hooks.yaml").read_text())
        self.commit()
        hooks, self.folder = self.folder, project
        path = f"{self.programs}{os.pathsep}{os.environ['PATH']}"
        environment = os.environ | {"PATH": path, "PRE_COMMIT_HOME": str(self.place / "home")}
        self.write("a.cpp", "")
        self.build("a.cpp")
        self.commit()
        for text, status in ((LABELLED, 0), (UNLABELLED, 1)):
            self.write("a.cpp", text)
            self.git("add", "-A")
            hook = [self.place / "tools/bin/pre-commit", "try-repo", hooks, "label-lint"]
            printed = self.execute(*hook, status=status, env=environment).stdout
            self.assertIn("kokkos-missing-label" if status else "Passed", printed)

    def test_the_action_annotates_what_a_change_touches(self):
        self.write("old.cpp", UNLABELLED)
        self.build("old.cpp", "new.cpp")
        self.commit()
        self.write("new.cpp", UNLABELLED)
        inputs = {
            "BUILD_DIR": "build",
            "WHEEL": str(self.wheel),
            "CHANGED_SINCE": "HEAD",
            "OPTIONS": "-j 1\n-v",
        }
        environment = os.environ | inputs | {"RUNNER_TEMP": str(self.place / "runner")}
        (line,) = self.execute("bash", ROOT / "lint/action.sh", status=1, env=environment).stdout.splitlines()
        self.assertTrue(line.startswith("::error file=new.cpp,line=3,"), line)
