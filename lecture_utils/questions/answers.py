"""The right answer to a question, with the wrong answers that named misconceptions lead to.

A wrong answer is filed under its cause: an id from the catalogue, or a sentence of your own.
One cause may have a list of answers.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, NamedTuple

from numpy.random import Generator

NO_FLAW = "Nothing is wrong: the figure is right as it stands."


class UnfairDraw(Exception):
    """These numbers make a poor question, so others are drawn."""


def require(is_fair: object, fault: str = "a call of require() is never satisfied") -> None:
    """Draw again unless the numbers so far make a fair question."""
    if not is_fair:
        raise UnfairDraw(fault)


class Option(NamedTuple):
    """An answer as a student reads it. The right one has no cause."""

    text: str
    cause: str | None


def _with_causes(wrong: Mapping[str, Any]) -> Iterator[tuple[Any, str]]:
    for cause, answers in wrong.items():
        for answer in answers if isinstance(answers, list) else [answers]:
            yield answer, cause


@dataclass(frozen=True)
class Number:
    """A number that the student types, rounded to `decimals` places."""

    right: float
    wrong: Mapping[str, float | list[float]]
    decimals: int = 3

    @property
    def instruction(self) -> str:
        if self.decimals == 0:
            return "Give a whole number."
        return f"Give {self.decimals} decimal place{'s' * (self.decimals > 1)}."

    @property
    def tolerance(self) -> float:
        """One in the last place, to forgive rounding on the way. An exact answer needs less."""
        is_exact = math.isclose(self.right, round(self.right, self.decimals), abs_tol=1e-9)
        return (0.5 if is_exact else 1) / 10**self.decimals

    def write(self, value: float) -> str:
        return f"{value:z.{self.decimals}f}"  # The "z" avoids "-0.00".

    @property
    def options(self) -> list[Option]:
        wrong = [Option(self.write(value), cause) for value, cause in _with_causes(self.wrong)]
        return [Option(self.write(self.right), None), *wrong]

    def require_fair(self) -> None:
        """No typed number may match two answers, or its mark or its hint would be a guess."""
        values = [float(option.text) for option in self.options]
        require(all(map(math.isfinite, values)), "an answer is not a finite number")
        last_place = self.right * 10**self.decimals
        require(abs(last_place % 1 - 0.5) > 1e-6, "its answer could be rounded either way")
        is_near_0 = 0 < abs(self.right) < 1.6 * self.tolerance
        require(
            not is_near_0, "its answer is so small that 0 would pass, so it needs more decimals"
        )
        gaps = (abs(a - b) for a, b in combinations(values, 2))
        require(min(gaps) > 2.1 * self.tolerance, "two of its answers are too close together")


class Share(Number):
    """A number such as a rate, which a student might otherwise give as a percentage."""

    @property
    def instruction(self) -> str:
        return f"Give {self.decimals} decimal places, and not a percentage."


@dataclass(frozen=True)
class Choice:
    """One right option among several."""

    right: str
    wrong: Mapping[str, str | list[str]]
    order: tuple[int, ...] = ()

    instruction = "Choose one."

    @property
    def options(self) -> list[Option]:
        options = [Option(self.right, None), *(Option(*pair) for pair in _with_causes(self.wrong))]
        return [options[place] for place in self.order] if self.order else options

    def shuffled(self, rng: Generator) -> "Choice":
        return replace(self, order=tuple(rng.permutation(len(self.options)).tolist()))

    def require_fair(self) -> None:
        texts = [option.text for option in self.options]
        require(len(set(texts)) == len(texts), "two of its options are the same")


class Audit:
    """A figure that was worked out with one flaw, drawn at random, or with none.

    `flaws` gives each cause's option and the figure that it leads to. The student names the flaw,
    and gives the `sound` figure.
    """

    def __init__(
        self,
        rng: Generator,
        sound: float,
        flaws: Mapping[str, tuple[str, float]],
        *,
        form: type[Number] = Share,
        decimals: int = 3,
    ) -> None:
        self.flaw = [None, *flaws][rng.integers(len(flaws) + 1)]
        self._options = {None: NO_FLAW} | {cause: text for cause, (text, _) in flaws.items()}
        self.figure = form(sound, {cause: value for cause, (_, value) in flaws.items()}, decimals)
        self.figure.require_fair()
        self.reported = self.figure.write(flaws[self.flaw][1] if self.flaw else sound)
        self.sound = self.figure.write(sound)

    @property
    def conclusion(self) -> str:
        """The end of a worked solution."""
        if self.flaw is None:
            return "The reported figure is right."
        return f"The reported {self.reported} is wrong. {self._options[self.flaw]}"

    @property
    def diagnosis(self) -> Choice:
        """The choice among the flaws. The hint for an absent flaw says what it would give."""
        wrong = {self.flaw: NO_FLAW} if self.flaw else {}
        for figure, cause in self.figure.options:
            if cause not in (None, self.flaw):
                wrong[f"That flaw would give {figure}, and not {self.reported}."] = self._options[
                    cause
                ]
        return Choice(self._options[self.flaw], wrong)
