"""Each rule on an input that is marked with the findings it should get."""

import unittest

from harness import INCLUDES, KOKKOS, KOKKOS_3, LANGUAGE, STAND_IN, LintTest, places


class Rules(LintTest):
    def check_rule(self, rule, flags=KOKKOS):
        self.copy(f"{rule}.cpp")
        return self.assert_as_marked(f"--checks={rule}", f"{rule}.cpp", flags=flags)

    def test_missing_label(self):
        self.check_rule("kokkos-missing-label")

    @unittest.skipUnless(KOKKOS_3, "Kokkos 4 takes the label first only")
    def test_kokkos_3_takes_the_label_last(self):
        self.copy("label-last.cpp")
        self.assert_as_marked("label-last.cpp")

    def test_forms_of_kokkos_4_and_caliper(self):
        self.copy("kokkos-4.hpp")
        self.assert_as_marked("kokkos-4.hpp", flags=STAND_IN)

    def test_missing_region(self):
        self.copy("library")
        report = self.assert_as_marked("--cache=cache", "src/user.cpp", "src/bodies.cpp")
        (twice,) = [
            finding for finding in report["findings"] if finding["function"] == "lib::delegates_twice"
        ]
        self.assertEqual(
            [note["message"] for note in twice["notes"]],
            [
                "'lib::delegates_twice' calls 'lib::Impl::first'",
                "'lib::Impl::first' calls 'lib::Impl::second'",
                "'lib::Impl::second' launches Kokkos::parallel_for outside any region",
            ],
        )
        # Without a compile database, a run on some files leaves the other bodies undecided.
        report = self.report("--cache=cache", "src/user.cpp", flags=KOKKOS)
        open_ends = {"lib::crosses_files", "lib::region_on_the_way"}
        self.assertFalse(open_ends & {finding["function"] for finding in report["findings"]})
        self.assertLessEqual(open_ends, {finding["function"] for finding in report["undecided"]})

    def test_launches_and_graph_nodes_of_kokkos_5(self):
        self.copy("kokkos-5.cpp")
        self.assert_as_marked("kokkos-5.cpp", flags=STAND_IN)
        self.lint("--fix", "kokkos-5.cpp", status=0)
        fixed = (self.folder / "kokkos-5.cpp").read_text()
        self.assertIn('node_props(device, "nodes::for")', fixed)
        self.assertIn('root.then("nodes::task", ThenPolicy(), task)', fixed)

    def test_unbalanced_region(self):
        self.check_rule("kokkos-unbalanced-region")

    def test_statements_lost_to_a_parse_error_yield_no_region_finding(self):
        body = (
            "#include <Kokkos_Core.hpp>\n"
            "inline void f() {\n  Kokkos::Profiling::pushRegion(NAME);\n"
            "  Kokkos::parallel_for(4, [](int) {});\n  Kokkos::Profiling::popRegion();\n}\n"
        )
        for start in ("", "#include <absent.hpp>"):
            self.write("a.hpp", f"{start}\n{body}")
            report = self.report("a.hpp", "--keep-going")
            self.assertEqual(places(report["findings"]), [("a.hpp", 5, "kokkos-missing-label")])

    def test_label_format(self):
        self.write(
            ".label-lint.yml",
            "format: {namespaces: [App], tags: [forward, ETI]}\n"
            "wrappers: [{name: numbered, label-argument: 2, kind: label}]\n",
        )
        self.check_rule("kokkos-label-format")

    def test_a_pattern_replaces_the_grammar(self):
        self.write(".label-lint.yml", "checks: [kokkos-label-format]\nformat: {pattern: 'k_[a-z]+'}\n")
        launches = "".join(f'Kokkos::parallel_for("{label}", 1, 0);\n' for label in ("k_ok", "A::b", "k_ok!"))
        self.write("a.cpp", f"#include <Kokkos_Core.hpp>\nvoid f() {{\n{launches}}}\n")
        self.assertEqual([finding["line"] for finding in self.report("a.cpp")["findings"]], [4, 5])

    def test_unlabelled_view(self):
        self.write(".label-lint.yml", "wrappers: [{name: make, label-argument: 2, kind: view}]\n")
        self.check_rule("kokkos-unlabelled-view")

    def test_raja_missing_name(self):
        self.check_rule("raja-missing-name", STAND_IN)

    def test_suppressions(self):
        self.copy("unused-suppression.hpp")
        report = self.assert_as_marked("unused-suppression.hpp", flags=STAND_IN)
        self.assertEqual(report["summary"]["suppressed"], 4)

    def test_kokkos_is_exempt_beside_kokkos_kernels(self):
        self.write("a.cpp", "#include <Kokkos_Core.hpp>\n#include <KokkosKernels_Sorting.hpp>\n")
        self.lint("a.cpp", "--checks=all", status=0, flags=KOKKOS)
        for flags in (KOKKOS, LANGUAGE + [f"-I{folder}" for folder in INCLUDES]):
            report = self.report("a.cpp", "--header-filter=/Kokkos[^/]*$", flags=flags)
            names = {name for name, _, _ in places(report["findings"])}
            self.assertIn("KokkosKernels_Sorting.hpp", names)
            self.assertEqual([name for name in names if name.startswith("Kokkos_")], [])
