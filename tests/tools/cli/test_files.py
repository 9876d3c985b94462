"""Files as people save them, files that are wrong, and the safety of what is written."""

import gzip
import os
import signal
import time

from harness import Case, M, P

BANNER = "%%MatrixMarket matrix coordinate real general\n"
PLAIN = "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 2\n2 1 1e0\n2 2 2\n"
VECTOR = "%%MatrixMarket matrix array real general\n2 1\n.5\n1.5D+00\n"
SAVED = {
    "CR LF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "a byte-order mark": lambda text: "\ufeff" + text,
    "trailing blanks and blank lines": lambda text: text.replace("\n", " \t\n\n"),
    "comments": lambda text: text.replace("\n", "\n% größe\n"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "capitals": str.upper,
    "no last newline": str.rstrip,
    "gzip": lambda text: gzip.compress(text.encode()),
}


class Reading(Case):
    def test_saved_files_give_the_same_answer(self):
        for name, save in SAVED.items():
            with self.subTest(name):
                a, x = self.write("my mätrix [1,2].mtx", save(PLAIN)), self.write("[x,é]", save(VECTOR))
                self.assertEqual(self.result("spmv", a, "--x", x), [2.5, 3.5])

    def test_a_matrix_may_come_through_a_pipe(self):
        self.assert_holds(self.json("solve", "/dev/stdin", input=PLAIN), entries=4, converged=True)

    def test_a_fault_is_one_line_with_the_file_the_line_and_the_cause(self):
        for content, message in [
            (
                BANNER + "2 2 3\n1 1 1\n2 2 1\n",
                "a.mtx:2: the size line calls for 3 entries, but the file holds 2",
            ),
            (BANNER + "2 2 1\n0 1 1\n", "a.mtx:3: row index 0: the format counts from 1"),
            (BANNER + "2 2 1\n1 3 1\n", "a.mtx:3: column index 3 is past"),
            (BANNER + "2 2 1\n1 1 1,5\n", "a.mtx:3:"),
            (BANNER + "3000000000 2 0\n", "limit of 2147483583"),
            (BANNER + "2 2 900000000000000\n", "memory"),
            (gzip.compress(PLAIN.encode())[:-12], "truncated"),
            ("", "empty"),
        ]:
            for command in ("info", "solve"):
                self.refused(message, command, self.write("a.mtx", content))
        self.refused("absent.mtx: ", "spmv", "absent.mtx")
        self.refused("folder", "smooth", ".")

    def test_vectors_of_the_wrong_shape_are_named(self):
        a, three = self.matrix([[1, 2, 3], [4, 5, 6]]), self.vectors("three.mtx", [1, 2, 3])
        pairs = self.vectors("pairs.mtx", [1, 2], [3, 4])
        self.refused(
            "three.mtx: --x needs 2 rows, one for each row of the matrix, but this is 3 x 1",
            "spmv",
            a,
            "--x",
            three,
            "--mode",
            "T",
        )
        self.refused("three.mtx: --rhs needs 2 rows", "smooth", a, "--rhs", three)
        self.refused("three.mtx and pairs.mtx need as many columns", "spmv", a, "--x", three, "--y", pairs)
        self.refused("pairs.mtx: --diagonal needs one column", "smooth", a, "--diagonal", pairs)
        self.refused("--rows needs whole numbers from 1 to 2, but this holds 3", "smooth", a, "--rows", three)
        self.refused(
            "holds row 2 without row 1", "smooth", a, "--rows", self.vectors("r.mtx", [2]), "--block-size", 2
        )
        self.refused("this holds 0.5", "smooth", a, "--colours", self.vectors("c.mtx", [0.5, 1]))
        self.refused(
            "different colours for coupled rows", "smooth", a, "--colours", self.vectors("c.mtx", [1, 1])
        )
        self.refused("at least as many columns as rows", "smooth", self.matrix([[1], [2]]))

    def test_the_b_in_a_matrix_file_is_the_default(self):
        system = self.write("a.mtx", BANNER + "2 2 2 1 0\n1 1 2\n2 2 4\n1 6\n2 8\n")
        for command in ("smooth", "solve"):
            self.assert_close(self.result(command, system), [3, 2])

    def test_a_vector_that_declares_too_much_is_refused_in_little_memory(self):
        array = "%%MatrixMarket matrix array real general\n"
        for flag, content in [
            ("--rhs", array + "500000000 1\n1\n"),
            ("--rhs", BANNER + "500000000 1 1\n1 1 1\n"),
            ("--rhs", array + "2 250000000\n1\n"),
            ("--rows", array + "500000000 1\n1\n"),
        ]:
            with self.start("smooth", self.matrix(P), flag, self.write("v.mtx", content)) as run:
                self.assertRegex(run.stderr.read(), b"v.mtx.*500000000")
                _, status, usage = os.wait4(run.pid, 0)
            self.assertEqual(os.waitstatus_to_exitcode(status), 2)
            self.assertLess(usage.ru_maxrss, 1e6)  # in kB, with room for a GPU's driver; the vector has 4e6

    def test_a_name_stays_text(self):
        name = self.matrix(M, 'a\n\x1b[2J{0}"\udcff.mtx')
        self.assertEqual(self.json("spmv", name)["matrix"], name.replace("\udcff", "\ufffd"))
        self.assertNotIn("\x1b", self.call("spmv", name).stdout)
        self.refused('{0}"', "solve", name, "--block-size", 3)


class Writing(Case):
    def test_a_bad_destination_is_refused_before_the_matrix_is_read(self):
        for flag in ("--output", "--plot", "--ordering", "--residual"):
            self.refused("nowhere/x: cannot write: No such file", "solve", "absent.mtx", flag, "nowhere/x")
        self.refused("it is a folder", "solve", "absent.mtx", "--output", ".")

    def test_no_output_replaces_the_matrix_or_another_output(self):
        self.refused(
            "MATRIX and --output name the same file",
            "solve",
            self.write("a.mtx", PLAIN),
            "--output",
            "./a.mtx",
        )
        self.assertEqual(self.text("a.mtx"), PLAIN)
        self.refused(
            "--output and --plot name the same file", "solve", "a.mtx", "--output", "new", "--plot", "./new"
        )

    def test_no_output_replaces_an_input_but_the_result_may_replace_its_start(self):
        a, v = self.matrix(P), self.vectors("v.mtx", [1, 2])
        for given in ("--rhs", "--x", "--diagonal", "--colours", "--null-space"):
            for written in ("--plot", "--residual", "--ordering", "--output")[: 3 if given == "--x" else 4]:
                self.refused(f"{given} and {written} name the same", "solve", a, given, v, written, "./v.mtx")
        self.refused("--rhs and --output", "solve", a, "--x", v, "--rhs", v, "--output", v)
        self.refused("--x and --output", "spmv", a, "--x", v, "--output", v)
        self.call("spmv", a, "--y", v, "--beta", 1, "--output", v)
        self.assertEqual(self.columns(v), [[4, 5]])
        self.call("solve", a, "--x", v, "--output", v)
        self.assert_close(self.columns(v)[0], [1, 1], 1e-7)

    def test_a_signal_during_a_write_leaves_no_temporary_file(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            with self.start("info", "gen:stencil27:40", "--output", self.write("a.gz", "kept")) as run:
                while len(os.listdir(self.folder)) == 1 and run.poll() is None:
                    time.sleep(0.005)
                run.send_signal(number)
            self.assertEqual(run.returncode, -number)
            self.assertEqual(os.listdir(self.folder), ["a.gz"])
            self.assertEqual(self.text("a.gz"), "kept")

    def test_a_full_disk_is_an_error(self):
        self.refused("/dev/full: cannot write", "solve", self.matrix(P), "--plot", "/dev/full")
        with open("/dev/full", "w") as full:
            self.assertIn("standard output", self.call("solve", "a.mtx", stdout=full, status=2).stderr)
