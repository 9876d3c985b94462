"""--fix and --diff."""

import re

from harness import KOKKOS, LABELLED, SETTINGS, STAND_IN, UNLABELLED, LintTest


class Fixes(LintTest):
    def test_fixed_code_compiles_passes_and_stays_fixed(self):
        self.copy("fix")
        self.lint("--fix", "--checks=all", "first.cpp", "second.cpp", status=0, flags=KOKKOS)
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
        self.lint("--fix", "--checks=all", "first.cpp", status=0, flags=KOKKOS)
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
        self.assertIn('(4, RAJA::Name("a::f::forall"), [](int) {})', source.read_text())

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

    def test_nothing_is_fixed_after_a_parse_error(self):
        source = self.write("a.cpp", UNLABELLED)
        self.write("b.cpp", "int broken(")
        self.lint("--fix", "a.cpp", "b.cpp", status=2)
        self.assertEqual(source.read_text(), UNLABELLED)
