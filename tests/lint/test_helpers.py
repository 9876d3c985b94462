"""The region rules on a project's own helpers, guards and callbacks."""

from harness import STAND_IN, LintTest, marks, places


class Helpers(LintTest):
    def test_helpers_and_guards_are_worked_out_across_files(self):
        self.copy("helpers")
        self.assert_as_marked("steps.cpp", "helpers.cpp", flags=STAND_IN)

    def test_one_file_gets_the_same_findings_through_the_database(self):
        self.copy("helpers")
        self.write("unrelated.cpp", "#error not to be parsed\n")
        self.build("steps.cpp", "unrelated.cpp", "helpers.cpp")
        summary = self.assert_as_marked("steps.cpp", flags=None)["summary"]
        self.assertEqual((summary["files_parsed"], summary["files_consulted"]), (1, 1))

    def test_without_the_helpers_bodies_a_region_is_undecided_and_not_missing(self):
        self.copy("helpers")
        report = self.report("steps.cpp", status=1)
        self.assertLessEqual(
            {"app::step", "app::guarded"}, {entry["function"] for entry in report["undecided"]}
        )
        self.assertFalse({"app::step", "app::guarded"} & {entry["function"] for entry in report["findings"]})

    def test_a_guard_may_push_through_a_helper(self):
        self.copy("noise/guard_via_helper.hpp")
        self.assert_as_marked("guard_via_helper.hpp", flags=STAND_IN)

    def test_a_callable_that_is_only_stored_is_not_called(self):
        self.copy("noise/stored_callback.hpp")
        self.assert_as_marked("stored_callback.hpp", flags=STAND_IN)

    def test_what_cannot_reach_a_launch_is_not_undecided(self):
        self.write(
            "prefix/include/dependency.hpp",
            "namespace dependency { void send(); inline void receive() { send(); } }\n",
        )
        self.write("prefix/lib/libdependency.a", "")
        prefix, self.folder = self.folder / "prefix", self.folder / "project"
        self.folder.mkdir()
        self.copy("noise/undecided.hpp")
        report = self.report("undecided.hpp", status=0, flags=[*STAND_IN, f"-I{prefix}/include"])
        self.assertEqual(places(report["undecided"]), marks(self.folder, "undecided"))
        (entry,) = report["undecided"]
        self.assertEqual([note["line"] for note in entry["notes"]], [entry["line"]])
