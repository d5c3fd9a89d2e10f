"""Grade a stream of submissions, a few at a time."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import chain, islice

from lecture_utils.teaching.autograder.attempt import Attempt, Setting
from lecture_utils.teaching.autograder.results import Autograded, Piece, QuestionResult
from lecture_utils.teaching.autograder.sandbox.bubblewrap import require_confinement
from lecture_utils.teaching.autograder.sandbox.launcher import Launcher
from lecture_utils.teaching.autograder.submission import (
    Cell,
    UnjudgeableError,
    blank_edition,
    read_cells,
    require_exercise,
    whole_characters,
)
from lecture_utils.teaching.autograder.written import written_answers
from lecture_utils.teaching.errors import CourseError
from lecture_utils.teaching.exercises.answer_keys import private_keys
from lecture_utils.teaching.exercises.solution import Exercise
from lecture_utils.teaching.notebooks import notebook_bytes

Notebooks = Iterable[tuple[str, Callable[[], bytes]]]


def autograde(
    exercise: Exercise,
    notebooks: Notebooks,
    *,
    seed: int,
    cell_timeout: float,
    jobs: int,
    sandbox: bool,
    run_as: str | None = None,
    given_before: Iterable[str] = (),
) -> Iterator[tuple[str, Autograded]]:
    """Yield each key with its result, as they finish. Closing the iterator stops all the work.

    `notebooks` pairs a key with a function that reads the file. Without the sandbox, `run_as` names
    the user who runs students' code. `given_before` has the cells of earlier editions, whose text
    is no part of a written answer.
    """
    if sandbox:
        require_confinement(exercise.path)

    def results() -> Iterator[tuple[str, Autograded]]:
        remaining = iter(notebooks)
        if not (first := list(islice(remaining, 1))):
            return
        edition = blank_edition(exercise)
        blank_cells = [cell.source for cell in edition if cell.is_code]
        given = [*given_before, *(cell.source for cell in edition)]
        with Launcher(exercise, sandbox, None if sandbox else run_as) as launcher:
            launcher.warm_up(blank_cells)
            setting = Setting(launcher, private_keys(exercise, seed), blank_cells, cell_timeout)
            launcher.wait_until_ready()
            _require_full_marks_for_solution(exercise, setting)
            with ThreadPoolExecutor(jobs) as pool:
                started = (
                    (key, pool.submit(_grade, _read(read), exercise, given, setting))
                    for key, read in chain(first, remaining)
                )
                try:
                    yield from _as_finished(started, jobs)
                finally:
                    launcher.stop()

    return results()


def _require_full_marks_for_solution(exercise: Exercise, setting: Setting) -> None:
    """Whatever fails the solution here would fail the whole class."""
    cells = read_cells(notebook_bytes(exercise.notebook))
    attempt = Attempt(cells, setting)
    attempt.run()
    for name, verdict in attempt.verdicts.items():
        if verdict.credit < 1:
            raise CourseError(
                f"Nothing was graded, because the solution itself fails {name}: "
                f"{attempt.review_reason or verdict.message} Is everything random seeded, every "
                "data file named with `### FILE:`, and --cell-timeout long enough?"
            )


def _as_finished(
    started: Iterator[tuple[str, Future[Autograded]]], jobs: int
) -> Iterator[tuple[str, Autograded]]:
    """Keep one more in hand than there are jobs, so that memory is flat and no job idles."""
    running: dict[Future[Autograded], str] = {}
    while True:
        running |= {future: key for key, future in islice(started, jobs + 1 - len(running))}
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future.result()


def _read(read: Callable[[], bytes]) -> list[Cell] | Autograded:
    try:
        return read_cells(read())
    except (UnjudgeableError, CourseError, OSError) as error:
        return Autograded(review_reason=str(error))


def _grade(
    cells: list[Cell] | Autograded, exercise: Exercise, given: list[str], setting: Setting
) -> Autograded:
    if isinstance(cells, Autograded):
        return cells
    try:
        require_exercise(cells, exercise)
    except UnjudgeableError as error:
        return Autograded(review_reason=str(error))
    attempt = Attempt(cells, setting)
    attempt.run()
    questions = {}
    for name, question in exercise.autograded.items():
        verdict = attempt.verdicts[name]
        points = round(question.points * verdict.credit, 2)
        questions[name] = QuestionResult(
            points, whole_characters(verdict.message), verdict.misconception
        )
    texts = written_answers(cells, given, list(exercise.written))
    written = {name: [Piece("markdown", text)] if text else [] for name, text in texts.items()}
    reason = attempt.review_reason and whole_characters(attempt.review_reason)
    return Autograded(questions, written, reason, attempt.is_short_of_time)
