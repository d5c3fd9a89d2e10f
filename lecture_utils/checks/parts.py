"""Cut an observed answer into parts, each a flat row that does not depend on its container."""

import math
import re
from dataclasses import replace
from typing import Any

from lecture_utils.checks.fingerprints import Fingerprint, Row
from lecture_utils.checks.keys import EDGE_CASE, GENERATED, Key, Part
from lecture_utils.checks.observe import raised_in
from lecture_utils.checks.plain import label
from lecture_utils.checks.shapes import given_places, heights

WHOLE = "answer"
ABSENT = "<absent>"
BLANK = "<none>"
_GUIDE_LINE_WEIGHT = 0.25
_MOST_HEIGHTS = 100
_EDGES = re.compile(r"""^[\s(\["'*`]+|[\s)\]"'*`.,:;!]+$""")


def parts_of_right_answer(answer: Any, key: Key) -> dict[str, Part]:
    """Decide, from the author's answer, what the parts are and which labels they must carry."""
    kind = key.probe.kind
    rows, columns = _meaningful_labels(answer, "rows"), _meaningful_labels(answer, "columns")
    blank = Part({}, 0)
    if kind == "function":
        parts = {name: _labelled_like(result) for name, result in answer.items()}
    elif kind == "plot":
        shapes = enumerate(answer["drawn"], 1)
        parts = {f"shape {number}": _drawn_part(shape, answer, key) for number, shape in shapes}
    elif kind == "table":
        parts = dict.fromkeys(answer["columns"], replace(blank, rows=rows))
    elif rows and not columns and not any(map(_is_number, rows)):
        entries = zip(rows, answer["values"], strict=True)
        parts = {name: _labelled_like(entry) for name, entry in entries}
    else:
        parts = {WHOLE: _labelled_like(answer)}
    return {
        name: replace(parts[name], fingerprint=fingerprint_of(name, row), size=len(row.items))
        for name, row in cut(answer, replace(key, parts=parts)).items()
    }


def fingerprint_of(part: str, row: Row) -> Fingerprint:
    """Rounding that passes a function's examples must not fail on a small hidden result."""
    return row.fingerprint(two_decimals_suffice=part.startswith((GENERATED, EDGE_CASE)))


def cut(answer: Any, key: Key) -> dict[str, Row]:
    """An answer's rows, named as in the key. A plot's are numbered in the order drawn."""
    pieces = pieces_of(answer, key).items()
    return {name: as_row(_in_order(piece, key.parts.get(name)), key) for name, piece in pieces}


def pieces_of(answer: Any, key: Key) -> dict[str, Any]:
    """The piece of an answer that belongs to each part, still in its container."""
    if key.probe.kind == "function":
        return {name: answer[name] for name in key.parts}
    if key.probe.kind == "plot":
        return {f"shape {number}": drawn for number, drawn in enumerate(answer["drawn"], 1)}
    if key.probe.kind == "table":
        return {name: _column(answer, name, part.rows) for name, part in key.parts.items()}
    return {WHOLE: answer} if list(key.parts) == [WHOLE] else _entries(answer, list(key.parts))


def as_row(piece: Any, key: Key) -> Row:
    """Everything in a piece of an answer, in order."""
    return Row(_flatten(piece), key.tolerance)


def without_punctuation(row: Row) -> Row:
    """The row with "(c)" and "c." as "c", and likewise for longer text."""
    items = [_EDGES.sub("", item) if isinstance(item, str) else item for item in row.items]
    return Row(items, row.tolerance)


def spellings(piece: Any) -> dict[str, str]:
    """The labels of a piece as the student wrote them, by the labels that we compare."""
    written = piece.get("spellings", []) if isinstance(piece, dict) else []
    return {label(name): name.strip() for name in written}


def _drawn_part(shape: list[Any], drawing: dict[str, Any], key: Key) -> Part:
    points: Any = next((each["points"] for each in drawing["series"] if each["shape"] == shape), [])
    if shape[0] != "curve" or not 0 < len(points) <= _MOST_HEIGHTS:
        return Part({}, 0, weight=_GUIDE_LINE_WEIGHT if shape[0] == "line" else 1)
    levels = as_row(heights(points), key).fingerprint()
    return Part({}, 0, places=given_places(points), heights=levels)


def _labelled_like(piece: Any) -> Part:
    return Part({}, 0, _meaningful_labels(piece, "rows"), _meaningful_labels(piece, "columns"))


def _meaningful_labels(piece: Any, side: str) -> list[str] | None:
    """Labels by which to line an answer up: not pandas' own count, nor a data set's row numbers."""
    labels = piece.get(side) if isinstance(piece, dict) else None
    if not labels or len(labels) > 200 or len(set(labels)) < len(labels):
        return None
    return None if side in piece.get("unlabelled", []) else labels


def _is_number(text: str) -> bool:
    return text.lstrip("-").replace(".", "", 1).isdigit()


def _column(table: dict[str, Any], name: str, rows: list[str] | None) -> Any:
    columns = {
        heading: [row[place] for row in table["values"]]
        for place, heading in enumerate(table["columns"])
    }
    if name not in columns:
        return ABSENT
    # The row labels may be the index, or may have been left in a column.
    candidates = [table["rows"], *([label(cell) for cell in cells] for cells in columns.values())]
    labels = next((found for found in candidates if set(found) == set(rows or [])), table["rows"])
    return {"rows": labels, "values": columns[name]}


def _entries(answer: Any, names: list[str]) -> dict[str, Any]:
    labels = _meaningful_labels(answer, "rows")
    if labels and labels != [str(number) for number in range(len(labels))]:
        found = dict(zip(labels, answer["values"], strict=True))
    else:
        values = answer["values"] if isinstance(answer, dict) else answer
        in_order = isinstance(values, list) and len(values) == len(names)
        found = dict(zip(names, values, strict=True)) if in_order else {}
    return {name: found.get(name, ABSENT) for name in names}


def _in_order(piece: Any, part: Part | None) -> Any:
    """Line labelled values up with the key's labels. Anything else is taken in the order given."""
    if part is None or not isinstance(piece, dict) or "values" not in piece:
        return piece
    values = _reorder(piece["values"], piece["rows"], part.rows)
    if "columns" in piece:
        values = [_reorder(row, piece["columns"], part.columns) for row in values]
    return values


def _reorder(values: list[Any], labels: list[str], wanted: list[str] | None) -> list[Any]:
    by_label = dict(zip(labels, values, strict=True))
    if wanted is None or not len(by_label) == len(labels) == len(wanted):
        return values
    others = [value for name, value in by_label.items() if name not in wanted]
    # A count from 0 shares some labels with one from 1.
    if others and any(map(_is_number, wanted)):
        return values
    return [by_label[name] if name in by_label else others.pop(0) for name in wanted]


def _flatten(piece: Any) -> list[float | str]:
    if isinstance(piece, list):
        return [item for member in piece for item in _flatten(member)]
    if error := raised_in(piece):
        return [f"<{error.partition(':')[0]}>"]
    if isinstance(piece, dict):
        return _flatten(piece["values"])
    if piece is None:
        return [BLANK]
    if isinstance(piece, str):
        return [label(piece)]
    return [piece if math.isfinite(piece) else f"<{piece}>"]
