"""Say what can truly be said about a mistake that the author did not foresee."""

from collections.abc import Iterator
from itertools import combinations, permutations
from typing import Any

import numpy as np

from lecture_utils.checks.fingerprints import Row
from lecture_utils.checks.forms import IS_TEXT, call_as_typed, misfit, missing, subject, undefined
from lecture_utils.checks.keys import EDGE_CASE, GENERATED
from lecture_utils.checks.parts import as_row, spellings
from lecture_utils.checks.readings import Readings
from lecture_utils.checks.shapes import heights, outline

_MOST_VALUES_SHOWN = 8
_LONGEST_SHUFFLED = 5
_LONGEST_SWAPPED = 25


def explain(given: Readings, wrong: list[str]) -> str:
    """What is amiss with the first of the `wrong` parts."""
    key, first = given.key, wrong[0]
    if key.probe.kind == "choice":
        return "That is not it. Read each option again, and try to rule it out."
    if key.probe.kind == "plot":
        return _explain_plot(given, wrong)
    if first.startswith(EDGE_CASE) and key.probe.kind == "function":
        cases = "; ".join(name.removeprefix(EDGE_CASE) for name in wrong)
        return f"Right on ordinary inputs, but not on these: {cases}."
    if first.startswith(GENERATED) and key.probe.kind == "function":
        return "Right on the examples, but not on other inputs of the same kind."
    if gap := missing(key, given.answer, first, given.rows[first]):
        return gap
    if key.probe.kind == "function":
        short = len(given.rows[first].items) <= _MOST_VALUES_SHOWN
        shown = f"{_show(given.answer[first])[:300]}, which" if short else "something that"
        verdict = f"{call_as_typed(key, first)} gives {shown} is not right."
        return f"{verdict}{_clue(given, first)} Try that one on paper."
    for pair in permutations(wrong[:_LONGEST_SWAPPED], 2):
        if all(given.rows[a].match(key.parts[b].fingerprint) for a, b in (pair, pair[::-1])):
            one, other = (subject(key, given.answer, name) for name in pair)
            rest = look_too_at(given, [name for name in wrong if name not in pair])
            return f"The values of {one} and {other} have changed places.{rest}"
    verdict = f"{subject(key, given.answer, first)} is not right."
    return f"{verdict}{_clue(given, first)}{look_too_at(given, wrong[1:])}"


def look_too_at(given: Readings, wrong: list[str]) -> str:
    """A sentence that names further variables, entries or columns that are wrong."""
    if not wrong or given.key.probe.kind in ("function", "plot"):
        return ""
    return f" Look at {', '.join(subject(given.key, given.answer, name) for name in wrong)} too."


def _clue(given: Readings, name: str) -> str:
    key, row = given.key, given.rows[name]
    part = key.parts[name]

    def is_right(items: Any) -> bool:
        return bool(Row(list(items), key.tolerance).match(part.fingerprint))

    if len(row.items) != part.size:
        wanted = "a single value" if part.size == 1 else "a different number of values"
        return f" The question asks for {wanted}, and this has {len(row.items)}."
    if caution := undefined(row):
        return f" {caution}"
    if is_right(item if isinstance(item, str) else item / 100 for item in row.items):
        return " It looks like a percentage: give a share, between 0 and 1."
    if any(map(is_right, _transposed(row.items))):
        return " The values are right, but the rows and columns have changed places."
    if any(map(is_right, _reordered(row.items))):
        return " The values are right, but they are in the wrong order."
    if name in key.forms and (fault := misfit(key.forms[name], row)):
        return f" {fault}"
    if any(isinstance(item, str) and item[:1].isdigit() for item in row.items):
        return f" {IS_TEXT}"
    return " If you rounded it, keep more digits." if row.looks_rounded(part.fingerprint) else ""


def _transposed(items: list[Any]) -> Iterator[list[Any]]:
    """The items, read down the columns of each table that they could fill."""
    for width in range(2, min(len(items) // 2, _LONGEST_SWAPPED) + 1):
        if len(items) % width == 0 and len(items) >= 6:  # With four, it is just a swap.
            yield [item for column in range(width) for item in items[column::width]]


def _reordered(items: list[Any]) -> Iterator[Any]:
    yield items[::-1]
    if len(items) <= _LONGEST_SHUFFLED:
        yield from permutations(items)
    elif len(items) <= _LONGEST_SWAPPED:
        for a, b in combinations(range(len(items)), 2):
            yield [*items[:a], items[b], *items[a + 1 : b], items[a], *items[b + 1 :]]


def _explain_plot(given: Readings, wrong: list[str]) -> str:
    key = given.key
    lacking = [key.parts[name] for name in wrong]
    found = [part for name, part in key.parts.items() if name not in wrong]
    progress = f"{len(found)} of the {len(key.parts)} things asked for match. " if found else ""
    runs = [np.array(each["points"]) for each in given.answer["series"] if each["points"]]

    def is_lacking(shape: list[Any]) -> bool:
        return any(as_row(shape, key).match(part.fingerprint) for part in lacking)

    if any(is_lacking(outline(points[:, ::-1])) for points in runs):
        return "The numbers are right, but x and y have changed places. What belongs on each axis?"
    if any(is_lacking(outline(points / scale)) for points in runs for scale in (100, [1, 100])):
        return "These look like percentages. Draw shares, between 0 and 1."
    levels = [as_row(heights(points.tolist()), key) for points in runs]
    if any(part.heights and row.match(part.heights) for part in lacking for row in levels):
        return (
            "The heights are right, but not their places along the x axis. Draw a line through "
            "points, each at the x value that the question asks for, unrounded."
        )
    if given.answer["has_unread_marks"]:
        progress += "Only lines, points, bars and heatmaps are read, and not shaded areas. "
    has_strays = not all(given.parts_shown_by(rows) for _, rows in given.things)
    if has_strays and all(part.weight < 1 for part in found):  # Only guide lines match.
        return f"{progress}The plot does not show the right data. Print the numbers that you drew."
    only_lines = all(part.weight < 1 for part in lacking)
    what = "A straight guide line, such as a baseline," if only_lines else "Some of the data"
    return f"{progress}{what} is missing{' or in the wrong place' if has_strays else ''}."


def _show(result: Any) -> str:
    if isinstance(result, list):
        return f"[{', '.join(map(_show, result))}]"
    if not isinstance(result, dict):
        return f"{result:.6g}" if isinstance(result, float) else repr(result)
    if "columns" in result:
        return _show(result["values"])
    spelt, entries = spellings(result), zip(result["rows"], result["values"], strict=True)
    return "{" + ", ".join(f"{spelt.get(n, n)}: {_show(v)}" for n, v in entries) + "}"
