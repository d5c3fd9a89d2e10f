import numpy as np
from sklearn.metrics import brier_score_loss

from tests.questions.reading import cases


def brier_score_of_five_rows(sheet):
    probability, truth = sheet.table
    return brier_score_loss(truth, probability)


def undo_undersampling(sheet):
    _, one_in, p = sheet.numbers
    return np.average([1, 0], weights=[p, (1 - p) * one_in])


def distance_from_the_diagonal(sheet):
    sizes, said, positives = sheet.table
    return np.abs(sizes * said - positives).sum() / sizes.sum()


def what_a_bug_does(sheet):
    lowers = any(verb in sheet for verb in ("squares", "halves", "divides"))
    return f"the same. The dots lie {'above' if lowers else 'below'}"


def trust_the_diagram(sheet):
    n, probability = sheet.numbers
    return n * np.interp(probability, *sheet.lines[0])


def observed_over_forecast(sheet):
    return sheet.data.truth.mean() / sheet.data.probability.mean()


def audit_brier_score(sheet):
    sizes, positives = sheet.table
    truth, column = cases([sizes - positives, positives])
    return brier_score_loss(truth, np.array(sheet.heading, float)[column])
