"""The cache, --changed-since, and the lists of files that git prints."""

import re
import shutil
import tempfile
from pathlib import Path

from harness import LABELLED, STAND_IN, UNLABELLED, LintTest, places

LAUNCH = '#include "api.hpp"\n#include <Kokkos_Core.hpp>\nvoid detail::launch() {{ {} }}\n'
BARE = 'Kokkos::parallel_for("a", 4, 0);'
COVERED = f'Kokkos::Profiling::pushRegion("a"); {BARE} Kokkos::Profiling::popRegion();'


class Changes(LintTest):
    def setUp(self):
        super().setUp()
        self.write("api.hpp", "#pragma once\nnamespace detail { void launch(); }\nvoid solve();\n")
        self.write("launch.cpp", LAUNCH.format(COVERED))
        self.write("solve.cpp", '#include "api.hpp"\nvoid solve() { detail::launch(); }\n')
        self.write("old.cpp", UNLABELLED)
        self.build("launch.cpp", "solve.cpp", "old.cpp")
        self.commit()

    def found(self, *arguments, status=1):
        return places(self.report(*arguments, status=status, flags=None)["findings"])

    def cached(self, *arguments, status=1):
        match = re.search(
            r"(\d+) from the cache", self.lint("-v", *arguments, status=status, flags=None).stdout
        )
        return int(match[1]) if match else 0

    def test_only_what_changed_is_parsed_again_and_the_report_is_that_of_a_full_run(self):
        self.assertEqual([self.cached(), self.cached(), self.cached("--no-cache")], [0, 3, 0])
        self.write("launch.cpp", LAUNCH.format(BARE))
        self.assertEqual(self.cached(), 2)
        self.assertEqual(self.report(flags=None), self.report("--no-cache", flags=None))
        self.write("api.hpp", (self.folder / "api.hpp").read_text() + "\n")
        self.assertEqual(self.cached(), 1)
        self.write(".label-lint.yml", "private-namespaces: []\n")
        self.assertEqual(self.cached(), 0)
        self.assertEqual(self.cached("-pbuild", "--", "-DOTHER"), 0)

    def test_a_new_header_that_shadows_another_is_noticed(self):
        self.write("late/work.hpp", LABELLED)
        self.write("early/other.hpp", "")
        self.write("old.cpp", "#include <work.hpp>\n")
        options = ["--checks=kokkos-missing-label", "-pbuild", "--", "-Iearly", "-Ilate"]
        self.assertEqual(self.found(*options, status=0), [])
        self.write("early/work.hpp", UNLABELLED)
        self.assertEqual(self.found(*options), [("work.hpp", 3, "kokkos-missing-label")])

    def test_a_damaged_or_unwritable_cache_costs_only_time(self):
        expected = self.found()
        for entry in (self.folder / "build/.label-lint-cache").glob("[0-9a-f]*"):
            entry.write_bytes(entry.read_bytes()[:-9])
        self.assertEqual((self.cached(), self.found()), (0, expected))
        self.assertEqual(self.found("--cache=old.cpp/cache"), expected)

    def test_changed_since_shows_what_the_changes_cause_in_any_file(self):
        self.assertEqual(self.found("--changed-since=HEAD", status=0), [])
        self.write("launch.cpp", LAUNCH.format(BARE))
        self.assertEqual(self.found("--changed-since=HEAD"), [("solve.cpp", 2, "kokkos-missing-region")])
        self.assertIn("1 more that", self.lint("--changed-since=HEAD", status=1, flags=None).stdout)
        self.write(".label-lint.yml", "")
        self.assertEqual(self.found("--changed-since=HEAD"), self.found())

    def test_a_wrong_revision_names_its_cause(self):
        for revision in ("nonsense", "--output=x"):
            self.assertIn(revision, self.lint(f"--changed-since={revision}", status=2, flags=None).stderr)
        self.assertFalse((self.folder / "x").exists())

    def test_any_list_that_git_prints_is_taken(self):
        for name in ("README.md", "stub.c", "gone.cpp", "unbuilt.cpp", "fragment.inc"):
            self.write(name, "no C++\n")
        self.write("lösen.cpp", LABELLED)
        self.build("launch.cpp", "solve.cpp", "old.cpp", "lösen.cpp", "stub.c")
        self.commit()
        self.git("rm", "-q", "gone.cpp")
        self.write("lösen.cpp", UNLABELLED)
        names = self.git("diff", "--name-only", "HEAD~").split() + ["gone.cpp"]
        self.assertIn('"l\\303\\266sen.cpp"', names)
        report = self.report(*names, flags=None)
        self.assertEqual(places(report["findings"]), [("lösen.cpp", 3, "kokkos-missing-label")])
        self.assertEqual(report["not_seen"]["sources"], [str(self.folder / "unbuilt.cpp")])
        self.assertEqual(self.found("README.md", status=0), [])
        self.assertIn("typo.cpp does not exist", self.lint("typo.cpp", status=2, flags=None).stderr)

    def test_a_file_is_judged_with_the_bodies_in_the_others(self):
        self.write("launch.cpp", LAUNCH.format(BARE))
        self.assertEqual(self.found("solve.cpp"), [("solve.cpp", 2, "kokkos-missing-region")])

    def test_a_header_is_read_through_the_sources_that_include_it(self):
        self.write("part.hpp", "template <class... A> void pass(A... a) { Kokkos::parallel_for(a...); }\n")
        self.write("old.cpp", f'{UNLABELLED}#include "part.hpp"\nvoid f() {{ pass(4, 0); }}\n')
        self.assertEqual(self.found("part.hpp"), [("part.hpp", 1, "kokkos-missing-label")])

    def test_a_vendored_kokkos_is_neither_parsed_nor_counted_as_unseen(self):
        self.write("kokkos/core/src/Kokkos_Core.hpp", "")
        self.write("kokkos/core/src/core.cpp", "#error not to be parsed\n")
        self.write("kokkos/core/unit_test/TestView.hpp", UNLABELLED)
        self.build("old.cpp", "launch.cpp", "kokkos/core/src/core.cpp")
        report = self.report("-pbuild", "--", "-I.", flags=None)
        self.assertEqual((report["summary"]["files_parsed"], report["not_seen"]["headers"]), (2, []))
        self.commit()
        self.assertEqual(self.found(*self.git("ls-files").split()), places(report["findings"]))

    def test_a_header_that_this_build_skips_is_not_seen_and_one_that_is_broken_fails(self):
        self.write("mpi.hpp", "#include <absent.h>\n")
        self.write("old.cpp", f'{LABELLED}#ifdef MPI\n#include "mpi.hpp"\n#endif\n')
        unseen = self.report("mpi.hpp", status=0, flags=None)["not_seen"]["headers"]
        self.assertEqual(unseen, [str(self.folder / "mpi.hpp")])
        self.write("api.hpp", "int broken(\n")
        self.assertIn("did not parse", self.lint("api.hpp", status=2, flags=None).stderr)


class UnityBuild(LintTest):
    """The build folder lies outside the checkout, and holds the only files that the database names."""

    def setUp(self):
        super().setUp()
        self.outside = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.outside)
        self.write("api.hpp", "#pragma once\nnamespace detail { void launch(); }\nvoid solve();\n")
        self.write("launch.cpp", LAUNCH.format(BARE))
        self.write("solve.cpp", '#include "api.hpp"\nvoid solve() { detail::launch(); }\n')
        self.write("old.cpp", UNLABELLED)
        self.write("third_party/broken.cpp", "#error not to be parsed\n")
        self.write(".label-lint.yml", "exclude: [third_party]\n")
        groups = [["launch.cpp"], ["solve.cpp", "old.cpp"], ["third_party/broken.cpp"]]
        files = [str(self.outside / f"unity_{number}.cxx") for number in range(len(groups))]
        for file, group in zip(files, groups):
            self.write(file, "".join(f'#include "{self.folder / name}"\n' for name in group))
        self.database(self.outside, [(file, ["g++", *STAND_IN, file]) for file in files])
        self.commit()

    def found(self, *arguments, status=1):
        report = self.report(f"-p{self.outside}", *arguments, status=status, flags=None)
        self.assertEqual((report["undecided"], report["not_seen"]["sources"]), ([], []))
        return [name for name, _, _ in places(report["findings"])]

    def test_a_whole_run_takes_each_source_as_if_it_had_a_command(self):
        self.assertEqual(self.found(), ["old.cpp", "solve.cpp"])
        self.assertEqual(self.found("--header-filter=api"), ["old.cpp", "solve.cpp"])

    def test_a_named_source_gets_its_own_findings_and_the_bodies_in_other_groups(self):
        self.assertEqual(self.found("solve.cpp"), ["solve.cpp"])
        self.assertEqual(self.found("old.cpp"), ["old.cpp"])
        self.assertEqual(self.found("api.hpp"), ["solve.cpp"])
        self.assertEqual(self.found("."), ["old.cpp", "solve.cpp"])
        self.assertEqual(self.found(str(self.outside / "unity_1.cxx")), ["old.cpp", "solve.cpp"])

    def test_changes_and_fixes_go_to_the_sources(self):
        self.write("launch.cpp", LAUNCH.format(BARE) + "\n")
        self.assertEqual(self.found("--changed-since=HEAD"), ["solve.cpp"])
        self.assertEqual(self.found("--fix", status=0), [])
        self.assertEqual(self.git("diff", "--name-only").split(), ["launch.cpp", "old.cpp", "solve.cpp"])
