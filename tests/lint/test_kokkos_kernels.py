"""The headers of Kokkos Kernels 3.4.01, in a copy."""

import collections
import re
import shutil
import unittest

from harness import INCLUDES, LANGUAGE, SETTINGS, LintTest, places

FLAGS = [*LANGUAGE, "-isystem", "include"]


@unittest.skipUnless(SETTINGS["version"].startswith("3.4"), "the counts are those of 3.4.01")
class KokkosKernels(LintTest):
    def setUp(self):
        super().setUp()
        self.copy("kernels")
        for folder in INCLUDES:
            shutil.copytree(folder, self.folder / "include", dirs_exist_ok=True)
        # Clang rejects two lines of KokkosSparse_spadd_handle.hpp.
        self.options = ["--keep-going", f"--header-filter={self.folder.name}/include/"]

    def test_finds_the_unlabelled_launches(self):
        report = self.report("headers.cpp", "--checks=kokkos-missing-label", *self.options, flags=FLAGS)
        self.assertEqual(len(report["findings"]), 66)
        self.assertEqual(report["undecided"], [])
        by_file = collections.Counter(name for name, _, _ in places(report["findings"]))
        self.assertEqual(by_file["KokkosGraph_Distance2MIS_impl.hpp"], 22)
        self.assertEqual(by_file["KokkosBlas3_gemm_impl.hpp"], 0)

    def test_finds_the_leak_inside_a_macro(self):
        self.write("blas.cpp", "#define KOKKOSKERNELS_ENABLE_TPL_BLAS\n#include <KokkosBlas1_iamax.hpp>\n")
        report = self.report("blas.cpp", "--checks=kokkos-unbalanced-region", *self.options, flags=FLAGS)
        self.assertIn(
            ("KokkosBlas1_iamax_tpl_spec_decl.hpp", 93, "kokkos-unbalanced-region"),
            places(report["findings"]),
        )

    def test_the_fixed_headers_compile_and_name_every_kernel(self):
        fixed = self.report("headers.cpp", "--fix", *self.options, status=0, flags=FLAGS)
        self.assertGreater(fixed["summary"]["fixed"], 66)
        self.assertEqual(fixed["summary"]["launches"], fixed["summary"]["labelled"])
        self.execute(SETTINGS["compiler"], "-fsyntax-only", "-w", *FLAGS, "headers.cpp")
        libraries = SETTINGS["libraries"].split(";")
        self.execute(
            SETTINGS["compiler"], "-w", *FLAGS, "gauss_seidel.cpp", *libraries, "-ldl", "-o", "smooth"
        )
        names = set(self.execute("./smooth").stdout.splitlines())
        self.assertIn("KokkosSparse::BalloonClustering::run::BalloonFunctor::InitRootsTag", names)
        self.assertEqual([name for name in names if re.match(r"(\d|[NZ]N?\d)", name)], [])
