"""Tables that every run writes afresh, and so must not overwrite if someone has typed in them."""

from pathlib import Path

from lecture_utils.teaching.errors import CourseError
from lecture_utils.teaching.files import write_file
from lecture_utils.teaching.grading.storage import read_json, write_json
from lecture_utils.teaching.messages import listing
from lecture_utils.teaching.spreadsheets import Row, Table, comparable, read_table


def write_output(path: Path, table: Table | None, private: Path) -> None:
    """Write the table, or with None remove the one from an earlier run."""
    last_written = private / f"{path.stem}.json"
    if path.exists():
        last = read_json(last_written)
        ours = [each for each in (last and Table(**last), table) if each]
        if ours and (edits := _edits(path, ours)):
            raise CourseError(
                listing(f"Someone has typed in {path}, which each run replaces:", edits)
                + "\nMarks go in marks.csv, and scores in overrides.csv. Copy them there, "
                f"delete {path.name}, and run this again."
            )
        if last and table is None:
            path.unlink()
    if table:
        write_file(path, table.to_csv())
        write_json(last_written, {"columns": table.columns, "rows": table.rows})


def _edits(path: Path, ours: list[Table]) -> list[str]:
    """The cells that are in neither the last run's table nor this run's."""
    key = ours[0].columns[0]
    found = read_table(path, [key], [column for table in ours for column in table.columns])
    known: dict[str | float, list[Row]] = {}
    for table in ours:
        for row in table.rows:
            known.setdefault(comparable(row.get(key, "")), []).append(row)
    edits = []
    for row in found.rows:
        for column, cell in row.items():
            before = (each.get(column, "") for each in known.get(comparable(row[key]), []))
            if cell and comparable(cell) not in map(comparable, before):
                edits.append(f"{row[key]}: {column} is {cell}")
    return edits
