"""The figure that a version shows, as plain numbers. `pictures.py` draws it.

The alt text gives the numbers that a sighted student reads off, and so a screen reader is enough.
A draw is unfair if its answer is one of them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

Points = Sequence[tuple[float, float]]


class Axis(NamedTuple):
    """An axis with a grid line at every `step`. Put each point on the grid, so it reads exactly."""

    label: str
    low: float = 0
    high: float = 1
    step: float = 0.1


@dataclass(frozen=True)
class Chart:
    """Named lines through marked points, such as ROC curves or a reliability diagram."""

    x: Axis
    y: Axis
    lines: Mapping[str, Points]
    diagonal: bool = False
    joined: bool = True

    @property
    def numbers(self) -> set[float]:
        return {round(v, 6) for line in self.lines.values() for point in line for v in point}

    @property
    def alt(self) -> str:
        lines = (
            f"{name}: " + ", ".join(f"({x:g}, {y:g})" for x, y in points) + "."
            for name, points in self.lines.items()
        )
        return f"A chart. Across: {self.x.label}. Up: {self.y.label}. " + " ".join(lines)


@dataclass(frozen=True)
class Matrix:
    """A shaded table, such as a confusion matrix, with the same classes down and across."""

    cells: Sequence[Sequence[float]]
    classes: Sequence[str]
    down: str = "Truth"
    across: str = "Predicted"

    @property
    def numbers(self) -> set[float]:
        return {round(cell, 6) for row in self.cells for cell in row}

    @property
    def alt(self) -> str:
        rows = (
            f"Row {name}: " + ", ".join(f"{cell:g}" for cell in row) + "."
            for name, row in zip(self.classes, self.cells, strict=True)
        )
        columns = f"Columns: {self.across}, in the order {', '.join(self.classes)}."
        return f"A matrix. Rows: {self.down}. {columns} " + " ".join(rows)
