import numpy as np
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint, samplesize_confint_proportion


def textbook_margin(rate, cases):
    return proportion_confint(rate * cases, cases)[1] - rate


def margin_of_a_recall(sheet):
    _, positives, recall, _ = sheet.numbers
    return textbook_margin(recall, positives)


def rows_for_a_narrower_interval(sheet):
    n, _, _, now, wanted = sheet.numbers
    return n * samplesize_confint_proportion(0.8, wanted) / samplesize_confint_proportion(0.8, now)


def better_or_lucky(sheet):
    a, b, (_, low, _) = sheet.table
    return f"Model {'A' if a[0] > b[0] else 'B'} is better" if low > 0 else "cannot tell"


def mcnemar_by_hand(sheet):
    return mcnemar(sheet.table, exact=True).pvalue


def width_from_resamples(sheet):
    ((recalls, shares),) = sheet.lines
    level = sheet.numbers[-1]
    return np.ptp(np.interp([(1 - level) / 2, (1 + level) / 2], shares, recalls))


def lowest_plausible_recall(sheet):
    found = sheet.data.score[sheet.data.truth == 1] >= sheet.after("`score` of")
    return proportion_confint(found.sum(), len(found), method="wilson")[0]


def audit_a_margin(sheet):
    return textbook_margin(sheet.after("accuracy is"), sheet.after("rows:"))
