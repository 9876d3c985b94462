"""What the plug-in makes of a running program's events."""

import json

from harness import SUBJECT, Case, rows


def paths(profile):
    nodes = profile["processes"][0]["nodes"]

    def path(node):
        return (path(nodes[node["parent"]]) + "/" if node["parent"] is not None else "") + node["name"]

    return {path(node): (node["kind"], node["calls"]) for node in nodes}


class Recording(Case):
    def test_kernels_stand_under_their_regions(self):
        profile = self.record(
            "push=A", "for=f", "push=B", "for=f", "for=f", "reduce=r", "pop", "pop", "scan=s"
        )
        expected = {
            "A": ("region", 1),
            "A/f": ("parallel_for", 1),
            "A/B": ("region", 1),
            "A/B/f": ("parallel_for", 2),
            "A/B/r": ("parallel_reduce", 1),
            "s": ("parallel_scan", 1),
        }
        self.assertLessEqual(expected.items(), paths(profile).items())
        self.assertEqual(rows(profile)["f"]["calls"], 3)
        self.assertEqual(profile["notes"], [])

    def test_announced_work_goes_to_the_next_kernel_alone(self):
        work = "event=work:bytes=8000,flops=500"
        found = rows(
            self.record(work, "for=a", "for=b", work, "announce=a", "event=work:flops=1e3,new=1", "for=c")
        )
        amounts = [(found[name]["bytes"], found[name]["flops"]) for name in "abc"]
        self.assertEqual(amounts, [(16000, 1000), (0, 0), (0, 1000)])
        self.assertAlmostEqual(found["a"]["gb_per_second"], 16000e-9 / found["a"]["seconds"])
        self.assertIsNone(found["b"]["gb_per_second"])

    def test_other_events_announce_nothing(self):
        events = ["checkpoint", "work:", "work:bytes=", "work:bytes=-1", "work:bytes=nan", "work:bytes=5kB"]
        profile = self.record(*[step for event in events for step in (f"event={event}", "for=a")])
        self.assertEqual((rows(profile)["a"]["calls"], rows(profile)["a"]["bytes"]), (6, 0))

    def test_copies_count_once_and_memory_has_its_peak(self):
        profile = self.record("free", "copy")
        copy = rows(profile)["copy from (Host) to to (Host)"]
        self.assertEqual((copy["kind"], copy["calls"], copy["bytes"]), ("copy", 1, 2**20))
        self.assertEqual(sum(row["calls"] for row in profile["rows"] if row["kind"] == "copy"), 2)
        self.assertLessEqual(profile["kernel_seconds"] + profile["copy_seconds"], profile["seconds"])
        self.assertAlmostEqual(profile["processes"][0]["peak_bytes"]["Host"], 2 * 2**20, delta=2**17)

    def test_the_largest_views_at_the_peak_are_listed(self):
        views = self.record("copy")["processes"][0]["peak_views"]["Host"]
        self.assertEqual([view["label"] for view in views[:2]], ["from", "to"])
        self.assertNotIn("later", [view["label"] for view in views])
        self.assertRegex(self.printed, r"Peak memory in Host: 2\.\d MiB; .* from \(1.0 MiB\), to \(1.0 MiB\)")
        for form in ("flat", "html"):
            self.assertRegex(self.report(form, "p.json"), r"(?s)Largest Views.*from.*Host.*1\.0 MiB")

    def test_sections_may_overlap_and_stop_on_any_thread(self):
        profile = self.record("sections")
        found = {name: (row["kind"], row["calls"]) for name, row in rows(profile).items()}
        self.assertEqual(found, {"io": ("section", 2), "whole": ("section", 1)})
        self.assertEqual((profile["notes"], profile["kernel_seconds"]), (["section never stopped: whole"], 0))
        self.assertEqual(rows(self.summary("p.json")), rows(profile))
        self.assertIn("io (section)", self.printed)
        self.assertRegex(self.report("flat", "p.json"), r"Sections:[^:]*\nio +\(Section\)")

    def test_a_kernel_or_region_may_end_on_another_thread(self):
        for after, expected in (([], {}), (["for=next"], {"next": ("parallel_for", 1)})):
            profile = self.record("elsewhere", *after)
            self.assertEqual(
                paths(profile), {"handed": ("region", 3), "handed/async": ("parallel_for", 3)} | expected
            )
            self.assertEqual((profile["notes"], rows(profile)["async"]["bytes"]), ([], 24))

    def test_labels_beyond_the_limit_are_folded_and_still_counted(self):
        printed = self.prof(
            "run", "--no-fence", "--format=flat", "--top=1", "--", SUBJECT, "many=50700"
        ).stderr
        self.assertIn(
            "more than 50000 call paths: 700 calls of further ones count under (other labels)", printed
        )
        self.assertRegex(printed, r"(?s)50000 more rows.*Total Calls to Kokkos Kernels: +50700")

    def test_no_event_of_four_threads_is_lost(self):
        profile = self.record("push=main", "threads", "pop", flags=["--no-fence", "--trace"])
        calls = {name: row["calls"] for name, row in rows(profile).items()}
        self.assertEqual(calls, {"main": 1, "worker": 20000} | {f"step{k}": 2000 for k in range(10)})
        self.assertEqual(len(profile["processes"][0]["trace"]["events"]), 40001)

    def test_a_full_trace_drops_events_but_not_their_counts(self):
        profile = self.record("push=A", *["for=a"] * 9, "pop", flags=["--trace", "--trace-limit", "4"])
        self.assertEqual(rows(profile)["a"]["calls"], 9)
        trace = json.loads(self.report("trace", "p.json"))
        region, *kernels = (event for event in trace["traceEvents"] if event["ph"] == "X")
        self.assertEqual([event["name"] for event in (region, *kernels)], ["A", "a", "a", "a"])
        self.assertEqual(trace["otherData"]["dropped_events"], 6)
        self.assertAlmostEqual(region["dur"], rows(profile)["A"]["seconds"] * 1e6, places=2)
        self.assertLessEqual(kernels[-1]["ts"] + kernels[-1]["dur"], region["ts"] + region["dur"])

    def test_a_program_without_the_library_still_has_a_bill(self):
        profile = self.record("metadata=/home/ada/mesh", SECRET="hunter2")
        bill = profile["processes"][0]["configuration"]
        self.assertEqual(bill["metadata.note"], "${HOME}/mesh")
        self.assertEqual(bill["environment.OMP_NUM_THREADS"], "1")
        self.assertLessEqual(
            {"machine.kernel", "libraries.c_runtime", "metadata.Kokkos Version"}, bill.keys()
        )
        self.assertRegex(bill["metadata.Default Device"], "^(Kokkos::)?(OpenMP|Serial|Threads|Cuda)$")
        self.assertNotIn("hunter2", json.dumps(profile))
