import numpy as np
from pytest import approx
from sklearn.metrics import cohen_kappa_score


def test_numbers_in_prose_come_from_outputs(lecture):
    share = lecture.flagged.mean()
    lecture.says(f"read {len(lecture.words):,} English words, and flags {share:.0%} of them")
    lecture.says(f"Not the model's {share:.0%}. With 300 random checks", "check only 300")
    lecture.says(
        "99%, 90% or 80% of the time", "A little under 80%", because=0.77 < lecture.agreement < 0.8
    )
    lecture.says(
        "is 90% accurate", f"{0.9 * 0.9 + 0.1 * 0.1:.0%}. It matches", "0.9 × 0.9 + 0.1 × 0.1"
    )
    lecture.says("on 128 of these words")  # As data/README.md records.
    lecture.says("use the 300 checks", "a 95% interval reaches 1.96")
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
        because=lecture.words_by_votes[[0, 10]].sum() < len(lecture.words) / 2,
    )
    lecture.says(
        "predicts rater 1 better than rater 2 did",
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
        "lowest for recall of a rare class",
        because=rare["Recall"] == min(*rare.values(), *common.values()),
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


def test_ppi_holds_with_useless_scores_but_is_wider(lecture):
    rng, truths = np.random.default_rng(0), lecture.all_truths
    studies = [
        lecture.three_estimates(rng.choice(truths, 300), rng.random(300), rng.random(3000))
        for _ in range(400)
    ]
    estimates, margins = np.transpose([study["Both (PPI)"] for study in studies])
    lecture.says(
        "Its interval still holds",
        because=np.mean(abs(estimates - truths.mean()) <= margins) > 0.92,
    )
    lecture.says(
        "*worse* than people alone",
        because=margins.mean() > lecture.summary.loc["People only", "margin"],
    )
    assert lecture.summary.loc["Model only", "covers"] == 0
