"""Unbalanced regions, crashes and signals still give a report."""

import signal
import subprocess

from harness import BY_VARIABLE, ENVIRONMENT, PROF, SUBJECT, Case, rows

START = ["push=App::outer", "for=App::done", "push=App::inner"]
ENDS = [
    ("exit=3", 3, "exited without Kokkos::finalize"),
    ("abort", -signal.SIGABRT, "SIGABRT"),
    ("fault=App::faulty", -signal.SIGSEGV, "still running: App::faulty"),
    ("overflow", -signal.SIGSEGV, "SIGSEGV"),
    ("raise=15", -signal.SIGTERM, "SIGTERM"),
]


class BadEnds(Case):
    def check_partial(self, printed, cause):
        for text in ("partial profile", cause, "open region: App::outer", "open region: App::inner"):
            self.assertEqual(printed.count(text), 1, printed)
        profile = self.load("p.json")
        self.assertTrue(profile["partial"])
        found = rows(profile)
        self.assertGreater(found["App::outer"]["seconds"], found["App::done"]["seconds"])
        self.assertEqual(self.files(), ["p.json"])
        (self.folder / "p.json").unlink()

    def test_under_the_command(self):
        for step, status, cause in ENDS:
            with self.subTest(step):
                self.record(*START, step, status=status)
                self.check_partial(self.printed, cause)

    def test_with_the_plugin_alone(self):
        for step, status, cause in ENDS:
            with self.subTest(step):
                done = self.call(
                    SUBJECT, *START, step, status=status, **BY_VARIABLE, KSPARSE_PROF_OUTPUT="p.json"
                )
                self.check_partial(done.stderr, cause)

    def test_a_request_to_stop_the_command_goes_to_the_program(self):
        command = [PROF, "run", "-o", "p.json", "--", SUBJECT, *START, "wait"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, cwd=self.folder, env=ENVIRONMENT, **pipes) as running:
            running.stdout.readline()
            running.terminate()
            self.check_partial(running.communicate()[1], "SIGTERM")
        self.assertEqual(running.returncode, -signal.SIGTERM)

    def test_an_ignored_signal_stays_ignored(self):
        self.prof("run", "-o", "p.json", "--", "sh", "-c", 'trap "" HUP; "$0" raise=1', SUBJECT)
        self.assertFalse(self.load("p.json")["partial"])

    def test_every_format_says_that_a_profile_is_partial(self):
        self.record(*START, "abort", flags=["--trace"], status=-signal.SIGABRT)
        for form in ("flat", "tree", "html", "json", "trace"):
            self.assertRegex(self.report(form, "p.json"), "(?s)partial profile.*open region: App::inner")
        self.assertRegex(self.report("csv", "p.json"), ",partial,.*\n.*,true,")

    def test_recording_goes_on_after_extra_pops(self):
        profile = self.record("pop", "pop", "push=A", "for=a", "pop", "push=B")
        self.assertEqual(profile["notes"], ["open region: B", "extra pops, with no region open: 2"])
        self.assertEqual(rows(profile).keys(), {"A", "a", "B"})

    def test_a_region_that_leaks_in_a_loop_loses_no_kernel(self):
        profile = self.record(*["push=leak", "for=a"] * 1000)
        self.assertEqual(rows(profile)["a"]["calls"], 1000)
        self.assertLessEqual(rows(profile)["leak"]["seconds"], profile["seconds"])
        self.assertIn("regions nested too deep to record: 744", profile["notes"])
