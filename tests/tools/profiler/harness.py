"""Runs ksparse-prof in a temporary folder, on the scripted program or on profiles written by the test."""

import json
import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROF, PLUGIN, SUBJECT = (os.environ[name] for name in ("PROF", "PLUGIN", "SUBJECT"))
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith(("KOKKOS_", "KSPARSE_PROF"))},
    "OMP_NUM_THREADS": "1",
    "OMP_PROC_BIND": "false",
    "ASAN_OPTIONS": "handle_segv=0",  # the faults are meant
}
BY_VARIABLE = {"KOKKOS_PROFILE_LIBRARY": PLUGIN, "KOKKOS_TOOLS_LIBS": PLUGIN}
AWKWARD_LABELS = [
    'say "hi", it\'s a\\b',
    "</script><img src=x onerror=\"document.title='run'\"> &amp;",
    "=SUM(A1:A2)",
    "Löser::格子[ü]",
    "{0} %s %n",
]

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def node(name, seconds, parent=None, kind="parallel_for", **more):
    timing = {"calls": 1, "seconds": seconds, "min_seconds": seconds, "max_seconds": seconds}
    work = {"bytes": 0, "flops": 0, "work_seconds": 0}
    return {"name": name, "kind": kind, "parent": parent, "thread": 0, "open": False} | timing | work | more


def process(nodes, **more):
    ending = {"ended": "finalize", "extra_pops": 0, "too_deep_regions": 0}
    facts = {"program": "app", "rank": None, "seconds": 10, "fenced": True, "configuration": {}}
    return facts | ending | {"peak_bytes": {}, "nodes": nodes} | more


def rows(profile):
    """Kokkos' own rows vary with its version, and are left out."""
    return {row["name"]: row for row in profile["rows"] if not row["name"].startswith("Kokkos::")}


def words(text, start):
    """The words that follow `start` on the first line that begins with it."""
    line = next(line.strip() for line in text.splitlines() if line.strip().startswith(start))
    return line[len(start) :].split()


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, *command, status=0, **variables):
        done = subprocess.run(
            command,
            check=False,
            cwd=self.folder,
            env=ENVIRONMENT | variables,
            capture_output=True,
            encoding="utf-8",
            timeout=900,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def prof(self, *arguments, **options):
        return self.call(PROF, *arguments, **options)

    def load(self, name):
        return json.loads((self.folder / name).read_text(encoding="utf-8"))

    def record(self, *steps, flags=(), **options):
        """Profiles the steps into p.json. The report is left in self.printed."""
        self.printed = self.prof("run", "--output", "p.json", *flags, "--", SUBJECT, *steps, **options).stderr
        return self.load("p.json")

    def write(self, name, *processes):
        profile = {"format": "ksparse-profile", "version": 1, "processes": processes}
        (self.folder / name).write_text(json.dumps(profile))
        return name

    def report(self, form, *arguments):
        return self.prof("report", "--format", form, *arguments).stdout

    def summary(self, *arguments):
        return json.loads(self.report("json", *arguments))

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())
