import numpy as np
from pytest import approx
from sklearn.feature_selection import SelectKBest
from sklearn.metrics import roc_auc_score


def test_numbers_in_prose(lecture):
    says = lecture.says
    crash = lecture.cv_aucs(lecture.logistic, lecture.clues, lecture.crashes["dead"]).mean()
    wine, by_wine, _, _ = map(np.mean, lecture.wine_aucs.values())
    coins, fair_coins = map(np.mean, lecture.coin_aucs.values())
    says(f"an AUC of {crash:.2f}", f"wine, at {wine:.2f}", f"**coin tosses**, at {coins:.2f}")
    says(
        f"{crash:.2f} | A column recorded after the outcome | {lecture.honest_aucs.mean():.2f}",
        f"{wine:.2f} | Copies of the held-out rows | {by_wine:.2f}",
        f"{coins:.2f} | Columns chosen with the held-out rows | about {fair_coins:.1f}",
    )
    says("Lecture 8 reached only 0.89", "the true AUC is 0.5", "well above 0.5")
    tosses, columns = lecture.noise.shape
    says(f"Among {columns:,} columns, some match our {tosses} tosses", f"The {wine:.2f} was")
    says(f"will validate on the next {lecture.temporal.test_size} emails")
    shuffled, jumbled, temporal = map(np.mean, lecture.spam_aucs.values())
    says(f"average {shuffled:.2f}", f"emails {jumbled:.2f}", f"average only {temporal:.2f}")
    says(f"scores {temporal:.2f}, but {jumbled:.2f}")
    batch = sum(lecture.batch == 0)
    says(f"On {batch} wines", f"luck of {batch} wines")
    says("4,000 scans from 500 patients", "held-out AUC of 0.95")
    assert lecture.unquoted_numbers() == []


def test_the_leaky_wine_split_passes_the_shuffle_test(lecture):
    lecture.says("the leaky split passes", because=abs(lecture.shuffle_test - 0.5) < 0.03)


def test_ungrouped_inner_folds_choose_the_forest_that_memorises(lecture):
    plain, grouped = lecture.searches.values()
    assert [s.best_params_["min_samples_leaf"] for s in (plain, grouped)] == [1, 10]
    assert plain.best_score_ > lecture.nested.mean() + 0.04
    assert grouped.best_score_ == approx(lecture.nested.mean(), abs=0.02)


def test_injury_severity_leaks_in_later_years_too(lecture):
    later = lecture.crashes.query("yearacc > 2000")
    assert roc_auc_score(later["dead"], later["injSeverity"]) == approx(0.97, abs=0.005)
    assert list(lecture.alone.sort_values().index[-2:]) == ["speed", "injSeverity"]


def test_the_coin_leak_is_no_accident_of_the_seed(lecture):
    leaky, honest = [], []
    for seed in range(10, 16):
        rng = np.random.default_rng(seed)
        noise, heads = rng.normal(size=(200, 5000)), rng.integers(0, 2, 200)
        selected = SelectKBest(k=30).fit_transform(noise, heads)
        leaky.append(lecture.cv_aucs(lecture.logistic, selected, heads).mean())
        honest.append(lecture.cv_aucs(lecture.select_then_fit, noise, heads).mean())
    assert min(leaky) > 0.8
    assert np.mean(honest) == approx(0.5, abs=0.05)


def test_every_leaky_coin_fold_is_high_and_honest_ones_straddle_chance(lecture):
    leaky, honest = lecture.coin_aucs.values()
    assert leaky.min() > 0.8 and honest.min() < 0.5 < honest.max()


def test_grouping_parts_no_twins_and_takes_over_half_of_the_forests_lead(lecture):
    wines = lecture.chemistry
    for train, validation in lecture.by_wine.split(wines, groups=lecture.wine_id):
        assert wines.iloc[train].merge(wines.iloc[validation]).empty
    forest_row, forest_wine, logistic_row, logistic_wine = map(np.mean, lecture.wine_aucs.values())
    assert 0 < forest_wine - logistic_wine < (forest_row - logistic_row) / 2


def test_time_order_and_not_fewer_rows_lowers_the_temporal_score(lecture):
    shuffled, jumbled, temporal = map(np.mean, lecture.spam_aucs.values())
    assert jumbled == approx(shuffled, abs=0.025)
    assert jumbled > temporal + 0.06


def test_temporal_turns_train_on_the_past_and_on_fewer_rows_on_average(lecture):
    arrived = lecture.past["arrived"].to_numpy()
    turns = list(lecture.temporal.split(arrived))
    assert all(arrived[train].max() <= arrived[later].min() for train, later in turns)
    assert np.mean([len(train) for train, _ in turns]) < 0.8 * len(arrived)


def test_april_lies_between_the_two_rehearsals(lecture):
    shuffled, jumbled, temporal = map(np.mean, lecture.spam_aucs.values())
    assert temporal < roc_auc_score(lecture.april["spam"], lecture.april_score) < jumbled < shuffled
    assert shuffled - lecture.april_auc == approx(lecture.april_auc - temporal, abs=0.015)


def test_the_winners_lead_vanishes_on_the_test_rows(lecture):
    validation, test = lecture.axes("lead disappears").lines[0].get_data()
    winner = np.argmax(validation)
    assert test[winner] < test.mean()
    assert test[winner] < validation[winner] - 0.04
    assert validation.std() > 2 * test.std()


def test_the_curse_grows_with_the_number_of_candidates(lecture):
    flattery = lecture.curse["validation"] - lecture.curse["test"]
    assert flattery[1] == approx(0, abs=0.005) and flattery.is_monotonic_increasing


def test_the_curse_is_smaller_with_more_validation_rows(lecture):
    winners = [lecture.winner(lecture.contest(lecture.batch // 4 == part)) for part in range(4)]
    flattery = [winner["validation"] - winner["test"] for winner in winners]
    assert np.mean(flattery) < lecture.curse.loc[100, "validation"] - lecture.curse.loc[100, "test"]


def test_inner_scores_all_flatter_and_outer_ones_straddle_chance(lecture):
    outer = lecture.cv_aucs(lecture.search, lecture.few_columns, lecture.heads)
    assert lecture.outer == approx(outer)
    assert min(lecture.inner) > 0.55
    assert outer.min() < 0.5 < outer.max() and outer.mean() == approx(0.5, abs=0.04)
