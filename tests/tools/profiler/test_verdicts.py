"""The commands that exit 1: audit and diff."""

from harness import Case, node, process, words


class Audit(Case):
    def test_a_labelled_balanced_program_passes(self):
        self.record("push=App::solve", "for=x", "copy", "pop")
        self.assertIn("all regions are balanced", self.prof("audit", "p.json").stdout)

    def test_each_fault_fails_and_is_listed(self):
        for steps, finding in [
            (
                ["push=A", "unlabelled", "pop"],
                r"unlabelled kernel: app::Solver<...>::Sweep/app::Tag \(ParFor, calls: 1\) in A at \S+",
            ),
            (["push=A"], "open region: A"),
            (["pop"], "extra pops, with no region open: 1"),
        ]:
            self.record(*steps)
            self.assertRegex(self.prof("audit", "p.json", status=1).stdout, f"(?m)^{finding}$")


class Diff(Case):
    def diff(self, before, after, *flags, status):
        return self.prof(
            "diff", self.write("a", before), self.write("b", after), *flags, status=status
        ).stdout

    def test_a_regression_shows_beside_the_change_in_configuration(self):
        before = process([node("sweep", 2)], configuration={"build.type": "Release", "machine.cpu": "Z80"})
        after = process([node("sweep", 3)], configuration={"build.type": "Debug", "machine.cpu": "Z80"})
        text = self.diff(before, after, status=1)
        self.assertIn("build.type: Release -> Debug", text)
        self.assertNotIn("Z80", text)
        self.assertEqual(
            words(text, "sweep (ParFor)"), ["2.000000", "3.000000", "+50.0%", "1", "1", "REGRESSION"]
        )
        self.assertIn("faster", self.diff(after, before, status=0))

    def test_the_threshold_decides(self):
        pair = process([node("a", 2)]), process([node("a", 2.5)])
        self.diff(*pair, "--threshold", "24", status=1)
        self.diff(*pair, "--threshold", "25", status=0)

    def test_a_tiny_kernel_is_noise_unless_asked_for(self):
        pair = process([node("a", 1e-5)]), process([node("a", 1e-4)])
        self.diff(*pair, status=0)
        self.diff(*pair, "--min-seconds", "0", status=1)

    def test_a_new_kernel_counts_through_the_whole_run(self):
        before = process([node("old", 1)])
        text = self.diff(before, process([node("other", 1)]), status=0)
        self.assertEqual((words(text, "old")[-1], words(text, "other")[-1]), ("gone", "new"))
        self.diff(before, process([node("other", 5)], seconds=14), status=1)
