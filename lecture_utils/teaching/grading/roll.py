"""The roll call: everyone in the class, and what to grade for each of them."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from lecture_utils.teaching.errors import CourseError
from lecture_utils.teaching.grading.record import Record
from lecture_utils.teaching.grading.storage import fingerprint
from lecture_utils.teaching.lms.choosing import Submission, choose_notebook
from lecture_utils.teaching.lms.download import NOTEBOOK_SUFFIX, Entry, open_download
from lecture_utils.teaching.lms.gradebooks import Gradebook
from lecture_utils.teaching.lms.intake import Student, is_late
from lecture_utils.teaching.spreadsheets import comparable, read_table


def call_roll(
    files: dict[Student, list[Entry]],
    expected: list[Student],
    record: Record,
    replacements: Path,
    may_be_work: Callable[[bytes], bool],
) -> dict[str, Submission | None]:
    """Everyone in this download, an earlier one or the class list. None marks the missing."""
    by_name: dict[str, list[Entry]] = defaultdict(list)
    for student, entries in files.items():
        by_name[record.enrol(student)] += entries
    for student in expected:
        record.enrol(student)
    roll: dict[str, Submission | None] = dict.fromkeys(sorted(record.students, key=str.casefold))
    for name, entries in by_name.items():
        if submission := choose_notebook(entries, may_be_work):
            facts = record.students[name]
            facts["last_handed_in"] = submission.entries[0].parts[0]
            roll[name] = replace(submission, late="lms_id" in facts and is_late(entries))

    replacements.mkdir(parents=True, exist_ok=True)
    owners = {stem: name for name, stem in record.file_stems().items()}
    unreplaced = set(roll)
    with open_download(replacements) as entries:
        for entry in entries:
            name = owners.get(NOTEBOOK_SUFFIX.sub("", entry.path), "")
            if name not in roll:
                raise CourseError(
                    f"{replacements / entry.path} is not named after a student. Call it "
                    "STUDENT.ipynb, with the name of their page in the feedback folder. Someone "
                    "who handed in nothing gets a page from --gradebook or --roster."
                )
            roll[name] = _replaced(roll[name], entry, record.students[name])
            unreplaced.discard(name)
    for name in unreplaced:  # A replacement that is put back later is a new decision.
        record.students[name].pop("replacement", None)
    return roll


def new_on_roster(path: Path, handed_in: list[str], record: Record) -> list[Student]:
    """Those on a class list, any table with a column called student, who have no row yet."""
    table = read_table(path, ["student"])
    if table.columns[:2] == ["student", "column 2"]:
        raise CourseError(
            f"The second column of {path} has no heading. Give it one or, if a name has a comma "
            'in it, put the name in "quotes".'
        )
    listed: dict[str | float, str] = {}
    for name in filter(None, (row["student"] for row in table.rows)):
        if comparable(name) in listed:
            raise CourseError(
                f"{path} lists {name} twice. Delete one row or, if they are two students, give "
                "each a name of their own, there and on their files."
            )
        listed[comparable(name)] = name
    if listed.keys().isdisjoint(map(comparable, handed_in)):
        raise CourseError(
            f"Nobody in {path} is in this download, whose students have names such as "
            f'"{handed_in[0]}". For Canvas or Moodle, use --gradebook instead.'
        )
    known = set(map(comparable, record.students))
    return [Student(name) for key, name in listed.items() if key not in known]


def class_in_gradebook(gradebook: Gradebook, handed_in: list[str], record: Record) -> list[Student]:
    """Everyone in the gradebook, provided that it is this class's."""
    if set(map(record.name_of, gradebook.rows)).isdisjoint(handed_in):
        raise CourseError(
            "Nobody in the gradebook is in this download. Export both from the same course "
            "(in Moodle, the same assignment), and keep the files' names."
        )
    return list(gradebook.rows)


def _replaced(
    original: Submission | None, entry: Entry, facts: dict[str, str]
) -> Submission | None:
    """The marker's notebook, unless the student has handed in something else since."""
    chosen = choose_notebook([entry])
    if chosen is None:
        return original
    version = original.version if original else ""
    if facts.get("replacement") != chosen.version:
        facts.update(replacement=chosen.version, replaced=version)
    if original and version not in (facts["replaced"], chosen.version):
        problem = f"The student has handed in again since replacements/{entry.path} was added."
        return replace(original, version=fingerprint(version, chosen.version), problem=problem)
    note = "The notebook is from the replacements folder."
    return replace(chosen, late=bool(original and original.late), note=note)
