"""A question, and the versions that are drawn from it."""

import hashlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from lecture_utils.questions.answers import Audit, Choice, Number, UnfairDraw, require
from lecture_utils.questions.figures import Chart, Matrix
from lecture_utils.questions.misconceptions import MISCONCEPTIONS

if TYPE_CHECKING:
    import pandas as pd

_MOST_DRAWS = 500


class Kind(StrEnum):
    """What the student works from."""

    BY_HAND = "by hand"
    FIGURE = "read the figure"
    DATA = "with data"
    AUDIT = "audit"


@dataclass
class Version:
    """One student's question. The prompt and the worked solution are Markdown."""

    prompt: str
    answer: Number | Choice | Audit
    solution: str
    figure: Chart | Matrix | None = None
    data: "pd.DataFrame | None" = None
    parts: dict[str, Number | Choice] = field(init=False)  # Under the words that ask for each.

    def __post_init__(self) -> None:
        self.prompt, self.solution = _dedent(self.prompt), _dedent(self.solution)
        answer = self.answer
        if isinstance(answer, Audit):
            self.parts = {
                "What is wrong with the reported figure, if anything?": answer.diagnosis,
                f"What should the figure be? {answer.figure.instruction}": answer.figure,
            }
        else:
            self.parts = {answer.instruction: answer}

    @cached_property
    def csv(self) -> str:
        return "" if self.data is None else self.data.to_csv(index=False, lineterminator="\n")

    @property
    def code(self) -> str:
        """A short name for what the student sees. It tells nothing of the seed or the answer."""
        options = [part.options for part in self.parts.values() if isinstance(part, Choice)]
        texts = sorted(option.text for listed in options for option in listed)
        seen = (self.prompt, texts, self.figure and self.figure.alt, self.csv)
        return hashlib.sha256(repr(seen).encode()).hexdigest()[:10]


def _dedent(text: str) -> str:
    """Remove the first line's indent from each line that has it, which a pasted table does not."""
    lines = text.strip("\n").splitlines()
    indent = lines[0].removesuffix(lines[0].lstrip()) if lines else ""
    return "\n".join(line.removeprefix(indent) for line in lines).strip()


@dataclass(frozen=True)
class Question:
    """A function that draws versions, and where it belongs in the course."""

    name: str
    title: str
    lecture: int
    kind: Kind
    write: Callable[[Generator], Version]

    def versions(self, count: int, *, purpose: str, seed: int) -> list[Version]:
        """Different versions. Practice and quizzes differ in `purpose`, so share no draws."""
        secret = hashlib.sha256(f"{purpose} {seed} {self.name}".encode()).digest()
        rng = np.random.default_rng(int.from_bytes(secret))
        drawn: dict[str, Version] = {}
        while len(drawn) < count:
            version = self._draw_another(rng, drawn)
            drawn[version.code] = version
        return list(drawn.values())

    def _draw_another(self, rng: Generator, drawn: dict[str, Version]) -> Version:
        for _ in range(_MOST_DRAWS):
            try:
                version = self.write(rng)
                for words, part in version.parts.items():
                    _check_wrong_answers(part)
                    part.require_fair()
                    if isinstance(part, Choice):
                        version.parts[words] = part.shuffled(rng)
                    elif version.figure:
                        require(float(part.write(part.right)) not in version.figure.numbers)
                require(version.code not in drawn, f"it has only {len(drawn)} different versions")
                return version
            except UnfairDraw as unfair:
                fault = str(unfair)
        raise ValueError(f"{_MOST_DRAWS} draws in a row were unfair: {fault}.")


def _check_wrong_answers(part: Number | Choice) -> None:
    if len(part.options) < 3:
        raise ValueError("A question needs at least two wrong answers.")
    for cause in part.wrong:
        if cause not in MISCONCEPTIONS and " " not in cause:
            raise ValueError(
                f"{cause!r} is not in the catalogue. Use an id from it, or a sentence."
            )


def question(lecture: int, kind: Kind) -> Callable[[Callable[[Generator], Version]], Question]:
    """Mark a function as a question. The first line of its docstring is its title."""

    def mark(write: Callable[[Generator], Version]) -> Question:
        title = (inspect.getdoc(write) or write.__name__).splitlines()[0].removesuffix(".")
        return Question(write.__name__, title, lecture, Kind(kind), write)

    return mark
