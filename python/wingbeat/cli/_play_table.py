"""People and bots round one terminal. All that is printed comes from one seat's view."""

import copy
import os
import random
import re
import tempfile
from argparse import ArgumentTypeError
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from wingbeat import CHANCE, Bot, IllegalActionError, Match, Policy, Search, WingbeatError
from wingbeat._text.wording import listing, printable, quote, shell_line, suggestion
from wingbeat.cli import _play_screen as screen
from wingbeat.cli._parser import output_file
from wingbeat.cli._signals import Signalled, on_ending_signals
from wingbeat.render._words import seat_names

HUMAN = "human"

_ALIASES = {"?": "help", "h": "help", "q": "quit", "exit": "quit", "moves": "board"}
_INTERRUPTED = 130
Seat = Bot | Policy | Search | None


class _Quit(Exception):
    """A person has asked to leave."""


class Table:
    """A match, and who sits where: a bot, or None for a person."""

    def __init__(
        self, match: Match, seats: Sequence[Seat], adviser: Bot, seed: int, path: Path | None
    ) -> None:
        self._match, self._seats, self._adviser, self._seed = match, seats, adviser, seed
        self._path = path
        self._saved = match.to_dict()  # Nothing is lost while the match equals this.
        self._people = [seat for seat, bot in enumerate(seats) if bot is None]
        self._private = len(self._people) > 1 and match.game._facts()["has_secrets"]
        self._names = seat_names(match.view())
        self._viewer: int | None = None  # whose view is on the screen
        self._last = self._people[0] if self._people else 0  # the last person to decide
        self._notes: dict[int, str] = {}  # by seat, to show at its next decision
        self._warned = False  # whether the mover has accepted a warning in this turn
        self._leaving = False

    def play(self) -> int:
        """Play until the people leave, and give the exit status."""
        screen.accept_any_bytes()
        with on_ending_signals(self._stop):
            return self._play_and_leave()

    def _stop(self, number: int, _frame: object) -> None:
        """A closing terminal may signal twice, or after its input ends. The autosave goes on."""
        if not self._leaving:
            self._leaving = True
            raise Signalled(number)

    def _play_and_leave(self) -> int:
        try:
            try:
                self._welcome()
                while True:
                    self._step()
            finally:
                self._leaving = True
        except _Quit:
            self._leave(autosave=False)
        except EOFError:
            self._leave(autosave=True)
        except KeyboardInterrupt:
            self._leave(autosave=True)
            return _INTERRUPTED
        except Signalled as signalled:
            self._leave(autosave=True)
            return signalled.status
        except OSError:  # The terminal has gone, but the game need not.
            self._autosave()
            raise
        return 0

    def _welcome(self) -> None:
        players = zip(self._names, self._match.players or self._specs(), strict=True)
        screen.say(printable(", ".join(map(": ".join, players))))
        if self._people:
            screen.show_goal(self._match.game.name)
            print("Type a move or its number, or help, hint, undo, save or quit.")

    def _specs(self) -> list[str]:
        return [HUMAN if bot is None else str(bot.spec) for bot in self._seats]

    def _rng(self) -> random.Random:
        """The same at the same point of a game, whatever hints and undos came before."""
        return random.Random(f"{self._seed} {len(self._match.events())}")

    def _step(self) -> None:
        state = self._match.state
        mover = state.current_player()
        if state.is_terminal():
            self._finish()
        elif mover == CHANCE:  # The save had no dice of its own.
            outcomes, weights = zip(*state.chance_outcomes(), strict=True)
            self._match.play(self._rng().choices(outcomes, weights)[0])
        elif (bot := self._seats[mover]) is not None:
            self._match.play(bot.step(state, self._rng().getrandbits(64)), mover)
        else:
            self._decide(mover)

    def _decide(self, seat: int) -> None:
        if self._private and self._viewer != seat:
            self._hand_over(seat)
        self._last, legal = seat, self._match.view(seat)["legal"]
        numbered = {str(number): text for number, text in enumerate(legal, 1)}
        self._show(seat)
        while True:
            line = screen.ask(f"{self._names[seat]}> ")
            command, argument = _command(line)
            if command == "undo":
                if self._undo(seat):
                    return
            elif command == "hint":
                self._hint(seat)
            elif command == "board":
                self._show(seat)
            elif self._run_command(command, argument) or not line:
                continue
            elif line.isdecimal() and line not in numbered:
                print(f"There is no move {quote(line)}; the list runs from 1 to {len(legal)}.")
            elif self._try_move(numbered.get(line, line), seat):
                break
        if self._match.state.current_player() != seat:
            self._warned = False
            self._hide()

    def _try_move(self, text: str, seat: int) -> bool:
        try:
            if not self._is_meant(self._match.state.string_to_action(text), seat):
                return False
            self._match.play(text, seat)
        except IllegalActionError as error:
            screen.say(str(error))
            if len(text) > 2 and " " not in text and (hint := suggestion(text, screen.COMMANDS)):
                print(f"Type help for the commands{hint}.")
            return False
        return True

    def _is_meant(self, action: int, seat: int) -> bool:
        """Ask once before a move that puts a person out of the game. A script is not asked."""
        [move] = [move for move in self._match.moves(seat) if move["id"] == action]
        if "warning" not in move or self._warned or not screen.is_interactive():
            return True
        screen.say(move["warning"])
        self._warned = screen.confirm("Go ahead?")
        return self._warned

    def _run_command(self, command: str, argument: str) -> bool:
        """Carry out a command that shows no secret, if this is one."""
        if command == "help":
            screen.show_help(self._match.game.name)
        elif command == "save":
            self._save(argument)
        elif command in ("resume", "load"):
            print("To go on with a saved game, quit and run: wingbeat play --resume FILE")
        elif command == "quit":
            if not (
                self._has_unsaved_progress() and screen.confirm("Save the game first?")
            ) or self._save(""):
                raise _Quit
        else:
            return False
        return True

    def _hide(self) -> None:
        if self._private and self._viewer is not None:
            screen.clear()
        self._viewer = None

    def _hand_over(self, seat: int) -> None:
        self._hide()
        prompt = f"{self._names[seat]} is next. Press Enter when nobody else can see. "
        while line := screen.ask(prompt):
            self._run_command(*_command(line))

    def _show(self, seat: int) -> None:
        self._viewer = seat
        print(f"\n{self._match.state.render(seat)}\n")
        if note := self._notes.pop(seat, ""):
            print(note)
        self._show_news(seat, [seat])
        screen.show_moves(self._match.view(seat)["legal"])

    def _show_news(self, viewer: int | None, seats: Sequence[int]) -> None:
        """The steps that any of these seats has not seen, as the viewer may know them."""
        since = min((self._last_move(seat) for seat in seats), default=-1)
        events = self._match.events(viewer, max(since, 0), effects=True)
        screen.show_events("So far:" if since < 0 else "Since your last move:", events)

    def _last_move(self, seat: int) -> int:
        events = self._match.events()
        return max((event["index"] for event in events if event["player"] == seat), default=-1)

    def _finish(self) -> None:
        self._hide()
        viewer = self._people[0] if len(self._people) == 1 else None
        print()
        self._show_news(viewer, self._people)
        print(self._match.state.render(viewer))
        if not self._people:
            raise _Quit
        offers = {"again": 0} | {
            word: shift
            for word, shift in (("harder", 1), ("easier", -1))
            if self._shifted(shift) != self._specs()
        }
        words = listing([*offers, "review", "undo", "save"])
        while line := screen.ask(f"\nPress Enter to leave, or type {words}. "):
            command, argument = _command(line)
            if command == "undo" and self._undo(self._last):
                return
            if command in offers:
                return self._play_again(offers[command])
            if command == "review":
                events = self._match.events(viewer, effects=True)
                screen.show_review(self._match.review(seat=viewer), events, self._names)
            self._run_command(command, argument)
        raise _Quit

    def _shifted(self, shift: int) -> list[str]:
        """The seats' specs, with each `expert` so many levels higher if there is such a level."""

        def moved(level: re.Match[str]) -> str:
            return str(min(max(int(level[0]) + shift, 1), 10))

        return [re.sub(r"(?<=^expert:level=)\d+$", moved, spec) for spec in self._specs()]

    def _play_again(self, shift: int) -> None:
        players, seats = self._match.players or self._specs(), list(self._seats)
        for seat, (old, new) in enumerate(zip(self._specs(), self._shifted(shift), strict=True)):
            if new != old:
                players[seat], seats[seat] = new, Bot(new)
        self._seats, self._seed, self._path = seats, self._rng().getrandbits(64), None
        self._match = Match(self._match.game, self._seed, players=players)
        print()
        self._welcome()

    def _hint(self, seat: int) -> None:
        state, seed = self._match.state, self._rng().getrandbits(64)
        choice = state.action_to_string(self._adviser.step(state, seed))
        caveat = self._match.note_hint(choice, seat)
        screen.show_hint(choice, caveat, self._adviser.analyze(state, seed))

    def _undo(self, seat: int) -> bool:
        target, earlier = self._last_move(seat), copy.copy(self._match)
        if target < 0:
            print("You have no move to take back.")
            return False
        while len(earlier.events()) > target or seat not in earlier.waiting():
            try:
                earlier.undo()
            except IllegalActionError:
                print("Your last move was part of the saved position, and cannot be taken back.")
                return False
        self._match, self._warned = earlier, False
        for person in self._people:
            who = "You" if person == seat else self._names[seat]
            self._notes[person] = f"{who} took back a move, and all that followed it."
        return True

    def _has_unsaved_progress(self) -> bool:
        """Whether leaving now would lose an unfinished game that a person has moved in."""
        begun = self._path is not None or any(self._last_move(seat) >= 0 for seat in self._people)
        return begun and not self._match.state.is_terminal() and self._is_unsaved()

    def _is_unsaved(self) -> bool:
        return self._path is None or self._match.to_dict() != self._saved

    def _save(self, name: str) -> bool:
        try:
            path = output_file(name).expanduser() if name else self._path or self._free_path(Path())
            replaces = path != self._path and path.is_file()
            if replaces and not screen.confirm(f"Replace {quote(str(path))}?"):
                return False
            self._write(path)
        except (ArgumentTypeError, OSError, RuntimeError, ValueError, WingbeatError) as error:
            cause = getattr(error, "strerror", None) or error
            screen.say(f"Not saved: {cause}. Try another place, with: save FILE")
            return False
        print(f"Saved in {path}")
        return True

    def _write(self, path: Path) -> None:
        self._match.save(path)
        self._path, self._saved = path, self._match.to_dict()

    def _free_path(self, folder: Path) -> Path:
        paths = (folder / f"wingbeat-{self._match.game.name}-{n}.json" for n in count(1))
        return next(path for path in paths if not os.path.lexists(path))

    def _autosave(self) -> str:
        """Keep a game at risk in a new file, so that no save is replaced unasked."""
        if not self._has_unsaved_progress():
            return ""
        try:
            try:
                self._write(self._free_path(Path()))
            except OSError:
                self._write(self._free_path(Path(tempfile.mkdtemp(prefix="wingbeat-"))))
        except (OSError, WingbeatError) as error:
            return f"The game could not be saved: {error}"
        return f"Saved in {self._path}"

    def _leave(self, *, autosave: bool) -> None:
        outcome = self._autosave() if autosave else ""
        self._hide()
        if autosave:
            print(f"\n{outcome}".rstrip())
        if not self._is_unsaved():
            file = str(self._path)
            file = f"./{file}" if file.startswith("-") else file
            if self._match.state.is_terminal():
                print(f"To see it again: {shell_line(['wingbeat', 'replay', file])}")
            else:
                words = ["wingbeat", "play", "--resume", file, "--seats", *self._specs()]
                print(f"To go on: {shell_line(words)}")


def _command(line: str) -> tuple[str, str]:
    """A line's first word as a command's name, and the rest without any quotes round it."""
    word, _, rest = line.replace("\t", " ").partition(" ")
    rest = rest.strip()
    if len(rest) > 1 and rest[0] == rest[-1] and rest[0] in "'\"":
        rest = rest[1:-1]
    return _ALIASES.get(word.lower(), word.lower()), rest
