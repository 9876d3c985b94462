"""The whole project but the lint, built again in another way and tested. The builds are kept, and unoptimised."""

import sysconfig
from pathlib import Path
from unittest import mock

from harness import BUILD, CMAKE, CTEST, ENVIRONMENT, JOBS, ROOT, THIS_KOKKOS, Case


class Variant(Case):
    def check(self, name, *options):
        build = BUILD / "variants" / name
        self.call(
            CMAKE, "-S", ROOT, "-B", build, "-DCMAKE_BUILD_TYPE=None", "-DKSPARSE_BUILD_TESTS=ON", *options
        )
        self.call(CMAKE, "--build", build, "-j", JOBS)
        # The profiler's library_suite runs the slowest test a second time.
        selection = ["--label-exclude", "full", "--exclude-regex", "library_suite", "--no-tests=error"]
        print(self.call(CTEST, "--test-dir", build, "--output-on-failure", *selection))
        return (build / "compile_commands.json").read_text()


class DebianKokkos(Variant):
    def test_the_project_and_its_trilinos_adapters_pass_with_the_packaged_kokkos(self):
        packages = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH") or "", "cmake")
        if not Path("/etc/debian_version").exists():
            self.skipTest("this is not Debian")
        self.assertTrue((packages / "KokkosKernels").exists(), "install libtrilinos-kokkos-kernels-dev")
        commands = self.check(
            "debian",
            f"-DKokkos_DIR={packages}/Kokkos",
            f"-DKokkosKernels_DIR={packages}/KokkosKernels",
            "-DKSPARSE_TEST_TRILINOS=ON",
        )
        self.assertIn("include/trilinos", commands)


class Cxx20(Variant):
    def test_the_project_passes_as_cxx20(self):
        self.assertIn("-std=c++20", self.check("cxx20", "-DCMAKE_CXX_STANDARD=20", *THIS_KOKKOS))


class LibraryVariant(Case):
    """The library alone, with its own tests."""

    def check(self, name, *options):
        build = BUILD / "variants" / name
        only = ["-DKSPARSE_BUILD_TESTS=ON", "-DKSPARSE_BUILD_TOOLS=OFF", "-DKSPARSE_BUILD_PETSC=OFF"]
        self.call(CMAKE, "-S", ROOT, "-B", build, "-DCMAKE_CXX_FLAGS_RELEASE=-O1", *only, *options)
        self.call(CMAKE, "--build", build, "-j", JOBS, "--target", "sparse_tests", "multigrid_tests")
        with mock.patch.dict(ENVIRONMENT, KSPARSE_TEST_QUICK="1", OMP_NUM_THREADS="2"):
            selection = ["--no-tests=error", "-R", "^(sparse|multigrid$)"]
            print(self.call(CTEST, "--test-dir", build, "--output-on-failure", *selection))
        return (build / "compile_commands.json").read_text()

    def kokkos_for(self, target):
        return Path(self.call(ROOT / "ci/kokkos", target).splitlines()[-1])


class Portable(LibraryVariant):
    def test_the_library_passes_in_plain_kokkos(self):
        commands = self.check("portable", "-DKSPARSE_PORTABLE=ON", *THIS_KOKKOS)
        self.assertIn("-DKSPARSE_PORTABLE", commands)
        self.assertNotIn("formats/sell/", commands)


class Clang(LibraryVariant):
    def test_the_library_passes_with_clang(self):
        options = ["-DCMAKE_CXX_COMPILER=clang++-19", f"-DCMAKE_PREFIX_PATH={self.kokkos_for('clang')}"]
        self.assertIn("clang++-19", self.check("clang", *options))


class Aarch64(LibraryVariant):
    def test_the_library_passes_under_qemu(self):
        toolchain = self.kokkos_for("aarch64") / "toolchain.cmake"
        self.assertIn("aarch64-linux-gnu-g++", self.check("aarch64", f"-DCMAKE_TOOLCHAIN_FILE={toolchain}"))
