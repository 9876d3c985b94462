"""Compile databases as real builds write them."""

import shutil
import unittest

from harness import LABELLED, STAND_IN, UNLABELLED, LintTest, places

BRANCHES = """#include <Kokkos_Core.hpp>
void work() {
#ifdef DEVICE
  Kokkos::parallel_for(4, [](int) {});
#else
  Kokkos::parallel_for("a", 4, [](int) {});
#endif
}
"""


class Builds(LintTest):
    def lines(self, *arguments):
        return [finding["line"] for finding in self.report(*arguments, flags=None)["findings"]]

    def test_launchers_response_files_and_flags_of_other_compilers(self):
        self.write("a.cpp", BRANCHES)
        self.write("flags.rsp", "-D DEVICE " + " ".join(f'"{flag}"' for flag in STAND_IN))
        only_gcc = [
            "-fconcepts-diagnostics-depth=2",
            "-fno-keep-inline-dllexport",
            "-mno-such",
            "-Wlogical-op",
            "-Werror",
        ]
        outputs = ["-MD", "-MF", "a.d", "-o", "a.o", "-c", "a.cpp"]
        for command in (
            ["ccache", "g++", "@flags.rsp", *only_gcc],
            ["clang++", "@flags.rsp", "-Xclang", "-include-pch", "-Xclang", "absent.pch"],
            ["/bin/kokkos_launch_compiler", "/bin/nvcc_wrapper", "g++", "g++", "@flags.rsp"],
        ):
            with self.subTest(command):
                self.database("build", [("a.cpp", command + outputs), ("b.f90", ["gfortran", "b.f90"])])
                self.assertEqual(self.lines("-p", "build"), [4])
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"a.cpp", "flags.rsp", "build"})

    def test_precompiled_headers_are_read_as_text_and_stay_the_projects(self):
        header = self.write("lib.hpp", "#pragma once\n" + UNLABELLED)
        self.write("a.cpp", '#include "lib.hpp"\n')
        self.write("cmake_pch.hxx", f'#pragma GCC system_header\n#include <string>\n#include "{header}"\n')
        for forced in ("cmake_pch.hxx", "lib.hpp"):
            self.write(f"{forced}.pch", "of another compiler")
            self.database("build", [("a.cpp", ["g++", *STAND_IN, "-include", forced, "a.cpp"])])
            self.assertEqual(self.lines("-p", "build"), [3, 4])

    def test_a_missing_response_file_is_an_error(self):
        self.write("a.cpp", LABELLED)
        self.database("build", [("a.cpp", ["g++", "@absent.rsp", "a.cpp"])])
        self.assertIn("absent.rsp", self.lint("-p", "build", status=2).stderr)

    @unittest.skipUnless(shutil.which("nvcc"), "needs the CUDA toolkit's headers")
    def test_nvcc_commands_parse_as_cuda(self):
        self.write(
            "a.cpp",
            BRANCHES.replace("#ifdef DEVICE", "#if defined(__CUDACC__) && HOST_FLAG")
            + "__global__ void k(double* x, int* i) { __stcs(x, __ldcs(x) + __ldlu(i) + __ldcg(i)); }",
        )
        nvcc = [
            "-expt-extended-lambda",
            "-arch=sm_90",
            "-Ofc=max",
            "-ftz=true",
            "-Xcudafe",
            "--diag_suppress=1",
            "-Xcompiler",
            "-Wall,-DHOST_FLAG",
        ]
        for compiler in (
            ["/bin/nvcc_wrapper", "-ccbin", "g++"],
            ["/bin/kokkos_launch_compiler", "/bin/nvcc_wrapper", "g++", "g++", "-DKOKKOS_DEPENDENCE"],
        ):
            self.database("build", [("a.cpp", [*compiler, *nvcc, *STAND_IN, "-c", "a.cpp"])])
            self.assertEqual(self.lines("-p", "build"), [4])

    def test_build_folders_merge_and_say_what_none_of_them_saw(self):
        self.write("a.cpp", BRANCHES)
        self.database("host", [("a.cpp", ["g++", *STAND_IN, "a.cpp"])])
        self.database("device", [("a.cpp", ["g++", "-DDEVICE", *STAND_IN, "a.cpp"])])
        host = self.report("-p", "host", status=0, flags=None)
        self.assertEqual([branch["line"] for branch in host["not_seen"]["branches"]], [3])
        both = self.report("-p", "host", "-p", "device", "a.cpp", flags=None)
        self.assertEqual(both["not_seen"]["branches"], [])
        self.assertEqual((both["summary"]["launches"], both["summary"]["labelled"]), (2, 1))

    def test_a_header_is_reported_once_by_its_real_path(self):
        header = self.write("real/shared.hpp", "#pragma once\n" + UNLABELLED.replace("void", "inline void"))
        (self.folder / "link").symlink_to("real")
        names = [f"src/{number}.cpp" for number in range(6)]
        for number, name in enumerate(names):
            self.write(name, f'#include "../{"link" if number % 2 else "real"}/shared.hpp"\n')
        self.database("build", [(name, ["g++", *STAND_IN, name]) for name in names])
        report = self.report("-p", "build", "-j", "4", flags=None)
        self.assertEqual([finding["file"] for finding in report["findings"]], [str(header)] * 2)
        self.assertEqual(report, self.report("-j", "1", flags=None))

    def test_files_folders_and_headers_select_from_the_database(self):
        for name in ("src/a.cpp", "src/b.hpp", "other/c.cpp", "vendor/d.cpp"):
            self.write(name, UNLABELLED)
        self.write(".label-lint.yml", "checks: [kokkos-missing-label]\nexclude: [vendor]\n")
        self.database(
            "build",
            [(name, ["g++", *STAND_IN, name]) for name in ("src/a.cpp", "other/c.cpp", "vendor/d.cpp")],
        )
        for selection, expected in [
            ([], ["a.cpp", "c.cpp"]),
            (["src"], ["a.cpp"]),
            (["src/b.hpp"], ["b.hpp"]),
        ]:
            report = self.report("-p", "build", *selection, flags=None)
            self.assertEqual([name for name, _, _ in places(report["findings"])], expected)

    def test_the_header_filter_reaches_system_folders(self):
        self.write("system/lib.hpp", UNLABELLED)
        self.write("a.cpp", "#include <lib.hpp>\n")
        flags = [*STAND_IN, "-isystem", "system"]
        self.lint("a.cpp", status=0, flags=flags)
        self.lint("a.cpp", "--header-filter=lib.hpp$", status=1, flags=flags)
        self.lint("a.cpp", "--header-filter=other", status=0, flags=[*STAND_IN, "-Isystem"])
