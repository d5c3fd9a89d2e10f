"""The grades that go back to the LMS. An upload never undoes what a person did there."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from lecture_utils.teaching.lms.exports import Export, parse_points
from lecture_utils.teaching.lms.people import Person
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
    # For each student, the grades that the LMS may hold from us. There can be several, since we
    # cannot know which uploads the marker has imported until an export shows it.
    sent: dict[str, list[float]]
    # For each student in the export, what someone set in the LMS that this upload leaves standing:
    # a share of full marks, "excused", or None if there is no such thing.
    set_there: dict[str, float | str | None]


def fill_upload(
    export: Export,
    people: Mapping[str, Person],
    shares: Mapping[str, float],
    last_upload: Mapping[str, list[float]],
    overwrite: bool = False,
) -> Upload:
    """Enter each finished grade, given as a share of full marks, and leave out all other rows.

    An LMS may take an empty cell for an order to delete the grade.
    """
    names = {person.lms_id: name for name, person in people.items()}
    rows, set_in_lms, sent = [], [], dict(last_upload)
    set_there: dict[str, float | str | None] = {}
    for listed in export.listed:
        if (name := names.get(listed.person.lms_id)) is None:
            continue
        if listed.grade.casefold() in _EXCUSED:
            set_there[name] = "excused"
            continue
        there = parse_points(listed.grade, export.delimiter)
        was_sent = there is not None and round(there, 2) in sent.get(name, [])
        set_there[name] = None if there is None or was_sent else there / export.out_of
        if name not in shares:
            continue
        grade = round(shares[name] * export.out_of, 2)
        ours = [*sent.get(name, []), grade]
        if there is not None and round(there, 2) in ours:
            ours = [round(there, 2), grade]
        elif listed.grade:
            set_in_lms.append(f"{name}: {listed.grade} there, {grade:.2f} here")
            if not overwrite:
                continue
        set_there[name], sent[name] = None, sorted(set(ours))
        rows.append(listed.row | {export.column: f"{grade:.2f}"})

    in_export = {listed.person.lms_id for listed in export.listed}
    lists = {
        _REPLACED if overwrite else _KEPT: set_in_lms,
        "These have no row of their own in the gradebook, so are not in upload.csv:": [
            name for name in shares if people[name].lms_id not in in_export
        ],
    }
    notices = [
        f"upload.csv has grades out of {export.out_of:g} for {len(rows)} of "
        f"{len(export.listed)} students.",
        *(listing(heading, items) for heading, items in lists.items() if items),
    ]
    table = replace(export.blank_upload, rows=[*export.blank_upload.rows, *rows])
    return Upload(table, notices, sent, set_there)
