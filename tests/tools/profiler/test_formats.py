"""The figures of each format, on a profile small enough to work out, and labels that must stay text."""

import csv
import html
import io
import json
import re

from harness import AWKWARD_LABELS, Case, node, process, rows, words

LONG = "KokkosSparse::gauss_seidel::PSGS[cluster,backward,zero_guess]"
WORK = {"calls": 4, "min_seconds": 0.5, "max_seconds": 2, "bytes": 20e9, "flops": 2e9, "work_seconds": 4}
NODES = [
    node("solve", 8, kind="region"),
    node(LONG, 4, 0, **WORK),
    node("dot", 1, 0, "parallel_reduce"),
    node("copy a to b", 1, None, "copy", bytes=2048, work_seconds=1),
    node("fill", 0.75, 3),
]


def numbers(text, start):
    return [float(word) for word in words(text, start) if re.fullmatch(r"[\d.]+", word)]


class Figures(Case):
    def setUp(self):
        super().setUp()
        self.write("p.json", process(NODES, peak_bytes={"Cuda": 3 << 20}))

    def test_tree(self):
        text = self.report("tree", "p.json")
        self.assertRegex(
            text, r"Path +Time \(E\) +Time \(I\) +Time % \(E\) +Time % \(I\) +Calls +GB/s +GFLOP/s"
        )
        self.assertIn(f"\n  {LONG} ", text)
        self.assertEqual(numbers(text, "solve"), [3, 8, 30, 80, 1])
        self.assertEqual(numbers(text, LONG), [4, 4, 40, 40, 4, 5, 0.5])

    def test_flat(self):
        text = self.report("flat", "p.json")
        self.assertRegex(text, r"(?s)Regions:.*solve.*Kernels:.*PSGS.*dot.*Copies:.*2\.0 KiB.*Summary:")
        self.assertEqual(numbers(text, LONG), [4, 4, 1, 0.5, 2, 69.57, 40, 5, 0.5])
        self.assertEqual(words(text, "Cuda"), ["3.0", "MiB", "3145728"])
        self.assertEqual(numbers(text, "Total Time in Kokkos kernels:"), [5.75])
        self.assertEqual(numbers(text, "-> Of that, in copies:"), [0.25])
        self.assertEqual(numbers(text, "Total Calls to Kokkos Kernels:"), [6])

    def test_csv_and_json_agree(self):
        found = rows(self.summary("p.json"))
        table = list(csv.DictReader(io.StringIO(self.report("csv", "p.json"))))
        self.assertEqual([row["name"] for row in table], list(found))
        for key, value in {"calls": 4, "seconds": 4, "gb_per_second": 5, "gflop_per_second": 0.5}.items():
            self.assertEqual((float(table[1][key]), found[LONG][key]), (value, value))

    def test_html_needs_nothing_else(self):
        page = self.report("html", "p.json")
        self.assertIn(LONG, page)
        self.assertNotRegex(page, r"src=|href=|url\(|@import|https?:")

    def test_a_profile_without_a_trace_says_how_to_get_one(self):
        self.assertIn("run --trace", self.prof("report", "p.json", "--format", "trace", status=2).stderr)

    def test_a_report_goes_to_a_file_but_never_over_its_profile(self):
        self.report("csv", "p.json", "-o", "p.csv")
        self.assertIn("would replace", self.prof("report", "p.json", "-o", "./p.json", status=2).stderr)
        self.assertEqual((self.folder / "p.csv").read_text(), self.report("csv", "p.json"))


class Text(Case):
    def test_labels_stay_text_in_every_format(self):
        profile = self.record(*(f"for={label}" for label in AWKWARD_LABELS), flags=["--trace"])
        self.assertEqual(rows(profile).keys(), set(AWKWARD_LABELS))
        events = json.loads(self.report("trace", "p.json"))["traceEvents"]
        self.assertEqual([event["name"] for event in events if event["ph"] == "X"], AWKWARD_LABELS)
        table = csv.DictReader(io.StringIO(self.report("csv", "p.json")))
        self.assertEqual(
            {row["name"] for row in table}, {re.sub("^=", "'=", text) for text in AWKWARD_LABELS}
        )
        page = self.report("html", "p.json")
        self.assertNotIn("<img", page)
        for text in (self.report("flat", "p.json"), self.report("tree", "p.json"), html.unescape(page)):
            for label in AWKWARD_LABELS:
                self.assertIn(label, text)

    def test_control_characters_and_other_encodings_do_no_harm(self):
        found = rows(self.record("for=a\n\x1b[2Jb", b"for=L\xf6ser"))
        self.assertEqual(found.keys(), {"a\n\x1b[2Jb", "L\ufffdser"})
        self.assertIn(r"a\x0a\x1b[2Jb", self.printed)
