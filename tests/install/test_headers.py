"""Each installed header, compiled alone with an application's flags."""

from concurrent.futures import ThreadPoolExecutor

from harness import BUILD, CMAKE, HERE, JOBS, Case, command_of


class Headers(Case):
    def test_each_compiles_alone(self):
        prefix = self.folder / "prefix"
        self.call(CMAKE, "--install", BUILD, "--prefix", prefix)
        options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
        self.call(CMAKE, "-S", HERE / "application", "-B", "build", *options)
        command = command_of(self.folder / "build", "main.cpp")
        compiler = command[: command.index("-o")]

        def compile_alone(header):
            name = header.relative_to(prefix / "include")
            source = self.folder / f"{'_'.join(name.parts)}.cpp"
            source.write_text(f"#include <{name}>\n")
            try:
                self.call(*compiler, "-c", source)
            except AssertionError as error:
                return str(error)
            return ""

        # The adapters need Trilinos, and its Kokkos.
        headers = [header for header in prefix.rglob("*.hpp") if header.parent.name != "trilinos"]
        self.assertIn(prefix / "include/ksparse/ksparse.hpp", headers)
        with ThreadPoolExecutor(int(JOBS)) as pool:
            errors = "".join(pool.map(compile_alone, headers))
        self.assertFalse(errors, errors)
