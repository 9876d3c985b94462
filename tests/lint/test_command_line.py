"""Options, the configuration, exit statuses and baselines."""

import json

from harness import HERE, LABELLED, UNLABELLED, LintTest, places


class CommandLine(LintTest):
    def test_findings_decide_the_status(self):
        self.write("good.cpp", LABELLED)
        self.write("bad.cpp", UNLABELLED)
        self.lint("good.cpp", status=0)
        self.lint("good.cpp", "bad.cpp", status=1)
        self.lint("bad.cpp", "--checks=kokkos-missing-region,raja-missing-name", status=0)
        self.lint("bad.cpp", "--checks=-kokkos-missing-label", status=0)

    def test_a_wrong_call_names_its_cause(self):
        self.write("a.cpp", LABELLED)
        self.write("key.yml", "regions:\n  gaurds: [A]\n")
        self.write("later.yml", "version: 2\n")
        self.write("broken.yml", "checks: [a\n")
        self.write("typo.yml", "public-headers: [inclde/*.hpp]\n")
        self.write("later.json", '{"version": 2}')
        self.write("empty/compile_commands.json", "[]")
        for arguments, cause in [
            (["a.cpp", "--checks=nonsense"], "no rule 'nonsense'"),
            (["a.cpp", "--checks=-all"], "nothing to check"),
            (["a.cpp", "--nonsense"], "--nonsense"),
            (["a.cpp", "--format=xml"], "xml"),
            (["a.cpp", "--header-filter=("], "not a regular expression"),
            (["a.cpp", "--config=key.yml"], "key.yml:2: unknown key 'gaurds'"),
            (["a.cpp", "--config=later.yml"], "version 2"),
            (["a.cpp", "--config=broken.yml"], "broken.yml:"),
            (["a.cpp", "--config=typo.yml"], "inclde"),
            (["a.cpp", "--config=absent.yml"], "absent.yml"),
            (["a.cpp", "--baseline=later.json"], "version 2"),
            (["a.cpp", "--baseline=a.cpp"], "not a baseline"),
            (["a.cpp", "--write-baseline=absent/b.json"], "cannot write"),
            (["absent.cpp"], "absent.cpp does not exist"),
            ([], "no C++ file"),
            (["-p", "absent"], "compile_commands.json does not exist"),
            (["-p", "empty"], "no C++ file"),
            (["-p", "empty", "a.cpp"], "no command for"),
            (["--explain=nonsense"], "no rule 'nonsense'"),
        ]:
            with self.subTest(arguments):
                self.assertIn(cause, self.lint(*arguments, status=2).stderr)

    def test_each_rule_is_listed_explained_and_documented(self):
        listed = dict(line.split()[:2] for line in self.lint("--list-checks", status=0).stdout.splitlines())
        self.assertEqual(len(listed), 7)
        self.assertEqual(
            [r for r in listed if listed[r] == "off"], ["kokkos-label-format", "kokkos-unlabelled-view"]
        )
        manual = (HERE.parents[1] / "docs" / "lint.md").read_text()
        for rule in listed:
            self.assertIn(rule, self.lint("--explain", rule, status=0).stdout)
            self.assertIn(f"### {rule}\n", manual)

    def test_the_nearest_configuration_applies(self):
        self.write(".label-lint.yml", "# only a comment\n")
        self.write("quiet/.label-lint.yml", "checks: [-kokkos-missing-label]\n")
        self.write("quiet/deep/a.cpp", UNLABELLED)
        self.lint("quiet/deep/a.cpp", status=0)
        self.lint("quiet/deep/a.cpp", "--config", ".label-lint.yml", status=1)

    def test_globs_reach_above_the_configuration(self):
        self.write("ci/lint.yml", "public-headers: [../include]\nchecks: [kokkos-missing-region]\n")
        self.write("include/a.hpp", LABELLED)
        self.lint("include/a.hpp", "--config=ci/lint.yml", status=1)

    def test_files_saved_on_windows_are_read(self):
        self.write("a.cpp", UNLABELLED)
        self.lint("a.cpp", "--write-baseline=old.json", status=0)
        self.write("quiet.yml", "version: 1\nchecks: [-kokkos-missing-label]\n")
        for option, name in (("--baseline", "old.json"), ("--config", "quiet.yml")):
            self.write(name, "\ufeff" + (self.folder / name).read_text().replace("\n", "\r\n"))
            self.lint("a.cpp", option, name, status=0)

    def test_a_parse_error_never_passes_in_silence(self):
        self.write("bad.cpp", "int x = undeclared;\n" + UNLABELLED)
        self.write("good.cpp", "int x = undeclared;\n" + LABELLED)
        self.write("lost.cpp", "#include <absent.hpp>\n")
        for file, options, status in [
            ("bad.cpp", [], 2),
            ("bad.cpp", ["--keep-going"], 1),
            ("good.cpp", ["--keep-going"], 0),
            ("lost.cpp", ["--keep-going"], 2),
        ]:
            self.assertRegex(self.lint(file, *options, status=status).stderr, rf"{file}:1:\d+: error: ")

    def test_strict_fails_on_what_is_undecided(self):
        self.write(
            "a.cpp",
            "#include <Kokkos_Core.hpp>\ntemplate <class... A> void f(A... a) { Kokkos::parallel_for(a...); }",
        )
        self.assertIn("1 undecided", self.lint("a.cpp", status=0).stdout)
        self.lint("a.cpp", "--strict", status=1)
        self.write(".label-lint.yml", "wrappers: [{name: f}]\n")
        self.lint("a.cpp", "--strict", status=0)

    def test_strict_fails_on_a_public_header_that_nothing_includes(self):
        self.write("src/a.cpp", "#include <lib/seen.hpp>\n")
        self.write("include/lib/seen.hpp", "")
        unseen = self.write("include/lib/deep/unseen.hpp", UNLABELLED)
        report = self.report("src/a.cpp", status=0, flags=["-Iinclude"])
        self.assertEqual(report["not_seen"]["headers"], [str(unseen)])
        for config, status in [
            ("", 1),
            ("public-headers: ['include/**/*.hpp']", 1),
            ("public-headers: [.]", 1),
            ("public-headers: [include, '!*/deep']", 0),
            (f"public-headers: ['{self.folder}/include/']", 1),
            ("public-headers: [include/lib/seen.hpp]", 0),
            ("exclude: [include/lib/deep]", 0),
        ]:
            self.write(".label-lint.yml", config)
            self.lint("src/a.cpp", "--strict", status=status, flags=["-Iinclude"])

    def test_a_baseline_holds_as_lines_move_and_only_new_findings_fail(self):
        self.write("a.cpp", UNLABELLED)
        self.lint("a.cpp", "--write-baseline", "old.json", status=0)
        self.assertEqual(json.loads((self.folder / "old.json").read_text())["version"], 1)
        moved = "\n\n" + UNLABELLED.replace("(4,", "(\n 4 ,").replace("{})", "{ return; })")
        self.write("a.cpp", moved)
        self.assertEqual(self.report("a.cpp", "--baseline", "old.json", status=0)["summary"]["baselined"], 1)
        self.write("a.cpp", moved.replace("work() {", "work() { Kokkos::parallel_for(5, [](int) {});"))
        self.assertEqual(
            places(self.report("a.cpp", "--baseline", "old.json")["findings"]),
            [("a.cpp", 4, "kokkos-missing-label")],
        )
        self.write("a.cpp", moved.replace("work() {", "work() { Kokkos::parallel_for(4, [](int) {});"))
        self.assertEqual(len(self.report("a.cpp", "--baseline", "old.json")["findings"]), 1)

    def test_a_baseline_of_version_1_keeps_working(self):
        self.write("a.cpp", UNLABELLED)
        self.write("old.json", '{"version": 1, "findings": [{"fingerprint": "55d78312d1bd6906039a:1"}]}')
        self.lint("a.cpp", "--baseline", "old.json", status=0)

    def test_the_configuration_and_baseline_of_release_1_0_open_whole(self):
        """That release read the one and wrote the other. Never write them anew."""
        self.copy("release-1.0")
        stored = json.loads((self.folder / "baseline.json").read_text())["findings"]
        summary = self.report("include/lib.hpp", "--baseline=baseline.json", status=0)["summary"]
        self.assertEqual((summary["baselined"], summary["stale"]), (len(stored), 0))
        self.assertEqual(len({entry["rule"] for entry in stored}), 6)

    def test_stale_entries_of_a_baseline_are_counted_for_the_files_checked(self):
        self.write("a.cpp", UNLABELLED)
        self.write("b.cpp", UNLABELLED.replace("work", "other"))
        self.lint("a.cpp", "b.cpp", "--write-baseline=old.json", status=0)
        self.write("a.cpp", LABELLED)
        self.assertIn("1 stale entry;", self.lint("a.cpp", "--baseline=old.json", status=0).stdout)
        listed = self.lint("a.cpp", "--baseline=old.json", "--verbose", status=0).stdout
        self.assertIn("stale in the baseline: a.cpp: kokkos-missing-label in 'work'", listed)
        self.assertEqual(self.report("b.cpp", "--baseline=old.json", status=0)["summary"]["stale"], 0)
