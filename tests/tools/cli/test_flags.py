"""Flags, the program's own and Kokkos'."""

import os
import re
from pathlib import Path

from harness import Case, P

COMMANDS = ("info", "spmv", "smooth", "solve", "config")
MANUAL = Path(__file__).resolve().parents[3] / "docs/command-line.md"


class Flags(Case):
    def test_the_manual_names_every_flag_of_the_help(self):
        manual = MANUAL.read_text(encoding="utf-8")
        for command in COMMANDS:
            self.assertIn(command, self.call("--help").stdout)
            flags = set(re.findall(r"--[a-z][-a-z0-9]*", self.call(command, "--help").stdout))
            self.assertLessEqual({"--json", "--output", "--help"}, flags)
            self.assertEqual([flag for flag in flags if f"`{flag}" not in manual], [])

    def test_the_manual_names_every_key_of_the_json(self):
        manual = MANUAL.read_text(encoding="utf-8")
        for command in COMMANDS[:4]:
            self.assertEqual(
                [key for key in self.json(command, "gen:stencil7:3") if f"`{key}`" not in manual], []
            )

    def test_a_command_and_a_matrix_are_needed(self):
        self.assertIn("info, spmv, smooth, solve or config", self.call(status=2).stderr)
        self.assertIn("slove", self.call("slove", status=2).stderr)
        self.refused("MATRIX is required", "solve")

    def test_a_bad_value_names_the_flag_and_what_it_takes(self):
        for flags, message in [
            ("--smoother jacobi", "--smoother: expected auto|point|cluster|two-stage|sequential|none, given"),
            ("--omega 0", "--omega: expected a positive number"),
            ("--omega 0,5", "--omega: expected a positive number"),
            ("--tolerance nan", "--tolerance: expected a number, 0 or more"),
            ("--max-iterations -1", "--max-iterations: expected a whole number"),
            ("--max-iterations 4294967297", "--max-iterations: expected a whole number"),
            ("--block-size 65", "from 1 to 64"),
            ("--block-size 3", "--block-size 3 does not divide the 2 rows"),
            ("--missing-diagonal replace", "needs a positive --diagonal-threshold"),
            ("--smoother none --ordering o.mtx", "no order"),
            ("--smoother cluster --colours c.mtx", "--colours needs --smoother point"),
            ("--dilu --l1", "--dilu does not go with"),
            ("--sweeps 2", "--sweeps"),
        ]:
            self.refused(message, "solve", self.matrix(P), *flags.split())
        self.refused("--alpha: expected a number such as", "spmv", "a.mtx", "--alpha", "1+2")
        self.refused("--one-off", "spmv", "a.mtx", "--one-off", "--backend", "mkl")

    def test_a_leading_zero_is_decimal(self):
        self.assertEqual(self.json("smooth", self.matrix(P), "--sweeps", "010")["sweeps"], 10)

    def test_a_bad_generator_is_refused(self):
        for source, message in {
            "gen:stencil7": "gen:NAME:SIZE",
            "gen:stencil7:big": "gen:NAME:SIZE",
            "gen:stencil9:4": "stencil7, stencil27, elastic, mesh or powerlaw",
            "gen:stencil7:0": "1 or more",
            "gen:stencil7:100000": "at most",
        }.items():
            self.refused(message, "info", source)


class LibraryErrors(Case):
    def test_they_name_the_flag_or_the_file_and_count_rows_from_one(self):
        a, nan = self.matrix([[2, 1], [1e200, 2]]), self.vectors("nan.mtx", [1, float("nan")])
        for flags, start in [
            ("--precision single", "a.mtx, row 2: expected entries in the range of single precision"),
            ("--smoother point --storage dia", "--storage: expected a storage that fits"),
            (f"--colours {self.vectors('c.mtx', [1, 1])}", "--colours c.mtx: expected different colours"),
            (f"--preconditioner multigrid --near-null-space {nan}", "--near-null-space nan.mtx, row 2: "),
        ]:
            self.refused(f"ksparse: {start}", "solve", a, *flags.split())
        self.refused("ksparse: gen:mesh:0: SIZE: expected 1 or more", "solve", "gen:mesh:0")

    def test_running_out_of_memory_names_the_program_once(self):
        # The matrix takes 162 MB, so the limit holds it but not its copy for Kokkos.
        limited = ("-c", 'ulimit -v 260000 && OMP_NUM_THREADS=1 exec "$@"', "sh", os.environ["KSPARSE"])
        if self.call(*limited, "spmv", "gen:stencil7:2", program="sh", status=None).returncode != 0:
            self.skipTest("a sanitizer or a GPU's driver needs more address space")
        done = self.call(*limited, "spmv", "gen:stencil27:80", program="sh", status=2)
        self.assertRegex(done.stderr, r"\Aksparse: out of Host memory: KokkosSparse::\S+ needs \d+ MB\n\Z")


class Kokkos(Case):
    def test_its_flags_stand_anywhere(self):
        kokkos = self.json("config")["kokkos"]
        flag = (
            "--kokkos-num-threads"
            if "--kokkos-num-threads" in self.call("--kokkos-help").stdout
            else "--kokkos-threads"
        )
        before = self.json(f"{flag}=1", "solve", "gen:stencil7:4")
        after = self.json("solve", "gen:stencil7:4", f"{flag}=3")
        self.assertEqual(before["execution_space"], kokkos["execution_space"])
        if kokkos["execution_space"] == "OpenMP":
            self.assertEqual([before["threads"], after["threads"]], [1, 3])

    def test_an_unknown_flag_is_refused(self):
        # Kokkos 4 warns first, even with its warnings switched off.
        warning = (
            "Warning: command line argument '--kokkos-nonsense' is not recognized. "
            "Raised by Kokkos::initialize().\n"
        )
        message = "ksparse: --kokkos-nonsense: this Kokkos has no such flag (see --kokkos-help)\n"
        self.refused(message, "config", "--kokkos-nonsense", may_follow=warning)

    def test_a_profile_shows_the_sweeps_and_passes_the_audit(self):
        prof = os.environ["PROF"]
        done = self.call(
            "run", "--output", "p.json", "--", os.environ["KSPARSE"], "solve", "gen:stencil27:8", program=prof
        )
        self.assertRegex(done.stderr, r"(?s)KokkosSparse::cg\[ETI\].*  KokkosSparse::gauss_seidel::PSGS\[")
        self.call("audit", "p.json", program=prof)
