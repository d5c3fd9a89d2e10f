"""One run of `course grade`, from the download to every file in the output folder."""

from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from lecture_utils.teaching.autograder import autograde, may_be_work_on
from lecture_utils.teaching.autograder.results import Autograded
from lecture_utils.teaching.errors import CourseError
from lecture_utils.teaching.exercises import Exercise, load_exercise
from lecture_utils.teaching.grading.grades import Grade, grade_table, max_total
from lecture_utils.teaching.grading.marking import join_marks
from lecture_utils.teaching.grading.outputs import write_output
from lecture_utils.teaching.grading.pages import write_pages
from lecture_utils.teaching.grading.record import Record
from lecture_utils.teaching.grading.roll import call_roll, class_in_gradebook, new_on_roster
from lecture_utils.teaching.grading.storage import fingerprint
from lecture_utils.teaching.lms.choosing import Submission
from lecture_utils.teaching.lms.download import open_download
from lecture_utils.teaching.lms.gradebooks import Gradebook, read_gradebook
from lecture_utils.teaching.lms.intake import sort_by_student


@dataclass(frozen=True)
class Settings:
    """The options of `course grade`."""

    cell_timeout: float | None
    jobs: int
    sandbox: bool = True
    regrade: bool = False
    gradebook: Path | None = None
    column: str | None = None
    roster: Path | None = None


def grade_class(
    solution: Path, download: Path, out: Path, settings: Settings
) -> tuple[list[Grade], list[str]]:
    """Bring the output folder up to date. Returns the grades, and notices for the marker."""
    if download.resolve() == out.resolve():
        raise CourseError("The submissions and --out must be different folders.")
    exercise = load_exercise(solution)
    record = Record(out, exercise, settings.cell_timeout)
    gradebook = settings.gradebook and read_gradebook(settings.gradebook, settings.column)

    with open_download(download, ignore=[out, solution]) as entries:
        files = sort_by_student(entries, zipped=download.is_file())
        if not files:
            raise CourseError(f"There are no submissions in {download}.")
        handed_in = [record.enrol(student) for student in files]
        expected = new_on_roster(settings.roster, handed_in, record) if settings.roster else []
        if gradebook:
            expected += class_in_gradebook(gradebook, handed_in, record)
        may_be_work = partial(may_be_work_on, exercise, record.given)
        roll = call_roll(files, expected, record, out / "replacements", may_be_work)
        record.save()
        results = _autograde(exercise, roll, record, settings)

    grades = [_grade(name, roll[name], results.get(name), record) for name in roll]
    notices = join_marks(grades, exercise, out, record.folder)
    write_output(out / "grades.csv", grade_table(grades, exercise), record.folder)
    if gradebook:
        notices += _fill(gradebook, grades, max_total(exercise), record)
    elif (out / "upload.csv").exists():
        notices.append("upload.csv was removed, as it may be out of date. --gradebook remakes it.")
    write_output(out / "upload.csv", gradebook.table if gradebook else None, record.folder)
    write_pages(grades, exercise, out, record.file_stems())
    return grades, notices


def _autograde(
    exercise: Exercise,
    roll: dict[str, Submission | None],
    record: Record,
    settings: Settings,
) -> dict[str, Autograded]:
    """Run only the notebooks that have no stored result under the same conditions."""
    if settings.regrade:
        record.forget_results()
    conditions = fingerprint(
        [cell.source for cell in exercise.notebook.cells],
        *exercise.read_files().values(),
        [record.seed, record.cell_timeout, settings.sandbox, version("lecture-utils")],
    )
    results, waiting = {}, {}
    for name, submission in roll.items():
        if submission and submission.problem:
            results[name] = Autograded(review_reason=submission.problem)
        elif submission:
            key = fingerprint(name, submission.version, conditions)
            if stored := record.result(key):
                results[name] = stored
            else:
                waiting[name] = key, submission
    if not waiting:
        return results

    finished = autograde(
        exercise,
        ((name, submission.read) for name, (_, submission) in waiting.items()),
        seed=record.seed,
        cell_timeout=record.cell_timeout,
        jobs=settings.jobs,
        sandbox=settings.sandbox,
        given_before=record.given,
    )
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=2) as progress:
        bar = progress.add_task("Grading", total=len(waiting))
        for name, result in finished:
            record.store_result(waiting[name][0], result)
            results[name] = result
            progress.advance(bar)
    return results


def _grade(
    name: str, submission: Submission | None, result: Autograded | None, record: Record
) -> Grade:
    if submission is None:
        before = record.students[name].get("last_handed_in", "")
        note = f"An earlier download had {before}. Any marks are kept until it is back."
        # With a version of its own, a 0 given before their work came in does not count again.
        return Grade(name, version=before, notes=[note] if before else [])
    notes = [submission.note] if submission.note else []
    return Grade(name, result, submission.version, submission.late, notes)


def _fill(
    gradebook: Gradebook, grades: list[Grade], full_marks: float, record: Record
) -> list[str]:
    students = {record.name_of(student): student for student in gradebook.rows}
    totals = {grade.student: grade.total for grade in grades if grade.total is not None}
    shares = {students[name]: totals[name] / full_marks for name in totals if name in students}
    gradebook.fill(shares)
    notices = [f"upload.csv has grades for {len(shares)} of {len(students)} students."]
    if gradebook.out_of != full_marks:
        notices.append(f"They are scaled from {full_marks:g} points to {gradebook.out_of:g}.")
    if absent := [each.student for each in grades if each.result and each.student not in students]:
        notices.append(f"Not in the gradebook, so not in upload.csv: {', '.join(absent)}.")
    return notices
