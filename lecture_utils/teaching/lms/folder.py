"""A plain folder, with a notebook, zip or subfolder named after each student, and a class list."""

import re
from pathlib import Path, PurePosixPath

from lecture_utils.teaching.errors import CourseError
from lecture_utils.teaching.lms.download import NOTEBOOK_SUFFIX, Entry, first_lines
from lecture_utils.teaching.lms.exports import Listed
from lecture_utils.teaching.lms.hand_ins import HandIn, gathered
from lecture_utils.teaching.lms.people import Person
from lecture_utils.teaching.lms.system import System
from lecture_utils.teaching.spreadsheets import comparable, read_table, require_whole_id

# The marker's own files, and the list of comments that Brightspace adds to a download.
_NOBODYS = re.compile(r".*\.(csv|md|ods|tsv|txt|xlsx?)|index\.html", re.IGNORECASE | re.DOTALL)


def read_roster(path: Path) -> list[Person]:
    """A class list: any table with a column called student, and perhaps name and email."""
    table = read_table(path, ["student"], ["name", "email"])
    if table.columns[:2] == ["student", "column 2"]:
        raise CourseError(
            f"The second column of {path} has no heading. Give it one or, if a name has a comma "
            'in it, put the name in "quotes".'
        )
    listed: dict[str, Person] = {}
    for row in table.rows:
        if not (name := row["student"]):
            continue
        require_whole_id(name, path)
        if comparable(name) in listed:
            raise CourseError(
                f"{path} lists {name} twice. Delete one row or, if they are two students, give "
                "each a name of their own, there and on their files."
            )
        listed[comparable(name)] = Person(name, None, row.get("name", ""), row.get("email", ""))
    return list(listed.values())


def _find_hand_ins(entries: list[Entry]) -> list[HandIn]:
    return gathered(HandIn(Person(name), [entry]) for entry in entries if (name := _owner(entry)))


def _owner(entry: Entry) -> str | None:
    top = entry.parts[0]
    if len(entry.parts) > 1 or not entry.open:
        return top
    if NOTEBOOK_SUFFIX.search(top):
        return NOTEBOOK_SUFFIX.sub("", top)
    # A student may rename a notebook to get it past a filter on mail or uploads.
    is_nobodys = _NOBODYS.fullmatch(top) and '"cell_type"' not in "".join(first_lines(entry))
    return None if is_nobodys else PurePosixPath(top).stem


def _find_rows(hand_ins: list[HandIn], listed: list[Listed]) -> dict[str, list[Listed]]:
    """A file has a row in a gradebook if it bears the name that grades.csv gives that row."""
    rows = {each.person.name: [each] for each in listed}
    return {each.person.name: rows.get(each.person.name, []) for each in hand_ins}


FOLDER = System(re.compile(".*"), _find_hand_ins, find_rows=_find_rows)
