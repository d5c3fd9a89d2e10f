"""An answer's form: its type, size and range. It can be tested without knowing the answer.

A form is public even in work for credit, so it must not single the answer out. It never says that
a number is whole or undefined, or how many letters to choose. It gives a size or a sign only where
the author's wrong answers do not show that to be the point of the question.
"""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from lecture_utils.checks.fingerprints import Row
from lecture_utils.checks.keys import Form, Key, Part
from lecture_utils.checks.observe import raised_in
from lecture_utils.checks.parts import ABSENT, BLANK, WHOLE, cut, spellings, without_punctuation
from lecture_utils.checks.plain import unpack_argument

IS_TEXT = "It is text: if the question asks for a number, leave it as one."
_NOT_A_SHARE = " If the question asks for a share, do not give a count or a percentage."
_NAN = "<nan>"
_NOT_FINITE = (_NAN, "<inf>", "<-inf>")
_SLACK = 1e-6


def form_of(right: Row, others: list[Row], may_be_a_list: bool) -> Form:
    """The form that a part's right answer has in common with the author's other answers."""
    words = _words(right)
    if len(right.items) > 1 and set(right.items) == {_NAN}:
        return Form()
    if not words:
        holds = "number"
    elif len(words) < len(right.items) or any(word.startswith("<") for word in words):
        return Form()
    else:
        holds = "letter" if all(re.fullmatch("[a-j]", word) for word in words) else "text"
    # A list of names or whole numbers may be a selection, whose length is part of the answer.
    is_selection = (right.numbers == right.numbers.round()).all() and not others
    sizes_vary = any(len(row.items) != len(right.items) for row in others)
    size = None if may_be_a_list and (is_selection or sizes_vary) else len(right.items)
    return Form(holds, size, _range(right, others))


def _range(right: Row, others: list[Row]) -> list[float] | None:
    """Most wrong answers for a share are shares too. Their signs say whether it can be negative."""
    small = [row for row in [right, *others] if (np.abs(row.numbers) <= 1 + _SLACK).all()]
    numbers = np.concatenate([[], *(row.numbers for row in small)])
    are_shares = right in small and 2 * len(small) > 1 + len(others) and (numbers % 1).any()
    if not are_shares:
        return None
    return [-1 if len(small) == 1 or numbers.min() < -_SLACK else 0, 1]


def common_form(forms: list[Form]) -> Form:
    """One form for all the entries of a dict or Series, so that none stands out from the rest."""
    holds, sizes = {form.holds for form in forms}, {form.size for form in forms}
    ranges = [form.between for form in forms if form.between]
    return Form(
        holds.pop() if len(holds) == 1 else None,
        sizes.pop() if len(sizes) == 1 else None,
        min(ranges) if len(ranges) == len(forms) else None,
    )


def form_only(key: Key) -> Key:
    """A key that can test an answer's form, and holds nothing to test a guess against."""
    forms = dict(sorted(key.forms.items()))  # The author's order could be a ranking.
    return Key(
        key.probe,
        axis_labels=key.axis_labels,
        axis_words=key.axis_words,
        keeps_arguments=key.keeps_arguments,
        forms=forms,
    )


def rows_by_form(key: Key, answer: Any) -> dict[str, Row]:
    """An answer's parts, for a key that has forms in place of fingerprints."""
    parts = dict.fromkeys(key.forms, Part({}, 0))
    return cut(answer, replace(key, parts=parts)) if parts else {}


def fault_in_form(key: Key, answer: Any) -> str | None:
    """The first way in which an answer lacks the form that was asked for."""
    for name, row in rows_by_form(key, answer).items():
        if key.forms[name].holds and (gap := missing(key, answer, name, row)):
            return gap
        if fault := misfit(key.forms[name], row):
            return f"{subject(key, answer, name)} is not in the form asked for. {fault}"
    return None


def missing(key: Key, answer: Any, name: str, row: Row) -> str | None:
    """Why a part of the answer has no value at all, if it has none."""
    kind, it = key.probe.kind, subject(key, answer, name)
    if kind == "function" and (error := raised_in(answer[name])):
        return f"{it} stops with {error[:300]}"
    if kind == "function" and answer[name] is None:
        return f"{it} gives nothing back. Is there a `return`?"
    if row.items == [ABSENT] and kind == "table" and name in answer["rows"]:
        return f"{it} should be a column, but is a row. Swap rows and columns with `.T`."
    if row.items == [ABSENT]:
        return f"Your answer has no {'column' if kind == 'table' else 'entry'} called {it}."
    return f"{it} has no value yet." if row.items == [BLANK] else None


def misfit(form: Form, row: Row) -> str | None:
    """How a row departs from its form, in a sentence about "it"."""
    words = _words(without_punctuation(row))
    if form.size is not None and len(row.items) != form.size:
        wanted = "a single value" if form.size == 1 else f"{form.size} values"
        return f"The question asks for {wanted}, and this has {len(row.items)}."
    if form.holds == "number" and words:
        return "Some of its values are missing." if BLANK in words else IS_TEXT
    if form.holds == "letter" and not all(re.fullmatch("[a-z]", str(w)) for w in words or [""]):
        return 'Give just the letter, in quotes, such as "a".'
    if form.holds == "text" and row.numbers.size:
        return "The question asks for text, in quotes, and this holds a number."
    if len(row.items) > 1 and form.holds and set(row.items) == {_NAN}:
        return undefined(row)
    if form.between and row.numbers.size:
        (low, high), least, most = form.between, row.numbers.min(), row.numbers.max()
        if least < low - _SLACK or most > high + _SLACK:
            outlier = most if most > high + _SLACK else least
            advice = _NOT_A_SHARE if high == 1 < most else ""
            return f"It holds {outlier:g}, but this answer is between {low:g} and {high:g}.{advice}"
    return None


def undefined(row: Row) -> str | None:
    """A remark on NaNs, which may be the right answer but more often are a slip."""
    if _NAN not in row.items:
        return None
    amount = "nothing but " if set(row.items) == {_NAN} and len(row.items) > 1 else ""
    return (
        f'It holds {amount}NaN ("not a number"). That comes from 0 / 0, a missing value, or '
        "pandas labels that do not match."
    )


def subject(key: Key, answer: Any, name: str) -> str:
    """A part of the answer, named as the student would write it."""
    if key.probe.kind == "function":
        return call_as_typed(key, name)
    return f"`{({WHOLE: key.probe.names[0]} | spellings(answer)).get(name, name)}`"


def call_as_typed(key: Key, name: str) -> str:
    """One call of a function, with any long argument left out."""
    arguments = ", ".join(_show(unpack_argument(packed)) for packed in key.probe.calls[name])
    return f"`{key.probe.names[0]}({arguments})`"


def _show(argument: Any) -> str:
    if isinstance(argument, np.ndarray) and argument.size <= 20:
        return f"np.array({argument.tolist()})"
    return repr(argument) if isinstance(argument, str | int | float | None) else "..."


def _words(row: Row) -> list[str]:
    return [item for item in row.items if isinstance(item, str) and item not in _NOT_FINITE]
