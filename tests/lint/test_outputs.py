"""The four forms of the report."""

import json

from harness import UNLABELLED, LintTest


class Outputs(LintTest):
    def test_text_looks_like_a_compilers(self):
        source = self.write("a.cpp", UNLABELLED)
        self.assertEqual(
            self.lint("a.cpp", status=1).stdout.splitlines(),
            [
                f"{source}:3:11: warning: Kokkos::parallel_for has no label [kokkos-missing-label]",
                "    3 |   Kokkos::parallel_for(4, [](int) {});",
                "      |           ^",
                f'{source}:3:11: note: suggested label: "a::work::for"',
                "label-lint: 1 file parsed; 1 launch seen, 0 labelled; 0 undecided; 1 finding",
                "label-lint: not seen: 0 skipped #if branches with launches, 0 public headers",
            ],
        )

    def test_json_carries_any_label(self):
        source = self.write("a.cpp", UNLABELLED.replace("(4,", r'("\"\n\xff", 4,'))
        (finding,) = self.report("a.cpp", "--checks=kokkos-label-format")["findings"]
        self.assertEqual(
            [finding[key] for key in ("rule", "file", "line", "column")],
            ["kokkos-label-format", str(source), 3, 24],
        )
        self.assertIn(r'"\"\n\377"', finding["message"])

    def test_sarif_has_relative_uris_character_columns_and_stable_fingerprints(self):
        def result():
            log = json.loads(self.lint("my src/a.cpp", "--format=sarif", status=1).stdout)
            self.assertEqual(log["version"], "2.1.0")
            (run,) = log["runs"]
            (found,) = run["results"]
            self.assertEqual(run["tool"]["driver"]["rules"][found["ruleIndex"]]["id"], found["ruleId"])
            return found

        self.write("my src/a.cpp", UNLABELLED)
        before = result()
        self.write("my src/a.cpp", "\n" + UNLABELLED.replace("  Kokkos", "/*é*/Kokkos"))
        after = result()
        self.assertEqual(
            after["locations"][0]["physicalLocation"],
            {
                "artifactLocation": {"uri": "my%20src/a.cpp", "uriBaseId": "SRCROOT"},
                "region": {"startLine": 4, "startColumn": 14},
            },
        )
        self.assertEqual(before["partialFingerprints"], after["partialFingerprints"])

    def test_github_commands_escape_names_and_messages(self):
        self.write("a,b%.cpp", UNLABELLED)
        self.assertEqual(
            self.lint("a,b%.cpp", "--format=github", status=1).stdout,
            "::error file=a%2Cb%25.cpp,line=3,col=11,title=kokkos-missing-label::"
            'Kokkos::parallel_for has no label%0Asuggested label: "a_b_::work::for"\n',
        )
