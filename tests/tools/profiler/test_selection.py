"""Which rows a report shows."""

import re

from harness import BY_VARIABLE, SUBJECT, Case, node, process, rows

NODES = [
    node("solve", 9, kind="region"),
    node("sweep", 5, 0),
    node("dot", 0.5, 0),
    node("Kokkos::View::initialization [x]", 1, 0),
    *(node(f"small{k}", 0.001, 0) for k in range(200)),
]


class Selection(Case):
    def setUp(self):
        super().setUp()
        self.write("p.json", process(NODES))

    def shown(self, form, *flags):
        return re.findall(
            r"^ *(solve|sweep|dot|small|Kokkos::View)", self.report(form, "p.json", *flags), re.MULTILINE
        )

    def test_the_default_fits_on_a_screen_and_one_line_stands_for_the_rest(self):
        for form, most_lines in (("tree", 30), ("flat", 50)):
            text = self.report(form, "p.json")
            self.assertLessEqual(len(text.splitlines()), most_lines)
            self.assertIn("(179 more rows: 1.178000 s, 11.78%; Kokkos' initialisations: 1.", text)
            self.assertEqual(self.shown(form), ["solve", "sweep", "dot", *["small"] * 22])
            self.assertEqual(len(self.shown(form, "--top", "0")), len(NODES))

    def test_the_flags_select_and_a_tree_keeps_the_rows_above(self):
        self.assertEqual(self.shown("tree", "--top", "2"), ["solve", "sweep"])
        self.assertEqual(self.shown("tree", "--min-percent", "5"), ["solve", "sweep", "dot"])
        self.assertEqual(self.shown("tree", "--filter", "^d|init"), ["solve", "dot", "Kokkos::View"])
        self.assertEqual(self.shown("flat", "--filter", "^d"), ["dot"])
        self.assertIn("204 more rows", self.report("tree", "p.json", "--filter", "nothing"))

    def test_top_0_is_offered_only_where_it_would_show_more(self):
        for flags, helps in ((), True), (("--filter", "small"), True), (("--filter", "dot"), False):
            self.assertEqual("--top 0" in self.report("tree", "p.json", *flags), helps)
        self.assertNotIn("--top 0", self.report("flat", "p.json", "--top", "0", "--min-percent", "5"))

    def test_formats_for_programs_hold_every_row_unless_asked(self):
        self.assertEqual(len(self.summary("p.json")["rows"]), len(NODES))
        self.assertEqual(len(self.report("csv", "p.json", "--top", "3").splitlines()), 4)
        self.assertEqual(len(self.summary("p.json", "--top", "3")["processes"][0]["nodes"]), len(NODES))

    def test_a_run_prints_a_selection_and_saves_everything(self):
        self.assertEqual(rows(self.record("for=a", "for=b", flags=["--filter", "^b"])).keys(), {"a", "b"})
        self.assertNotRegex(self.printed, "\na ")
        printed = self.call(SUBJECT, "for=a", "for=b", **BY_VARIABLE, KSPARSE_PROF_TOP="1").stderr
        self.assertEqual(len(re.findall("\n[ab] ", printed)), 1)

    def test_a_bad_selection_is_refused_before_the_program_starts(self):
        for flags, cause in (["--filter", "("], "regular expression"), (["--top", "-1"], "whole number"):
            done = self.prof("run", *flags, "--", SUBJECT, "print=started", status=2)
            self.assertEqual((cause in done.stderr, done.stdout), (True, ""))

    def test_named_objects_keep_their_rows_apart(self):
        nodes = []
        for name, seconds in (("fine [a::b]", 3), ("coarse", 1)):
            nodes.append(node(f"KokkosSparse::named[{name}]", seconds, kind="region"))
            nodes.append(node("KokkosSparse::spmv::sliced[N]", seconds, len(nodes) - 1))
        self.write("p.json", process(nodes))
        for grouping in ("label", "function", "top-level"):
            found = self.summary("p.json", "--group-by", grouping)["rows"]
            self.assertEqual(
                [(row.get("object"), row["seconds"]) for row in found[1::2]],
                [("fine [a::b]", 3), ("coarse", 1)],
            )
            for form in ("tree", "flat", "csv", "html"):
                text = self.report(form, "p.json", "--group-by", grouping)
                self.assertGreaterEqual(text.count("KokkosSparse::spmv"), 2)
                self.assertIn("named[coarse]", text)
        self.assertIn("sliced[N] for coarse", self.report("flat", "p.json"))
        self.prof("audit", "p.json")
