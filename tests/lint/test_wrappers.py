"""A project's own functions that launch for their callers."""

import re

from harness import KOKKOS, STAND_IN, LintTest, marks, places


class Wrappers(LintTest):
    def test_wrappers_are_worked_out_and_their_callers_checked_and_fixed(self):
        self.copy("wrappers/inferred.hpp")
        report = self.assert_as_marked("--cache=cache", "inferred.hpp")
        notes = [note["message"] for finding in report["findings"] for note in finding["notes"]]
        self.assertIn('all callers that leave the label out share "kernel"', notes)
        self.assertRegex("\n".join(notes), "another overload of the wrapper takes a label")

        fixed = self.report("--cache=cache", "--fix", "inferred.hpp", status=0, flags=KOKKOS)["summary"]
        self.assertEqual((fixed["fixed"], fixed["labelled"]), (len(report["findings"]), fixed["launches"]))
        text = re.sub(r"KOKKOS_LAMBDA\(int\) {}", "F", (self.folder / "inferred.hpp").read_text())
        for call in ('loop(4, F, "run::for")', 'each("run::for_3", 4, F)', '::for_2", space, domain, F)'):
            self.assertIn(call, text)

    def test_each_overload_is_judged_by_itself_with_or_without_configuration(self):
        self.copy("wrappers/overloads.cpp")
        for config in ("", "wrappers: [{name: loop, label-argument: 3}]\n"):
            self.write(".label-lint.yml", config)
            self.assertEqual(self.assert_as_marked("overloads.cpp", flags=STAND_IN)["summary"]["launches"], 6)

    def test_a_configured_wrapper_is_checked_at_its_callers_unless_it_drops_the_label(self):
        self.write(".label-lint.yml", "wrappers: [{name: forwards}, {name: drops}]\n")
        self.copy("wrappers/configured.cpp")
        self.assert_as_marked("configured.cpp", flags=STAND_IN)

    def test_a_wrapper_may_be_defined_in_another_file(self):
        declaration = "void loop(const char* name, void (*body)(int))"
        self.write("loop.hpp", f"{declaration};\n")
        self.write(
            "loop.cpp",
            f"#include <Kokkos_Core.hpp>\n{declaration} {{ Kokkos::parallel_for(name, 4, body); }}",
        )
        self.write(
            "a.cpp", '#include "loop.hpp"\nvoid f() { loop("", 0); }  // finding: kokkos-missing-label'
        )
        self.build("a.cpp", "loop.cpp")
        for files in ([], ["a.cpp"]):
            self.assertEqual(
                places(self.report(*files, flags=None)["findings"]), marks(self.folder, "finding")
            )

    def test_the_format_rule_reads_a_wrappers_labels(self):
        self.copy("wrappers/overloads.cpp")
        self.write(".label-lint.yml", "checks: [kokkos-label-format]\nformat: {pattern: '.*last'}\n")
        self.assertEqual([finding["line"] for finding in self.report("overloads.cpp")["findings"]], [10, 17])

    def test_a_region_that_a_wrapper_opens_for_debugging_leaves_nothing_undecided(self):
        self.write(
            "a.hpp",
            "#include <Kokkos_Core.hpp>\ntemplate <class F> void loop(const char* name, F f) {\n"
            "#ifdef DEBUG\nKokkos::Profiling::pushRegion(name);\n#endif\nKokkos::parallel_for(name, 4, f); }\n"
            'inline void step() { loop("a", [](int) {}); }  // finding: kokkos-missing-region\n',
        )
        self.assert_as_marked("a.hpp", flags=STAND_IN)
