"""What the command prints: where the class stands, and what is left for the marker."""

from collections import Counter

from lecture_utils.teaching.grading.grades import Grade
from lecture_utils.teaching.messages import listing


def to_do(grades: list[Grade]) -> list[str]:
    """The counts, then each job that is waiting."""
    counts = Counter(grade.status for grade in grades)
    lines = [
        f"{counts['graded']} graded, {counts['needs_review']} to review, "
        f"{counts['missing']} missing."
    ]
    if reviews := [f"{g.student}: {g.note}" for g in grades if g.status == "needs_review"]:
        lines.append(listing("Settle these in replacements/ or overrides.csv:", reviews))
    if slow := [grade.student for grade in grades if grade.is_short_of_time]:
        advice = "These ran out of time. If they are slow and not endless, raise --cell-timeout:"
        lines.append(listing(advice, slow))
    if late := sum(grade.late for grade in grades):
        lines.append(f"Late, and not penalised: {late}. They are flagged in grades.csv.")
    if unmarked := sum(len(grade.unmarked) for grade in grades):
        lines.append(f"Written answers to mark in marks.csv: {unmarked}. Then run this again.")
    return lines
