"""Find numbers in a notebook's prose that nothing computed."""

import re

NUMBER = re.compile(r"(?<![\w.])(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(\.\d+)?(e[-+]?\d+)?(\\?%)?")
LINK_TARGET = re.compile(r"\]\([^)]*\)")
YEARS = range(1900, 2031)


def numbers(text):
    """Each number as (its text, its value, how far rounding may have moved it)."""
    for match in NUMBER.finditer(text.replace("{,}", ",")):
        whole, decimals, exponent, percent = match.groups("")
        scale = float("1" + exponent) / (100 if percent else 1)
        value = float(whole.replace(",", "") + decimals) * scale
        yield match[0], value, 0.5 * 10 ** -len(decimals[1:]) * scale


def needs_evidence(text, value):
    if text.isdigit():
        return value > 100 and value not in YEARS
    return text not in ("0%", "100%")


def unexplained(prose, evidence):
    known = [value for _, value, _ in numbers(evidence)]
    return sorted(
        {
            text
            for text, value, rounding in numbers(LINK_TARGET.sub("]", prose))
            if needs_evidence(text, value)
            and not any(abs(value - other) <= rounding * (1 + 1e-9) for other in known)
        }
    )
