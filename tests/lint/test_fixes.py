"""--fix and --diff."""

import re

from harness import KOKKOS, LABELLED, SETTINGS, STAND_IN, UNLABELLED, LintTest


class Fixes(LintTest):
    def test_fixed_code_compiles_passes_and_stays_fixed(self):
        self.copy("fix")
        options = ["--fix", "--checks=all", "--cache=cache"]
        self.lint(*options, "first.cpp", "second.cpp", status=0, flags=KOKKOS)
        fixed = (self.folder / "solver.hpp").read_text()
        self.assertEqual(
            re.findall(r'"(.*?)"', fixed),
            [
                "app::smooth",
                "app::smooth::Sweep::Forward",
                "app::smooth::Sweep::Backward",
                "app::norm",
                "app::norm::x",
                "app::norm::for",
                "app::norm::for_2",
                "app::norm::reduce",
                "app::Solver::reset",
                "app::kept",
            ],
        )
        self.execute(SETTINGS["compiler"], "-fsyntax-only", "-Wall", "-Werror", *KOKKOS, "first.cpp")
        self.lint(*options, "first.cpp", status=0, flags=KOKKOS)
        self.assertEqual((self.folder / "solver.hpp").read_text(), fixed)

    def test_scoped_region_comes_with_its_header(self):
        header = self.write(
            "a.hpp", "#pragma once\n" + LABELLED.replace("void work", "namespace App { void work") + "}\n"
        )
        self.lint("--fix", "a.hpp", status=0)
        self.assertEqual(
            header.read_text().splitlines()[1:5],
            [
                "#include <Kokkos_Core.hpp>",
                "#include <Kokkos_Profiling_ScopedRegion.hpp>",
                "namespace App { void work() {",
                '  const Kokkos::Profiling::ScopedRegion profiling_region("App::work");',
            ],
        )

    def test_the_configured_guard_and_namespace_are_used(self):
        self.write(".label-lint.yml", "regions: {guards: [Timer]}\nformat: {namespaces: [Lib]}\n")
        header = self.write("a.hpp", "struct Timer { Timer(const char*); };\n" + UNLABELLED)
        self.lint("--fix", "--checks=all", "a.hpp", status=0)
        self.assertIn('const Timer profiling_region("Lib::work");', header.read_text())
        self.assertIn('parallel_for("Lib::work::for", 4,', header.read_text())

    def test_shared_text_is_not_edited(self):
        text = (
            "#include <Kokkos_Core.hpp>\n"
            "#define LAUNCH(n) Kokkos::parallel_for(n, [](int) {})\n"
            "#define CALL(launch, n) launch(n, [](int) {})\n"
            "template <class... A> void pass(A... a) { Kokkos::parallel_for(a...); }\n"
            'void f() { LAUNCH(1); CALL(Kokkos::parallel_for, 2); pass(3, 0); pass("a", 3, 0); }\n'
        )
        source = self.write("a.cpp", text)
        self.assertEqual(
            [finding["fixable"] for finding in self.report("--fix", "a.cpp")["findings"]], [False] * 3
        )
        self.assertEqual(source.read_text(), text)

    def test_a_label_goes_before_a_conditional_policy(self):
        self.write("a.cpp", UNLABELLED.replace("(4,", "(\n#ifdef BIG\n400,\n#else\n4,\n#endif\n"))
        self.lint("--fix", "a.cpp", status=0)
        self.lint("a.cpp", status=0, flags=[*STAND_IN, "-DBIG"])

    def test_raja_gets_a_name(self):
        source = self.write("a.cpp", "#include <raja.hpp>\nvoid f() { RAJA::forall<int>(4, [](int) {}); }\n")
        self.lint("--fix", "a.cpp", status=0)
        self.assertIn('(4, RAJA::Name("f::forall"), [](int) {})', source.read_text())

    def test_bytes_line_endings_permissions_and_links_survive(self):
        before = b"\xef\xbb\xbf// caf\xe9\r\n" + UNLABELLED.replace("\n", "\r\n").encode()
        header = self.write("real/a.hpp", before)
        header.chmod(0o640)
        (self.folder / "link.hpp").symlink_to(header)
        self.write("a.cpp", '#include "link.hpp"\n')
        self.lint("--fix", "a.cpp", status=0)
        after = header.read_bytes()
        self.assertTrue(after.startswith(before[:12]))
        self.assertEqual(after.count(b"\n"), before.count(b"\n") + 2)
        self.assertEqual(after.count(b"\r\n"), after.count(b"\n"))
        self.assertEqual(header.stat().st_mode & 0o777, 0o640)
        self.assertTrue((self.folder / "link.hpp").is_symlink())
        self.assertEqual(list(header.parent.iterdir()), [header])

    def test_the_diff_is_the_fix_and_writes_nothing(self):
        functions = [UNLABELLED.replace("work", f"f{gap}") + "\n" * gap for gap in (0, 2, 5, 6, 12, 1)]
        text = "".join(functions).rstrip()
        header = self.write("a b.hpp", text)
        diff = self.lint("--diff", "a b.hpp", status=1).stdout
        self.assertEqual(header.read_text(), text)
        self.execute("git", "apply", input=diff)
        patched = header.read_text()
        header.write_text(text)
        self.lint("--fix", "a b.hpp", status=0)
        self.assertEqual(header.read_text(), patched)

    def test_template_arguments_keep_siblings_apart(self):
        self.copy("fix_names.cpp")
        self.assertEqual(
            [finding["suggestion"] for finding in self.report("fix_names.cpp")["findings"]],
            [
                "Heat::run::Step[true]",
                "Heat::run::Step[false]",
                "Heat::run::Pass[minus1,up]",
                "scale::Scale[double]",
                "scale::Scale[float]",
                "only::Scale",
            ],
        )

    def test_labels_follow_the_projects_style(self):
        for examples, expected in [
            (["add_flux", "copy_in", "copy_out"], "heat_solver_time_step"),
            (["AddFlux", "CopyIn", "CopyOut"], "HeatSolverTimeStep"),
            (["add-flux", "copy-in", "copy-out"], "heat-solver-time-step"),
            (["HeatSolver::a", "HeatSolver::b", "HeatSolver::c"], "HeatSolver::timeStep::for"),
            (["Lib::a", "Lib::b", "Lib::c"], "Lib::HeatSolver::timeStep::for"),
            (["one_example"], "app::HeatSolver::timeStep::for"),
        ]:
            launches = "".join(f'Kokkos::parallel_for("{label}", 4, 0);' for label in examples)
            self.write(
                "a.cpp",
                "#include <Kokkos_Core.hpp>\nnamespace app { struct HeatSolver {\n"
                f"void others() {{ {launches} }}\nvoid timeStep() {{ Kokkos::parallel_for(4, 0); }} }}; }}",
            )
            self.assertEqual(self.report("a.cpp")["findings"][0]["suggestion"], expected)

    def test_the_touched_lines_are_formatted_as_the_project_asks(self):
        self.write(".clang-format", "BasedOnStyle: LLVM\nColumnLimit: 44\nOptionOfALaterRelease: true\n")
        text = UNLABELLED + "int   left_alone ;\n"
        source = self.write("a.cpp", text)
        self.execute("git", "apply", input=self.lint("--diff", "a.cpp", status=1).stdout)
        patched = source.read_text()
        source.write_text(text)
        self.lint("--fix", "a.cpp", status=0)
        self.assertEqual(source.read_text(), patched)
        self.assertEqual(
            patched.splitlines()[2:],
            [
                '  Kokkos::parallel_for("work::for", 4,',
                "                       [](int) {});",
                "}",
                "int   left_alone ;",
            ],
        )

    def test_only_the_checkout_is_edited_and_the_changed_files_are_listed(self):
        header = "#pragma once\n" + UNLABELLED.replace("void", "inline void")
        others = ["outside/a.hpp", "top/module/b.hpp", "top/build/_deps/c.hpp"]
        for number, name in enumerate(others):
            self.write(name, header.replace("work", f"f{number}"))
        self.write("top/module/.git", "gitdir: ../.git/modules/module\n")
        self.write("top/a.cpp", "".join(f"#include <{name}>\n" for name in others) + UNLABELLED)
        above, self.folder = self.folder, self.folder / "top"
        self.git("init", "-q")
        flags = [*STAND_IN, f"-I{above}"]
        printed = self.lint("--fix", "a.cpp", status=0, flags=flags).stdout
        self.assertEqual(re.findall("changed (.*)", printed), [str(self.folder / "a.cpp")])
        # They can be reported on request, but still not edited.
        findings = self.report(
            "--fix", "--header-filter=hpp$", "--checks=kokkos-missing-label", "a.cpp", flags=flags
        )
        self.assertEqual([finding["fixable"] for finding in findings["findings"]], [False] * 3)
        for number, name in enumerate(others):
            self.assertEqual((above / name).read_text(), header.replace("work", f"f{number}"))

    def test_a_fix_that_breaks_the_code_is_taken_back(self):
        self.write(".label-lint.yml", "regions: {guards: [Timer]}\n")
        text = "struct Timer { Timer(int); };\n" + UNLABELLED
        header = self.write("a.hpp", text)
        self.assertIn("every file was put back", self.lint("--fix", "a.hpp", status=2).stderr)
        self.assertEqual(header.read_text(), text)

    def test_nothing_is_fixed_after_a_parse_error(self):
        source = self.write("a.cpp", UNLABELLED)
        self.write("b.cpp", "int broken(")
        self.lint("--fix", "a.cpp", "b.cpp", status=2)
        self.assertEqual(source.read_text(), UNLABELLED)
