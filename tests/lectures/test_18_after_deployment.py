import numpy as np
import pandas as pd
from pytest import approx
from sklearn.metrics import average_precision_score, precision_score, recall_score, roc_auc_score
from sklearn.tree import DecisionTreeClassifier

import lecture_utils as lu


def test_numbers_in_prose_come_from_outputs(lecture):
    first, last = lecture.years[1999]["flagged"], lecture.years[2002]["flagged"]
    lecture.says(f"a warning for {first:.0%} of people", f"it does so for {last:.0%}")
    lecture.says(f"There are our {first:.0%} and {last:.0%}")
    deaths = lecture.deaths.groupby("yearacc").size()
    lecture.says("only about 200 deaths", because=deaths.between(170, 230).all())

    probability, spam = lecture.monthly.to_numpy().T
    lecture.says("stays near 7% in every month", because=probability == approx(0.07, abs=0.01))
    lecture.says(f"starts at {spam[0]:.0%}, and is 10% or more", because=min(spam[1:]) >= 0.1)

    tries = len(lecture.estimates) // 3
    lecture.says("can afford 200", f"the middle 90% of {tries} estimates")
    lecture.says("up to a 5% chance", "luck gives us even one weak slice is at most 5%")
    lecture.says("If we then require p < 0.05", "The whole 95% interval is below zero")
    lecture.says(f"tests, here {len(lecture.slices)}")
    true_gap = -0.25 * np.mean(lecture.live["flagged"] & (lecture.live["dead"] == 1))
    lecture.says(
        f"the true gap is −{-true_gap:.2%}, near one end",
        because=lecture.gap < true_gap < lecture.high < 0,
    )
    assert lecture.unquoted_numbers() == []


def test_each_change_moves_the_measures_that_we_say(lecture):
    table, moved = pd.DataFrame(lecture.changes).T, lecture.has_moved
    still = {change: set(moved.columns[~moved.loc[change]]) for change in moved.index}
    lecture.says("Only precision", because=still["base rate"] == {"recall", "FPR", "AUC"})
    lecture.says("New inputs move all seven", because=not still["inputs"])
    assert still["relationship"] == {"flagged", "mean probability", "base rate"}
    assert (table.loc[["inputs", "relationship"], "AUC"] < table.loc["no change", "AUC"]).all()
    ratio = table["mean probability"] / table["base rate"]
    lecture.says("no longer calibrated", because=ratio["base rate"] < 0.7)
    lecture.says("the mean probability still matches", because=abs(ratio["inputs"] - 1) < 0.05)
    slow = lecture.live.query("speed <= 1")
    lecture.says("on slow crashes", because=slow["probability"].mean() > 1.3 * slow["dead"].mean())


def test_the_rule_about_the_base_rate_holds_for_a_tree_too(lecture):
    clues = ["speed", "ageOFocc"]
    tree = DecisionTreeClassifier(max_depth=4, random_state=0)
    tree.fit(lecture.train[clues], lecture.train["dead"])
    before, after = (
        (rows["dead"], tree.predict_proba(rows[clues])[:, 1])
        for rows in (lecture.live, lecture.deaths_twice)
    )
    assert roc_auc_score(*after) == approx(roc_auc_score(*before))
    assert average_precision_score(*after) > 1.3 * average_precision_score(*before)


def test_the_crashes_drift_without_harm(lecture):
    change = lecture.years[2002] - lecture.years[1999]
    assert max(lecture.gaps) == approx(lecture.drift.statistic)
    lecture.says("the p-value is tiny", because=lecture.drift.pvalue < 1e-6)
    lecture.says(
        "Recall and AUC are about the same, and the FPR is lower",
        because=change[["recall", "AUC"]].between(0, 0.02).all() and change["FPR"] < 0,
    )


def test_airbags_are_only_part_of_the_drift(lecture):
    first, last = (lecture.live.query(f"yearacc == {year}") for year in (1999, 2002))
    belted = [np.mean(rows["seatbelt"] == "belted") for rows in (first, last)]
    lecture.says("a little slower", because=last["speed"].mean() < first["speed"].mean())
    lecture.says("more people wear seat belts", because=belted[0] < belted[1])
    old_mix = first["has_airbag"].value_counts(normalize=True)
    with_old_mix = (last.groupby("has_airbag")["flagged"].mean() * old_mix).sum()
    before, after = first["flagged"].mean(), last["flagged"].mean()
    explained = (with_old_mix - after) / (before - after)
    lecture.says("about a third of the fall", because=explained == approx(1 / 3, abs=0.05))


def test_the_small_example_of_the_ks_statistic(lecture):
    statistic = lecture.ks_2samp([1, 2, 3, 4], [3, 4, 5, 6]).statistic
    lecture.says("the statistic is one half", because=statistic == 0.5)


def test_the_mail_changes_without_warning(lecture):
    probability, spam = lecture.monthly.to_numpy().T
    flagged = lecture.mail.groupby("month")["flagged"].mean()
    lecture.says("Spam rose by about half", because=spam[1:] / spam[0] == approx(1.5, abs=0.12))
    lecture.says(
        "about a third too low", because=probability[1:] / spam[1:] == approx(2 / 3, abs=0.1)
    )
    lecture.says("it fell in February", because=flagged[2] < flagged[1])


def test_only_mature_cases_give_the_true_precision(lecture):
    recent, mature = lecture.recent, lecture.mature
    assert mature["reported"].mean() == precision_score(mature["spam"], mature["flagged"])
    assert recent["reported"].mean() < recent["spam"].mean() < lecture.labelled["spam"].mean()


def test_weights_repair_recall_on_other_samples_too(lecture):
    inbox = lecture.inbox
    spam, rng = inbox[inbox["spam"] == 1], np.random.default_rng(1)
    samples = [spam[rng.random(len(spam)) < spam["chance"]] for _ in range(100)]
    recalls = [np.average(seen["flagged"], weights=1 / seen["chance"]) for seen in samples]
    assert np.mean(recalls) == approx(recall_score(inbox["spam"], inbox["flagged"]), abs=0.01)
    assert lecture.by_hand == approx(lecture.weighted)


def test_the_stratified_plan_helps_precision_and_hardly_recall(lecture):
    by_plan = lecture.estimates.groupby("plan", sort=False)
    random, unweighted, weighted = by_plan.mean().to_numpy()
    narrowing = by_plan.std().iloc[2] / by_plan.std().iloc[0]
    truth = list(lecture.true_values.values())
    assert random == approx(truth, abs=0.02) and weighted == approx(truth, abs=0.02)
    lecture.says("far too high", because=unweighted[1] > truth[1] + 0.3)
    lecture.says("about half as wide", because=narrowing["precision"] == approx(0.5, abs=0.1))
    lecture.says("It hardly helps recall here", because=0.8 < narrowing["recall"] < 1.1)


def test_two_slices_survive_the_correction_and_the_later_years(lecture):
    slices, early, late = lecture.slices.sort_values("p"), lecture.early, lecture.late
    assert slices["by hand"].to_numpy() == approx(slices["statsmodels"].to_numpy())
    assert list(slices.index[slices["by hand"] < 0.05]) == list(lecture.again)
    lecture.says("The third slice looked convincing", because=slices.index[2].startswith("random"))
    for name, again in lecture.again.items():
        first_gap = early["flagged"].mean() - slices.loc[name, "recall"]
        assert again["p"] < 0.025 and 0 < late["flagged"].mean() - again["recall"] < first_gap
        group = lecture.live.query(lecture.real_slices[name])
        fpr, overall_fpr = (lecture.measure(rows)["FPR"] for rows in (group, lecture.live))
        lecture.says("also get fewer false alarms", because=fpr < overall_fpr)
        lecture.says("die less often", because=group["dead"].mean() < lecture.live["dead"].mean())


def test_the_shadow_wins_narrowly_and_acting_lowers_precision(lecture):
    april = lecture.april
    comparison = lu.compare_aucs(april["spam"], lecture.shadow, april["probability"])
    lecture.says("The interval is just above zero", because=0 < comparison.low < 0.005)
    precision = lecture.died[lecture.live["flagged"]].groupby(lecture.in_b[lecture.live["flagged"]])
    lecture.says("In group B. Each", because=precision.mean()[True] < precision.mean()[False])
