import numpy as np
from pytest import approx
from sklearn.metrics import roc_curve


def cells(counts):
    return counts.tn, counts.fp, counts.fn, counts.tp


def test_numbers_in_prose_come_from_outputs(lecture):
    accuracy, hundred = lecture.cautious.accuracy, lecture.hundred
    lecture.says(f"is {accuracy:.0%} accurate", f"Many will say {1 - accuracy:.0%}")
    lecture.says("toy emails, flagged at 0.5")
    lecture.says(f"24/80 = {hundred.fpr:.2f}", f"5/20 = {hundred.fnr:.2f}")
    lecture.says(f"overall FPR of {lecture.eager.fpr:.1%}", f"was only {lecture.cautious.fpr:.1%}")
    black, white = (counts.precision for counts in lecture.by_race.values())
    lecture.says(f"{black:.0%} for Black defendants and {white:.0%} for white")

    fpr, tpr, thresholds = roc_curve(lecture.spam, lecture.probability, drop_intermediate=False)
    lecture.says("nearly zero by a threshold of 0.2", because=fpr[thresholds >= 0.2].max() < 0.01)
    lecture.says("Get the FPR under 5%", because=(1 - tpr[fpr < 0.05]).min() > 2 / 3)
    lecture.says(
        "get both rates under 20%",
        "No setting puts both rates under 20%",
        "no threshold puts both rates under 20%",
        because=np.maximum(fpr, 1 - tpr).min() > 0.2,
    )
    assert lecture.unquoted_numbers() == []


def test_counting_by_hand_agrees_on_four_distinct_counts(lecture):
    assert lecture.count_outcomes(lecture.truth, lecture.flagged) == (15, 24, 5, 56)
    assert cells(lecture.hundred) == (56, 24, 5, 15)


def test_only_the_fpr_ignores_a_flood_and_stays_a_share(lecture):
    usual, flood, nervous = lecture.rates.to_numpy().T
    assert ((usual == flood) & (nervous <= 1)).tolist() == [True, False, False]


def test_the_lower_threshold_loses_over_five_real_emails_per_spam(lecture):
    assert cells(lecture.cautious) == (3547, 7, 355, 12)
    assert cells(lecture.eager) == (1942, 1612, 60, 307)
    assert lecture.lost > 5 * lecture.caught


def test_raising_the_threshold_swaps_false_alarms_for_misses(lecture):
    fpr, fnr = (line.get_ydata() for line in lecture.axes("swaps false alarms").lines)
    assert (fpr[0], fpr[-1], fnr[0], fnr[-1]) == (1, 0, 0, 1)
    assert np.diff(fpr).max() <= 0 <= np.diff(fnr).min()


def test_a_measured_fpr_does_not_hold_in_april(lecture):
    assert lecture.in_sample.fpr == approx(0.05, abs=0.001)
    assert lecture.in_april.fpr > 0.06


def test_no_reply_is_flagged_spam_or_not(lecture):
    assert lecture.probability[lecture.kind == "reply"].max() < 0.1


def test_compas_error_rates_lean_opposite_ways(lecture):
    black, white = (bars.datavalues for bars in lecture.axes("COMPAS").containers)
    assert black == approx([0.4485, 0.2799], abs=5e-5)
    assert white == approx([0.2345, 0.4772], abs=5e-5)


def test_a_compas_flag_is_about_as_often_right_in_both_groups(lecture):
    black, white = lecture.by_race.values()
    assert (black.precision, white.precision) == approx((0.63, 0.59), abs=0.005)
    assert black.base_rate > white.base_rate + 0.1


def test_the_recall_of_each_class_gives_the_rates_found_by_hand(lecture):
    assert (1 - lecture.tnr, 1 - lecture.tpr) == approx((24 / 80, 5 / 20))


def test_an_offer_nearly_always_arrives_at_the_default_and_is_probably_lost_lower(lecture):
    offers = lecture.spam_model.predict(lecture.april.query("spam == 0 and re_subj == 0"))
    assert lecture.cautious.fpr < np.mean(offers >= 0.5) < 0.02
    assert np.mean(offers >= 0.1) > 0.5
