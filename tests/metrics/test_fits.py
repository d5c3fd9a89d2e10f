import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx
from scipy.stats import gamma

import lecture_utils as lu
from lecture_utils import datasets

EMAILS = datasets.load_email()


def logit(formula, rows=EMAILS):
    return smf.logit(formula, rows).fit(disp=False)


def glm(formula, rows=EMAILS, **options):
    return smf.glm(formula, rows, family=sm.families.Binomial(), **options).fit()


def test_least_squares_agrees_with_statsmodels():
    fit = smf.ols("num_char ~ line_breaks + number", EMAILS).fit()
    row = lu.compare_fits({"fit": fit}).loc["fit"]
    assert row[["k", "AIC", "BIC", "weight"]].tolist() == approx([4, fit.aic, fit.bic, 1])


def test_a_link_that_changes_no_fitted_value_changes_no_aic():
    rows, families = EMAILS[:30], sm.families
    logged = smf.glm("num_char ~ number", rows, family=families.Gaussian(families.links.Log()))
    table = lu.compare_fits({"log": logged.fit(), "ols": smf.ols("num_char ~ number", rows).fit()})
    assert table["delta"].tolist() == approx([0, 0], abs=1e-5)


def test_a_gamma_fit_has_scipys_greatest_likelihood():
    sizes = EMAILS["num_char"][:30]
    family = sm.families.Gamma(sm.families.links.Log())
    row = lu.compare_fits({"gamma": sm.GLM(sizes, np.ones(30), family=family).fit()}).iloc[0]
    assert row["log_likelihood"] == approx(gamma.logpdf(sizes, *gamma.fit(sizes, floc=0)).sum())


def test_likelihoods_of_other_kinds_are_refused():
    sizes, ones = EMAILS["num_char"][:30], np.ones(30)
    quasi = sm.GLM(sizes, ones, family=sm.families.Tweedie(var_power=1.5, eql=True))
    for model in (quasi, sm.RecursiveLS(sizes, ones)):
        with pytest.raises(ValueError, match="not fitted by maximum likelihood"):
            lu.compare_fits({"fit": model.fit()})


def test_the_same_model_ties_with_itself_as_a_glm_on_shuffled_rows():
    shuffled = EMAILS.sample(frac=1, random_state=0)
    table = lu.compare_fits(
        {"logit": logit("spam ~ winner"), "glm": glm("spam ~ winner", shuffled)}
    )
    assert table["weight"].tolist() == approx([0.5, 0.5])


def test_frequency_weights_count_as_repeated_rows():
    tally = EMAILS.groupby(["spam", "winner"]).size().reset_index()
    weighted = lu.compare_fits({"fit": glm("spam ~ winner", tally, freq_weights=tally[0])})
    repeated = logit("spam ~ winner")
    assert weighted.loc["fit", ["AIC", "BIC"]].tolist() == approx([repeated.aic, repeated.bic])


def test_a_glm_that_is_all_but_certain_of_some_rows_is_not_separated():
    formula = "spam ~ line_breaks + num_char + to_multiple"
    fit = glm(formula)
    assert fit.fittedvalues.min() < 1e-6
    assert lu.compare_fits({"fit": fit}).loc["fit", "AIC"] == approx(logit(formula).aic)


def test_aicc_is_undefined_without_spare_rows():
    fit = sm.OLS([1.0, 3.0, 2.0], np.array([[1, 0], [1, 1], [1, 2]])).fit()
    assert lu.compare_fits({"tiny": fit})["AICc"].isna().all()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("other", "message"),
    [
        (lambda: logit("spam ~ winner", EMAILS[2:]), r"different rows \(3,920 and 3,919\)"),
        (lambda: logit("spam ~ winner", EMAILS[:-1]), "different rows"),
        (lambda: logit("re_subj ~ winner", EMAILS[1:]), "different responses"),
        (lambda: smf.ols("spam ~ winner", EMAILS[1:]).fit(), "continuous"),
        (lambda: logit("spam ~ sent_email", EMAILS[1:]), "'other' did not converge"),
        (lambda: glm("spam ~ sent_email", EMAILS[1:]), "'other' did not converge"),
        (lambda: glm("spam ~ I(2 * spam)", EMAILS[1:]), "'other' did not converge"),
    ],
)
def test_fits_that_do_not_compare(other, message):
    with pytest.raises(ValueError, match=message):
        lu.compare_fits({"first": logit("spam ~ num_char", EMAILS[1:]), "other": other()})


def test_an_unfitted_model_is_named():
    with pytest.raises(TypeError, match=r"'m' is a Logit.*\.fit\(\)"):
        lu.compare_fits({"m": smf.logit("spam ~ winner", EMAILS)})


def test_counts_and_weighted_rates_are_unlike_likelihoods():
    table = EMAILS.groupby(["winner", "number"], observed=True)["spam"].agg(["sum", "size"])
    table = table.set_axis(["spam", "n"], axis=1).reset_index().eval("real = n - spam")
    counts = glm("spam + real ~ winner", table)
    rates = glm("I(spam / n) ~ winner", table, var_weights=table["n"])
    assert counts.params.tolist() == approx(rates.params.tolist())
    for other in (rates, glm("I(spam / n) ~ winner", table)):
        with pytest.raises(ValueError, match="weight their rows differently"):
            lu.compare_fits({"counts": counts, "other": other})
    assert len(lu.compare_fits({"counts": counts, "null": glm("spam + real ~ 1", table)})) == 2


@pytest.mark.filterwarnings("ignore")
def test_no_model_counts_the_error_variance():
    rng = np.random.default_rng(0)
    group = np.arange(20).repeat(5)
    y, ones = rng.normal(size=20)[group] + rng.normal(size=100), np.ones(100)
    mixed = sm.MixedLM(y, ones, group)
    with pytest.raises(ValueError, match=r"REML.*reml=False"):
        lu.compare_fits({"mixed": mixed.fit()})
    fits = {"ols": sm.OLS(y, ones).fit(), "mixed": mixed.fit(reml=False)}
    table = lu.compare_fits(fits | {"noise": sm.tsa.ARIMA(y).fit()})
    assert table["k"].to_dict() == {"ols": 1, "mixed": 2, "noise": 1}
    assert table.loc["noise", "AIC"] == approx(fits["ols"].aic)


@pytest.mark.parametrize(
    "fit",
    [
        lambda: smf.rlm("num_char ~ winner", EMAILS).fit(),
        lambda: smf.quantreg("num_char ~ winner", EMAILS).fit(),
        lambda: smf.gee("num_char ~ winner", "number", EMAILS[:99]).fit(),
        lambda: smf.glm("spam ~ winner", EMAILS, family=sm.families.Poisson()).fit(scale="X2"),
        lambda: smf.logit("spam ~ winner", EMAILS).fit_regularized(alpha=1, disp=False),
    ],
)
def test_a_fit_with_no_likelihood_is_not_blamed_on_convergence(fit):
    with pytest.raises(ValueError, match="not fitted by maximum likelihood"):
        lu.compare_fits({"fit": fit()})


def test_a_series_and_its_differences_do_not_compare():
    y = np.random.default_rng(0).normal(size=40).cumsum()
    level, change = (sm.tsa.ARIMA(y, order=(0, d, 0)).fit() for d in (0, 1))
    with pytest.raises(ValueError, match="difference the series differently"):
        lu.compare_fits({"level": level, "change": change})
    assert lu.compare_fits({"change": change})["BIC"].item() == approx(change.bic - np.log(39))


def test_a_mass_at_zero_does_not_compare_with_a_density():
    y, ones = np.random.default_rng(0).poisson(1, 50) * 1.5, np.ones(50)
    tweedie = sm.GLM(y, ones, family=sm.families.Tweedie(var_power=1.5)).fit()
    with pytest.raises(ValueError, match="A density and a probability"):
        lu.compare_fits({"tweedie": tweedie, "ols": sm.OLS(y, ones).fit()})


def test_a_partial_or_penalised_likelihood_is_named():
    y, x = np.random.default_rng(0).random((2, 30))
    for fit in (sm.PHReg(y, x[:, None]).fit(), sm.OLS(y, x).fit_regularized(alpha=0.1)):
        with pytest.raises(ValueError, match="no full likelihood"):
            lu.compare_fits({"fit": fit})


def test_a_coefficient_held_at_zero_is_as_good_as_left_out():
    model = smf.glm("spam ~ winner + format", EMAILS, family=sm.families.Binomial())
    fits = {"held": model.fit_constrained("format = 0"), "left out": logit("spam ~ winner")}
    assert lu.compare_fits(fits)["delta"].max() == approx(0, abs=1e-6)
