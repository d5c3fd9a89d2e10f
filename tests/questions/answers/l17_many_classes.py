import re
from fractions import Fraction

import numpy as np
from scipy.stats import mannwhitneyu
from sklearn.metrics import f1_score, zero_one_loss


def asked_class(sheet):
    return re.search(r'"(\w+)"', sheet.text)[1]


def top_k_from_places(sheet):
    places = np.repeat(np.array(sheet.heading, int), sheet.table[0].astype(int))
    return np.mean(places <= sheet.after("shown its"))


def multilabel_f1(sheet):
    # A row for each TP, FP and FN of each label, weighted by its count.
    truth, flagged = (np.kron(np.eye(3), np.c_[column]) for column in ([1, 0, 1], [1, 1, 0]))
    average = "micro" if "pools" in sheet else "macro"
    return f1_score(truth, flagged, average=average, sample_weight=sheet.table.ravel())


def conformal_threshold_by_hand(sheet):
    """The highest value that enough of the places open to a new case would reach."""
    _, *values, target = sheet.numbers
    return max(
        threshold
        for threshold in values
        if Fraction(sum(value >= threshold for value in values), len(values) + 1)
        >= Fraction(str(target))
    )


def wrong_answers_from_the_curve(sheet):
    cases, passed_on = sheet.numbers
    return (cases - passed_on) * np.interp(1 - passed_on / cases, *sheet.lines[0])


def one_vs_rest_auc(sheet):
    asked = asked_class(sheet)
    own, rest = (sheet.data[asked][(sheet.data.truth == asked) == side] for side in (True, False))
    return mannwhitneyu(own, rest).statistic / len(own) / len(rest)


def coverage_of_one_class(sheet):
    asked, threshold = asked_class(sheet), sheet.after("at least")
    rows = sheet.data.set_index("truth").loc[asked].to_dict("records")
    return np.mean([asked in {name for name in row if row[name] >= threshold} for row in rows])


def audit_risk_when_abstaining(sheet):
    return zero_one_loss([1, 1], [1, 0], sample_weight=sheet.table[sheet.names.index("Answered")])
