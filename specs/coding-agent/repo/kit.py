"""Small functions for a web site."""

import re


def slug(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))


def shorten(text: str, width: int) -> str:
    if len(text) <= width:
        return text
    return text[: width - 3] + "..."


def pages(items: int, per_page: int) -> int:
    return (items + per_page - 1) // per_page


def median(numbers: list[float]) -> float:
    ordered = sorted(numbers)
    middle = len(ordered) // 2
    if len(ordered) % 2 == 1:
        return ordered[middle]
    return (ordered[middle - 1] + ordered[middle]) / 2
