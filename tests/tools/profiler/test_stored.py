"""Stored profiles: those of earlier releases open, and bad ones get a clear error."""

import json

from harness import HERE, Case, node, process, rows

# Written by release 1.0. Never write it anew: every later release must read these bytes.
VERSION_1 = HERE / "profile-version-1.json"


class Stored(Case):
    def test_version_1_gives_the_figures_that_were_stored_with_it(self):
        stored = json.loads(VERSION_1.read_text(encoding="utf-8"))
        found = self.summary(VERSION_1)
        self.assertEqual(found["notes"], ["open region: App::output"])
        for name, row in rows(stored).items():
            self.assertLessEqual(row.items(), rows(found)[name].items())
        for form in ("flat", "tree", "html", "csv", "trace"):
            self.assertIn("App::sweep[forward]", self.report(form, VERSION_1))

    def test_keys_that_a_later_release_adds_are_passed_over(self):
        path = self.write("p.json", process([node("a", 2, joules=5)], power={}))
        self.assertEqual(rows(self.summary(path))["a"]["seconds"], 2)

    def test_a_profile_saved_again_by_an_editor_opens(self):
        text = json.dumps(json.loads(VERSION_1.read_text(encoding="utf-8")), indent=2, sort_keys=True)
        (self.folder / "p.json").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
        self.assertEqual(self.report("tree", "p.json"), self.report("tree", VERSION_1))

    def check_refused(self, path, cause):
        for command in (["report", path], ["audit", path], ["diff", VERSION_1, path]):
            done = self.prof(*command, status=2)
            self.assertRegex(done.stderr, f"^ksparse-prof: {path}: .*{cause}.*\n$")
            self.assertEqual(done.stdout, "")

    def test_other_files_are_refused(self):
        self.check_refused("absent.json", "No such file")
        self.check_refused(".", "folder")
        for content, cause in [
            (b"", "empty"),
            (VERSION_1.read_bytes()[:500], "damaged.*byte 501"),
            (b"\x7fELF\xff", "none at all"),
            (b"[1, 2]", "not a ksparse profile"),
            (b'{"traceEvents": []}', "not a ksparse profile"),
            (b'{"format": "ksparse-profile", "version": 2}', "version 2.*newer"),
            (b'{"format": "ksparse-profile", "version": 1}', "damaged.*processes"),
        ]:
            with self.subTest(cause):
                (self.folder / "p.json").write_bytes(content)
                self.check_refused("p.json", cause)

    def test_impossible_contents_are_refused(self):
        for damaged, cause in [
            (process([node("a", 1, parent=0)]), "parent"),
            (process([node("a", -1)]), "seconds"),
            (process([node("a", 1, calls="many")]), "calls"),
            (process([node("a", 1, kind="fence")]), "kind"),
            (process([node("a", 1, kind="section")]), "kind"),
            (process([node("a", 1, stack=0)], stacks=[]), "stack"),
            (process([node("a", 1, k - 1 if k else None) for k in range(400)]), "too long"),
            (process([], trace={"dropped": 0, "events": [[0, 0, 0]]}), "node"),
        ]:
            with self.subTest(cause):
                self.check_refused(self.write("p.json", damaged), f"damaged.*{cause}")
