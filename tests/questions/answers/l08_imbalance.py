import numpy as np
from sklearn.metrics import average_precision_score, precision_score

from tests.questions.answers.l04_precision_recall import precision_at
from tests.questions.reading import cases


def average_precision_of_a_ranking(sheet):
    n, *places = sheet.numbers
    place = np.arange(1, n + 1)
    return average_precision_score(np.isin(place, places), -place)


def lift_at_the_top(sheet):
    n, positives, checked, found = sheet.numbers
    return found / (positives * checked / n)


def standardised_partial_auc(sheet):
    limit, raw, *_ = sheet.numbers
    return np.interp(raw, [np.trapezoid([0, limit], [0, limit]), limit], [0.5, 1])


def does_the_remedy_help(sheet):
    _, (recall, plain), (same_recall, remedied) = sheet.table
    assert recall == same_recall
    return {1: "fewer false", 0: "adds nothing", -1: "more false"}[np.sign(remedied - plain)]


def precision_behind_a_roc_curve(sheet):
    ((fpr, tpr),) = sheet.lines
    rare, recall = sheet.numbers
    (chosen,) = fpr[np.isclose(tpr, recall)]
    return precision_at(rare, recall, chosen)


def gain_within_a_budget(sheet):
    checked = sheet.data.nlargest(int(sheet.after("only the")), "score", keep="all")
    return checked.truth.sum() / sheet.data.truth.sum()


def audit_a_rebalanced_trial(sheet):
    truth, flagged = cases(sheet.table)
    return precision_score(truth, flagged, sample_weight=np.where(truth, 1, sheet.after("1 in")))
