"""An argument parser whose mistakes are one line, with a suggestion."""

import argparse
import os
import re
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, NoReturn

from wingbeat import OptionError
from wingbeat._native import GAMES
from wingbeat._text.wording import quote, suggestion

# Flags that mean the same in different commands, so that each can suggest the others.
_SYNONYMS = (("--out", "--html", "-o", "--output"), ("--bots", "--seats"))


class Parser(argparse.ArgumentParser):
    """Raises `OptionError`. Flags may not be cut short, or a new one could break a script."""

    def __init__(self, **settings: Any) -> None:
        self._flags: dict[str, argparse.Action] = {}
        super().__init__(**{**settings, "allow_abbrev": False})

    def add_argument(self, *names: str, group: Any = None, **settings: Any) -> argparse.Action:
        """Add an argument and record its flags. A group's arguments must also be added here."""
        add = super().add_argument if group is None else group.add_argument
        action: argparse.Action = add(*names, **settings)
        self._flags |= dict.fromkeys(action.option_strings, action)
        return action

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        # Flags are checked first, or a misspelt flag's value would be read as another argument.
        self._check_flags(args or [])
        return super().parse_known_args(args, namespace)

    def error(self, message: str) -> NoReturn:
        raise OptionError(f"{message}; see `{self.prog} --help`")

    def _check_flags(self, words: Sequence[str]) -> None:
        known, last = self._flags, ""
        for word in words:
            if word == "--":
                return
            flag = word.partition("=")[0]
            if re.fullmatch(r"--\S+|-[a-z][a-z-]*", flag):
                if flag not in known:
                    self.error(f"unknown flag {quote(flag)}{self._hint(flag)}")
                last = word
            elif word.lower() in GAMES and last in known and known[last].nargs == "+":
                self.error(f"GAME must come first: {last} takes {quote(word)} as one of its values")

    def _hint(self, flag: str) -> str:
        known = self._flags
        alike = (name for names in _SYNONYMS if flag in names for name in names if name in known)
        return suggestion(next(alike, flag), known)


def whole_number(text: str) -> int:
    """An argument's type: 1000000, which may also be written 1_000_000, 1,000,000 or 1e6."""
    plain = text.strip()
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+", plain):
        plain = plain.replace(",", "")
    if len(plain) < 70 and re.fullmatch(r"[+-]?\d+(_\d+)*|\d+(\.\d+)?[eE]\+?\d{1,2}", plain):
        number = Decimal(plain)
        if number == int(number):
            return int(number)
    raise argparse.ArgumentTypeError(f"{quote(text)} is not a whole number")


def output_file(text: str) -> Path:
    """An argument's type: a file to write. `Path` alone would make "new/" a file named "new"."""
    if text == "-":
        raise argparse.ArgumentTypeError("give a file's name; '-' is not standard output here")
    if not text or text.removesuffix(".").endswith(("/", os.sep)):
        raise argparse.ArgumentTypeError(f"{quote(text)} is a folder; give a file's name")
    return Path(text)
