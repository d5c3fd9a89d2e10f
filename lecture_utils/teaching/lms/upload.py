"""The grades that go back to the LMS. An upload never undoes what a person did there."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from lecture_utils.teaching.hashing import fingerprint
from lecture_utils.teaching.lms.exports import Export, parse_points
from lecture_utils.teaching.lms.people import Person
from lecture_utils.teaching.lms.sent import Sent
from lecture_utils.teaching.messages import listing
from lecture_utils.teaching.spreadsheets import Table

_EXCUSED = {"ex", "excused", "exempt"}
_KEPT = "Set in the LMS, so left out of upload.csv (--overwrite-lms-grades would replace them):"
_REPLACED = "Set in the LMS, and replaced by upload.csv:"


@dataclass(frozen=True)
class Upload:
    """The table to import, what to tell the marker, and what to remember for the next one."""

    table: Table
    notices: list[str]
    sent: Sent
    # For each student in the export, what someone set in the LMS that this upload leaves standing:
    # a share of full marks, "excused", "cleared", or None if there is no such thing.
    set_there: dict[str, float | str | None]


def fill_upload(
    export: Export,
    people: Mapping[str, Person],
    shares: Mapping[str, float],
    before: Sent,
    overwrite: bool = False,
) -> Upload:
    """Enter each finished grade, given as a share of full marks, and leave out all other rows.

    An LMS may take an empty cell for an order to delete the grade.
    """
    names = {person.lms_id: name for name, person in people.items()}
    known = {names[it.person.lms_id]: it for it in export.listed if it.person.lms_id in names}
    points = {name: _points(it.grade, export) for name, it in known.items()}
    sent = before.after_export(fingerprint([each.row for each in export.listed]), points)
    # An export with no grade of ours is an old one, or the assignment has been made anew.
    has_ours = any(it is not None and sent.explains(name, it) for name, it in points.items())

    grades: dict[str, float] = {}
    set_there: dict[str, float | str | None] = {}
    changed, set_in_lms = [], []
    for name, listed in known.items():
        there = points[name]
        if listed.grade.casefold() in _EXCUSED:
            set_there[name] = "excused"
            continue
        if listed.grade:
            is_theirs = there is None or not sent.explains(name, there)
            set_there[name] = there / export.out_of if is_theirs and there is not None else None
        else:
            is_theirs = has_ours and not sent.explains(name, None)
            set_there[name] = "cleared" if is_theirs else None
        if name not in shares:
            continue
        grade = round(shares[name] * export.out_of, 2)
        both = f"{name}: {listed.grade or 'cleared'} there, {grade:.2f} here"
        if is_theirs and there != grade:
            set_in_lms.append(both)
            if not overwrite:
                continue
        elif there not in (None, grade):
            changed.append(both)
        set_there[name], grades[name] = None, grade

    in_export = {listed.person.lms_id for listed in export.listed}
    lists = {
        _REPLACED if overwrite else _KEPT: set_in_lms,
        "upload.csv changes these earlier grades of ours:": changed,
        "These have no row of their own in the gradebook, so are not in upload.csv:": [
            name for name in shares if people[name].lms_id not in in_export
        ],
    }
    notices = [
        f'upload.csv fills "{export.title or export.column}", out of {export.out_of:g}, for '
        f"{len(grades)} of {len(export.listed)} students.",
        *(listing(heading, items) for heading, items in lists.items() if items),
    ]
    rows = [known[name].row | {export.column: f"{grade:.2f}"} for name, grade in grades.items()]
    table = replace(export.blank_upload, rows=[*export.blank_upload.rows, *rows])
    return Upload(table, notices, sent.after_upload(grades), set_there)


def _points(cell: str, export: Export) -> float | None:
    points = parse_points(cell, export.delimiter)
    return None if points is None else round(points, 2)
