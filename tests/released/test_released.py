"""program.cpp was written against release 1.0, whose tools wrote profile.json and baseline.json for it."""

import json
import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
# Regions, and the labels of products, sweeps and solvers.
PROMISED = re.compile(
    r"KokkosSparse::(.*\[(no)?ETI\]|spmv::(sliced|csr)\[.*|gauss_seidel::(PSGS|permute|residual).*|solve::.*)"
)


def run(*command, **options):
    return subprocess.run(command, check=False, capture_output=True, text=True, cwd=HERE, **options)


class Released(unittest.TestCase):
    def promised_names(self, profile):
        report = run(os.environ["PROF"], "report", profile, "--format", "json")
        self.assertEqual(report.returncode, 0, report.stderr)
        return {row["name"] for row in json.loads(report.stdout)["rows"] if PROMISED.fullmatch(row["name"])}

    def test_the_program_passes_and_keeps_the_names_of_its_stored_profile(self):
        with tempfile.TemporaryDirectory() as folder:
            done = run(
                os.environ["PROF"], "run", "--output", f"{folder}/now.json", "--", os.environ["PROGRAM"]
            )
            self.assertEqual(done.returncode, 0, done.stderr)
            stored = self.promised_names("profile.json")
            self.assertIn("KokkosSparse::gauss_seidel::PSGS[cluster,forward,fused_cg]", stored)
            self.assertEqual(stored - self.promised_names(f"{folder}/now.json"), set())

    @unittest.skipUnless("LINT" in os.environ, "label-lint was not built")
    def test_its_stored_baseline_accepts_its_finding(self):
        options = [
            "-p",
            os.environ["BUILD"],
            "--config",
            "config.yml",
            "--baseline",
            "baseline.json",
            "--format",
            "json",
        ]
        done = run(os.environ["LINT"], *options, "program.cpp")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertEqual(json.loads(done.stdout)["summary"]["baselined"], 1)

    def test_fast_math_is_refused_where_the_headers_compile_kernels(self):
        entries = json.loads((Path(os.environ["BUILD"]) / "compile_commands.json").read_text())
        entry = next(entry for entry in entries if entry["file"].endswith("released/program.cpp"))
        command = shlex.split(entry["command"])
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "floats.cpp")
            source.write_text(
                "#include <ksparse/spmv/one_off.hpp>\n"
                "using Floats = Kokkos::View<float*>;\n"
                "void f(KokkosSparse::CrsMatrix<float, int, ksparse::DefaultDevice> a, Floats x, Floats y) {\n"
                "  ksparse::spmv({}, 1, a, x, 0, y);\n"
                "}\n"
            )
            done = subprocess.run(
                [*command[: command.index("-o")], "-c", source, "-o", f"{folder}/floats.o"],
                check=False,
                capture_output=True,
                text=True,
                cwd=entry["directory"],
            )
        self.assertIn("Add -fno-finite-math-only to this file", done.stderr)
