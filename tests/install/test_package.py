"""The package, from a CPack archive that is unpacked somewhere else."""

import os
import re
import runpy
import shlex
import shutil
import unittest
from pathlib import Path
from unittest import mock

from harness import BUILD, CMAKE, CPACK, CTEST, ENVIRONMENT, HERE, PARTS, ROOT, Case


class Package(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.call(CPACK, "--config", BUILD / "CPackConfig.cmake", "-B", "packed")
        (archive,) = cls.folder.glob("packed/ksparse-*.tar.gz")
        cls.call(CMAKE, "-E", "tar", "xf", archive)
        shutil.rmtree(archive.parent)
        (unpacked,) = cls.folder.glob("ksparse-*")
        cls.prefix = unpacked.rename(cls.folder / "some place")

    def configure(self, source, name, *options, fails=False):
        flags = f"-DCMAKE_CXX_FLAGS={os.environ['BUILD_FLAGS']} -O0"
        printed = self.call(
            CMAKE,
            "-S",
            source,
            "-B",
            name,
            f"-DCMAKE_PREFIX_PATH={self.prefix}",
            flags,
            *options,
            fails=fails,
        )
        return " ".join(printed.split())

    def test_an_application_needs_only_the_prefix(self):
        self.configure(HERE / "application", "plain")
        self.build_and_run(self.folder / "plain")

    def test_the_package_names_neither_the_source_nor_the_build(self):
        files = list(self.prefix.rglob("*.cmake"))
        self.assertTrue(files)
        for path in files:
            self.assertNotIn(f"{ROOT}/sparse", path.read_text())
            self.assertNotIn(f"{BUILD}/", path.read_text())

    def test_a_later_major_version_is_refused(self):
        source = self.folder / "later"
        source.mkdir()
        (source / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.22)\nproject(later CXX)\nfind_package(ksparse 2 REQUIRED)\n"
        )
        self.assertIn(
            'compatible with requested version "2"', self.configure(source, "later/build", fails=True)
        )

    def test_another_kokkos_is_refused_with_the_difference(self):
        other = self.folder / "other_kokkos"
        other.mkdir()
        (other / "KokkosCore_config.h").write_text(
            "#define KOKKOS_VERSION 90909\n#define KOKKOS_ENABLE_HPX\n"
        )
        (other / "KokkosConfig.cmake").write_text(
            "add_library(Kokkos::kokkos INTERFACE IMPORTED)\n"
            "target_include_directories(Kokkos::kokkos INTERFACE ${CMAKE_CURRENT_LIST_DIR})\n"
        )
        for route in ("package", "kokkos_first"):
            printed = self.configure(
                HERE / "application", route, f"-DROUTE={route}", f"-DKokkos_DIR={other}", fails=True
            )
            self.assertIn("ksparse was built with another Kokkos", printed)
            self.assertIn(f"{other} only it has: KOKKOS_VERSION 90909, KOKKOS_ENABLE_HPX", printed)

    @unittest.skipUnless({"ksparse_cli", "ksparse-prof"} <= set(PARTS), "the programs are not built")
    def test_the_programs_work_from_any_folder(self):
        programs = self.prefix / "bin"
        printed = self.call(
            programs / "ksparse-prof", "run", "--", programs / "ksparse", "solve", "gen:stencil7:6"
        )
        self.assertIn("KokkosSparse::gauss_seidel::PSGS", printed)

    @unittest.skipUnless("label-lint" in PARTS, "label-lint is not built")
    def test_the_lint_test_passes_until_a_label_is_missing(self):
        check = [CTEST, "--test-dir", "linted", "--output-on-failure", "--no-tests=error"]
        self.configure(HERE / "application", "linted", "-DLINT=ON")
        self.assertIn("100% tests passed", self.call(*check))
        self.configure(HERE / "application", "linted", "-DWITH_FAULT=ON")
        self.assertRegex(self.call(*check, fails=True), r"unlabelled\.cpp:3:.*\[kokkos-missing-label\]")

    def build_with_pkg_config(self, package, *command):
        """Returns the program, which finds the shared library by itself."""
        with mock.patch.dict(ENVIRONMENT, PKG_CONFIG_PATH=str(next(self.prefix.rglob("pkgconfig")))):
            flags = shlex.split(self.call("pkg-config", "--cflags", "--libs", package))
        library = next(self.prefix.rglob("libksparse_c.so"))
        self.call(
            *command, "-Wall", "-Wextra", "-Werror", "-o", package, *flags, f"-Wl,-rpath,{library.parent}"
        )
        return self.folder / package

    def check_example(self, language, package, *compiler):
        source = HERE / f"{language}_application"
        self.configure(source, language)
        self.call(CMAKE, "--build", language)
        by_hand = self.build_with_pkg_config(package, *compiler, next(source.glob("main.*")))
        for program in (self.folder / language / "application", by_hand):
            printed = self.call(program)
            self.assertRegex(printed, r"converged after [1-9]\d* iterations")
            self.assertIn("x in the middle: 1275.0", printed)  # x_i = i (101 - i) / 2
        self.assertNotIn("CMAKE_CXX_COMPILER:", (self.folder / language / "CMakeCache.txt").read_text())

    @unittest.skipUnless("ksparse_c" in PARTS, "the C interface is not built")
    def test_a_c_program_needs_no_cxx_compiler(self):
        self.check_example("c", "ksparse", "cc", "-std=c99", "-pedantic")

    @unittest.skipUnless("ksparse_fortran" in PARTS, "the Fortran module is not built")
    def test_a_fortran_program_needs_no_cxx_compiler(self):
        self.check_example("fortran", "ksparse-fortran", os.environ["FC"])
        self.assertTrue((self.prefix / "include/ksparse/ksparse.f90").exists())

    @unittest.skipUnless("ksparse_petsc" in PARTS, "the PETSc plug-in is not built")
    def test_a_c_program_links_the_petsc_plug_in(self):
        self.configure(HERE / "petsc_application", "petsc", f"-DCMAKE_C_FLAGS={os.environ['BUILD_FLAGS']}")
        self.call(CMAKE, "--build", "petsc")
        launch = runpy.run_path(str(ROOT / "tests/tools/petsc/harness.py"))["launch"]
        done = launch(2, self.folder / "petsc/application")
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertIn("type: ksparse", done.stdout)

    def test_the_manual_quotes_these_applications(self):
        sources = [path.read_text() for path in HERE.glob("*application/*")]
        lines = {line.strip() for text in sources for line in text.splitlines()}
        for page in ("building.md", "c-and-fortran.md", "petsc.md"):
            blocks = re.findall(
                r"^```(?:cmake|c|fortran)\n(.*?)^```",
                Path(ROOT, "docs", page).read_text(),
                re.DOTALL | re.MULTILINE,
            )
            self.assertTrue(blocks)
            for line in "".join(blocks).splitlines():
                self.assertIn(line.strip(), lines)
