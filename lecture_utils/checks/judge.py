"""Reach a verdict on an observed answer. `check()` and the grader both end here."""

from dataclasses import dataclass, field, replace

from lecture_utils.checks.explanations import explain, look_too_at
from lecture_utils.checks.fingerprints import Fingerprint, Match
from lecture_utils.checks.keys import EDGE_CASE, Key, Mistake
from lecture_utils.checks.legends import are_axes_swapped, are_swapped, have_words_of_their_own
from lecture_utils.checks.observe import Observation
from lecture_utils.checks.readings import Readings

NOT_ATTEMPTED = "Not attempted."
_TOO_ROUND = "This is rounded too far to tell from a mistake. Keep more digits."
_EDGE_CASES_SHARE = 0.5
_BLEMISH_SHARE = 0.25
_SWAPPED_LEGEND_SHARE = 0.5


@dataclass(frozen=True)
class Verdict:
    """The share of the points earned, and why.

    For a known mistake, `misconception` is its hint, and `misconception_id` its catalogue id.
    `mistaken_parts` are the parts that the mistake explains, of all the `wrong_parts`.
    A `doubt` says why the answer could be right after all, so that the marker must decide.
    """

    credit: float
    message: str
    misconception: str | None = None
    misconception_id: str | None = None
    wrong_parts: tuple[str, ...] = field(default=(), compare=False)
    mistaken_parts: tuple[str, ...] = field(default=(), compare=False)
    doubt: str | None = field(default=None, compare=False)


def judge(key: Key, observation: Observation) -> Verdict:
    """Compare an answer with everything that the key knows."""
    if "problem" in observation:
        rest = {"answer": observation["answer"]} if "answer" in observation else {}
        return Verdict(judge(key, rest).credit, str(observation["problem"])[:500])
    if "answer" not in observation:
        return Verdict(0, NOT_ATTEMPTED)
    keys = [key, *(replace(key, parts=parts, mistakes=[]) for parts in key.other_answers)]
    return max((_compare(each, observation) for each in keys), key=lambda verdict: verdict.credit)


def blemish(key: Key, observation: Observation) -> str | None:
    """A fault that can be named without knowing the right answer."""
    if key.keeps_arguments and observation.get("changes_arguments"):
        return (
            "Your function changes an array or table that it is given, so the caller's data are "
            "lost. Put the new values in a new variable, or work on a `.copy()`."
        )
    if key.probe.kind != "plot":
        return None
    drawing = observation["answer"]
    if unlabelled := [axis for axis in key.axis_labels if axis not in drawing["labelled"]]:
        return f"Now label the {' and the '.join(unlabelled)} axis."
    if are_axes_swapped(drawing["axis_labels"], key.axis_words):
        return "The labels of the two axes have changed places."
    for axis, ours, theirs in zip("xy", key.tick_names, drawing["tick_names"], strict=False):
        orders = [ours, ours[::-1]] if axis == "y" else [ours]  # Rows may run either way.
        if sorted(theirs) == sorted(ours) and theirs not in orders:
            return f"The names along the {axis} axis are not in the order of the numbers."
    return None


def _compare(key: Key, observation: Observation) -> Verdict:
    given = Readings(observation["answer"], key)
    matches = {name: given.match(name, part.fingerprint) for name, part in key.parts.items()}
    wrong = [name for name, match in matches.items() if not match]
    if verdict := _known_mistake(given, matches, wrong):
        return replace(verdict, wrong_parts=tuple(wrong))
    if wrong:
        return Verdict(_credit(key, wrong), explain(given, wrong), wrong_parts=tuple(wrong))
    known = {name: part.words for name, part in key.parts.items() if part.words}
    has_guide_line = any(key.parts[name].weight < 1 for name in known)  # Its name is looser.
    if known and are_swapped(labels := given.names_in_legend(), known, both=has_guide_line):
        if have_words_of_their_own(labels.values(), known):
            message = "The data are right. Check the legend: its names may have changed places."
            return Verdict(1 - _SWAPPED_LEGEND_SHARE, message, doubt="the legend may be swapped")
        message = "The data are right, but the legend gives one line the name of another."
        return Verdict(1 - _SWAPPED_LEGEND_SHARE, message)
    if fault := blemish(key, observation):
        what = "data" if key.probe.kind == "plot" else "results"
        return Verdict(1 - _BLEMISH_SHARE, f"The {what} are right. {fault}")
    return Verdict(1, "Right.")


def _known_mistake(given: Readings, matches: dict[str, Match], wrong: list[str]) -> Verdict | None:
    """The verdict on a mistake that the author foresaw. It is named only if the match is sure."""
    key = given.key
    if not (likeliest := _likeliest_mistakes(given, matches)):
        return None
    mistake, telling = likeliest[0], _telling_parts(likeliest[0])
    rounded = [name for name in mistake.parts if matches.get(name) == Match.ROUNDED]
    credit = _credit_despite(mistake, key, wrong + rounded)
    is_exact = all(given.match(*part) == Match.FULL for part in telling.items())
    could_be_right = key.probe.kind != "plot" and all(
        matches[name] or given.rows[name].looks_rounded(key.parts[name].fingerprint)
        for name in telling
    )
    others = look_too_at(given, [name for name in wrong if name not in mistake.parts])
    doubt = None
    if rounded and (not wrong or all(matches[name] for name in telling)):
        doubt = "the answer is rounded too far to tell right from a known mistake"
    if not is_exact and (could_be_right or not wrong):
        return Verdict(credit, _TOO_ROUND + others, doubt=doubt)
    if not is_exact and any(_telling_parts(m).keys() == telling.keys() for m in likeliest[1:]):
        return None  # Two mistakes round to this.
    message = f"{mistake.hint} See {mistake.place}." if mistake.place else mistake.hint
    if could_be_right and all(len(given.rows[name].items) == 1 for name in telling):
        message = f"If you rounded this, keep more digits. If you did not: {message}"
        if key.tolerance:  # Then a rounded answer can match in full by chance.
            return Verdict(credit, message + others, doubt=doubt)
    named = Verdict(credit, message + others, mistake.hint, mistake.misconception_id)
    return replace(named, mistaken_parts=tuple(mistake.parts), doubt=doubt)


def _telling_parts(mistake: Mistake) -> dict[str, Fingerprint]:
    """People who share a misconception still differ in how they treat edge cases."""
    ordinary = {n: part for n, part in mistake.parts.items() if not n.startswith(EDGE_CASE)}
    return ordinary or mistake.parts


def _likeliest_mistakes(given: Readings, right: dict[str, Match]) -> list[Mistake]:
    """The known mistakes that the answer shows. The first explains most of it."""
    settled = {name for name, match in right.items() if match == Match.FULL}
    if len(settled) == len(right):
        return []
    wrong_calls = {name for name in right if not right[name] and not name.startswith(EDGE_CASE)}
    fitting = []
    for mistake in given.key.mistakes:
        telling = _telling_parts(mistake)
        if given.key.probe.kind == "function" and wrong_calls - mistake.parts.keys():
            continue  # It fails where this mistake would not, so the match may be chance.
        if given.key.probe.kind != "plot" and settled & set(telling):
            continue
        if all(given.match(*part) for part in telling.items()):
            fits = [given.match(*part) for part in mistake.parts.items()]
            fitting.append((-sum(fits), len(fits), mistake))
    return [mistake for *_, mistake in sorted(fitting, key=lambda entry: entry[:2])]


def _credit_despite(mistake: Mistake, key: Key, wrong: list[str]) -> float:
    if mistake.credit is None:
        return _credit(key, wrong)
    besides = [] if key.probe.kind == "plot" else [n for n in wrong if n not in mistake.parts]
    return mistake.credit * _credit(key, besides)


def _credit(key: Key, wrong: list[str]) -> float:
    if key.probe.kind != "function":
        weights = [part.weight for part in key.parts.values()]
        return 1 - sum(key.parts[name].weight for name in set(wrong)) / sum(weights)
    if not all(name.startswith(EDGE_CASE) for name in wrong):
        return 0  # Or hard-coding the examples would pay.
    edge_cases = sum(name.startswith(EDGE_CASE) for name in key.parts)
    return 1 - _EDGE_CASES_SHARE * len(set(wrong)) / max(edge_cases, 1)
