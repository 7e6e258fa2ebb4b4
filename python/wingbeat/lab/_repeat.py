"""The command that repeats a run of the lab."""

from collections.abc import Mapping, Sequence
from typing import Any

from wingbeat import load_game
from wingbeat._bots.files import can_be_typed, names_file
from wingbeat._decks._path import split_sheet
from wingbeat._decks._write import deck_csv
from wingbeat._text.options import is_deck
from wingbeat._text.wording import deck_line, listing, shell_line
from wingbeat.lab._stats import Json


def value_text(value: Any) -> str:
    """An option's value as it is typed. Commas part values, so slashes join a list."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list) and value:
        return "/".join(map(str, value)) + "/" * (len(value) == 1 and isinstance(value[0], int))
    return "none" if value is None or value == [] else str(value)


class Command:
    """Collects a command's words, and the decks that it names."""

    def __init__(self, verb: str, game: str) -> None:
        self.defaults = load_game(game).options
        self.words = ["wingbeat", verb, game]
        self._bots: set[str] = set()
        self._files: dict[str, str] = {}
        self._unsaved: list[str] = []
        self._decks: list[Json] = []

    def text(self, option: str, value: Any, paths: Mapping[str, str]) -> str:
        """An option's value as it is typed. The built-in deck is typed as nothing."""
        if not is_deck(value):
            return value_text(value)
        if value == self.defaults[option] and option not in paths:
            return ""
        table = deck_csv(value)
        path = paths.get(option) or self._name(option, table)
        # One workbook may hold both decks.
        self._files[path if self._files.get(path, table) == table else f"{path} ({option})"] = table
        deck = {"deck": option, "path": path, "cards": sum(row["copies"] for row in value)}
        if deck not in self._decks:
            self._decks.append(deck)
        return path

    def _name(self, option: str, table: str) -> str:
        """A file's name for a deck that came from Python."""
        for name in self._unsaved:
            if self._files[name] == table:
                return name
        self._unsaved.append(f"{option}-{len(self._unsaved) + 1}.csv")
        return self._unsaved[-1]

    def add_options(self, options: Json, paths: Mapping[str, str]) -> None:
        for option, value in options.items():
            flag = option.replace("_", "-")
            if value == self.defaults[option] and option not in paths:
                continue
            if isinstance(value, bool):
                self.words.append(f"--{flag}" if value else f"--no-{flag}")
            else:
                text = self.text(option, value, paths)
                self.words += [f"--{flag}={text}"] if text[0] == "-" else [f"--{flag}", text]

    def add_bots(self, flag: str, bots: Sequence[str]) -> None:
        self.words += [flag, *self.named(bots)]

    def add_stage(self, name: str, stage: Json | None) -> None:
        """The flags of `across` or the ladder."""
        if stage:
            self.add_bots(f"--{name}", stage["bots"])
            self.words += [f"--{name}-games", str(stage["games"])]
        else:
            self.words.append(f"--no-{name}")

    def named(self, bots: Sequence[str]) -> Sequence[str]:
        """Note that the command names these bots."""
        self._bots.update(bots)
        return bots

    def finish(self, seed: int) -> Json:
        """The command, what else it takes to repeat the run, and each deck's file by name."""
        notes, names = [], self._bots
        functions = sorted(name for name in names if not can_be_typed(name))
        if functions:
            notes.append(
                f"No command can name a Python function such as {functions[0]}. Call "
                f"wingbeat.lab.{self.words[1]} again with the same arguments and seed={seed}."
            )
        elif self._unsaved:
            notes.append(
                f"A deck came from Python, so first save {listing(self._unsaved, 'and')}. The page "
                "and the JSON each hold a copy."
            )
        if any("seconds=" in name for name in names):
            notes.append("A bot with a budget in seconds plays differently each time.")
        return {
            "command": None if functions else shell_line(self.words),
            "notes": notes,
            "files": self._files,
            "decks": self._decks,
        }


def deck_lines(data: Json) -> list[str]:
    """The size of each deck that is not built in."""
    return [deck_line(**deck) for deck in data["repeat"].get("decks", [])]


def python_lines(report: Json, k: int) -> list[str]:
    """A program that writes the page of a report's game `k`, if `simulate` can play it."""
    if report.get("varied") or any(names_file(b) or not can_be_typed(b) for b in report["bots"]):
        return []
    defaults = load_game(report["game"]).options
    options = {name: repr(v) for name, v in report["options"].items() if v != defaults[name]}
    for deck in report["repeat"].get("decks", []):
        file, sheet = split_sheet(deck["path"])
        chosen = "" if sheet is None else f", sheet={sheet!r}"
        options[deck["deck"]] = f"wb.read_deck({file!r}, {deck['deck']!r}{chosen})"
    arguments = "".join(f", {name}={value}" for name, value in options.items())
    return [
        "import wingbeat as wb",
        f"k = {k}",
        f"game = wb.load_game({report['game']!r}{arguments})",
        f"results = wb.simulate(game, k + 1, {report['bots']!r}, seed={report['seed']})",
        "results.match(k).to_html(f'game-{k}.html')",
    ]


def bot_words(bots: Sequence[str]) -> list[str]:
    """One bot for all seats, or one a seat."""
    return list(bots[:1] if len(set(bots)) == 1 else bots)
