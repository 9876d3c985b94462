"""The Fortran module declares what the C header does, in the same order."""

import re
import unittest
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[3] / "tools/c"
HEADER = re.sub(r"//.*", "", (FOLDER / "include/ksparse/ksparse.h").read_text())
MODULE = re.sub(r"!.*|&\n", "", (FOLDER / "ksparse.f90").read_text())
KINDS = {"int": "integer(c_int)", "int64_t": "integer(c_int64_t)", "double": "real(c_double)"}


def fortran_field(declaration):
    if callback := re.search(r"\(\*(\w+)\)", declaration):
        return "type(c_funptr)", callback[1]
    kind, name = declaration.strip().rsplit(" ", 1)
    return "type(c_ptr)" if kind.endswith("*") else KINDS.get(kind, f"type({kind})"), name


class Declarations(unittest.TestCase):
    def test_the_constants_have_the_same_values(self):
        in_c = [re.findall(r"\w+", names) for names in re.findall(r"enum \{([^}]*)\}", HEADER)]
        in_fortran = [re.findall(r"\w+", names) for names in re.findall(r"enumerator ::(.*)", MODULE)]
        self.assertGreater(len(in_c), 10)
        self.assertEqual(in_fortran, in_c)

    def test_the_structs_have_the_same_fields(self):
        structs = re.findall(r"typedef struct (\w+) \{([^}]*)\}", HEADER)
        self.assertGreater(len(structs), 5)
        for name, fields in structs:
            body = re.search(rf"type, bind\(C\) :: {name}\n(.*?)end type", MODULE, re.DOTALL)[1]
            expected = [fortran_field(field) for field in fields.split(";")[:-1]]
            self.assertEqual(re.findall(r"(\S+) :: (\w+)", body), expected, name)

    def test_the_functions_have_the_same_arguments(self):
        functions = re.findall(r"^(?:int|void) (ksparse_\w+)\(([^)]*)\)", HEADER, re.MULTILINE)
        self.assertGreater(len(functions), 5)
        for name, arguments in functions:
            names = ", ".join(argument.split()[-1] for argument in arguments.split(","))
            self.assertIn(f"{name}({names}) bind(C)", MODULE)
