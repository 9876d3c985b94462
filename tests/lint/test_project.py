"""ksparse itself, with every rule on, --strict and no baseline."""

import json
import os
import re
import shutil
from pathlib import Path

from harness import HERE, SETTINGS, LintTest, places

ROOT = HERE.parents[1]
BUILD = Path(SETTINGS["build"])
CUDA_BUILD = Path(os.environ.get("KSPARSE_CUDA_BUILD", ROOT / "build-cuda"))
BUILDS = [BUILD, *([CUDA_BUILD] if (CUDA_BUILD / "compile_commands.json").exists() else [])]


def commands(build, *folders):
    """The build's entries for the library, and for the files in `folders` that are compiled with Kokkos."""

    def is_wanted(entry):
        path = Path(entry["file"]).resolve()
        if path.is_relative_to(ROOT / "sparse"):
            return True
        if path.is_relative_to(build.resolve() / "sparse"):
            return path.exists()  # a generated source, once the library is built
        uses_kokkos = "-DKOKKOS_DEPENDENCE" in entry["command"]
        return uses_kokkos and any(path.is_relative_to(ROOT / folder) for folder in folders)

    return list(filter(is_wanted, json.loads((build / "compile_commands.json").read_text())))


class SelfCheck(LintTest):
    def command_for_headers(self, build):
        """Includes every header, so that templates which only users include are checked too."""
        library = ROOT / "sparse"
        headers = [path for path in sorted(library.rglob("*.hpp")) if not path.name.endswith("_cuda.hpp")]
        text = "".join(f"#include <ksparse/{path.relative_to(library)}>\n" for path in headers)
        model = next(entry for entry in commands(build) if entry["file"].endswith("support/region.cpp"))
        return {**model, "file": str(self.write("headers.cpp", text))}

    def assert_clean(self, *folders):
        options = [f"--config={ROOT / '.label-lint.yml'}", "--checks=all", "--strict"]
        for number, build in enumerate(BUILDS):
            entries = [*commands(build, *folders), self.command_for_headers(build)]
            self.write(f"{number}/compile_commands.json", json.dumps(entries))
            options += ["-p", str(number)]
        report = self.lint(*options, status=0, flags=None).stdout
        print(report)
        self.assertRegex(report, r"; ([1-9]\d*) launches seen, \1 labelled; 0 undecided; 0 findings")


class Library(SelfCheck):
    def test_the_library_and_the_programs_are_clean(self):
        self.assert_clean("tools")

    def remove(self, name, pattern):
        """Takes the first match out of a copied file, and returns the line that it was on."""
        path = self.folder / "sparse" / name
        text = path.read_text()
        match = re.search(pattern, text)
        self.assertTrue(match, f"{name} no longer matches {pattern}")
        path.write_text(text[: match.start()] + text[match.end() :])
        return text.count("\n", 0, match.start()) + 1

    def test_a_lost_label_and_a_lost_region_each_fail(self):
        shutil.copytree(ROOT / "sparse", self.folder / "sparse")
        shutil.copy(ROOT / ".label-lint.yml", self.folder)
        (self.folder / "include").mkdir()
        (self.folder / "include/ksparse").symlink_to("../sparse")
        entry = self.command_for_headers(BUILD)
        entry["command"] = entry["command"].replace(" -I", f' "-I{self.folder}/include" -I', 1)
        self.write("compile_commands.json", json.dumps([entry]))

        line = self.remove("support/sort.hpp", r'(?<=parallel_for\()\s*"[^"]+",')
        self.remove("spmv/one_off.hpp", r"(const )?(detail::)?Region \w+\([^;]*;")
        findings = self.report("-p", ".", flags=None)["findings"]
        self.assertEqual(
            places(finding for finding in findings if finding["rule"] != "kokkos-missing-region"),
            [("sort.hpp", line, "kokkos-missing-label")],
        )
        self.assertEqual(
            {finding["function"] for finding in findings if finding["rule"] == "kokkos-missing-region"},
            {"ksparse::spmv"},
        )


class Everything(SelfCheck):
    def test_the_tests_and_examples_are_clean_too(self):
        self.assert_clean("tools", "tests")
