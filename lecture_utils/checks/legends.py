"""Notice labels that have changed places, although students choose their own words."""

import re

_SHORTEST_ABBREVIATION = 3


def words_of(label: str) -> list[str]:
    """A label's words, and the initials of a long one.

    >>> words_of("False positive rate")
    ['false', 'fpr', 'positive', 'rate']
    """
    words = re.findall(r"[^\W_]+", label.casefold())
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


def _named_by(word: str, known: dict[str, list[str]]) -> str | None:
    things = [thing for thing, words in known.items() if any(_alike(word, w) for w in words)]
    return things[0] if len(things) == 1 else None


def _alike(one: str, other: str) -> bool:
    short, long = sorted([one, other], key=len)
    return one == other or (len(short) >= _SHORTEST_ABBREVIATION and long.startswith(short))
