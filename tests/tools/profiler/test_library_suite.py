"""The library's whole test suite, under the profiler."""

import os

from harness import Case, rows


class LibrarySuite(Case):
    def test_the_audit_finds_nothing(self):
        self.prof("run", "--output", "p.json", "--", os.environ["SUITE"], KSPARSE_TEST_HOOKS="0")
        self.prof("audit", "p.json")
        names = rows(self.load("p.json"))
        for start in (
            "Test::",
            "spmv::sliced[",
            "gauss_seidel::PSGS[point",
            "gauss_seidel::PSGS[cluster",
            "gmres[",
        ):
            self.assertTrue(any(name.startswith("KokkosSparse::" + start) for name in names), start)
