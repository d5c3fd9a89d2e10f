"""Practice in a notebook or a web page. Python draws the versions, and a script deals them."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from lecture_utils import paths
from lecture_utils.questions.answers import Number
from lecture_utils.questions.bank import course_questions, for_lectures
from lecture_utils.questions.misconceptions import MISCONCEPTIONS
from lecture_utils.questions.versions import Question, Version

_VERSIONS_IN_A_SET = 120  # Shared among the questions, so that mixed revision stays light.
_FEWEST_VERSIONS = 3

_HTML = """\
<div class="lu-practice">\
Practice needs JavaScript. In a notebook, run this cell again.
<script>
((host, questions, css) => {{
{script}
}})(document.currentScript.parentElement, {questions}, {css});
</script>
</div>"""


@dataclass(frozen=True, repr=False)
class PracticeSet:
    """Questions to practise. It shows itself in a notebook, and `.html` works in any web page."""

    html: str
    size: int

    def __repr__(self) -> str:
        return f"A practice set of {self.size} questions"

    def _repr_html_(self) -> str:
        return self.html


def practice(*lectures: int, seed: int | None = None) -> PracticeSet:
    """Practise one lecture with `practice(3)`, several with `practice(2, 3, 4)`, or all so far.

    Each call draws new versions, unless it is given a seed.
    """
    # A lecturer's release holds only the lectures that are out.
    released = {path.name[:2] for path in paths.LECTURES.glob("*.ipynb")}
    so_far = {each.lecture for each in course_questions() if f"{each.lecture:02}" in released}
    questions = for_lectures(course_questions(), map(int, lectures or so_far))
    return practice_set(questions, secrets.randbits(64) if seed is None else seed)


def practice_set(questions: Sequence[Question], seed: int) -> PracticeSet:
    """Pack versions of these questions with the script that deals and marks them."""
    from jinja2.utils import htmlsafe_json_dumps

    count = max(_FEWEST_VERSIONS, min(20, _VERSIONS_IN_A_SET // len(questions)))
    packed = [
        {
            "name": asked.name,
            "lecture": asked.lecture,
            "kind": asked.kind,
            "versions": [_pack(v) for v in asked.versions(count, purpose="practice", seed=seed)],
        }
        for asked in questions
    ]
    assets = files(__package__) / "assets"
    html = _HTML.format(
        script=(assets / "practice.js").read_text("utf-8"),
        questions=htmlsafe_json_dumps(packed),
        css=htmlsafe_json_dumps((assets / "practice.css").read_text("utf-8")),
    )
    return PracticeSet(html, len(questions))


def _pack(version: Version) -> dict[str, Any]:
    from lecture_utils.questions import markup  # It loads Matplotlib, which `check()` never needs.

    parts = [
        {
            "words": words,
            "tolerance": part.tolerance if isinstance(part, Number) else None,
            "options": [
                {
                    "html": markup.line_html(text),
                    "hint": cause and markup.line_html(markup.hint(cause)),
                    "section": MISCONCEPTIONS[cause].section if cause in MISCONCEPTIONS else None,
                }
                for text, cause in part.options
            ],
        }
        for words, part in version.parts.items()
    ]
    return {
        "prompt": markup.prompt_html(version, markup.as_data_url),
        "parts": parts,
        "solution": markup.prose_html(version.solution),
    }
