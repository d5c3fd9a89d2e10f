"""The ways to read an answer: as it was given, and in other forms that hold the same content."""

from functools import cached_property
from typing import Any

from lecture_utils.checks.fingerprints import Fingerprint, Match, Row
from lecture_utils.checks.keys import Key
from lecture_utils.checks.parts import as_row, cut, without_punctuation
from lecture_utils.checks.shapes import equivalents, given_places, heights, outline, upside_down


class Readings:
    """An answer, ready to be compared with a key's fingerprints. `rows` is how it was given."""

    def __init__(self, answer: Any, key: Key) -> None:
        self.answer, self.key, self.rows = answer, key, cut(answer, key)

    def match(self, name: str, fingerprint: Fingerprint) -> Match:
        """How well the best reading of a part fits. In a plot, anything drawn may be that part."""
        if self.key.probe.kind == "plot":
            best = max(row.match(fingerprint) for _, rows in self.things for row in rows)
            return best or self._match_heights(name, fingerprint)
        row = self.rows[name]
        if (tidied := without_punctuation(row)).items == row.items or self._is_mistake(row):
            return row.match(fingerprint)
        return max(row.match(fingerprint), tidied.match(fingerprint))

    @cached_property
    def things(self) -> list[tuple[str, list[Row]]]:
        """Each thing in a plot: its name in the legend, and the shapes that it can stand for."""
        places = [part.places for part in self.key.parts.values() if part.places]
        found = []
        for shape in map(list, dict.fromkeys(map(tuple, self.answer["drawn"]))):
            given = as_row(shape, self.key)
            series = [each for each in self.answer["series"] if each["shape"] == shape]
            for each in series or [{"name": "", "points": []}]:
                others = list(equivalents(each["points"], places))
                if shape[0] == "grid" and self.answer["rows_go_up"]:
                    others.append(upside_down(shape))
                rows = [as_row(other, self.key) for other in others]
                # A curve drawn at 0, 1, 2 is no mistake if its ticks give the real places.
                seen = outline(each["points"]) if shape[0] == "curve" else shape
                is_taken_as_drawn = not rows or self._is_mistake(as_row(seen, self.key))
                found.append((each["name"], [given] if is_taken_as_drawn else [given, *rows]))
        return found

    def parts_shown_by(self, rows: list[Row]) -> list[str]:
        """The parts of the right answer that one thing in a plot matches."""
        parts = self.key.parts.items()
        return [name for name, part in parts if any(row.match(part.fingerprint) for row in rows)]

    def names_in_legend(self) -> dict[str, str]:
        """What the plot calls each part of the right answer that it shows."""
        shown = [(name, self.parts_shown_by(rows)) for name, rows in self.things if name]
        return {parts[0]: name for name, parts in shown if len(parts) == 1}

    def _match_heights(self, name: str, fingerprint: Fingerprint) -> Match:
        """A curve is read between its points, so only their own heights show a fair rounding."""
        part = self.key.parts.get(name)
        if not part or part.fingerprint != fingerprint or not part.places:
            return Match.NO
        runs = [each["points"] for each in self.answer["series"] if each["shape"][0] == "curve"]
        in_place = (run for run in runs if run and given_places(run) == part.places)
        matches = (as_row(heights(run), self.key).match(part.heights) for run in in_place)
        return max(matches, default=Match.NO)

    def _is_mistake(self, row: Row) -> bool:
        """If the author has called this very form wrong, it is not read in any other."""
        known = (part for mistake in self.key.mistakes for part in mistake.parts.values())
        return any(row.match(fingerprint) == Match.FULL for fingerprint in known)
