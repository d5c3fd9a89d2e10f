"""Every question, on hundreds of draws.

`answers/` has a module for each lecture, and in it a function for each question. That function
works the question from what a student sees, with scikit-learn, statsmodels or brute force. It
returns the number, or words that only the right option holds. Where several statements are
true and just one is offered, it returns a tuple with the words of each.
"""

import re
from collections import Counter
from importlib import import_module

import pytest
import sklearn

from lecture_utils.questions import Audit, Chart, Choice, Kind, Number
from lecture_utils.questions.bank import course_questions
from lecture_utils.questions.misconceptions import MISCONCEPTIONS
from tests.questions.reading import Sheet

DRAWS = 200
QUESTIONS = course_questions()


@pytest.fixture(scope="module", params=QUESTIONS, ids=lambda question: question.name)
def drawn(request):
    return request.param, request.param.versions(DRAWS, purpose="test", seed=0)


def right_option(part):
    (option,) = [option for option in part.options if option.cause is None]
    return option


def test_the_answer_agrees_with_an_independent_one(drawn):
    question, versions = drawn
    module = question.write.__module__.rpartition(".")[2]
    solve = getattr(import_module(f"tests.questions.answers.{module}"), question.name)
    with sklearn.config_context(skip_parameter_validation=True, assume_finite=True):
        for version in versions:
            expected = solve(Sheet(version))
            part = list(version.parts.values())[-1]
            if isinstance(part, Number):
                assert part.right == pytest.approx(expected, abs=part.tolerance / 20), (
                    version.prompt
                )
            else:
                truths = expected if isinstance(expected, tuple) else (expected,)
                matching = [o for o in part.options if any(words in o.text for words in truths)]
                assert matching == [right_option(part)], version.prompt


def test_only_the_right_answer_earns_the_mark(drawn):
    for version in drawn[1]:
        for part in version.parts.values():
            wrong = [option for option in part.options if option.cause]
            assert len(wrong) >= 2
            for _, cause in wrong:
                if not cause.startswith("That flaw would give"):
                    assert MISCONCEPTIONS[cause].lecture <= drawn[0].lecture, cause
            if isinstance(part, Number):
                key = float(right_option(part).text)
                assert abs(key - part.right) <= part.tolerance
                assert all(abs(float(text) - key) > 2 * part.tolerance for text, _ in wrong)
                assert abs(key) >= 10 * part.tolerance or part.decimals == 0, (
                    "Ask for more decimals"
                )


def test_the_solution_reaches_the_answer(drawn):
    for version in drawn[1]:
        part = list(version.parts.values())[-1]
        (conclusion,) = re.findall(r"\*\*(.+?)\*\*", version.solution, re.DOTALL)
        if isinstance(part, Number):
            assert conclusion == right_option(part).text
        assert not re.search(r"np\.(float|int)|\d{9}|\bnan\b", version.prompt + version.solution)


def test_an_answer_is_no_use_on_another_version(drawn):
    answers = Counter(
        tuple(right_option(part).text for part in version.parts.values()) for version in drawn[1]
    )
    is_choice = isinstance(drawn[1][0].answer, Choice)
    assert max(answers.values()) <= DRAWS * (0.6 if is_choice else 0.45)


def test_neither_position_nor_length_gives_a_choice_away(drawn):
    choices = [part for v in drawn[1] for part in v.parts.values() if isinstance(part, Choice)]
    wins = Counter()
    for choice in choices:
        lengths = [len(option.text) for option in choice.options]
        right = choice.options.index(right_option(choice))
        wins[right] += 1
        for guess in (min, max):
            wins[guess] += (lengths[right] == guess(lengths)) / lengths.count(guess(lengths))
    assert max(wins.values(), default=0) <= DRAWS * 0.45, wins


def test_it_has_what_its_kind_promises(drawn):
    question, versions = drawn
    for version in versions:
        assert (version.data is not None) == (question.kind == Kind.DATA)
        assert isinstance(version.answer, Audit) == (question.kind == Kind.AUDIT)
        assert version.figure or question.kind != Kind.FIGURE
        assert version.data is None or 200 <= len(version.data) <= 900
        if isinstance(version.figure, Chart):  # Every point is on the chart, and can be read off.
            for line in version.figure.lines.values():
                for point in line:
                    for value, axis in zip(
                        point, (version.figure.x, version.figure.y), strict=True
                    ):
                        halves = 2 * (value - axis.low) / axis.step
                        assert axis.low <= value <= axis.high
                        assert halves == pytest.approx(round(halves))
    if question.kind == Kind.AUDIT:
        flaws = Counter(version.answer.flaw for version in versions)
        assert len(flaws) == len(versions[0].answer.figure.wrong) + 1
        for version in versions:
            audit = version.answer
            assert audit.reported in version.prompt
            assert (audit.reported == audit.sound) == (audit.flaw is None)


def test_each_lecture_has_six_questions_and_one_with_data():
    assert len({question.name for question in QUESTIONS}) == len(QUESTIONS)
    for lecture in {question.lecture for question in QUESTIONS}:
        kinds = [question.kind for question in QUESTIONS if question.lecture == lecture]
        assert len(kinds) >= 6
        assert set(kinds) == set(Kind)
