import numpy as np
from scipy.stats import linregress
from sklearn import metrics
from sklearn.model_selection import KFold


def mean_squared_error(sheet):
    return metrics.mean_squared_error(*sheet.table)


def r_squared_on_new_rows(sheet):
    mse, variance = sheet.table[sheet.names.index("Test")]
    truth = np.array([-1, 1]) * variance**0.5
    return metrics.r2_score(truth, truth + mse**0.5)


def score_to_report(sheet):
    (best,) = [row for row in sheet.table if row[1] == sheet.table[:, 1].max()]
    return best[2]


def rows_in_cross_validation(sheet):
    total, test, folds = map(int, sheet.numbers)
    (size,) = {len(training) for training, _ in KFold(folds).split(np.zeros(total - test))}
    return size


def underfit_or_overfit(sheet):
    _, (degrees, validation) = sheet.lines
    (best,) = degrees[validation == validation.min()]
    return f"{'bias' if sheet.after('proposes') < best else 'variance'}. Use degree {best:g}."


def validation_error_of_a_line(sheet):
    (_, training), (_, validation) = sheet.data.groupby("part")
    line = linregress(training.x, training.y)
    return metrics.mean_squared_error(validation.y, line.intercept + line.slope * validation.x)


def audit_cross_validation(sheet):
    return sheet.table[sheet.names.index("Accuracy on that fold")].mean()
