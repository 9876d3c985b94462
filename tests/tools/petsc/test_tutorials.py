"""PETSc's own tutorials, unchanged, with the plug-in named on their command line."""

import json
import os
import re
import tempfile
import unittest
from pathlib import Path

from harness import compile_tutorial, launch

PLUGIN = os.environ["PLUGIN"]
EX2 = "-m 200 -n 200 -ksp_type cg"
EX45 = "-da_grid_x 17 -da_grid_y 17 -da_grid_z 17 -ksp_rtol 1e-8"
MULTIGRID = "-pc_type mg -pc_mg_levels 3 -mg_levels_ksp_type richardson -mg_levels_pc_type"
GAMG = "-ne 11 -use_mat_nearnullspace -ksp_type cg -ksp_rtol 1e-8 -pc_type gamg "
GAMG += "-pc_gamg_aggressive_coarsening 0 -mg_levels_ksp_type richardson -mg_levels_pc_type"
OPTIONS = {
    "kind": "cluster",
    "sweep": "forward",
    "its": "2",
    "lits": "3",
    "omega": "0.9",
    "diagonal": "l1",
    "cluster_size": "5",
    "block_size": "2",
    "inner_sweeps": "4",
    "inner_damping": "0.8",
    "missing_diagonal": "replace",
    "diagonal_threshold": "0.001",
    "precision": "single",
}


class Tutorials(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.ex2 = compile_tutorial("ksp/ksp/tutorials/ex2.c", cls.folder)
        cls.ex45 = compile_tutorial("ksp/ksp/tutorials/ex45.c", cls.folder)
        cls.ex56 = compile_tutorial("ksp/ksp/tutorials/ex56.c", cls.folder)
        cls.ex5 = compile_tutorial("snes/tutorials/ex5.c", cls.folder)

    def output(self, ranks, program, options, fails=False, **more):
        done = launch(ranks, program, "-dll_append", PLUGIN, *options.split(), **more)
        self.assertEqual(done.returncode != 0, fails, done.stdout)
        return done.stdout

    def iterations(self, ranks, program, options):
        text = self.output(ranks, program, f"{options} -ksp_converged_reason")
        found = re.match(r"\s*Linear solve converged due to CONVERGED_RTOL iterations (\d+)", text)
        self.assertTrue(found, text)
        return int(found[1])

    def compare_with_sor(self, program, options, prefix):
        """`options` ends with the name of the option that takes the preconditioner."""
        counts = []
        for ranks in (1, 2, 4):
            sor, sequential, default = (
                self.iterations(ranks, program, f"{options} {choice}")
                for choice in (
                    "sor",
                    f"ksparse -{prefix}pc_ksparse_kind sequential",
                    "ksparse -mat_type aijksparse",
                )
            )
            print(f"{program.name} on {ranks} ranks: sor {sor}, sequential {sequential}, default {default}")
            self.assertAlmostEqual(sequential, sor, delta=1)
            self.assertLessEqual(default, 1.3 * sor)
            counts.append(sequential)
        return counts

    def test_ex2_converges_as_with_sor(self):
        for found, known in zip(self.compare_with_sor(self.ex2, f"{EX2} -pc_type", ""), (130, 157, 151)):
            self.assertAlmostEqual(found, known, delta=1)

    def test_ex45_converges_as_with_sor_as_a_multigrid_smoother(self):
        self.compare_with_sor(self.ex45, f"{EX45} {MULTIGRID}", "mg_levels_")

    def test_other_preconditioners_take_the_matrix_type(self):
        for choice in ("gamg", "asm", "mg -pc_mg_levels 3 -pc_mg_galerkin"):
            with self.subTest(choice):
                options = f"{EX45} -pc_type {choice} -dm_mat_type"
                expected = self.iterations(2, self.ex45, f"{options} aij")
                self.assertAlmostEqual(
                    self.iterations(2, self.ex45, f"{options} aijksparse"), expected, delta=1
                )

    def test_gamg_with_rigid_body_modes_needs_no_option(self):
        # Some aggregates are too small for six modes, which leaves rows of zeros that PCSOR fails on.
        self.assertIn("PC_FAILED", self.output(2, self.ex56, f"{GAMG} sor -ksp_converged_reason"))
        for ranks in (1, 2):
            self.assertLess(self.iterations(ranks, self.ex56, f"{GAMG} ksparse -mat_type aijksparse"), 30)

    def test_our_multigrid_serves_within_a_rank(self):
        options = f"{EX2} -ksp_rtol 1e-8 -pc_type"
        self.assertLess(self.iterations(1, self.ex2, f"{options} ksparse_multigrid"), 20)
        direct, block_jacobi, schwarz = (
            self.iterations(2, self.ex2, f"{options} {choice}")
            for choice in (
                "ksparse_multigrid",
                "bjacobi -sub_pc_type ksparse_multigrid",
                "asm -pc_asm_type basic -sub_pc_type ksparse_multigrid",
            )
        )
        self.assertEqual(direct, block_jacobi)
        self.assertLess(max(direct, schwarz), 80)

    def test_our_multigrid_takes_the_near_null_space_and_its_options(self):
        options = "-ne 11 -ksp_type cg -ksp_rtol 1e-8 -pc_type ksparse_multigrid"
        plain, with_modes = (
            self.iterations(1, self.ex56, f"{options} {more}") for more in ("", "-use_mat_nearnullspace")
        )
        self.assertLess(with_modes, plain)
        chosen = "-pc_ksparse_multigrid_smoother chebyshev -pc_ksparse_multigrid_cycles 2"
        text = self.output(2, self.ex56, f"{options} {chosen} -use_mat_nearnullspace -two_solves -ksp_view")
        self.assertRegex(
            text, r"(?s)cycles = 2, .*on the first rank.* chebyshev .*set-ups = 1, refreshes of values = 1"
        )

    def test_newton_steps_only_refresh_the_values(self):
        text = self.output(2, self.ex5, "-da_refine 2 -pc_type ksparse -snes_converged_reason -snes_view")
        steps = int(re.search(r"converged due to CONVERGED_\w+ iterations (\d+)", text)[1])
        self.assertGreater(steps, 1)
        self.assertIn(f"set-ups = 1, refreshes of values = {steps - 1}", text)

    def test_every_option_shows_in_help_and_view(self):
        given = " ".join(f"-pc_ksparse_{name} {value}" for name, value in OPTIONS.items())
        options = f"-m 8 -n 8 -pc_type ksparse -mat_type aijksparse {given}"
        text = self.output(1, self.ex2, f"{options} -help")
        self.assertEqual(set(re.findall(r"^ *-pc_ksparse_(\w+) <", text, re.MULTILINE)), set(OPTIONS))
        text = self.output(2, self.ex2, f"{options} -ksp_view")
        for name, value in OPTIONS.items():
            self.assertRegex(text, rf" {name} = {value}\b")
        self.assertIn("type: mpiaijksparse", text)

    def test_a_fault_on_one_rank_ends_all_with_its_message(self):
        # Of the 13 and 12 rows, only the second rank's are no multiple of 13.
        text = self.output(2, self.ex2, "-m 5 -n 5 -pc_type ksparse -pc_ksparse_block_size 13", fails=True)
        self.assertIn(
            "On rank 1: ksparse::GaussSeidel: options.block_size: expected a divisor of the 12 rows", text
        )

    def test_a_bad_option_is_named(self):
        text = self.output(1, self.ex2, "-pc_type ksparse -pc_ksparse_its 0", fails=True)
        self.assertIn("-pc_ksparse_its: expected an int of 1 or more, given 0", text)

    @unittest.skipUnless(os.environ["HAS_OPENMP"], "Kokkos has no OpenMP")
    def test_unbound_ranks_take_one_thread_unless_told(self):
        options = "-pc_type ksparse -ksp_view"
        unbound = {"OMPI_MCA_hwloc_base_binding_policy": "none"}
        self.assertIn(", 1 threads", self.output(2, self.ex2, options, **unbound))
        self.assertIn(", 2 threads", self.output(2, self.ex2, options, OMP_NUM_THREADS="2", **unbound))

    @unittest.skipUnless("PROF" in os.environ, "ksparse-prof is not built")
    def test_the_manuals_commands_run(self):
        page = Path(__file__).parents[3].joinpath("docs/petsc.md").read_text()
        commands = re.findall(
            r"^(ksparse-prof run -- )?mpiexec -n (\d) \./(ex\d+) \$plugin (.*)", page, re.MULTILINE
        )
        self.assertEqual(len(commands), 3)
        for profiled, ranks, name, options in commands:
            before = [os.environ["PROF"], "run", "--"] if profiled else []
            text = self.output(ranks, self.folder / name, f"{options} -ksp_converged_reason", before=before)
            self.assertIn("KokkosSparse::petsc::halo" if profiled else "CONVERGED_RTOL", text)

    @unittest.skipUnless("PROF" in os.environ, "ksparse-prof is not built")
    def test_the_profiler_merges_the_ranks(self):
        path = self.folder / "profile.json"
        options = "-ksp_type richardson -ksp_max_it 5 -pc_type ksparse -mat_type aijksparse -mat_ksparse_plan always"
        self.output(4, self.ex2, options, before=[os.environ["PROF"], "run", "--output", path, "--"])
        profile = json.loads(path.read_text())
        calls = {row["name"]: row["calls"] for row in profile["rows"]}
        self.assertEqual((profile["ranks"], profile["partial"]), (4, False))
        self.assertEqual(calls["KokkosSparse::gauss_seidel::apply[ETI]"], 4 * 5)
        self.assertEqual(calls["KokkosSparse::petsc::halo"], 4 * 4)
        self.assertEqual(calls["KokkosSparse::spmv[ETI]"], 4)
        self.assertEqual([row["name"] for row in profile["rows"] if row["unlabelled"]], [])

    def calls(self, ranks, program, options):
        """For each name and object in the profile."""
        path = self.folder / "calls.json"
        self.output(ranks, program, options, before=[os.environ["PROF"], "run", "--output", path, "--"])
        return {
            (row["name"], row.get("object")): row["calls"] for row in json.loads(path.read_text())["rows"]
        }

    @unittest.skipUnless("PROF" in os.environ, "ksparse-prof is not built")
    def test_a_plan_takes_over_after_sixteen_products(self):
        options = "-m 50 -n 50 -ksp_type cg -ksp_max_it 20 -pc_type ksparse -mat_type aijksparse"
        # One more product makes b.
        self.assertEqual(self.calls(2, self.ex2, options)["KokkosSparse::spmv[ETI]", None], 2 * (21 - 16))

    @unittest.skipUnless("PROF" in os.environ, "ksparse-prof is not built")
    def test_gamg_shows_each_level_and_makes_plans_only_if_asked(self):
        options = f"{GAMG} ksparse -mat_type aijksparse"
        calls = self.calls(1, self.ex56, options)
        levels = {level for name, level in calls if name == "KokkosSparse::gauss_seidel::apply[ETI]"}
        self.assertLessEqual({"mg_levels_1", "mg_levels_2"}, levels)
        self.assertEqual([name for name, _ in calls if "spmv" in name], [])
        names = [name for name, _ in self.calls(1, self.ex56, f"{options} -mat_ksparse_plan square")]
        self.assertEqual([name for name in names if "sliced" in name], ["KokkosSparse::spmv::sliced[N]"])
