import numpy as np
from pytest import approx
from sklearn.metrics import cohen_kappa_score, precision_score, recall_score


def test_numbers_in_prose_come_from_outputs(lecture):
    share = lecture.flagged.mean()
    lecture.says(f"read {len(lecture.words):,} English words", f"and flags {share:.0%} of them")
    lecture.says(f"Not the model's {share:.0%}. With 300 random checks", "check only 300")
    lecture.says(
        "99%, 90% or 80% of the time", "A little under 80%", because=0.77 < lecture.agreement < 0.8
    )
    lecture.says("is 90% accurate", f"{0.9 * 0.9 + 0.1 * 0.1:.0%}. Of 100 cases")
    extreme, others = round(2000 * round(lecture.extreme.mean(), 2)), 1860
    kept, gained = round(0.95 * extreme), round(0.05 * others)
    lecture.says(
        f"Imagine {extreme + others:,} words, of which {extreme} are extreme",
        f"{kept} of those keep their positive label, and {gained} of the other {others:,}",
        f"{kept} ÷ ({kept} + {gained}) = {kept / (kept + gained):.0%}",
    )
    lecture.says(
        "a TPR of 0.9 and an FPR of 0.4",
        "would flag 40% of the words",
        "it would flag 90%. Suppose that it flags 50%",
        f"(0.5 − 0.4) ÷ (0.9 − 0.4) = {lecture.rogan_gladen(0.5, 0.9, 0.4):.1f}",
    )
    lecture.says("a mean score of 0.6", "0.25 below the score", f"0.6 − 0.25 = {0.6 - 0.25:.2f}")
    lecture.says(f"kappa is about {cohen_kappa_score(lecture.harsh, lecture.rater_1):.1f}")
    lecture.says("the mean of the 300 human labels")
    lecture.says("on 128 of these words")  # As data/README.md records.
    lecture.says("use the 300 checks", "a 95% interval is 1.96")
    lecture.says(
        "about 95%", because=lecture.summary.loc["Both (PPI)", "covers"] == approx(0.95, abs=0.015)
    )
    lecture.says("about a hundred human ones", because=80 < 300 * lecture.ratio**2 - 300 < 120)
    assert lecture.unquoted_numbers() == []


def test_people_disagree(lecture):
    kappa = cohen_kappa_score(lecture.rater_1, lecture.rater_2)
    lecture.says("halfway from chance to perfect", because=kappa == approx(0.5, abs=0.02))
    lecture.says(
        "On most words, the ten raters do not all agree",
        "The other bars together hold more words",
        because=lecture.words_by_votes[[0, 10]].sum() < len(lecture.words) / 2,
    )
    lecture.says(
        "more often with the panel than with rater 2",
        because=np.mean(lecture.harsh == lecture.rater_1) > lecture.agreement,
    )


def test_random_flips_follow_the_formula(lecture):
    rng = np.random.default_rng(0)
    is_right, is_flipped = rng.random(200_000) < 0.9, rng.random(200_000) < 0.1
    assert np.mean(is_right != is_flipped) == approx(0.82, abs=0.003)
    common, rare = lecture.ceilings.values()
    lecture.says(
        "lose about as much as we flipped",
        because=all(
            scores[name] == approx(0.95, abs=0.01)
            for scores in (common, rare)
            for name in ("Accuracy", "Precision")
        ),
    )
    lecture.says(
        "ruin the measured recall",
        because=rare["Recall"] == min(*rare.values(), *common.values()),
    )


def test_other_errors_and_other_metrics_behave_differently(lecture):
    truth = lecture.harsh
    label = truth & (np.random.default_rng(0).random(len(truth)) > 0.3)
    lecture.says(
        "it is the measured precision that falls",
        because=precision_score(label, truth) < recall_score(label, truth) == 1,
    )

    def f1(tp, fp, noise):
        """On 10,000 cases, of which 100 are positive."""
        labelled = 100 * (1 - noise) + 9900 * noise
        return 2 * (tp * (1 - noise) + fp * noise) / (tp + fp + labelled)

    lecture.says(
        "can change the winner",
        because=f1(50, 10, 0) > f1(90, 300, 0) and f1(50, 10, 0.05) < f1(90, 300, 0.05),
    )


def test_the_models_errors_are_systematic(lecture):
    mild = lecture.by_rating.loc[-1]
    lecture.says(
        "about nine words in ten and the panel fewer than two",
        because=mild["Model"] == approx(0.9, abs=0.05) and mild["Panel"] < 0.2,
    )
    flagged, harsh, rater = lecture.flagged, lecture.harsh, lecture.rater_1
    lecture.says(
        "looks *more* accurate", because=np.mean(flagged == rater) > np.mean(flagged == harsh)
    )
    strict = lecture.score >= 0.8
    by_judge, by_panel = (np.mean(strict == y) - np.mean(rater == y) for y in (flagged, harsh))
    lecture.says("The judge picks the wrong winner", because=by_judge > 0 > by_panel)


def test_rogan_gladen_needs_its_rates_to_hold(lecture):
    counts, harsh, flagged = lecture.counts, lecture.harsh, lecture.flagged
    assert lecture.rogan_gladen(flagged.mean(), counts.recall, counts.fpr) == approx(harsh.mean())
    lecture.says("Far closer", because=abs(lecture.corrected - harsh.mean()) < 0.05)
    mild = lecture.is_dis & ~harsh
    lecture.says(
        "are mostly negative", because=np.mean(lecture.ratings[mild].mean(axis=1) < 0) > 0.9
    )
    there = lecture.rogan_gladen(
        flagged[lecture.is_dis].mean(), lecture.judge.recall, lecture.judge.fpr
    )
    lecture.says("above 1, as here", because=there > 1)


def test_rogan_gladen_varies_more_than_the_checks_alone(lecture):
    checked = np.random.default_rng(0).integers(len(lecture.words), size=(1000, 300))
    truth, flags = lecture.all_truths[checked], lecture.all_scores[checked] >= 0.5
    tpr, fpr = flags.mean(axis=1, where=truth), flags.mean(axis=1, where=~truth)
    spread = lecture.rogan_gladen(lecture.flagged.mean(), tpr, fpr).std()
    lecture.says("the estimate varies more", because=spread > 1.5 * truth.mean(axis=1).std())
    error = abs(lecture.corrected - lecture.harsh.mean())
    lecture.says("a lucky sample", because=error < 0.67 * spread)


def test_ppi_loses_with_scores_on_the_wrong_scale(lecture):
    checked, score = lecture.is_checked, lecture.score
    found = lecture.three_estimates(lecture.extreme[checked], score[checked], score[~checked])
    lecture.says("on the wrong scale", because=found["Both (PPI)"][1] > found["People only"][1])


def test_ppi_holds_with_useless_scores_but_is_wider(lecture):
    rng, truths = np.random.default_rng(0), lecture.all_truths
    studies = [
        lecture.three_estimates(rng.choice(truths, 300), rng.random(300), rng.random(3000))
        for _ in range(400)
    ]
    estimates, margins = np.transpose([study["Both (PPI)"] for study in studies])
    lecture.says(
        "Its interval still covers",
        because=np.mean(abs(estimates - truths.mean()) <= margins) > 0.92,
    )
    lecture.says(
        "*worse* than people alone",
        because=margins.mean() > lecture.summary.loc["People only", "margin"],
    )
    assert lecture.summary.loc["Model only", "covers"] == 0
