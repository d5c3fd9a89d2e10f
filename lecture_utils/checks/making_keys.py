"""Make a question's key from what its solution and its declared answers give."""

from dataclasses import dataclass, replace
from typing import Any

from IPython.core.error import UsageError

from lecture_utils.checks.fingerprints import Match, Row
from lecture_utils.checks.forms import common_form, form_of
from lecture_utils.checks.keys import Form, Key, Mistake, Probe
from lecture_utils.checks.kinds import Declaration
from lecture_utils.checks.legends import words_of
from lecture_utils.checks.observe import Observation
from lecture_utils.checks.parts import ABSENT, cut, fingerprint_of, parts_of_right_answer, pieces_of
from lecture_utils.checks.question_cell import WrongAnswer
from lecture_utils.checks.readings import Readings
from lecture_utils.checks.shapes import default_tolerance
from lecture_utils.questions.misconceptions import MISCONCEPTIONS


@dataclass(frozen=True)
class Answers:
    """What was observed of each answer that the author wrote."""

    solution: Observation
    wrong: dict[WrongAnswer, Observation]
    right: list[Observation]
    other_results: list[Observation]


def make_key(declared: Declaration, probe: Probe, answers: Answers) -> Key:
    """The key that judges answers read with this probe."""
    answer = answer_in(answers.solution, "The solution")
    key = Key(probe, tolerance=declared.tolerance)
    if probe.kind == "plot":
        tolerance = declared.tolerance or default_tolerance(answer)
        labelled, ticks = answer["labelled"], answer["tick_names"]
        key = replace(key, tolerance=tolerance, axis_labels=labelled, tick_names=ticks)
    key = replace(key, parts=parts_of_right_answer(answer, key))
    right = [answers.solution, *answers.right, *answers.other_results]
    if probe.kind == "plot":
        key = _with_words(key, [answer_in(each, "A right answer") for each in right])
    wrong = {
        mistaken: cut(answer_in(observation, f'The wrong answer "{mistaken.hint}"'), key)
        for mistaken, observation in answers.wrong.items()
    }
    others = [answer_in(each, "A right answer") for each in answers.other_results]
    mistakes = [_mistake(key, *each) for each in wrong.items()]
    variants = [*wrong.values(), *(cut(other, key) for other in others)]
    return replace(
        key,
        mistakes=[mistake for mistake in mistakes if mistake.parts],
        other_answers=[parts_of_right_answer(other, key) for other in others],
        forms=_forms(declared, key, answer, variants),
        keeps_arguments=not any(each.get("changes_arguments") for each in right),
    )


def answer_in(observation: Observation, whose: str) -> Any:
    """An observation's answer, which an author's code must give."""
    if "answer" not in observation or "problem" in observation:
        raise UsageError(f"{whose} gives no answer to compare. {observation.get('problem', '')}")
    return observation["answer"]


def _mistake(key: Key, mistaken: WrongAnswer, rows: dict[str, Row]) -> Mistake:
    differing = {}
    for name, row in rows.items():
        rivals = key.parts.values() if key.probe.kind == "plot" else [key.parts[name]]
        if all(row.match(part.fingerprint) != Match.FULL for part in rivals):
            differing[name] = fingerprint_of(name, row)
    name_in_catalogue = mistaken.misconception_id
    place = MISCONCEPTIONS[name_in_catalogue].place if name_in_catalogue else None
    return Mistake(mistaken.hint, differing, mistaken.credit, name_in_catalogue, place)


def _with_words(key: Key, drawings: list[Any]) -> Key:
    """Note what the right plots call each curve and each axis."""
    legends = [Readings(drawing, key).names_in_legend() for drawing in drawings]

    def words(labels: list[str]) -> list[str]:
        return sorted({word for label in labels for word in words_of(label)})

    parts = {
        name: replace(part, words=words([legend.get(name, "") for legend in legends]))
        for name, part in key.parts.items()
    }
    axes = {axis: words([d["axis_labels"][n] for d in drawings]) for n, axis in enumerate("xy")}
    return replace(key, parts=parts, axis_words=axes)


def _forms(
    declared: Declaration, key: Key, answer: Any, variants: list[dict[str, Row]]
) -> dict[str, Form]:
    if key.probe.kind in ("plot", "choice"):  # Reading one of these already tests its form.
        return {}
    if any(row.items == [ABSENT] for rows in variants for row in rows.values()):
        return {}  # A wrong answer has other labels, so the labels are part of the answer.
    forms, pieces = {}, pieces_of(answer, key)
    for name, row in cut(answer, key).items():
        others = [rows[name] for rows in variants if rows[name].items != row.items]
        piece = pieces[name]
        is_matrix = isinstance(piece, list) and any(isinstance(each, list) for each in piece)
        has_fixed_size = key.probe.kind == "function" or key.parts[name].rows or is_matrix
        forms[name] = form_of(row, others, isinstance(piece, list | dict) and not has_fixed_size)
        if declared.between:
            forms[name] = replace(forms[name], between=list(declared.between))
    if key.probe.kind == "value" and len(key.probe.names) == 1:
        return dict.fromkeys(forms, common_form(list(forms.values())))
    return forms
