import io
import os
import stat
from zipfile import ZIP_BZIP2, ZipFile, ZipInfo

import pytest

from lecture_utils.teaching.errors import CourseError
from lecture_utils.teaching.lms import download
from tests.grading.marker import work, zipped

FOLDER = {
    "s1.ipynb": work(1, 0),
    "s2/renamed (1).IPYNB": work(2, 0),
    "s2/.ipynb_checkpoints/renamed-checkpoint.ipynb": work(0, 0),
    "s2/figure.png": b"png",
    "s3.zip": zipped({"a/b.zip": zipped({"x.ipynb": work(0, 3)}), "__MACOSX/a/._b.zip": b"junk"}),
    "s4.ipynb.txt": work(1, 3),
    "s5/a.ipynb": work(2, 3),
    "s5/copy of a.ipynb": work(2, 3),
    "élève_2027_101_accuracy.ipynb": work(0, 0),
    "__MACOSX/._s1.ipynb": b"junk",
    ".DS_Store": b"junk",
    "class list.csv": b"student",
}
SCORES = {"s1": "1", "s2": "2", "s3": "3", "s4": "4", "s5": "5", "élève_2027_101_accuracy": "0"}


def test_a_plain_folder(marker):
    marker.hand_in(FOLDER)
    assert marker.column("score") == SCORES


@pytest.mark.parametrize("wrapper", ["", "week 2/", "course/week 2/"])
def test_the_same_folder_zipped(marker, wrapper):
    marker.download_zip({wrapper + name: content for name, content in FOLDER.items()})
    assert marker.column("score") == SCORES


def test_a_single_notebook(marker):
    marker.hand_in({"s1.ipynb": work()})
    marker.download /= "s1.ipynb"
    assert marker.column("score") == {"s1": "5"}


@pytest.mark.parametrize("unzipped", [False, True])
def test_a_canvas_download(marker, unzipped):
    files = {
        "studenta_11_9001_02_accuracy.ipynb": work(1, 0),
        "studenta_12_9002_2027_100_accuracy-1.ipynb": work(2, 0),
        "studentb_LATE_13_9003_work.zip": zipped({"02_accuracy.ipynb": work(0, 3)}),
        "studentb_LATE_13_9004_notes.txt": b"sorry",
        "studentc_14_text.html": b"<p>see my drive</p>",
        "LATE_anon_a1B2c_9005_x.ipynb": work(),
    }
    (marker.hand_in if unzipped else marker.download_zip)(files)
    assert {
        name: (row["status"], row["score"], row["late"]) for name, row in marker.grade().items()
    } == {
        "studenta_11": ("graded", "1", ""),
        "studenta_12": ("graded", "2", ""),
        "studentb_13": ("graded", "3", "late"),
        "studentc_14": ("needs_review", "", ""),
        "anon_a1B2c": ("graded", "5", "late"),
    }


def test_a_number_that_everyone_shares_is_not_taken_for_a_canvas_id(marker):
    marker.hand_in({"a_2027_101_week2.ipynb": work(), "b_2027_101_week2.ipynb": work(0)})
    assert marker.column("score") == {"a_2027_101_week2": "5", "b_2027_101_week2": "3"}


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_a_moodle_download(marker, joint):
    marker.download_zip(
        {
            f"Élève A_71_assignsubmission_file{joint}02_accuracy.ipynb": work(1, 0),
            f"Élève A_71_assignsubmission_onlinetext{joint}onlinetext.html": b"hello",
            f"Élève A_72_assignsubmission_file{joint}x.ipynb": work(2, 0),
        }
    )
    assert marker.column("score") == {"Élève A_71": "1", "Élève A_72": "2"}


def test_a_moodle_download_of_one_student(marker):
    marker.download_zip({"Student A_71_assignsubmission_file/02_accuracy.ipynb": work()})
    assert marker.column("score") == {"Student A_71": "5"}


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth > 1 else {"x.ipynb": work()})


def zip_with(member, **options):
    content = io.BytesIO()
    with ZipFile(content, "w", **options) as archive:
        archive.writestr(member, work())
    return content.getvalue()


def link_member():
    member = ZipInfo("x.ipynb")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (
            {"s/a.ipynb": work(), "s/b.ipynb": work(0)},
            "2 different notebooks: s/a.ipynb, s/b.ipynb",
        ),
        ({"s.pdf": b"%PDF"}, "no notebook, only s.pdf"),
        ({"s.ipynb": b""}, "not a notebook"),
        ({"s.zip": nested(1)[:40]}, "Cannot read s.zip"),
        ({"s.zip": nested(1)[:45] + b"damage" + nested(1)[51:]}, "Cannot read s.zip/x.ipynb"),
        ({"s.zip": nested(4)}, "nested more than 3 deep"),
        ({"s.zip": zip_with(link_member())}, "a link"),
        ({"s.zip": zip_with("x.ipynb", compression=ZIP_BZIP2)}, "usual way"),
        ({"s.zip": zipped({f"{n}.txt": b"" for n in range(10_001)})}, "more than 10,000 files"),
    ],
)
def test_what_cannot_be_judged_needs_review_and_the_run_goes_on(marker, files, reason):
    marker.hand_in(files | {"t.zip": nested(3)})
    rows = marker.grade()
    assert (rows["s"]["status"], rows["s"]["score"], rows["s"]["total"]) == ("needs_review", "", "")
    assert reason in rows["s"]["note"]
    assert rows["t"]["score"] == "5"


@pytest.mark.parametrize(
    ("limit", "reason"), [("MAX_STUDENT_BYTES", "unpack to more"), ("MAX_ZIP_BYTES", "larger than")]
)
def test_size_limits(marker, monkeypatch, limit, reason):
    monkeypatch.setattr(download, limit, 2000)
    marker.hand_in({"s.zip": zipped({f"{n}.ipynb": b" " * 500 for n in range(50)})})
    assert reason in marker.column("note")["s"]


def test_a_download_with_too_many_files_is_refused(marker, monkeypatch):
    monkeypatch.setattr(download, "MAX_FILES", 2)
    marker.download_zip({f"s{n}.ipynb": work() for n in range(3)})
    with pytest.raises(CourseError, match="limit of 2 files"):
        marker.grade()


def test_a_notebook_is_never_unpacked_far_past_its_limit(monkeypatch):
    monkeypatch.setattr(download, "MAX_NOTEBOOK_BYTES", 1000)
    content = zipped({"x.ipynb": b" " * 10**6})
    entry = download.Entry(("s.zip",), len(content), lambda: io.BytesIO(content))
    assert [len(data) for _, data in download.notebooks_among([entry])] == [1001]


def test_nothing_is_written_outside_the_output_folder(marker, tmp_path):
    names = ["../up", "/root", "..\\..\\back", "C:drive", "a<b>", "CON", "Twin", "twin", "é" * 200]
    marker.download_zip({f"{name}.ipynb": work() for name in names})
    before = set(tmp_path.rglob("*"))
    assert list(marker.column("score").values()) == ["5"] * len(names)
    assert all(path.is_relative_to(marker.out) for path in set(tmp_path.rglob("*")) - before)
    pages = {page.name.casefold() for page in (marker.out / "feedback").iterdir()}
    assert len(pages) == len(names)
    assert not set("".join(pages)) & set('<>:"\\|?*')


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_links_and_pipes_are_not_opened(marker):
    marker.hand_in({"s1/x.ipynb": work()})
    (marker.download / "s2.ipynb").symlink_to(marker.download / "s1/x.ipynb")
    (marker.download / "s3").symlink_to(marker.download / "s1")
    os.mkfifo(marker.download / "s4.ipynb")
    assert list(marker.column("status").values()) == ["graded"] + 3 * ["needs_review"]


def test_missing_students_come_from_an_empty_folder_or_a_class_list(marker, tmp_path):
    marker.hand_in({"s1.ipynb": work(), "s2/.DS_Store": b""})
    (tmp_path / "list.csv").write_text("Group;Student\nA;S1\nB;s3\n")
    rows = marker.grade(roster=tmp_path / "list.csv")
    assert [(row["status"], row["score"]) for row in rows.values()] == [
        ("graded", "5"),
        ("missing", ""),
        ("missing", ""),
    ]


@pytest.mark.parametrize("wrapper", ["{}", "```csv\n{}```\n", "The class:\n\n~~~\n{}~~~"])
def test_a_class_list_adds_exactly_those_who_handed_in_nothing(marker, tmp_path, wrapper):
    marker.hand_in({"21E401.ipynb": work(), "gone.ipynb": work()})
    marker.grade()
    (marker.download / "gone.ipynb").unlink()
    (tmp_path / "list.csv").write_text(wrapper.format("student\n21E401\n21E402\nGone\n"))
    statuses = marker.column("status", roster=tmp_path / "list.csv")
    assert statuses == {"21E401": "graded", "21E402": "missing", "gone": "missing"}


@pytest.mark.parametrize(
    ("row", "message"), [("student a", "lists student a twice"), ("Student, B", "has a comma")]
)
def test_an_ambiguous_class_list_is_refused(marker, tmp_path, row, message):
    marker.hand_in({"Student A.ipynb": work()})
    (tmp_path / "list.csv").write_text(f"student\nStudent A\n{row}\n")
    with pytest.raises(CourseError, match=message):
        marker.grade(roster=tmp_path / "list.csv")


def test_a_class_list_matches_however_its_accents_are_stored(marker, tmp_path):
    marker.hand_in({"Zo\u00eb.ipynb": work()})
    (tmp_path / "list.csv").write_text("student\nZoe\u0308\n", encoding="utf-8")
    assert marker.column("status", roster=tmp_path / "list.csv") == {"Zo\u00eb": "graded"}


def test_late_work_takes_the_row_that_the_class_list_made(marker, tmp_path):
    marker.hand_in({"s1.ipynb": work()})
    (tmp_path / "list.csv").write_text("student\ns1\nStudent B\n")
    marker.grade(roster=tmp_path / "list.csv")
    marker.hand_in({"studentb.ipynb": work(0)})
    for options in ({"roster": tmp_path / "list.csv"}, {}):
        assert marker.column("score", **options) == {"s1": "5", "Student B": "3"}


def test_a_class_list_that_matches_nobody_adds_nobody(marker, tmp_path):
    marker.download_zip({"studenta_11_9001_x.ipynb": work()})
    (tmp_path / "list.csv").write_text("student\nStudent A\n")
    with pytest.raises(CourseError, match='names such as "studenta_11"'):
        marker.grade(roster=tmp_path / "list.csv")
    assert list(marker.grade()) == ["studenta_11"]


def test_the_output_and_the_solution_may_lie_among_the_submissions(marker):
    marker.hand_in({"s1.ipynb": work(), "solution.ipynb": b"solution"})
    marker.out, marker.solution = marker.download / "out", marker.download / "solution.ipynb"
    marker.grade()
    assert list(marker.grade()) == ["s1"]


def test_an_empty_or_damaged_download_is_an_error(marker):
    with pytest.raises(CourseError, match="no submissions"):
        marker.grade()
    marker.download_zip({"s1.ipynb": work()})
    marker.download.write_bytes(marker.download.read_bytes()[:50])
    with pytest.raises(CourseError, match="Download it again"):
        marker.grade()
    assert not marker.out.exists()
