import re

import numpy as np
from sklearn.metrics import f1_score, precision_score, recall_score

from tests.questions.reading import cases, weighted_cases


def precision_at(base_rate, tpr, fpr):
    rows = weighted_cases(base_rate, tpr, fpr)
    return np.average(rows["y_true"], weights=np.multiply(rows["y_pred"], rows["sample_weight"]))


def believe_the_flag(sheet):
    return precision_at(*sheet.numbers)


def f_beta_from_rates(sheet):
    precision, recall, beta = sheet.numbers
    return 1 / np.average([1 / precision, 1 / recall], weights=[1, beta**2])


def what_moves_with_the_base_rate(sheet):
    before, after = (precision_at(rate, 0.8, 0.1) for rate in sheet.numbers)
    return f"Precision {'rises' if after > before else 'falls'}, and recall stays"


def f1_of_the_other_class(sheet):
    return f1_score(*cases(sheet.table), pos_label=0)


def precision_or_recall(sheet):
    metric = precision_score if "that we flag," in sheet else recall_score
    return metric(*cases(sheet.figure.cells))


def f1_from_scores(sheet):
    return f1_score(sheet.data.truth, sheet.data.score >= sheet.after("`score` of"))


def audit_precision_code(sheet):
    truth, flagged = cases(sheet.table)
    code = re.search(r"precision = (.*) ```", sheet.text)[1]
    names = {"precision_score": precision_score, "recall_score": recall_score}
    printed = eval(code, {"truth": truth, "flagged": flagged, **names})
    assert abs(printed - sheet.after("The precision is")) < 0.00051
    return truth[flagged == 1].mean()
