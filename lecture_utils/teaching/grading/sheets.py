"""The files that a marker types into.

Each row has a `ref`, a hash of the work that it asks about. A mark belongs to that ref, so it
survives whatever a spreadsheet does to names and order, and never passes to work that has changed.
Every row ever issued is kept in a ledger, so an old copy of the file can still be understood.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from lecture_utils.teaching.errors import CourseError
from lecture_utils.teaching.files import write_file
from lecture_utils.teaching.grading.storage import fingerprint, read_json, write_json
from lecture_utils.teaching.messages import listing
from lecture_utils.teaching.spreadsheets import Row, Table, comparable, parse_number, read_table

_SPREADSHEET_SUFFIXES = {".csv", ".numbers", ".ods", ".tsv", ".txt", ".xls", ".xlsx"}
_NOT_COUNTED = "Not counted: this work has since changed or left the download."
_MARK_AGAIN = "Mark this again: you gave {} before it changed."
_OUR_NOTE = re.compile(f"{_NOT_COUNTED}|{_MARK_AGAIN.format('[^ ]+')}")


@dataclass(frozen=True)
class Mark:
    """What a person entered for a row. `earlier` is their mark for work that has since changed."""

    points: float | None = None
    comment: str = ""
    earlier: float | None = None


class Sheet:
    """One such file. Read it, `ask` for each mark that the class needs, then `save`."""

    def __init__(self, path: Path, columns: list[str], private: Path) -> None:
        self.path = path
        self.notices: list[str] = []
        self._columns = columns
        self._private = private
        self._ledger_path = private / f"{path.stem}.json"
        self._ledger: dict[str, Row] = read_json(self._ledger_path, {})
        self._asked: dict[str, Row] = {}
        self._refuse_newer_copies()
        self._table = Table(columns, [])
        if path.exists() and path.stat().st_size:
            self._table = read_table(path, ["student", "mark", "ref"], columns)
        self._refs = self._take_entries()
        self._marked = defaultdict(list)
        for row in self._ledger.values():
            if row["mark"]:
                self._marked[row["student"], row["question"]].append(row)

    def ask(self, shown: Row, work: object) -> Mark:
        """Give the sheet a row about this work, and return what has been entered there."""
        student, question = shown["student"], shown["question"]
        # The letter stops a spreadsheet from reading a ref as a number.
        ref = "r" + fingerprint(student, question, shown["out_of"], work)[:12]
        row = self._ledger.setdefault(ref, {"ref": ref, "mark": "", "comment": ""})
        self._asked[ref] = row
        row.update(shown, note="")
        if row["mark"] or not (before := self._marked[student, question]):
            return Mark(parse_number(row["mark"]), row["comment"])
        row["note"] = _MARK_AGAIN.format(before[-1]["mark"])
        return Mark(None, row["comment"], earlier=parse_number(before[-1]["mark"]))

    def save(self) -> None:
        """Add the new rows after the marker's, and keep a copy of the file that this replaces."""
        rows = []
        for ref in dict.fromkeys([*self._refs, *self._asked, *self._ledger]):
            row = self._ledger[ref]
            if ref in self._asked:
                rows.append(row)
            elif any(self._entered(row).values()):
                rows.append(row | {"note": _NOT_COUNTED})
        entered = (name for row in rows for name, cell in self._entered(row).items() if cell)
        columns = list(dict.fromkeys([*self._table.columns, *self._columns, *entered]))
        table = Table(columns, rows, self._table.delimiter, self._table.above)
        write_json(self._ledger_path, self._ledger)
        if _essence(table) == _essence(self._table):
            return  # Leave alone a file that may be open in a spreadsheet.
        if self.path.exists():
            self._keep_copy(self.path.stem, self.path.read_bytes())
        write_file(self.path, table.to_csv(for_editing=True))

    def _keep_copy(self, name: str, content: bytes) -> Path:
        copy = self._private / "history" / f"{name} {datetime.now():%Y-%m-%d %H.%M.%S.%f}.csv"
        write_file(copy, content)
        return copy

    def _entered(self, row: Row) -> Row:
        """The cells that are the marker's: mark, comment and any column that they added."""
        ours = {*self._columns, "question"} - {"mark", "comment"}
        return {name: cell for name, cell in row.items() if name not in ours}

    def _take_entries(self) -> list[str]:
        """Move what was typed into the ledger, and list the file's refs in order."""
        entries: dict[str, Row] = {}
        problems = []
        students = {comparable(row["student"]) for row in self._ledger.values()}
        answers = {comparable(row.get("answer", "")) for row in self._ledger.values()}
        copies = Counter(row["ref"].lower() for row in self._table.rows)
        for number, row in zip(self._table.row_numbers, self._table.rows, strict=True):
            ref, typed = row["ref"].lower(), self._entered(row)
            if ref not in self._ledger and not any(typed.values()):
                continue
            if not self._ledger:
                raise CourseError(
                    f"{self.path} has entries, but {self._private} has no record of them. Restore "
                    f"that folder. Or take {self.path.name} out, run this, and put it back."
                )
            # A name that is nobody's is a spreadsheet's doing, such as 3-12 turned into a date.
            trust_name = comparable(row["student"]) in students or copies[ref] > 1
            trust_answer = comparable(row.get("answer", "")) in answers
            ours = {name: row.get(name, "") for name in self._columns}
            problem = _problem(ours, self._ledger.get(ref), trust_name, trust_answer)
            entry = entries.setdefault(ref, typed)
            for name, cell in typed.items():
                if cell and entry[name] and comparable(cell) != comparable(entry[name]):
                    problem = problem or f"an earlier row has the same ref and another {name}"
                entry[name] = entry[name] or cell
            if problem:
                problems.append(f"row {number} ({row['student']}): {problem}")
        if problems:
            raise CourseError(listing(f"Correct {self.path} and run this again:", problems))
        self._note_losses(entries)
        for ref, entry in entries.items():
            self._ledger[ref].update(entry)
        return list(entries)

    def _note_losses(self, entries: dict[str, Row]) -> None:
        marked = {ref: row for ref, row in self._ledger.items() if row["mark"]}
        if deleted := len(marked.keys() - entries.keys()):
            self.notices.append(
                f"Marked rows put back in {self.path.name}: {deleted}. "
                "To withdraw a mark, empty its cell."
            )
        emptied = [
            row for ref, row in marked.items() if ref in entries and not entries[ref]["mark"]
        ]
        if emptied:
            withdrawn = Table(self._columns, emptied).to_csv()
            copy = self._keep_copy(f"{self.path.stem} withdrawn", withdrawn)
            self.notices.append(
                f"Marks emptied in {self.path.name} since the last run: {len(emptied)}. "
                f"If that was a mistake, they are in {copy}."
            )

    def _refuse_newer_copies(self) -> None:
        """Save As leaves the marks in a file that nobody reads."""
        for other in self.path.parent.glob(f"{self.path.stem}*"):
            if other == self.path or other.suffix.lower() not in _SPREADSHEET_SUFFIXES:
                continue
            if not self.path.exists() or other.stat().st_mtime > self.path.stat().st_mtime:
                raise CourseError(
                    f"{other} is newer than {self.path.name}, the only one that is read. Save it "
                    f'as {self.path.name} ("CSV UTF-8"), or move it out of the folder.'
                )


def _problem(row: Row, issued: Row | None, trust_name: bool, trust_answer: bool) -> str | None:
    if issued is None:
        return "its ref is not one of this file's, so it belongs to nobody. Delete the row"
    for name in ["student"] * trust_name + ["question"]:
        if _is_changed(row, issued, name):
            return f"its ref belongs to {issued['student']}, {issued['question']}"
    for name in ("out_of", "autograded", "answer", "note"):
        if _is_changed(row, issued, name) and parse_number(row[name]) is not None:
            return f"{row[name]} is typed under {name}. Move it to mark, and leave that cell empty"
    if trust_answer and _is_changed(row, issued, "answer"):
        return "its answer is another row's. Sort all the columns together"
    for name in ("reason", "note"):
        if _is_changed(row, issued, name) and not _OUR_NOTE.fullmatch(row[name]):
            return f"each run rewrites {name}. Move that text to comment, or a column of your own"
    points = parse_number(row["mark"])
    if row["mark"] and (points is None or not 0 <= points <= float(issued["out_of"])):
        return f'"{row["mark"]}" is not a number from 0 to {issued["out_of"]}'
    return None


def _is_changed(row: Row, issued: Row, name: str) -> bool:
    """An empty cell is no change: a column may be cleared or deleted."""
    return bool(row.get(name)) and comparable(row[name]) != comparable(issued.get(name, ""))


def _essence(table: Table) -> list[list[str | float]]:
    return [[comparable(row.get(name, "")) for name in table.columns] for row in table.rows]
