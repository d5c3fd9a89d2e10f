"""A marker's desk for tests: a download, an output folder, and a spreadsheet to edit it with.

The autograder is replaced by one that reads the points out of the file, so that these tests are
quick and their expected grades are plain to see. test_end_to_end.py uses the real one.
"""

import csv
import io
import json
from types import SimpleNamespace
from zipfile import ZIP_DEFLATED, ZipFile

from lecture_utils.teaching.autograder.results import Autograded, Piece, QuestionResult
from lecture_utils.teaching.grading import record, run

RUBRIC = "One point for naming the base rate."


def work(q1=2, q2=3, essay="Spam is rare.", **more):
    return json.dumps({"points": {"q1": q1, "q2": q2}, "essay": essay, **more}).encode()


def zipped(files):
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def read_rows(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def write_rows(path, rows, delimiter=",", above="", encoding="utf-8"):
    with path.open("w", encoding=encoding, newline="") as file:
        file.write(above)
        columns = list(dict.fromkeys(name for row in rows for name in row))
        writer = csv.DictWriter(file, columns, delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def type_in(path, student, **cells):
    """Edit the student's last row, which is their newest."""
    rows = read_rows(path)
    [row for row in rows if row["student"] == student][-1].update(cells)
    write_rows(path, rows)


class Marker:
    def __init__(self, folder, monkeypatch):
        self.download, self.out = folder / "descargas é", folder / "out"
        self.download.mkdir()
        self.marks, self.overrides = self.out / "marks.csv", self.out / "overrides.csv"
        self.solution = folder / "solution.ipynb"
        self.exercise = SimpleNamespace(
            name="02_accuracy",
            title="Accuracy",
            path=self.solution,
            notebook=SimpleNamespace(cells=[SimpleNamespace(source="first")]),
            read_files=dict,
            autograded={
                "q1": SimpleNamespace(points=2, prompt="## Count (2 points)\nWrite `accuracy`."),
                "q2": SimpleNamespace(points=3, prompt="## Baseline (3 points)\nFind it."),
            },
            written={
                "essay": SimpleNamespace(points=5, prompt="## Why? (5 points)", rubric=RUBRIC)
            },
        )
        self.ran, self.seeds, self.timeouts, self.notices = [], [], [], []
        self.after_each = lambda: None
        monkeypatch.setattr(run, "load_exercise", lambda path: self.exercise)
        monkeypatch.setattr(run, "autograde", self._autograde)
        monkeypatch.setattr(run, "may_be_work_on", lambda exercise, given, content: True)
        monkeypatch.setattr(record, "given_cells", lambda exercise: [])

    def hand_in(self, files):
        for name, content in files.items():
            (self.download / name).parent.mkdir(parents=True, exist_ok=True)
            (self.download / name).write_bytes(content)

    def download_zip(self, files):
        self.download = self.out.with_name("submissions.zip")
        self.download.write_bytes(zipped(files))

    def grade(self, **options):
        self.ran = []
        settings = run.Settings(**{"cell_timeout": None, "jobs": 1, **options})
        _, self.notices = run.grade_class(self.solution, self.download, self.out, settings)
        return {row["student"]: row for row in read_rows(self.out / "grades.csv")}

    def column(self, name, **options):
        return {student: row[name] for student, row in self.grade(**options).items()}

    def page(self, name):
        return (self.out / name).read_text(encoding="utf-8")

    def _autograde(self, exercise, notebooks, *, seed, cell_timeout, **options):
        self.seeds.append(seed)
        self.timeouts.append(cell_timeout)
        for key, read in notebooks:
            self.ran.append(key)
            try:
                found = json.loads(read())
            except ValueError:
                yield key, Autograded(review_reason="The file is not a notebook.")
                continue
            questions = {
                name: QuestionResult(
                    points, found.get("message", "Checked."), None if points else "Counted errors."
                )
                for name, points in found["points"].items()
            }
            essay = [Piece("markdown", found["essay"])] if found["essay"] else []
            yield key, Autograded(questions, {"essay": essay}, found.get("review"))
            self.after_each()
