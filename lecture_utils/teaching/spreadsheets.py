"""CSV files that pass through a person's spreadsheet."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from pathlib import Path

from lecture_utils.teaching.errors import CourseError

MAX_TABLE_BYTES = 100 * 2**20
_MAX_ROWS_ABOVE_HEADER = 30

# A longer exponent is part of an id, such as 21E401.
_NUMBER = re.compile(r"[+-]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][+-]?[0-9]{1,2})?")
_CODE_FENCE = re.compile(r"(```+|~~~+) *\w*")  # Comes along when a table is copied from Markdown.
_FORMULA = re.compile(r"\s*[=+\-@].", re.DOTALL)
# A spreadsheet that expects another separator starts new cells in the middle of ours.
_FORMULA_AFTER_SEPARATOR = re.compile(r"(?<=[,;\t\r\n])(?=[=+\-@])")

Row = dict[str, str]


@dataclass
class Table:
    """A header and its rows, with whatever a person put above them."""

    columns: list[str]
    rows: list[Row]
    delimiter: str = ","
    above: list[list[str]] = field(default_factory=list)
    row_numbers: list[int] = field(default_factory=list)

    def to_csv(self, *, for_editing: bool = False) -> bytes:
        """The file's bytes, in which no cell is a formula."""
        lines = [[row.get(column, "") for column in self.columns] for row in self.rows]
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter).writerows(
            map(_as_text, line) for line in [*self.above, self.columns, *lines]
        )
        # Excel neither reads nor saves UTF-8 unless the file starts with a byte-order mark.
        needs_mark = for_editing or not text.getvalue().isascii()
        return text.getvalue().encode("utf-8-sig" if needs_mark else "utf-8", errors="replace")


def read_table(path: Path, required: Iterable[str], optional: Iterable[str] = ()) -> Table:
    """Read the table whose header has the required columns, in any case, order or separator."""
    table = find_table(path, required, optional)
    if table is None:
        raise CourseError(f"{path} has no header row with the columns {', '.join(required)}.")
    return table


def find_table(path: Path, required: Iterable[str], optional: Iterable[str] = ()) -> Table | None:
    """Like `read_table`, but None if there is no such header."""
    text = _read_text(path)
    spellings = {_heading(name): name for name in [*required, *optional]}
    for delimiter in ",;\t|":
        for start, cells in enumerate(islice(_lines(text, delimiter), _MAX_ROWS_ABOVE_HEADER)):
            header = [spellings.get(_heading(cell), cell) for cell in cells]
            if set(required) <= set(header):
                if twice := [name for name in spellings.values() if header.count(name) > 1]:
                    raise CourseError(f"{path} has two columns called {twice[0]}.")
                try:
                    lines = list(_lines(text, delimiter, strict=True))
                except csv.Error as error:
                    raise CourseError(f"{path} has a misplaced quotation mark: {error}") from error
                return _table(header, lines, start, delimiter)
    return None


def parse_number(cell: str) -> float | None:
    """The number in a cell, written with a decimal point or comma, or else None."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def format_points(points: float | None) -> str:
    """Points as a person writes them, and nothing for None."""
    return "" if points is None else f"{points:.4f}".rstrip("0").rstrip(".")


def comparable(cell: str) -> str | float:
    """What is left of a cell whichever spreadsheet saves it: 007 is 7, and 1,50 is 1.5."""
    number = parse_number(cell)
    text = unicodedata.normalize("NFC", cell)
    return re.sub(r"[\s']", "", text).casefold() if number is None else number


def _read_text(path: Path) -> str:
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise CourseError(f"{path} is larger than the limit of {MAX_TABLE_BYTES >> 20} MB.")
    try:
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise CourseError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".') from error


def _lines(text: str, delimiter: str, strict: bool = False) -> Iterable[list[str]]:
    csv.field_size_limit(MAX_TABLE_BYTES)  # Moodle puts whole essays in a cell.
    source = io.StringIO(text, newline=None)
    for cells in csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=strict):
        typed = [_as_typed(cell.strip()) for cell in cells]
        yield [] if typed and _CODE_FENCE.fullmatch(typed[0]) and not any(typed[1:]) else typed


def _table(header: list[str], lines: list[list[str]], start: int, delimiter: str) -> Table:
    body = {number: cells for number, cells in enumerate(lines, 1) if number > start + 1}
    used = {place for cells in body.values() for place, cell in enumerate(cells) if cell}
    columns: dict[str, int] = {}
    for place, (name, _) in enumerate(zip_longest(header, range(max(used, default=0) + 1))):
        if name or place in used:
            columns[name if name and name not in columns else f"column {place + 1}"] = place

    table = Table(list(columns), [], delimiter, lines[:start])
    for number, cells in body.items():
        if any(cells) and cells != lines[start]:
            table.rows.append({n: cells[p] if p < len(cells) else "" for n, p in columns.items()})
            table.row_numbers.append(number)
    return table


def _heading(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def _as_text(cell: str) -> str:
    if parse_number(cell) is not None:
        return cell
    cell = _FORMULA_AFTER_SEPARATOR.sub(" ", cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _as_typed(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell
