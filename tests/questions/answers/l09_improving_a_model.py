import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures, StandardScaler, scale


def columns_after_expansion(sheet):
    numeric, degree, *categories = map(int, sheet.numbers)
    expansion = PolynomialFeatures(degree, include_bias=False).fit(np.zeros((1, numeric)))
    return expansion.n_output_features_ + sum(categories)


def scale_a_new_row(sheet):
    mean, spread = sheet.table[sheet.names.index("Training")]
    return StandardScaler().fit([[mean - spread], [mean + spread]]).transform([sheet.numbers])[0, 0]


def strongest_clue(sheet):
    return sheet.table.prod(axis=1).max()


def name_the_suspect(sheet):
    training, validation, scaled = sheet.numbers
    if scaled > validation + 0.1:
        return "did not finish"
    return "noise" if training > validation + 0.1 else "little from these clues"


def read_a_learning_curve(sheet):
    _, (_, validation) = sheet.lines
    assert validation[-1] < sheet.numbers[0]
    return "more rows" if validation[-1] > validation[-2] else "better model"


def coefficient_per_deviation(sheet):
    clues = scale(sheet.data.drop(columns="failed").to_numpy())
    model = LogisticRegression(C=1e9, solver="newton-cholesky", tol=1e-8)
    return np.abs(model.fit(clues, sheet.data.failed.to_numpy()).coef_).max()


def audit_credit_for_a_change(sheet):
    aucs = dict(zip(sheet.names, sheet.table[:, 1], strict=True))
    return aucs["Scaled, with new clues"] - aucs["Scaled"]
