"""Telling a type from a label, shortening it, and grouping by the label grammar."""

from harness import HERE, Case, node, process, rows

MANGLED = {
    "4Axpy": "Axpy",
    "N6Kokkos4Impl22CombinedFunctorReducerI4Heat7ReducervEE": "Heat",
    "N3app4AxpyE/N3app3TagE": "app::Axpy/app::Tag",
    "Z4mainEUliE_": "main::lambda#1",
    "*ZN3app5solveIdEEvRKT_EUliE0_": "app::solve<...>::lambda#2",
    "N12_GLOBAL__N_14FillE": "Fill",
    "ZNK3app4Mesh6refineEvEUliE_": "app::Mesh::refine::lambda#1",
    "N3app4LongI" + "N3app8ArgumentE" * 200 + "E4StepE": "app::Long<...>::Step",
}
PRINTED = {
    "app::Solver<double, Kokkos::OpenMP>::Sweep": "app::Solver<...>::Sweep",
    "app::Axpy<double>/app::Tag": "app::Axpy<...>/app::Tag",
    "main(int, char**)::<lambda(int)>": "main::lambda",
    "(lambda at /src/app/solve.cpp:12:34)": "lambda at solve.cpp:12:34",
    "(lambda at ../a/b.cpp:1:2)/app::Tag": "lambda at b.cpp:1:2/app::Tag",
    "Heat/Heat::Push": "Heat/Heat::Push",
    "Heat/Heat::Pull<0>": "Heat/Heat::Pull<...>",
    "Atom/TagPackReverse": "Atom/TagPackReverse",
    "CombinedFunctorReducer<Heat, FunctorAnalysis<A, B>::Reducer, void>": "Heat",
    "Kokkos::Impl::CombinedFunctorReducer<Kokkos::Impl::CombinedReductionFunctorWrapper<F<int, int>, S>, R>/T": (
        "F<...>/T"
    ),
    "{anonymous}::Fill": "Fill",
    "__nv_hdl_wrapper_t<false, false, false, __nv_dl_tag<int (*)(int, char**), main, 1>, void(int)>": (
        "main::lambda#1"
    ),
}
LABELS = [
    *["x", "i", "dd", "1D", "2D", "3D", "2nd", "Norm", "NN", "Zero", "Step", "I/O", "read/write/close"],
    *["Input/Output", "App::io/write", "halo/stage"],
    *["KokkosBlas::gemm[NN]", "KokkosBlas::dot<1D>", "KokkosSparse::spmv<NoTranspose,Static>"],
    *["Kokkos::View::initialization [a<b>]", "a < b", "a->b<c,", "update(x)", "flux (x, y)"],
]


class Names(Case):
    def shown(self, names, version="4.6.1"):
        nodes = [node(name, 1) for name in names]
        path = self.write("p.json", process(nodes, configuration={"metadata.Kokkos Version": version}))
        return [(row["name"], row["unlabelled"], row["calls"]) for row in self.summary(path)["rows"]]

    def test_instantiations_from_kokkos_kernels_merge_under_short_names(self):
        names = [line for line in (HERE / "mangled_names.txt").read_text().splitlines() if line[0] != "#"]
        expected = [
            ("ArithTraitsTester<...>", True, 6),
            ("KokkosSparse::Impl::GaussSeidel<...>::PSGS", True, 3),
        ]
        self.assertEqual(self.shown(names, "3.4.1"), expected)

    def test_types_get_short_names(self):
        for name, short in (MANGLED | PRINTED).items():
            with self.subTest(name[:80]):
                self.assertEqual(self.shown([name]), [(short, True, 1)])

    def test_labels_stay_as_they_are(self):
        self.assertEqual(self.shown(LABELS), [(label, False, 1) for label in LABELS])

    def test_before_kokkos_4_5_a_name_like_a_printed_type_is_a_label(self):
        self.assertEqual(self.shown(["axpy<double>"], "4.4.1"), [("axpy<double>", False, 1)])

    def test_the_unlabelled_kernels_of_a_real_program_are_marked(self):
        found = rows(self.record("unlabelled"))
        self.assertEqual([row["unlabelled"] for row in found.values()], [True] * 3)
        launches = [
            row["calls"] for row in self.load("p.json")["rows"] if row["name"] == "app::Solver<...>::Sweep"
        ]
        self.assertEqual(sum(launches), 2)
        self.assertEqual(found["app::Solver<...>::Sweep/app::Tag"]["calls"], 1)
        self.assertRegex(self.printed, r"lambda\S*( at \S+)? \(unlabelled\)")

    def test_rows_group_by_the_grammar(self):
        labels = ["N::gs::PSGS[point,forward]", "N::gs::PSGS[point,backward]", "N::gs::colour", "N::spmv[N]"]
        path = self.write("p.json", process([node(label, 1) for label in labels]))
        for grouping, expected in {
            "label": dict.fromkeys(labels, 1),
            "function": {"N::gs::PSGS": 2, "N::gs::colour": 1, "N::spmv": 1},
            "top-level": {"N::gs": 3, "N::spmv": 1},
        }.items():
            found = rows(self.summary(path, "--group-by", grouping))
            self.assertEqual({name: row["seconds"] for name, row in found.items()}, expected)
