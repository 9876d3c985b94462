"""Programs that link the plug-in. On four ranks, two have no rows."""

import os
import re
import unittest
from pathlib import Path

from harness import launch


class Linked(unittest.TestCase):
    def check(self, name, ranks, *arguments):
        done = launch(ranks, Path(os.environ["PROGRAMS"], f"petsc_check_{name}"), *arguments)
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertRegex(done.stdout, r"[1-9] checks passed")
        return done.stdout

    def test_the_types_agree_with_petscs_own_and_leak_nothing(self):
        for name in ("matrix", "ptap", "preconditioner"):
            for ranks in (1, 2, 4):
                with self.subTest(name=name, ranks=ranks):
                    self.assertRegex(self.check(name, ranks, "-malloc_dump"), r"\A\d checks passed\n\Z")

    def test_plans_of_every_shape_and_their_transposes_agree_too(self):
        for ranks in (1, 4):
            self.check("matrix", ranks, "-mat_ksparse_plan", "always")

    def test_rectangular_matrices_and_off_diagonal_blocks_have_the_product_for_short_rows(self):
        def loads(ranks, *options):
            return self.check("matrix", ranks, "-info", ":mat", *options).count("entry by entry")

        self.assertEqual(loads(1), 2)
        self.assertEqual(loads(1, "-mat_ksparse_plan", "always"), 0)
        self.assertGreater(loads(2, "-mat_ksparse_plan", "always"), 2)

    def test_our_ptap_finds_groups_of_columns_and_gives_way_to_an_algorithm_of_petscs(self):
        def heights(ranks, *options):
            log = self.check("ptap", ranks, "-info", ":mat", *options)
            return "".join(re.findall(r"MatPtAP in groups of (\d)", log))

        self.assertEqual(heights(1), "116633112211")
        self.assertEqual(heights(2), "116633112211")
        self.assertEqual(heights(2, "-matptap_via", "scalable"), "")

    @unittest.skipUnless(os.environ.get("HAS_CUDA"), "PETSc or Kokkos has no CUDA")
    def test_arrays_on_the_gpu_stay_there_and_give_the_same_results(self):
        on_gpu = ("-on_gpu", "-use_gpu_aware_mpi", "0")
        for ranks in (1, 2):
            self.check("gpu", ranks, *on_gpu)
        self.check("gpu", 1, *on_gpu, "-root_device_context_stream_type", "nonblocking")
        for ranks in (1, 2, 4):
            self.check("preconditioner", ranks, *on_gpu)

    def test_kokkos_is_ended_by_whoever_started_it(self):
        self.check("lifetime", 2)
        self.check("lifetime", 1, "own")
