"""Starting a program under the plug-in, by the command or by Kokkos' variable."""

import json
import signal

from harness import BY_VARIABLE, PLUGIN, SUBJECT, Case, rows


class Command(Case):
    def test_the_report_goes_to_standard_error_and_leaves_no_file(self):
        done = self.prof("run", "--", SUBJECT, "print=answer", "for=App::work")
        self.assertEqual(done.stdout, "answer\n")
        self.assertIn("App::work", done.stderr)
        self.assertEqual(self.files(), [])

    def test_it_exits_as_the_program_did(self):
        self.assertFalse(self.record("return=7", status=7)["partial"])

    def test_arguments_reach_the_program_untouched(self):
        arguments = ["[a,b]", "--help", "", "a b", "--", "$HOME"]
        done = self.prof("run", "--", "printf", "%s\\n", *arguments)
        self.assertEqual(done.stdout.splitlines(), arguments)

    def test_it_says_when_the_plugin_was_never_loaded_and_keeps_an_older_profile(self):
        (self.folder / "p.json").write_text("older")
        self.assertIn("never loaded", self.prof("run", "-o", "p.json", "--", "true").stderr)
        self.assertEqual((self.folder / "p.json").read_text(), "older")

    def test_it_says_when_the_program_was_killed_outright(self):
        done = self.prof("run", "--", SUBJECT, "raise=9", status=-signal.SIGKILL)
        self.assertIn("killed outright", done.stderr)

    def test_an_output_that_cannot_be_written_is_refused_before_the_program_starts(self):
        for output in ("missing/p.json", "."):
            done = self.prof("run", "-o", output, "--", SUBJECT, "print=started", status=2)
            self.assertIn(f"{output}: cannot write", done.stderr)
            self.assertEqual(done.stdout, "")

    def test_misuse_names_its_cause(self):
        for arguments, cause in [
            ([], "run, report, audit or diff"),
            (["reprot"], "reprot"),
            (["run"], "name a program"),
            (["run", "--", "./absent"], "./absent: cannot run"),
            (["run", "--format", "xml", "--", "true"], "xml"),
            (["run", "--trace-limit", "0", "--", "true"], "--trace-limit"),
            (["diff", "a", "b", "--threshold", "-1"], "0 or more"),
            (["report"], "PROFILE"),
        ]:
            with self.subTest(arguments):
                self.assertIn(cause, self.prof(*arguments, status=2).stderr)

    def test_the_programs_of_a_script_add_up(self):
        self.prof("run", "-o", "p.json", "--", "sh", "-c", '"$0" for=a; cd /; "$0" for=a', SUBJECT)
        profile = self.load("p.json")
        self.assertEqual((profile["ranks"], rows(profile)["a"]["calls"]), (1, 2))

    def test_it_takes_the_place_of_another_tool(self):
        self.assertIn("a", rows(self.record("for=a", KOKKOS_TOOLS_LIBS="other.so")))

    def test_a_run_without_fences_is_marked(self):
        self.assertFalse(self.record(flags=["--no-fence"])["processes"][0]["fenced"])
        self.assertIn("without fences", self.printed)


class Variable(Case):
    def test_the_plugin_prints_and_saves_by_itself(self):
        options = {"KSPARSE_PROF_OUTPUT": "my profile.json", "KSPARSE_PROF_FORMAT": "flat"}
        done = self.call(SUBJECT, "for=App::work", **BY_VARIABLE, **options)
        self.assertRegex(done.stderr, r"App::work +\(ParFor\)")
        self.assertEqual(rows(self.load("my profile.json"))["App::work"]["calls"], 1)

    def test_the_profile_can_go_to_a_pipe(self):
        done = self.call(SUBJECT, "for=a", **BY_VARIABLE, KSPARSE_PROF_OUTPUT="/dev/stdout")
        self.assertIn("a", rows(json.loads(done.stdout)))

    def test_bad_options_do_not_cost_the_report(self):
        options = {"KSPARSE_PROF_OUTPUT": "missing/p.json", "KSPARSE_PROF_FORMAT": "xml"}
        done = self.call(SUBJECT, "for=App::work", **BY_VARIABLE, **options)
        for text in ("'xml', which is no format", "missing/p.json: cannot write", "App::work"):
            self.assertIn(text, done.stderr)

    def test_the_plugin_exports_only_callbacks_and_links_no_kokkos_or_mpi(self):
        symbols = self.call("nm", "--dynamic", "--defined-only", PLUGIN).stdout.splitlines()
        self.assertEqual({line.split()[-1].split("_")[0] for line in symbols}, {"kokkosp"})
        self.assertNotRegex(self.call("ldd", PLUGIN).stdout, "libkokkos|libmpi")
