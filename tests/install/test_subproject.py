"""ksparse inside another project's build. That has no build type, so nothing is optimised."""

import json
import shutil
from pathlib import Path

from harness import CMAKE, HERE, ROOT, THIS_KOKKOS, Case, command_of


class Subproject(Case):
    def check(self, *options):
        build = self.folder / "build"
        self.call(
            CMAKE,
            "-S",
            HERE / "application",
            "-B",
            build,
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
            *THIS_KOKKOS,
            *options,
        )

        entries = json.loads((build / "compile_commands.json").read_text())
        outside_library = {Path(entry["file"]).name for entry in entries if "/sparse/" not in entry["file"]}
        self.assertEqual(outside_library, {"main.cpp", "bystander.cpp"})
        self.assertEqual(
            [word for word in command_of(build, "bystander.cpp") if word.startswith("-")], ["-o", "-c"]
        )
        self.assertEqual(
            [word for word in command_of(build, "main.cpp") if word.startswith(("-O", "-Wall", "-march"))], []
        )
        self.assertIn("\nCMAKE_BUILD_TYPE:STRING=\n", (build / "CMakeCache.txt").read_text())

        self.build_and_run(build)
        self.call(CMAKE, "--install", build, "--prefix", "prefix")
        self.assertFalse((self.folder / "prefix").exists())


class Fetched(Subproject):
    def test_fetch_content_builds_the_library_alone(self):
        # A new repository, so that what is not yet committed is tested too.
        repository = self.folder / "repository"
        for name in ("cmake", "lint", "sparse", "tests", "tools"):
            shutil.copytree(ROOT / name, repository / name)
        shutil.copy(ROOT / "CMakeLists.txt", repository)
        git = [
            "git",
            "-C",
            repository,
            "-c",
            "user.name=test",
            "-c",
            "user.email=",
            "-c",
            "commit.gpgsign=false",
        ]
        self.call(*git, "init", "--initial-branch=main")
        self.call(*git, "add", ".")
        self.call(*git, "commit", "-m", "Copy the sources")
        self.check("-DROUTE=fetch", f"-DKSPARSE_URL=file://{repository}")


class Added(Subproject):
    def test_add_subdirectory_builds_the_library_alone(self):
        self.check("-DROUTE=subdirectory", f"-DKSPARSE_FOLDER={ROOT}")
