"""Phrases that error messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


def quote(text: str) -> str:
    """A user's text as a message shows it: short, with control characters escaped."""
    return repr(text if len(text) <= 70 else f"{text[:70]}…")


def listing(items: Iterable[str], word: str = "or") -> str:
    """The items as "a, b or c"."""
    *rest, last = items
    return f"{', '.join(rest)} {word} {last}" if rest else last


def suggestion(given: str, known: Iterable[str]) -> str:
    """The words " (did you mean 'x'?)" if one of `known` is close to `given`, else nothing."""
    given, names = given[:70].lower(), list(known)
    begun = [name for name in names if given.strip("-") and name.lower().startswith(given)]
    # Leading dashes would make any two flags look alike.
    bare = {name.lstrip("-").lower(): name for name in names}
    close = begun or [bare[name] for name in get_close_matches(given.lstrip("-"), bare, n=1)]
    return f" (did you mean {close[0]!r}?)" if close else ""
