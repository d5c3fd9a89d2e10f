"""Notice labels that have changed places, although students choose their own words."""

import re
from collections.abc import Iterable

_SHORTEST_ABBREVIATION = 3
_FILLERS = {"a", "in", "of", "on", "that", "the", "to", "with"}


def words_of(label: str) -> list[str]:
    """A label's words, and the initials of a long one.

    >>> words_of("False positive rate")
    ['false', 'fpr', 'positive', 'rate']
    """
    words = _split(label)
    initials = "".join(word[0] for word in words)
    return sorted({*words, initials} if len(initials) >= _SHORTEST_ABBREVIATION else set(words))


def are_swapped(labels: dict[str, str], known: dict[str, list[str]], both: bool = False) -> bool:
    """Whether labels name each other's things, going by the words that the author used for each.

    With `both`, it takes two misplaced labels.

    >>> known = {"first": ["training", "rows"], "second": ["validation", "rows"]}
    >>> are_swapped({"first": "Val MSE", "second": "Train MSE"}, known)
    True
    >>> are_swapped({"first": "Old rows", "second": "Not used for training"}, known)
    False
    """
    misplaced = []
    for thing, label in labels.items():
        named = {other for word in words_of(label) if (other := _named_by(word, known))}
        if named and thing not in named:
            misplaced.append(label)
    # One phrase may mention another thing for good reason. Two do not, and nor does a lone word.
    return len(misplaced) > 1 or (not both and any(len(words_of(m)) == 1 for m in misplaced))


def have_words_of_their_own(labels: Iterable[str], known: dict[str, list[str]]) -> bool:
    """Whether each label has a word that the author never used, which may be what names it.

    >>> known = {"first": ["mean", "probability"], "second": ["base", "rate"]}
    >>> have_words_of_their_own(["Predicted rate", "Observed probability"], known)
    True
    >>> have_words_of_their_own(["Yearly rate", "Yearly probability"], known)
    False
    """
    each = [{word for word in _split(label) if word.isalpha()} - _FILLERS for label in labels]
    familiar = [*set.intersection(*each), *(word for words in known.values() for word in words)]
    return all(any(not any(_alike(w, f) for f in familiar) for w in words) for words in each)


def are_axes_swapped(labels: list[str], known: dict[str, list[str]]) -> bool:
    """Two axes often speak of the same thing, so most of the words must be the other axis's.

    >>> known = {"x": ["false", "positive", "rate"], "y": ["true", "positive", "rate"]}
    >>> are_axes_swapped(["True positive rate (recall)", "False positive rate"], known)
    True
    >>> are_axes_swapped(["1 - true negative rate", "1 - false negative rate"], known)
    False
    """
    if not are_swapped(dict(zip("xy", labels, strict=True)), known, both=True):
        return False
    are_the_others = [
        any(_alike(word, theirs) for theirs in known[other])
        for label, other in zip(labels, "yx", strict=True)
        for word in set(_split(label)) - _FILLERS
    ]
    return 3 * sum(are_the_others) >= 2 * len(are_the_others)


def _split(label: str) -> list[str]:
    return re.findall(r"[^\W_]+", label.casefold())


def _named_by(word: str, known: dict[str, list[str]]) -> str | None:
    things = [thing for thing, words in known.items() if any(_alike(word, w) for w in words)]
    return things[0] if len(things) == 1 else None


def _alike(one: str, other: str) -> bool:
    short, long = sorted([one, other], key=len)
    return one == other or (len(short) >= _SHORTEST_ABBREVIATION and long.startswith(short))
