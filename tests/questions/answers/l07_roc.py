import re

import numpy as np
from scipy.stats import mannwhitneyu
from sklearn.metrics import auc, roc_auc_score, roc_curve

from tests.questions.reading import cases


def auc_by_pairs(sheet):
    positives, negatives = sheet.numbers[:4], sheet.numbers[4:]
    wins = mannwhitneyu(positives, negatives, method="asymptotic").statistic
    return wins / len(positives) / len(negatives)


def what_an_auc_says(sheet):
    area, accuracy, precision = sheet.numbers
    return (
        f"outscores a random negative {area:.0%}",
        f"outscores a random positive {1 - area:.0%}",
        f"is right {accuracy:.0%}",
        f"to be positive {precision:.0%}",
    )


def auc_of_decisions(sheet):
    return roc_auc_score(*cases(sheet.table))


def area_under_a_curve(sheet):
    return auc(*sheet.lines[0])


def curves_that_cross(sheet):
    limit, positives = sheet.numbers
    assert f"Model {'AB'[np.argmax([auc(*line) for line in sheet.lines])]} has the higher" in sheet
    return positives * max(tpr[fpr <= limit].max() for fpr, tpr in sheet.lines)


def youden_threshold(sheet):
    (_, test), (_, validation) = sheet.data.groupby("part")
    fpr, tpr, thresholds = roc_curve(validation.truth, validation.score, drop_intermediate=False)
    shares = (test.score >= thresholds[np.argmax(tpr - fpr)]).groupby(test.truth).mean()
    return shares[1] - shares[0]


def audit_auc_code(sheet):
    truth, grade = cases(sheet.table)
    p = np.array(sheet.heading, float)[grade]
    code = re.search(r"auc = (.*) ```", sheet.text)[1]
    printed = eval(code, {"truth": truth, "p": p, "np": np, "roc_auc_score": roc_auc_score})
    assert abs(printed - sheet.after("AUC is")) < 0.00051
    return roc_auc_score(truth, p)
