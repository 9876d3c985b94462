"""One file for each rank, and their merger."""

from harness import BY_VARIABLE, SUBJECT, Case, node, process, rows, words


class Ranks(Case):
    def test_each_rank_writes_its_own_file_and_rank_0_prints(self):
        for rank, variable in enumerate(["OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"]):
            done = self.prof("run", "-o", "p.json", "--", SUBJECT, "for=App::a", **{variable: str(rank)})
            self.assertEqual("App::a" in done.stderr, rank == 0)
        self.call(SUBJECT, **BY_VARIABLE, KSPARSE_PROF_OUTPUT="rank%r.json", PMI_RANK="3")
        self.assertEqual(self.files(), ["p.0.json", "p.1.json", "p.2.json", "rank3.json"])
        self.assertEqual([entry["rank"] for entry in self.summary(*self.files())["processes"]], [0, 1, 2, 3])

    def test_a_batch_script_is_no_rank(self):
        self.assertIsNone(self.record(SLURM_PROCID="0")["processes"][0]["rank"])

    def test_times_merge_into_min_mean_max_and_imbalance(self):
        paths = [
            self.write(f"{k}.json", process([node("a", time)], rank=k)) for k, time in enumerate([1, 2, 6])
        ]
        paths.append(self.write("3.json", process([node("a", 3), node("root", 4)], rank=3)))
        found = rows(self.summary(*paths))
        keys = ["rank_min_seconds", "seconds", "rank_max_seconds", "imbalance_percent", "calls"]
        self.assertEqual([found["a"][key] for key in keys], [1, 3, 6, 100, 4])
        self.assertEqual([found["root"][key] for key in keys], [0, 1, 4, 300, 1])
        for form in ("flat", "tree"):
            spread = words(self.report(form, *paths), "a ")[-4:]
            self.assertEqual(spread, ["1.000000", "3.000000", "6.000000", "100.00"])

    def test_a_merged_profile_reads_back_the_same(self):
        paths = [self.write(f"{time}.json", process([node("a", time)])) for time in (1, 3)]
        self.report("json", *paths, "-o", "both.json")
        self.assertEqual(rows(self.summary("both.json"))["a"]["seconds"], 2)
        self.assertEqual(self.report("tree", "both.json"), self.report("tree", *paths))

    def test_a_note_names_its_rank(self):
        path = self.write("p.json", process([], rank=0), process([], rank=1, ended="SIGTERM"))
        self.assertIn("rank 1: partial profile", self.report("tree", path))
