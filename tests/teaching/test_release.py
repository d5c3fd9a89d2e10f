import io
import os
import subprocess
import sys
import zipfile

import nbformat
import pytest

from lecture_utils import paths
from lecture_utils.teaching.delivery.release import FOLDER, build_release
from lecture_utils.teaching.delivery.wheel import build_wheel
from lecture_utils.teaching.errors import CourseError
from lecture_utils.teaching.exercises.solution import is_solution
from lecture_utils.teaching.files import require_room_for_zip, zip_bytes
from lecture_utils.teaching.publishing import publish_course
from tests.exercises.homework import ALARMS, ANSWERS, RUBRIC, write_homework
from tests.support import ROOT


def contents(archive):
    with zipfile.ZipFile(archive) as opened:
        return {name.removeprefix(f"{FOLDER}/"): opened.read(name) for name in opened.namelist()}


def wheel_in(release):
    (name,) = (name for name in release if name.endswith(".whl"))
    return name


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    build_release(folder / "course.zip", [write_homework(folder)])
    return folder / "course.zip"


@pytest.fixture(scope="module")
def release(released):
    return contents(released)


def test_it_holds_the_course_and_says_how_to_start(release):
    notebooks = ROOT / "notebooks"
    for path in [*notebooks.glob("lectures/*.ipynb"), *notebooks.glob("exercises/*.ipynb")]:
        assert path.relative_to(notebooks).as_posix() in release
    assert f"pip install {wheel_in(release)}" in release["README.md"].decode()
    assert b"(exercises/homework.ipynb)" in release["contents.ipynb"]
    assert release["exercises/alarms.csv"].decode().splitlines() == ALARMS.splitlines()


def test_neither_it_nor_its_wheel_holds_a_solution(release):
    for name, content in (release | contents(io.BytesIO(release[wheel_in(release)]))).items():
        assert "solutions/" not in name
        if name.endswith(".ipynb"):
            assert not is_solution(nbformat.reads(content.decode(), 4)), name
    homework = release["exercises/homework.ipynb"].decode()
    for secret in [*"\n".join(ANSWERS.values()).splitlines(), *filter(None, RUBRIC.splitlines())]:
        assert secret not in homework


def test_its_wheel_alone_runs_the_course_and_builds_the_same_wheel(release, tmp_path):
    name = wheel_in(release)
    zipfile.ZipFile(io.BytesIO(release[name])).extractall(tmp_path / "site")
    script = (
        "from lecture_utils import datasets, paths\n"
        "from lecture_utils.teaching.cli import main\n"
        "print(paths.COURSE_ROOT.name, len(datasets.load_wine()))\n"
        "main()"
    )
    finished = subprocess.run(
        [sys.executable, "-c", script, "release", "--out", "again.zip"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
        text=True,
    )
    assert finished.stdout.startswith("_course 4898\n"), finished.stderr
    again = contents(tmp_path / "again.zip")
    for own in "exercises/homework.ipynb", "exercises/alarms.csv":  # As `course start` finds them.
        assert again[own] == release[own]
    assert contents(io.BytesIO(again[name])).keys() == contents(io.BytesIO(release[name])).keys()


def test_it_will_not_overwrite_a_notebook(tmp_path):
    with pytest.raises(CourseError, match=r"should end in \.zip"):
        build_release(write_homework(tmp_path), [])


def test_it_replaces_an_earlier_release_but_no_other_zip(tmp_path, released):
    require_room_for_zip(released, "course release")
    download = tmp_path / "submissions.zip"
    download.write_bytes(zip_bytes({"Student 007.ipynb": b"work"}))
    with pytest.raises(CourseError, match="did not write it"):
        build_release(download, [])
    assert contents(download) == {"Student 007.ipynb": b"work"}


def typed_in(folder):
    blank = (paths.EXERCISES / "02_accuracy.ipynb").read_bytes()
    (folder / "02_accuracy.ipynb").write_bytes(blank.replace(b" = ...", b" = 0.91"))


def typed_in_and_undone(folder):
    notebook = nbformat.read(paths.EXERCISES / "02_accuracy.ipynb", 4)
    cell = next(cell for cell in notebook.cells if " = ..." in cell.source)
    cell.outputs.append(nbformat.v4.new_output("stream", text="0.91"))
    nbformat.write(notebook, folder / "02_accuracy.ipynb")


@pytest.mark.parametrize(
    ("folder", "leave_answers", "words"),
    [
        ("EXERCISES", typed_in, "may hold answers"),
        ("EXERCISES", typed_in_and_undone, "may hold answers"),
        ("LECTURES", lambda folder: write_homework(folder / "mine"), "holds solutions"),
    ],
)
def test_answers_left_in_the_course_reach_no_wheel_release_or_site(
    tmp_path, monkeypatch, folder, leave_answers, words
):
    leave_answers(tmp_path)
    monkeypatch.setattr(paths, folder, tmp_path)
    with pytest.raises(CourseError, match=words):
        build_wheel()
    with pytest.raises(CourseError, match=words):
        build_release(tmp_path / "course.zip", [])
    with pytest.raises(CourseError, match=words):
        publish_course(tmp_path / "site")
