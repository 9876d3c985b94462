"""The whole project but the lint, built again in another way and tested. The builds are kept, and unoptimised."""

import sysconfig
from pathlib import Path

from harness import BUILD, CMAKE, CTEST, JOBS, ROOT, THIS_KOKKOS, Case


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
    def test_the_project_passes_with_the_packaged_serial_kokkos(self):
        packages = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH") or "", "cmake")
        if not Path("/etc/debian_version").exists():
            self.skipTest("this is not Debian")
        self.assertTrue((packages / "KokkosKernels").exists(), "install libtrilinos-kokkos-kernels-dev")
        commands = self.check(
            "debian", f"-DKokkos_DIR={packages}/Kokkos", f"-DKokkosKernels_DIR={packages}/KokkosKernels"
        )
        self.assertIn("include/trilinos", commands)


class Cxx20(Variant):
    def test_the_project_passes_as_cxx20(self):
        self.assertIn("-std=c++20", self.check("cxx20", "-DCMAKE_CXX_STANDARD=20", *THIS_KOKKOS))
