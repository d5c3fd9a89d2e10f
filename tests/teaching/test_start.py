import re
import shutil

import pytest

from lecture_utils.paths import EXERCISES, LECTURES
from lecture_utils.teaching.delivery import start
from lecture_utils.teaching.delivery.start import add_missing_notebooks, default_folder
from lecture_utils.teaching.notebooks import read_notebook, slide_type, write_if_changed


def test_students_get_every_notebook_without_outputs_or_notes(tmp_path):
    add_missing_notebooks(tmp_path)
    for source in [*LECTURES.glob("*.ipynb"), *EXERCISES.glob("*.ipynb")]:
        cells = read_notebook(tmp_path / source.parent.name / source.name).cells
        assert not any(cell.get("outputs") or slide_type(cell) == "notes" for cell in cells)
    assert not (tmp_path / "solutions").exists()


def test_the_contents_page_links_to_every_notebook(tmp_path):
    contents, *rest = add_missing_notebooks(tmp_path)
    links = re.findall(r"\]\((.+?)\)", read_notebook(tmp_path / contents).cells[0].source)
    assert sorted(links) == sorted(path.as_posix() for path in rest)


@pytest.mark.parametrize("name", ["glossary", "which-metric"])
def test_links_in_a_reference_page_stay_in_the_students_folder(tmp_path, name):
    add_missing_notebooks(tmp_path)
    folder = tmp_path / "reference"
    text = read_notebook(folder / f"{name}.ipynb").cells[0].source
    links = re.findall(r"\](?:\(|: )([^#)\s]+)", text)
    assert "../lectures/02_accuracy.ipynb" in links
    assert [link for link in links if not (folder / link).is_file()] == []


def test_starting_again_adds_what_is_missing_and_keeps_work(tmp_path):
    _, worked, deleted, *_ = add_missing_notebooks(tmp_path)
    (tmp_path / worked).write_text("my work")
    (tmp_path / deleted).unlink()
    assert add_missing_notebooks(tmp_path) == [deleted]
    assert (tmp_path / worked).read_text() == "my work"


def test_starting_inside_a_copy_opens_that_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    add_missing_notebooks(default_folder())
    monkeypatch.chdir("my-course")
    assert default_folder().samefile(tmp_path / "my-course")


@pytest.fixture
def exercises(tmp_path, monkeypatch):
    folder = shutil.copytree(EXERCISES, tmp_path / "installed" / "exercises")
    monkeypatch.setattr(start, "EXERCISES", folder)
    return folder


def test_an_upgrade_brings_its_data_and_is_listed_below_the_students_notes(tmp_path, exercises):
    contents = tmp_path / add_missing_notebooks(tmp_path)[0]
    page = read_notebook(contents)
    page.cells[0].source += "\n\nMy notes."
    write_if_changed(page, contents)
    shutil.copy(exercises / "02_accuracy.ipynb", exercises / "extra work.ipynb")
    (exercises / "extra.csv").write_text("ill")
    for _ in range(2):
        add_missing_notebooks(tmp_path)
    mine, added = read_notebook(contents).cells
    assert mine == page.cells[0]
    assert re.findall(r"\]\((.+?)\)", added.source) == ["exercises/extra%20work.ipynb"]
    assert (tmp_path / "exercises" / "extra.csv").read_text() == "ill"
