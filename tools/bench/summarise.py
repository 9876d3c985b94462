#!/usr/bin/env python3
"""Sets the JSON of ksparse-bench beside the targets, as the table and the plot of docs/performance.md."""

import argparse
import html
import json
import math
from dataclasses import dataclass
from pathlib import Path

GRIDS = ("stencil27", "stencil7", "elastic")
SMALL = "stencil27:48"
MATRICES = (*GRIDS, "mesh", "powerlaw", SMALL)

Targets = dict[str, tuple[float, float]]  # on a GPU and on a CPU, for each matrix


def on(matrices: tuple[str, ...], gpu: float, cpu: float) -> Targets:
    return dict.fromkeys(matrices, (gpu, cpu))


EVEN = on((SMALL,), 1, 1)
EIGHT = on(("stencil27", "elastic"), 2.5, 2.5) | on(("stencil7",), 1.7, 1.7)
# The title, the kernel and the key of each row, and its targets.
ROWS: list[tuple[str, str, str, Targets]] = [
    ("SpMV", "spmv", "ratio", on(GRIDS, 1.35, 1.25) | on(("mesh", "powerlaw"), 1, 1) | EVEN),
    ("Point sweep", "point", "ratio", on(MATRICES[:5], 15, 3)),
    ("Cluster sweep", "cluster", "ratio", on(MATRICES[:4], 8, 5)),
    ("Default sweep", "sgs", "ratio", on(GRIDS, 1.5, 1.3) | on(("mesh",), 1.1, 1) | EVEN),
    ("CG", "cg", "ratio", on(GRIDS, 2.5, 1.8) | on(("mesh",), 1.8, 1.5) | EVEN),
    ("CG with set-up", "cg_with_setup", "ratio", on(MATRICES[:4], 1.5, 1.8)),
    ("Set-up", "setup", "ratio", on(MATRICES[:5], 1, 1)),
    ("New values", "update", "ratio", on(MATRICES[:5], 1, 1)),
    ("SpMV, 8 vectors", "spmv8", "ratio", EIGHT),
    ("Sweep, 8 vectors", "sgs8", "ratio", EIGHT),
    ("Streaming, SpMV", "spmv", "stream_share", on(GRIDS, 0.85, 0.85)),
    ("Streaming, sweep", "sgs", "stream_share", on(GRIDS, 0.75, 0.75)),
]
PLOTTED = ("SpMV", "Default sweep", "CG")
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7")


@dataclass
class Machine:
    name: str
    is_gpu: bool
    # For each kernel, key and column: the figure against the fastest peer, at each size.
    figures: dict[tuple[str, str, str], dict[str, float]]

    def worst(self, kernel: str, key: str, matrix: str) -> float | None:
        return min(self.figures.get((kernel, key, matrix), {}).values(), default=None)

    def target(self, targets: Targets, matrix: str) -> float:
        return targets[matrix][0 if self.is_gpu else 1]


def load(name: str, is_gpu: bool, paths: list[str]) -> Machine:
    machine = Machine(name, is_gpu, {})
    for path in paths:
        for result in json.loads(Path(path).read_text(encoding="utf-8"))["results"]:
            sized = result["matrix"].removeprefix("gen:")
            column = sized if sized == SMALL else sized.split(":")[0]
            for key in result.keys() & {"ratio", "stream_share"}:
                sizes = machine.figures.setdefault((result["kernel"], key, column), {})
                sizes[sized] = min(sizes.get(sized, math.inf), result[key])
    return machine


def cell(machine: Machine, kernel: str, key: str, targets: Targets, matrix: str) -> str:
    if matrix not in targets:
        return ""
    figure = machine.worst(kernel, key, matrix)
    target = machine.target(targets, matrix)
    if figure is None:
        return f"not run / {target:g}"
    text = f"{figure:.2f}" if figure < 10 else f"{figure:.1f}"
    return f"{text} / {target:g}" if figure >= target else f"**{text} / {target:g} ✗**"


def table(machines: list[Machine]) -> str:
    lines = [["Measured / target", "Machine", *MATRICES], ["---"] * (2 + len(MATRICES))]
    for title, kernel, key, targets in ROWS:
        for machine in machines:
            cells = [cell(machine, kernel, key, targets, matrix) for matrix in MATRICES]
            lines.append([title if machine is machines[0] else "", machine.name.replace("|", "\\|"), *cells])
    return "\n".join("| " + " | ".join(line) + " |" for line in lines)


def plot(machines: list[Machine]) -> str:
    """One panel for each headline kernel. Bars start at a ratio of 1, and a tick marks the target."""
    left, panel, unit, top, bar = 90, 260, 56, 58, 9
    group = bar * len(machines) + 12
    bottom = top + group * len(MATRICES)
    parts = ['<rect width="100%" height="100%" fill="white"/>']

    def text(x: float, y: float, words: str, more: str = "") -> None:
        parts.append(f'<text x="{x}" y="{y}" {more}>{html.escape(words)}</text>')

    for index, machine in enumerate(machines):
        text(left + 130 * index, 18, f"■ {machine.name}", f'fill="{COLOURS[index % len(COLOURS)]}"')
    text(left + 130 * len(machines), 18, "| target")
    for row, matrix in enumerate(MATRICES):
        text(left - 8, top + group * (row + 0.5), matrix, 'text-anchor="end"')
    for column, (title, kernel, key, targets) in enumerate(row for row in ROWS if row[0] in PLOTTED):
        zero = left + panel * column
        text(zero, top - 14, title, 'font-weight="bold"')
        for ratio in range(5):
            stroke = "#555" if ratio == 1 else "#ddd"
            parts.append(f'<path d="M{zero + unit * ratio} {top - 6}V{bottom}" stroke="{stroke}"/>')
            text(zero + unit * ratio, bottom + 14, f"{ratio}×", 'text-anchor="middle"')
        for row, matrix in enumerate(MATRICES):
            for index, machine in enumerate(machines):
                figure = machine.worst(kernel, key, matrix)
                if figure is None or matrix not in targets:
                    continue
                y = top + group * row + bar * index
                colour = COLOURS[index % len(COLOURS)]
                end = zero + unit * min(figure, 4)
                parts.append(
                    f'<path d="M{zero + unit} {y + bar / 2}H{end:.1f}" stroke="{colour}" stroke-width="{bar - 1}"/>'
                )
                parts.append(
                    f'<path d="M{zero + unit * machine.target(targets, matrix):.1f} {y}v{bar}" stroke="black"/>'
                )
                if figure > 4:
                    text(end + 2, y + bar - 1, f"{figure:.1f}", 'font-size="9"')
    text(left, bottom + 34, "The fastest peer's time over ksparse's")
    size = f'width="{left + panel * len(PLOTTED)}" height="{bottom + 44}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([head, *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for kind in ("gpu", "cpu"):
        parser.add_argument(f"--{kind}", nargs="+", action="append", default=[], metavar=("NAME", "JSON"))
    parser.add_argument("--plot", type=Path, help="write an SVG file")
    arguments = parser.parse_args()
    try:
        machines = [load(name, True, paths) for name, *paths in arguments.gpu]
        machines += [load(name, False, paths) for name, *paths in arguments.cpu]
        if arguments.plot:
            arguments.plot.write_text(plot(machines), encoding="utf-8")
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"expected files of ksparse-bench --json: {error!r}")
    print(table(machines))


if __name__ == "__main__":
    main()
