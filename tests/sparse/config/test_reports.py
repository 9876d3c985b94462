"""Reports for a bug tracker: of an Error, an uncaught exception and a fatal signal."""

import os
import signal
import unittest

from harness import run

MESSAGE = "ksparse::spmv: x: expected 3 rows, given 2"


class Reports(unittest.TestCase):
    def check(self, text, heading, function="app::fail(std::string const&)"):
        self.assertIn(heading, text)
        self.assertEqual(text.count("open regions, innermost first\n  App::sweep\n  App::solve\n"), 1, text)
        self.assertIn(function, text.split("stack trace\n")[1])
        self.assertIn("\n  cmake_line ", text)
        self.assertNotIn(" _ZN", text)
        self.assertNotIn(os.environ["SUBJECT"], text)

    def test_an_error_remembers_where_it_was_thrown(self):
        text = run("report").stdout
        self.assertEqual(text.splitlines()[0], MESSAGE)
        self.check(text, MESSAGE)

    def test_fatal_errors_are_reported_once_and_end_the_program_as_before(self):
        for how, number, heading, function in [
            ("fault", signal.SIGSEGV, "fatal signal SIGSEGV", "app::fail("),
            ("overflow", signal.SIGSEGV, "fatal signal SIGSEGV", "app::overflow("),
            ("abort", signal.SIGABRT, "fatal signal SIGABRT", "app::fail("),
            ("uncaught", signal.SIGABRT, f"uncaught ksparse::Error: {MESSAGE}", "app::fail("),
            ("uncaught_other", signal.SIGABRT, "uncaught std::out_of_range: row 7", "app::fail("),
        ]:
            with self.subTest(how):
                self.check(run("fatal", how, status=-number).stderr, heading, function)

    def test_nothing_is_reported_without_opting_in(self):
        self.assertNotIn("stack trace", run("nothing", "fault", status=-signal.SIGSEGV).stderr)

    def test_an_earlier_handler_still_runs(self):
        self.check(run("handled", "fault", status=42).stderr, "fatal signal SIGSEGV")

    @unittest.skipUnless("PROF" in os.environ, "the profiler is not built")
    def test_a_profiled_crash_gives_both_the_report_and_the_profile(self):
        text = run("fatal", "fault", under=[os.environ["PROF"], "run", "--"], status=-signal.SIGSEGV).stderr
        self.check(text, "fatal signal SIGSEGV")
        self.assertIn("partial profile: the program was stopped by SIGSEGV", text)
