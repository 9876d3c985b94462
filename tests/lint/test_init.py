"""--init."""

from harness import LABELLED, LintTest

MAIN = '#include "work.hpp"\nint main() { work(); }\n'


class Init(LintTest):
    def settings(self):
        self.lint("--init", status=0, flags=None)
        self.text = (self.folder / ".label-lint.yml").read_text()
        return [line for line in self.text.splitlines() if line and not line.startswith("#")]

    def test_a_library_gets_its_public_headers_and_private_namespaces(self):
        self.write("include/lib/work.hpp", LABELLED.replace("void", "namespace Details { void") + "}\n")
        self.write("third_party/a b/other.hpp", LABELLED.replace("work", "other"))
        self.write(
            "tests/a.cpp",
            '#include "../include/lib/work.hpp"\n#include "../third_party/a b/other.hpp"\nint main() {}\n',
        )
        self.build("tests/a.cpp")
        self.lint(status=1, flags=None)
        self.assertEqual(
            self.settings(),
            [
                "version: 1",
                "public-headers: [include]",
                "private-namespaces: [Details, Impl, detail]",
                "exclude: [third_party]",
            ],
        )
        self.lint("--strict", status=0, flags=None)

    def test_an_application_without_regions_is_asked_for_none(self):
        self.write("src/work.hpp", LABELLED)
        self.write("src/main.cpp", MAIN)
        self.build("src/main.cpp")
        self.assertEqual(self.settings(), ["version: 1", "public-headers: []"])
        self.lint(status=0, flags=None)

    def test_an_application_with_regions_keeps_the_rule_and_learns_of_its_guard(self):
        self.copy("noise/guard_via_helper.hpp")
        self.write("main.cpp", '#include "guard_via_helper.hpp"\nint main() {}\n')
        self.build("main.cpp")
        self.assertNotIn("public-headers: []", self.settings())
        self.assertRegex(self.text, "(?s)push helpers: app::enter\n.*guards: app::Span\n")
        self.lint(status=1, flags=None)

    def test_a_configuration_is_never_overwritten(self):
        self.write("a.cpp", LABELLED)
        config = self.write(".label-lint.yml", "# mine\n")
        self.assertIn("exists", self.lint("--init", "a.cpp", status=2).stderr)
        self.assertEqual(config.read_text(), "# mine\n")
