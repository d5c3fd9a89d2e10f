import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from statsmodels.tools.eval_measures import aic, bic


def log_loss_of_four_rows(sheet):
    probability, truth = sheet.table
    return log_loss(truth, probability)


def aic_from_a_description(sheet):
    numeric, sites, shifts, log_l = sheet.numbers
    dummies = [*range(1, int(sites)), *range(1, int(shifts))]
    return aic(log_l, None, 1 + numeric + len(dummies))


def akaike_weight(sheet):
    return softmax(-sheet.table[0] / 2)["ABC".index(sheet.text[-2])]


def which_aics_compare(sheet):
    fits = sheet.frame
    pair = fits[fits.duplicated(["Outcome", "Rows used"], keep=False)]
    better, worse = pair.AIC.astype(float).sort_values().index
    return f"Model {better} is better than model {worse}"


def lowest_aic_on_a_chart(sheet):
    ((k, log_l),) = sheet.lines
    return aic(log_l, None, k).min()


def has_the_clue_earned_its_place(sheet):
    def fitted_aic(columns):
        clues = pd.get_dummies(sheet.data[columns], drop_first=True).to_numpy(float)
        truth = sheet.data.truth.to_numpy()
        model = LogisticRegression(C=1e9, solver="newton-cholesky").fit(clues, truth)
        log_l = model.predict_log_proba(clues)[np.arange(len(truth)), truth].sum()
        return aic(log_l, None, clues.shape[1] + 1)

    return fitted_aic(["reading", "site"]) - fitted_aic(["reading"])


def audit_bic(sheet):
    clues, n, log_l, _ = sheet.numbers
    return bic(log_l, n, clues + 1)
