"""What a class's grades add up to: the figures of the class report."""

import math
from collections import Counter
from dataclasses import dataclass
from statistics import fmean

from lecture_utils.teaching.exercises import Exercise
from lecture_utils.teaching.grading.grades import Grade

_MAX_BARS = 13


@dataclass(frozen=True)
class Difficulty:
    """How the students with points for one question did on it."""

    question: str
    points: float
    earned: list[float]

    @property
    def share(self) -> float:
        return fmean(self.earned) / self.points

    @property
    def full_marks(self) -> int:
        return sum(math.isclose(earned, self.points) for earned in self.earned)


def histogram(scores: list[float], out_of: float) -> dict[int, int]:
    """How many scores fall in each bar, by the whole number at which the bar starts."""
    width = int(out_of // _MAX_BARS) + 1
    counts = Counter(int(round(score, 4) // width) * width for score in scores)
    return {start: counts[start] for start in range(0, int(out_of) + 1, width)}


def hardest_first(grades: list[Grade], exercise: Exercise) -> list[Difficulty]:
    """The questions, by the share of their points that the class earned."""
    found = {
        name: Difficulty(name, question.points, [])
        for name, question in (exercise.autograded | exercise.written).items()
    }
    for grade in grades:
        if grade.result and not grade.result.review_reason:
            for name, result in grade.result.questions.items():
                found[name].earned.append(result.points)
        for name, mark in grade.marks.items():
            if mark.points is not None:
                found[name].earned.append(mark.points)
    judged = [each for each in found.values() if each.earned and each.points]
    return sorted(judged, key=lambda each: each.share)


def misconceptions(grades: list[Grade]) -> list[tuple[tuple[str, str], int]]:
    """Each (question, misconception) with the number of students who showed it, commonest first."""
    return Counter(
        (name, result.hint)
        for grade in grades
        if grade.result and not grade.result.review_reason
        for name, result in grade.result.questions.items()
        if result.hint
    ).most_common()
