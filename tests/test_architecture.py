"""The rules in docs/architecture.md."""

import ast
import re
import subprocess
import sys

import pytest

from lecture_utils.checks.syntax import parse_code
from lecture_utils.teaching.notebooks import read_notebook
from tests.support import ROOT

PACKAGE = ROOT / "lecture_utils"
MAY_IMPORT = {
    "datasets": {"paths"},
    "metrics": set(),
    "plots": {"metrics"},
    "explorers": {"metrics", "plots"},
    "reporting": {"metrics", "plots", "explorers"},
    "questions": {"metrics", "paths", "plots"},
    "checks": {"paths", "questions"},
}


def imported_parts(path):
    for node in ast.walk(parse_code(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                package, *rest = (prefix + alias.name).split(".")
                if package == "lecture_utils":
                    yield from rest[:1]


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_run_one_way(part):
    files = [*PACKAGE.glob(f"{part}/**/*.py"), *PACKAGE.glob(f"{part}.py")]
    assert files
    assert {name for path in files for name in imported_parts(path)} <= MAY_IMPORT[part] | {part}


@pytest.mark.parametrize(
    ("stage", "may_not_import"),
    [
        ("lms", "gradebook|marking|feedback"),
        ("autograder", "lms|gradebook|marking|feedback"),
        ("gradebook", "marking|feedback"),
        ("feedback", "marking"),
    ],
)
def test_a_submission_travels_one_way(stage, may_not_import):
    code = "".join(path.read_text("utf-8") for path in PACKAGE.glob(f"teaching/{stage}/**/*.py"))
    assert code
    assert not re.findall(rf"lecture_utils\.teaching(?:\.| import )(?:{may_not_import})\b", code)


def test_notebooks_never_import_teaching():
    for path in ROOT.glob("notebooks/*/*.ipynb"):
        code = [cell.source for cell in read_notebook(path).cells if cell.cell_type == "code"]
        assert not any(
            "teaching" in line for line in "\n".join(code).splitlines() if "import" in line
        )


@pytest.mark.parametrize("module", ["lecture_utils", "lecture_utils.teaching.cli"])
def test_importing_loads_no_heavy_library(module):
    script = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"matplotlib", "seaborn", "sklearn", "statsmodels", "scipy", "pandas"} & set(loaded)
