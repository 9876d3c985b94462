#!/usr/bin/env python3
"""Turns the JSON of ksparse-bench into the table and the plot of docs/performance.md."""

import argparse
import html
import json
import math
from dataclasses import dataclass
from pathlib import Path

# A matrix has either CG or a time step, by its symmetry.
COLUMNS = {"SpMV": ("spmv",), "Sweep": ("sgs",), "Solve": ("cg", "time_step"), "Set-up": ("setup",)}
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7")


@dataclass
class Machine:
    name: str
    ratios: dict[tuple[str, str], float]  # by matrix and column, against the fastest peer


def name_of(matrix: str) -> str:
    """A generated matrix has a size to suit each machine, which is left out."""
    return matrix.split(":")[1] if matrix.startswith("gen:") else Path(matrix).name.split(".")[0]


def load(name: str, paths: list[str]) -> Machine:
    machine = Machine(name, {})
    for path in paths:
        for result in json.loads(Path(path).read_text(encoding="utf-8"))["results"]:
            for column, kernels in COLUMNS.items():
                if result["kernel"] in kernels and result["ratio"] > 0:
                    key = (name_of(result["matrix"]), column)
                    machine.ratios[key] = min(machine.ratios.get(key, math.inf), result["ratio"])
    return machine


def matrices_of(machines: list[Machine]) -> list[str]:
    return list(dict.fromkeys(matrix for machine in machines for matrix, _ in machine.ratios))


def cell(ratio: float | None) -> str:
    """Two digits, and a loss in bold."""
    if ratio is None:
        return ""
    text = f"{ratio:.1f}" if ratio < 9.95 else f"{ratio:.0f}"
    return f"**{text}**" if float(text) < 1 else text


def table(machines: list[Machine]) -> str:
    cells = [(machine, column) for machine in machines for column in COLUMNS]
    first = next(iter(COLUMNS))
    lines = [["Matrix", *(f"{one.name}: {column}" if column == first else column for one, column in cells)]]
    lines.append(["---"] * len(lines[0]))
    for matrix in matrices_of(machines):
        lines.append([matrix, *(cell(one.ratios.get((matrix, column))) for one, column in cells)])
    return "\n".join("| " + " | ".join(text.replace("|", "\\|") for text in line) + " |" for line in lines)


def plot(machines: list[Machine]) -> str:
    """One panel for each column. Bars start at a ratio of 1."""
    left, panel, unit, top, bar = 110, 200, 42, 58, 8
    matrices = matrices_of(machines)
    group = bar * len(machines) + 8
    bottom = top + group * len(matrices)
    parts = ['<rect width="100%" height="100%" fill="white"/>']

    def text(x: float, y: float, words: str, more: str = "") -> None:
        parts.append(f'<text x="{x}" y="{y}" {more}>{html.escape(words)}</text>')

    for index, machine in enumerate(machines):
        text(left + 150 * index, 18, f"■ {machine.name}", f'fill="{COLOURS[index % len(COLOURS)]}"')
    for row, matrix in enumerate(matrices):
        text(left - 8, top + group * (row + 0.5), matrix, 'text-anchor="end"')
    for place, column in enumerate(COLUMNS):
        zero = left + panel * place
        text(zero, top - 14, column, 'font-weight="bold"')
        for mark in range(5):
            stroke = "#555" if mark == 1 else "#ddd"
            parts.append(f'<path d="M{zero + unit * mark} {top - 6}V{bottom}" stroke="{stroke}"/>')
            text(zero + unit * mark, bottom + 14, f"{mark}×", 'text-anchor="middle"')
        for row, matrix in enumerate(matrices):
            for index, machine in enumerate(machines):
                ratio = machine.ratios.get((matrix, column))
                if ratio is None:
                    continue
                y = top + group * row + bar * index
                end = zero + unit * min(ratio, 4)
                style = f'stroke="{COLOURS[index % len(COLOURS)]}" stroke-width="{bar - 1}"'
                parts.append(f'<path d="M{zero + unit} {y + bar / 2}H{end:.1f}" {style}/>')
                if ratio > 4:
                    text(end + 2, y + bar - 1, cell(ratio), 'font-size="9"')
    text(left, bottom + 34, "The fastest peer's time over ksparse's")
    size = f'width="{left + panel * len(COLUMNS)}" height="{bottom + 44}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([head, *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--gpu", "--cpu", dest="machines", nargs="+", action="append", default=[], metavar=("NAME", "JSON")
    )
    parser.add_argument("--plot", type=Path, help="write an SVG file")
    arguments = parser.parse_args()
    try:
        machines = [load(name, paths) for name, *paths in arguments.machines]
        if arguments.plot:
            arguments.plot.write_text(plot(machines), encoding="utf-8")
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"expected files of ksparse-bench --json: {error!r}")
    print(table(machines))


if __name__ == "__main__":
    main()
