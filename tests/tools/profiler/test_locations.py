"""From an unlabelled kernel to its line."""

import os
import re
import shutil

from harness import BY_VARIABLE, HERE, SUBJECT, Case, node, process, rows

LOCATED = os.environ["LOCATED"]
LAUNCHES = {
    number: line.split("// launch: ")[1]
    for number, line in enumerate((HERE / "located.cpp").read_text().splitlines(), 1)
    if "// launch: " in line
}


class Locations(Case):
    def check_audit(self):
        found = re.findall(
            r"^unlabelled kernel: (.*) \(Par.* at \S*/located.cpp:(\d+)$",
            self.prof("audit", "p.json", status=1).stdout,
            re.MULTILINE,
        )
        self.assertEqual([int(line) for _, line in found], list(LAUNCHES))
        for name, line in found:
            self.assertIn(LAUNCHES[int(line)], name)
            self.assertNotIn("Kokkos", name)

    def test_each_launch_has_its_line_even_after_the_program_is_gone(self):
        program = shutil.copy(LOCATED, self.folder / "my program")
        printed = self.prof("run", "-o", "p.json", "--", program).stderr
        program.unlink()
        self.check_audit()
        for text in (printed, self.report("flat", "p.json"), self.report("html", "p.json")):
            self.assertEqual({int(line) for line in re.findall(r"located.cpp:(\d+)", text)}, LAUNCHES.keys())

    def test_the_plugin_alone_finds_the_lines_too(self):
        self.call(LOCATED, **BY_VARIABLE, KSPARSE_PROF_OUTPUT="p.json")
        self.check_audit()

    def test_without_debug_information_the_calling_function_shows(self):
        self.call("objcopy", "--strip-debug", SUBJECT, "stripped")
        self.prof("run", "-o", "p.json", "--", "./stripped", "unlabelled", "twins")
        found = [row for row in self.load("p.json")["rows"] if row["unlabelled"]]
        self.assertEqual(
            sorted((row["location"], row["calls"]) for row in found),
            [("app::launch_twins#1", 1), ("app::launch_twins#2", 1)]
            + [("app::launch_unlabelled", calls) for calls in (1, 1, 2)],
        )

    def test_without_addr2line_the_report_says_so(self):
        printed = self.prof("run", "--", LOCATED, PATH=str(self.folder)).stderr
        self.assertRegex(printed, r"(?s)cannot run addr2line.*Heat/Heat::Push \(unlabelled\)")

    def test_a_kernel_whose_line_moved_is_the_same_to_diff(self):
        for line in (1, 2):
            self.write(f"{line}", process([node("Fill", line, unlabelled=True, location=f"a.cpp:{line}")]))
        self.assertEqual(rows(self.summary("2"))["Fill"]["location"], "a.cpp:2")
        self.assertRegex(self.prof("diff", "1", "2", status=1).stdout, "Fill .* REGRESSION")
