"""The marker's commands."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from lecture_utils.teaching.grading import DEFAULT_CELL_TIMEOUT

app = typer.Typer()

Solution = Annotated[
    Path, typer.Argument(exists=True, dir_okay=False, help="The exercise's solution notebook.")
]
_TIMEOUT_HELP = "Stop a cell that runs for longer."


@app.command()
def grade(
    solution: Solution,
    submissions: Annotated[
        Path, typer.Argument(exists=True, help="A folder, or a Canvas or Moodle zip as downloaded.")
    ],
    out: Annotated[
        Path, typer.Option(file_okay=False, help="Folder for this exercise's grades and marks.")
    ],
    cell_timeout: Annotated[
        float | None,
        typer.Option(
            min=0.1,
            metavar="SECONDS",
            help=f"{_TIMEOUT_HELP} Default: as in the last run, or {DEFAULT_CELL_TIMEOUT:g}.",
        ),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Notebooks to run at once. Default: one per core.")
    ] = None,
    gradebook: Annotated[
        Path | None,
        typer.Option(
            exists=True, dir_okay=False, help="Canvas gradebook or Moodle worksheet to fill in."
        ),
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The assignment's name or id in the Canvas gradebook.")
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Class list: a CSV with a student column."),
    ] = None,
    regrade: Annotated[
        bool, typer.Option("--regrade", help="Run unchanged notebooks again too.")
    ] = False,
    no_sandbox: Annotated[
        bool,
        typer.Option("--no-sandbox", help="Run students' code unconfined, with all your rights."),
    ] = False,
) -> None:
    """Grade a class, and write grades.csv, feedback pages and a class report.

    Run it again after typing marks or downloading late work. Only what changed is run again.
    """
    from joblib import cpu_count  # type: ignore[import-untyped]

    from lecture_utils.teaching.grading.run import Settings, grade_class
    from lecture_utils.teaching.grading.to_do import to_do

    if column and not gradebook:
        raise typer.BadParameter("--column needs --gradebook.")
    settings = Settings(
        cell_timeout=cell_timeout,
        jobs=jobs or cpu_count(),  # Heeds a container's quota; too many jobs would time out.
        sandbox=not no_sandbox,
        regrade=regrade,
        gradebook=gradebook,
        column=column,
        roster=roster,
    )
    grades, notices = grade_class(solution, submissions, out, settings)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # The locale may lack a name's letters.
    written = f"Wrote grades.csv, report.html and feedback/ in {out}."
    typer.echo("\n".join([written, *to_do(grades), *notices]))


@app.command()
def gradescope(
    solution: Solution,
    out: Annotated[Path, typer.Option(dir_okay=False, help="Zip file to write.")],
    cell_timeout: Annotated[
        float, typer.Option(min=0.1, metavar="SECONDS", help=_TIMEOUT_HELP)
    ] = DEFAULT_CELL_TIMEOUT,
) -> None:
    """Build a Gradescope autograder. It holds the solution, so keep it from students."""
    from lecture_utils.teaching.lms.gradescope.build import build_autograder

    points = build_autograder(solution, out, cell_timeout)
    typer.echo(f"Wrote {out}. Upload it under Configure Autograder, for {points:g} points.")
