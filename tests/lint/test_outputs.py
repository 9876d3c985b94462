"""The four forms of the report."""

import json

from harness import LABELLED, UNLABELLED, LintTest


class Outputs(LintTest):
    def test_text_looks_like_a_compilers(self):
        source = self.write("a.cpp", UNLABELLED)
        self.assertEqual(
            self.lint("a.cpp", status=1).stdout.splitlines(),
            [
                f"{source}:3:11: warning: Kokkos::parallel_for has no label [kokkos-missing-label]",
                "    3 |   Kokkos::parallel_for(4, [](int) {});",
                "      |           ^",
                f'{source}:3:11: note: suggested label: "work::for"',
                "label-lint: 1 file parsed; 1 launch seen, 0 labelled; 0 undecided; 1 finding",
                "label-lint: not seen: 0 skipped #if branches with launches, 0 public headers",
            ],
        )

    def test_what_is_undecided_or_unseen_takes_one_line_each_until_asked_for(self):
        forwards = "template <class... A> void f{}(A... a) {{ Kokkos::parallel_for(a...); }}\n"
        self.write("a.cpp", f"{LABELLED}{forwards.format(1)}{forwards.format(2)}#if 0\n{UNLABELLED}#endif\n")
        self.write("unseen.hpp", "")
        self.assertEqual(
            self.lint("a.cpp", status=0).stdout.splitlines()[1:],
            [
                "label-lint: undecided: 2 labels, 0 entry points; --verbose lists them",
                (
                    "label-lint: not seen: 1 skipped #if branch with launches, 1 public header; "
                    "--verbose lists them"
                ),
            ],
        )
        details = self.lint("a.cpp", "--verbose", status=0).stdout
        self.assertRegex(details, r"(?s)a.cpp:5:.*undecided.*a.cpp:6:.*a.cpp:7:1: not seen.*unseen.hpp: not")

    def test_sarif_carries_the_edits_of_fix(self):
        text = UNLABELLED.replace("  Kokkos", "/*é*/Kokkos")
        header = self.write("a.hpp", text)
        (run,) = json.loads(self.lint("a.hpp", "--format=sarif", status=1).stdout)["runs"]
        starts = [0, *(at + 1 for at, letter in enumerate(text) if letter == "\n")]
        edits = []
        for result in run["results"]:
            (change,) = result["fixes"][0]["artifactChanges"]
            self.assertEqual(change["artifactLocation"]["uri"], "a.hpp")
            for item in change["replacements"]:
                region = item["deletedRegion"]
                span = [
                    starts[region[f"{end}Line"] - 1] + region[f"{end}Column"] - 1 for end in ("start", "end")
                ]
                edits.append((*span, item["insertedContent"]["text"]))
        for begin, end, new in sorted(edits, reverse=True):
            text = text[:begin] + new + text[end:]
        self.lint("a.hpp", "--fix", status=0)
        self.assertEqual((len(edits), text), (3, header.read_text()))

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
            'Kokkos::parallel_for has no label%0Asuggested label: "work::for"\n',
        )
