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
CACHE = BUILD / "tests/lint/cache"
BUILDS = [BUILD, *([CUDA_BUILD] if (CUDA_BUILD / "compile_commands.json").exists() else [])]


def sources(entry):
    """The entry's file, or those that its unity file includes."""
    path = Path(entry["file"]).resolve()
    if path.parent.name != "Unity":
        return [path]
    return [Path(name).resolve() for name in re.findall(r'#include "(.*)"', path.read_text())]


def commands(build, *folders):
    """The build's entries for the library, and for the files in `folders` that are compiled with Kokkos."""

    def is_wanted(entry):
        path = sources(entry)[0]
        if path.is_relative_to(ROOT / "sparse"):
            return True
        if path.is_relative_to(build.resolve() / "sparse"):
            return path.exists()  # a generated source, once the library is built
        uses_kokkos = "-DKOKKOS_DEPENDENCE" in entry["command"]
        return uses_kokkos and any(path.is_relative_to(ROOT / folder) for folder in folders)

    return list(filter(is_wanted, json.loads((build / "compile_commands.json").read_text())))


def may_launch(entry):
    """Whether an entry can hold a finding that the library's headers and the other sources do not show."""
    marks = r'parallel_|Region|View|"KokkosSparse::|NOLINT|^namespace ksparse \{'
    return "-DKOKKOS_DEPENDENCE" in entry["command"] and any(
        re.search(marks, path.read_text(), re.MULTILINE) or path.stem.startswith("precompiled")
        for path in sources(entry)
        if not path.stem.endswith("_complex")
    )


class SelfCheck(LintTest):
    def command_for_headers(self, build):
        """Includes every header, so that templates which only users include are checked too."""
        library = ROOT / "sparse"
        headers = [path for path in sorted(library.rglob("*.hpp")) if not path.name.endswith("_cuda.hpp")]
        source = BUILD / "tests/lint/headers.cpp"
        text = "".join(f"#include <ksparse/{path.relative_to(library)}>\n" for path in headers)
        if not source.exists() or source.read_text() != text:
            source.write_text(text)
        model = next(entry for entry in commands(build) if entry["file"].endswith("support/region.cpp"))
        return {**model, "file": str(source)}

    def assert_clean(self, folders, is_checked, unlabelled=0):
        """The sources that are not checked are parsed only if the others need their functions."""
        options = [f"--config={ROOT / '.label-lint.yml'}", f"--cache={CACHE}", "--checks=all", "--strict"]
        for number, build in enumerate(BUILDS):
            entries = commands(build, *folders)
            checked = [*filter(is_checked, entries), self.command_for_headers(build)]
            self.write(f"{number}/compile_commands.json", json.dumps([*entries, checked[-1]]))
            options += ["-p", str(number), *(entry["file"] for entry in checked)]
        report = self.lint(*options, status=0, flags=None).stdout
        print(report)
        counts = re.search(r"; ([1-9]\d*) launches seen, (\d+) labelled; 0 undecided; 0 findings", report)
        self.assertTrue(counts, report)
        self.assertEqual(int(counts[1]) - int(counts[2]), unlabelled)


class Library(SelfCheck):
    def test_the_library_and_the_programs_are_clean(self):
        self.assert_clean(["tools"], may_launch)

    def remove(self, glob, pattern):
        """Takes the first match out of the copied files, and returns the file and the line that it was on."""
        for path in sorted((self.folder / "sparse").glob(glob)):
            text = path.read_text()
            match = re.search(pattern, text)
            if match and not path.name.endswith("_cuda.hpp"):
                path.write_text(text[: match.start()] + text[match.end() :])
                return path.name, text.count("\n", 0, match.start()) + 1
        self.fail(f"nothing in {glob} matches {pattern}")

    def test_a_lost_label_and_a_lost_region_each_fail(self):
        shutil.copytree(ROOT / "sparse", self.folder / "sparse")
        shutil.copy(ROOT / ".label-lint.yml", self.folder)
        (self.folder / "include").mkdir()
        (self.folder / "include/ksparse").symlink_to("../sparse")
        entry = self.command_for_headers(BUILD)
        entry["command"] = entry["command"].replace(" -I", f' "-I{self.folder}/include" -I', 1)
        self.write("compile_commands.json", json.dumps([entry]))

        place = self.remove("ordering/*.hpp", r'(?<=parallel_for\()\s*"[^"]+",')
        self.remove("spmv/one_off.hpp", r"(const )?(detail::)?Region \w+\([^;]*;")
        findings = self.report("-p", ".", flags=None)["findings"]
        self.assertEqual(
            places(finding for finding in findings if finding["rule"] != "kokkos-missing-region"),
            [(*place, "kokkos-missing-label")],
        )
        self.assertEqual(
            {finding["function"] for finding in findings if finding["rule"] == "kokkos-missing-region"},
            {"ksparse::spmv"},
        )


class Everything(SelfCheck):
    def test_the_tests_and_examples_are_clean_too(self):
        on_purpose = (ROOT / "tests/tools/profiler/located.cpp").read_text().count("// launch: ")
        self.assert_clean(["tools", "tests"], lambda entry: True, on_purpose)
