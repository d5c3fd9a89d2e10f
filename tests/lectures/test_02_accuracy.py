import numpy as np
from pytest import approx
from sklearn.metrics import accuracy_score, balanced_accuracy_score, recall_score


def test_numbers_in_prose_come_from_outputs(lecture):
    spam, probability = lecture.spam, lecture.probability
    usual, lower = (accuracy_score(spam, probability >= t) for t in (0.5, 0.15))
    lecture.says(f"right about {usual:.0%} of emails", f"is spam, is {spam.mean():.2%}")
    fall = f"accuracy falls from {usual:.1%} to {lower:.1%}"
    lecture.says(
        f"from 0.5 to 0.15 catches most of the spam, while {fall}",
        f"0.15 does it, and {fall}",
        because=recall_score(spam, probability >= 0.15) > 0.5,
    )
    lecture.says("lies below 0.2", because=probability.groupby(spam).quantile(0.95).max() < 0.2)
    lecture.says(f"now average about {lecture.abandoned_probability.mean():.1f}")
    lecture.says(f"peaks at about {balanced_accuracy_score(spam, probability >= 0.15):.2f}")
    # These are only imagined.
    lecture.says("a 15% chance of being spam, we expect 15 spam among them. A threshold of 0.5")
    lecture.says("is 98% accurate", f"is {1 - 0.01:.0%} accurate", f"stopping {1 - 0.98:.0%}")
    assert lecture.unquoted_numbers() == []


def test_the_model_barely_beats_the_baseline_and_loses_to_it_in_april(lecture):
    assert accuracy_score(lecture.spam, lecture.flagged) == approx(0.9077, abs=5e-5)
    assert lecture.flagged.mean() == approx(0.0048, abs=5e-5)
    april_spam = lecture.april["spam"]
    assert april_spam.mean() > lecture.spam.mean()
    assert np.sum(april_spam != (lecture.april_probability >= 0.5)) == april_spam.sum() + 6


def test_spam_scores_higher(lecture):
    by_class = lecture.probability.groupby(lecture.spam)
    assert by_class.median()[1] > by_class.median()[0]


def test_mistakes_fall_on_the_rare_class(lecture):
    flagged = (lecture.abandoned_probability >= 0.5).groupby(lecture.abandoned["spam"]).mean()
    assert lecture.abandoned["spam"].mean() == approx(0.9, abs=0.01)
    assert flagged[0] > 0.5 and flagged[1] > 0.95


def test_accuracy_peaks_where_almost_nothing_is_flagged(lecture):
    accuracy, share, _ = lecture.axes("Accuracy is highest").lines
    assert share.get_ydata()[np.argmax(accuracy.get_ydata())] < 0.01


def test_catching_half_the_spam_always_loses_to_the_baseline(lecture):
    highest = lecture.probability[lecture.spam == 1].median()
    assert recall_score(lecture.spam, lecture.probability >= highest) >= 0.5
    accuracy = lecture.axes("Accuracy is highest").lines[0]
    assert accuracy.get_ydata()[accuracy.get_xdata() <= highest].max() < 1 - lecture.spam.mean()


def test_balanced_accuracy_peaks_near_the_marked_threshold(lecture):
    thresholds, balanced = lecture.axes("Balanced accuracy peaks").lines[1].get_data()
    assert thresholds[np.argmax(balanced)] == approx(0.15, abs=0.005)


def test_doing_nothing_scores_a_half_only_with_two_classes(lecture):
    two, three = (balanced_accuracy_score(y, [0] * 4) for y in ([0, 0, 0, 1], [0, 0, 1, 2]))
    lecture.says(f"with two classes doing nothing scores {two}", because=three < two)
