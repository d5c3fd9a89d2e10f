"""A student who has met a question many times must still have to work it."""

import re
from collections import Counter, defaultdict

import pytest

from lecture_utils.questions.bank import course_questions
from tests.questions.reading import Sheet

DRAWS = 600
MOST_BY_ROTE = 0.45


def draw(name):
    (question,) = [question for question in course_questions() if question.name == name]
    return question.versions(DRAWS, purpose="test", seed=0)


def wording(text):
    return re.sub(r"\d+", "#", text)


@pytest.mark.parametrize("name", ["what_an_auc_says", "which_fairness_holds"])
def test_every_wording_is_sometimes_right_and_usually_wrong(name):
    versions = draw(name)
    shown = Counter(wording(option.text) for v in versions for option in v.answer.options)
    right = Counter(wording(version.answer.right) for version in versions)
    for words, times in shown.items():
        assert 0.1 <= right[words] / times <= MOST_BY_ROTE, words


def test_the_rarest_or_commonest_number_does_not_say_what_an_auc_says():
    wins = Counter()
    for version in draw("what_an_auc_says"):
        numbers = [re.search(r"\d+%", option.text)[0] for option in version.answer.options]
        repeats = [numbers.count(number) for number in numbers]  # The right option is the first.
        for guess in (min, max):
            wins[guess] += (repeats[0] == guess(repeats)) / repeats.count(guess(repeats))
    assert max(wins.values()) <= DRAWS * MOST_BY_ROTE


@pytest.mark.parametrize(
    "glance",
    [
        pytest.param(lambda small, large: tuple(small == large), id="equal counts"),
        pytest.param(lambda small, large: tuple(large % small == 0), id="multiples"),
        pytest.param(lambda small, large: tuple(large > small), id="larger counts"),
        pytest.param(lambda small, large: large.sum() / small.sum(), id="sizes"),
    ],
)
def test_a_glance_at_the_counts_does_not_say_which_fairness_holds(glance):
    answers = defaultdict(Counter)
    for version in draw("which_fairness_holds"):
        answers[glance(*sorted(Sheet(version).table, key=sum))][version.answer.right] += 1
    assert sum(max(seen.values()) for seen in answers.values()) <= DRAWS * MOST_BY_ROTE


def test_no_two_options_say_the_same_about_an_auc():
    for version in draw("what_an_auc_says"):
        about_pairs = (o.text for o in version.answer.options if "outscores" in o.text)
        assert sum(int(re.search(r"\d+", text)[0]) for text in about_pairs) != 100
