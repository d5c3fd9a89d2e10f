"""Model-written answers to exercise 2, each in another style, to measure false alarms on."""

# Question 9 asks everyone for the same three things, from the same numbers.
ESSAYS = """
Over 80% accurate is not impressive. The model gets 80.6% but calling every wine ordinary gets
78.6%. I would try a threshold of 0.2 because missing an excellent wine costs more than tasting an
ordinary one. She should confirm this on new wines.

The model's accuracy is 80.6%, and the lazy accuracy is 78.6%, so the model is only 2 points better
than doing nothing. I would try a threshold of 0.2, as it has the best balanced accuracy (74%). She
should confirm that choice on a new set of wines.

The accuracy of the model is 80.6% and the accuracy of the lazy baseline is 78.6%. This means that
the model is only slightly better than the baseline. I would use a threshold of 0.2 because it has
the highest balanced accuracy. To confirm this choice, she should test it on new data.

"Over 80% accurate" is not worth much, because the lazy accuracy is already 78.6%. The model is only
2% better. Because missing an excellent wine is worse than tasting an ordinary wine, I would try a
lower threshold such as 0.2. She should confirm it on wines that were not used to choose it.

Dear merchant, don't be dazzled. Four bottles in five are ordinary, so a parrot saying "ordinary"
scores 79%. Your consultant beats the parrot by two bottles per hundred. Lower the bar to 0.2, let
the tasters work harder, and see how next month's shipment turns out.

- baseline 0.786, model 0.806, tiny gain
- use t = 0.2, balanced acc 0.74 vs 0.61 at 0.5
- about 39% flagged, fine because tasting is cheap
- validate on held out bottles before relying on it

80% sounds good but it isnt really since you get 78.6 by just saying no to everything. id go with
0.2 or maybe 0.1 so she doesnt miss the good ones. then try it on some other wines to check it works

In my opinion the 80% is not so much worth, because already 78.6% of the wines are not excellent.
For the threshold I propose 0.2, there the balanced accuracy is maximal. For confirming, she must
take new bottles which the model has never seen.

The headline figure is misleading owing to class imbalance: the majority-class classifier attains
0.786, against 0.806 for the fitted model. Given the asymmetric loss, a cut-off near 0.2 is
preferable. As this was selected on the test set, an independent sample is required for validation.

I think the model is good since it is over 80% accurate. The best threshold is 0.5 because it gives
the highest accuracy in my table. She can confirm this by looking at the plot from question 5.

Only 21% of the test wines are excellent, so always guessing ordinary is right 78.6% of the time.
The model is right 80.6% of the time. At 0.5 it only flags 9% of wines so it misses most of the
excellent ones. I would lower the threshold to 0.2 and test it on a fresh batch.

Not a lot. Doing nothing gets 79%. Try 0.2. Check on new wine.

The claim is true but not very useful. We saw in question 3 that the lazy accuracy is 0.786 and the
model accuracy is 0.806. We saw in question 6 that balanced accuracy is highest at 0.2. So I would
recommend 0.2, and she should confirm it with cross-validation.

Since a false negative (a lost best-seller) is much more costly than a false positive (a few minutes
of tasting), she should use a low threshold like 0.1 or 0.2, even though accuracy drops to 73%. The
80% figure is barely above the 78.6% baseline. Confirm on a separate validation set.

What is 80% worth? About two points, as 78.6% comes free. Which threshold? 0.2, where balanced
accuracy peaks and under two bottles in five need tasting. How to be sure? Run it on a delivery that
neither the model nor I have seen, and taste everything once.

The model is 80.6% accurate at a threshold of 0.5, but a model that calls every wine ordinary is
78.6% accurate, so it is barely better than the baseline. Missing an excellent wine costs more than
tasting an ordinary one, so I would try a threshold of 0.2. She should confirm it on new wines.

At a threshold of 0.5 the model is 80.6% accurate, which is only a little better than the 78.6% you
get by calling every wine ordinary. I would try 0.2, which raises balanced accuracy from 61% to 74%.
I chose it on the test wines, so she should confirm it on a new delivery.

Accuracy hides what she cares about. Of 423 excellent wines the default setting finds a small
minority. Dropping to 0.3 catches many more for a modest loss of accuracy. A trial month with the
tasters recording hits and misses would settle it.

**Worth:** little, 80.6 vs 78.6 lazy. **Threshold:** 0.2 (accuracy 73%, balanced accuracy 74%, flags
39%). **Confirm:** split off new data, fix the threshold beforehand, and measure again.

She should not be impressed. Most of the wines are ordinary, so you can get 78.6% accuracy without a
model. I would try a threshold of 0.2, since tasting an ordinary wine only wastes a few minutes. She
should test this threshold on wines that were not in the test set.

Over 80% accurate is only about 2 percentage points better than the lazy accuracy of 78.6%. I would
try a threshold of 0.2 because it has the highest balanced accuracy and flags more of the excellent
wines. She should confirm that choice on new data that was not used to pick the threshold.

I ran out of time but I believe a lower threshold is better as she wants to find all the good wines,
and that the accuracy is mostly from the ordinary ones being so common in the data.

Think of 100 bottles. Saying "no" to all of them gets 79 right, and the model gets 81. That's the
whole gain. At 0.2 your tasters open 39 and meet most of the 21 gems. Do that for one new crate, and
count how many gems turn up in the rest.

The consultant's number is technically correct (0.806) however the baseline is 0.786 so the
improvement is small. Balanced accuracy is a better metric here and prefers 0.2. To confirm she
should collect more data and evaluate the balanced accuracy at that threshold again.
""".strip().split("\n\n")

# For each question with code, ways to answer it. The commonest idioms come close to the solution.
CODE = [
    [
        "label_accuracy = (6 + 31) / 50",
        "label_accuracy = 37 / 50",
        "label_accuracy = 0.74",
        "tp = 6\ntn = 40 - 9\nlabel_accuracy = (tp + tn) / 50",
        "wrong = 4 + 9\nlabel_accuracy = 1 - wrong / 50",
        "label_accuracy = (6 + (40 - 9)) / 50",
    ],
    [
        "return np.mean((score >= threshold) == truth)",
        "pred = score >= threshold\nreturn (pred == truth).mean()",
        "flags = (score >= threshold).astype(int)\nreturn np.mean(flags == truth)",
        "y = np.where(score >= threshold, 1, 0)\nreturn np.sum(y == truth) / len(truth)",
        "n = 0\nfor t, s in zip(truth, score):\n    if (s >= threshold) == t:\n        n += 1\n"
        "return n / len(truth)",
        "preds = score >= threshold\nreturn np.mean(preds == truth)",
    ],
    [
        f"model_accuracy = accuracy_at(excellent, probability, 0.5)\nlazy_accuracy = {lazy}"
        for lazy in [
            "1 - excellent.mean()",
            "max(excellent.mean(), 1 - excellent.mean())",
            "np.mean(excellent == 0)",
            "(len(test) - excellent.sum()) / len(test)",
            "accuracy_at(excellent, probability, 1.1)",
        ]
    ],
    [
        "by_threshold = pd.DataFrame({'share_flagged': [(probability >= t).mean() for t in "
        "thresholds], 'accuracy': [accuracy_at(excellent, probability, t) for t in thresholds]}, "
        "index=thresholds)",
        "rows = []\nfor t in thresholds:\n    rows.append({'share_flagged': np.mean("
        "probability >= t), 'accuracy': accuracy_at(excellent, probability, t)})\n"
        "by_threshold = pd.DataFrame(rows, index=thresholds)",
        "by_threshold = pd.DataFrame(index=thresholds)\nby_threshold['share_flagged'] = [np.mean("
        "probability >= t) for t in thresholds]\nby_threshold['accuracy'] = [accuracy_at(excellent,"
        " probability, t) for t in thresholds]",
        "shares = []\naccs = []\nfor th in thresholds:\n    shares.append((probability >= th).sum()"
        " / len(probability))\n    accs.append(accuracy_at(excellent, probability, th))\n"
        "by_threshold = pd.DataFrame({'share_flagged': shares, 'accuracy': accs}, "
        "index=thresholds)",
        "by_threshold = pd.DataFrame(columns=['share_flagged', 'accuracy'])\nfor t in thresholds:\n"
        "    f = probability >= t\n    by_threshold.loc[t] = [f.mean(), (f == excellent).mean()]",
    ],
    [
        "accuracy_ax.plot(thresholds, by_threshold['accuracy'])\naccuracy_ax.axhline(lazy_accuracy)"
        "\naccuracy_ax.set_xlabel('Threshold')\naccuracy_ax.set_ylabel('Accuracy')",
        "accuracy_ax.plot(by_threshold.index, by_threshold['accuracy'], marker='o')\naccuracy_ax."
        "axhline(lazy_accuracy, color='red', linestyle='--')\naccuracy_ax.set_xlabel('threshold')\n"
        "accuracy_ax.set_ylabel('accuracy')",
        "by_threshold['accuracy'].plot(ax=accuracy_ax)\naccuracy_ax.axhline(lazy_accuracy, c='k')\n"
        "accuracy_ax.set(xlabel='Threshold', ylabel='Accuracy')",
        "plt.plot(thresholds, by_threshold.accuracy, label='model')\nplt.axhline(lazy_accuracy, "
        "label='lazy')\nplt.xlabel('cut-off')\nplt.ylabel('accuracy')\nplt.legend()",
        "accuracy_ax.plot(thresholds, by_threshold['accuracy'], label='Model')\naccuracy_ax.axhline"
        "(lazy_accuracy, linestyle='--', label='Baseline')\naccuracy_ax.set(xlabel='Threshold', "
        "ylabel='Accuracy')\naccuracy_ax.legend()",
    ],
    [
        "a = np.mean(flagged[truth == 1] == 1)\nb = np.mean(flagged[truth == 0] == 0)\n"
        "return (a + b) / 2",
        "return (flagged[truth == 1].mean() + 1 - flagged[truth == 0].mean()) / 2",
        "tp = np.sum((truth == 1) & (flagged == 1))\ntn = np.sum((truth == 0) & (flagged == 0))\n"
        "return 0.5 * (tp / np.sum(truth == 1) + tn / np.sum(truth == 0))",
        "return np.mean([np.mean(flagged[truth == c] == c) for c in (0, 1)])",
        "ok = truth == flagged\nsens = ok[truth == 1].mean()\nspec = ok[truth == 0].mean()\n"
        "return (sens + spec) / 2",
    ],
    ["flaw = 'c'", "flaw = 'c'", "flaw = 'b'"],
    [
        "cellar_accuracy = 0.04 * 0.75 + 0.96 * 0.7\ncellar_balanced_accuracy = (0.75 + 0.7) / 2",
        "cellar_accuracy = (30 + 672) / 1000\ncellar_balanced_accuracy = 0.725",
        "good = 40\nrest = 960\ncellar_accuracy = (0.75 * good + 0.70 * rest) / 1000\n"
        "cellar_balanced_accuracy = (0.75 + 0.70) / 2",
        "cellar_accuracy = 0.702\ncellar_balanced_accuracy = 0.725",
        "p = 0.04\ncellar_accuracy = p * 0.75 + (1 - p) * 0.70\n"
        "cellar_balanced_accuracy = np.mean([0.75, 0.70])",
    ],
]
