import numpy as np
from scipy.optimize import brentq

from tests.questions.answers.l04_precision_recall import precision_at
from tests.questions.reading import cases


def rows_of(counts):
    tp, fp, fn, tn = counts
    return cases([[tn, fp], [fn, tp]])


def which_fairness_holds(sheet):
    groups = [rows_of(counts) for counts in sheet.table]
    ideas = {
        "Demographic": lambda truth, flagged: flagged.mean(),
        "Equalised": lambda truth, flagged: [flagged[truth == y].mean() for y in (0, 1)],
        "Predictive": lambda truth, flagged: truth[flagged == 1].mean(),
    }
    met = [name for name, rate in ideas.items() if np.allclose(*(rate(*g) for g in groups))]
    (holds,) = met or ["None"]
    return holds


def the_rate_that_must_differ(sheet):
    precision, fnr, known_rate, known_fpr, base_rate = sheet.numbers
    answer = brentq(lambda fpr: precision_at(base_rate, 1 - fnr, fpr) - precision, 0, 1)
    # A student who scales the other group's printed FPR by the odds must earn the mark too.
    scaled = known_fpr * base_rate / (1 - base_rate) * (1 - known_rate) / known_rate
    assert abs(scaled - answer) < 0.0005
    return answer


def margin_of_a_gap(sheet):
    errors = (sheet.table[:, 2] - sheet.table[:, 1]) / 2 / 1.96
    return 1.96 * np.sum(errors**2) ** 0.5


def fpr_from_poor_records(sheet):
    truth, flagged = rows_of(sheet.table[0])
    return np.average(flagged, weights=np.where(truth, sheet.numbers[0], 1))


def price_of_equal_recall(sheet):
    negatives, recall = sheet.numbers
    fprs = {
        name: np.interp(recall, tpr, fpr)
        for name, (fpr, tpr) in zip(sheet.figure.lines, sheet.lines, strict=True)
    }
    first, second = sorted(fprs, key=sheet.text.rindex)
    return negatives * (fprs[first] - fprs[second])


def widest_gap_in_recall(sheet):
    positives = sheet.data[sheet.data.truth == 1]
    return np.ptp((positives.score >= sheet.after("`score` of")).groupby(positives.region).mean())


def audit_a_gap(sheet):
    first, second = (flagged[truth == 0].mean() for truth, flagged in map(rows_of, sheet.table))
    return first - second
