"""What a sweep and a tuning say about their best setting, from their figures alone."""

from wingbeat._text.wording import count, listing
from wingbeat.lab import _words as words
from wingbeat.lab._figures import doubt
from wingbeat.lab._repeat import bot_words
from wingbeat.lab._stats import UNKNOWN, Json, are_apart
from wingbeat.lab._targets import Target, read_targets


def targets_of(data: Json) -> dict[str, Target]:
    return read_targets(data["target"], data["figures"])


def shown(data: Json) -> list[str]:
    """The targets, and the figures that every designer watches."""
    usual = [name for name in ("length", "unfairness") if name in data["figures"]]
    return list(dict.fromkeys([*data["target"], *usual]))


def format_of(data: Json, name: str) -> words.Format:
    return words.FORMATS[data["figures"][name]["kind"]][0]


def cell(data: Json, row: Json, name: str) -> str:
    """A figure with its interval. A star marks one that rests on few of the games."""
    text = words.both(row["figures"].get(name, UNKNOWN), format_of(data, name))
    return text + "*" * bool(doubt(name, row["figures"]))


def note(data: Json, row: Json) -> str:
    """Why a row has a star."""
    whys = (doubt(name, row["figures"]) for name in shown(data))
    return next((f"* {why}" for why in whys if why), "")


def _who(data: Json, row: Json) -> str:
    return listing(bot_words(row.get("bots") or data["bots"]), "and")


def findings(data: Json, best: Json, name: str) -> list[tuple[str, str]]:
    """Whether the best setting, called `name`, meets the targets, and for which players."""
    if best["miss"]["value"] is None:
        return [("Answer", "No setting gave every figure that has a target.")]
    targets, check, others = targets_of(data), data["check"], data.get("other_checks", [])
    own = check or best

    def estimate(row: Json, figure: str) -> Json:
        found: Json = row["figures"].get(figure, UNKNOWN)
        return found

    def disagrees(other: Json, figure: str) -> bool:
        """Whether another player clearly falls on the other side of the target."""
        mine, theirs, target = estimate(own, figure), estimate(other, figure), targets[figure]
        if target.is_met(mine):
            return not target.is_met(theirs, within_noise=True)
        return target.is_met(theirs) and are_apart(mine, theirs)

    missed = [figure for figure, t in targets.items() if not t.is_met(estimate(own, figure))]
    moved = [figure for figure in targets if any(disagrees(other, figure) for other in others)]
    if own.get("doubt"):
        text = f"No setting meets the targets soundly. In the closest, {name}, {own['doubt']}."
    elif missed and all(targets[f].is_met(estimate(own, f), within_noise=True) for f in missed):
        text = (
            f"No setting clearly meets the targets. The closest, {name}, is within noise of them."
        )
    elif missed:
        text = (
            f"No setting meets the targets. The closest, {name}, misses {listing(missed, 'and')}."
        )
    else:
        text = f"{name} meets the target{'s' * (len(targets) > 1)}."
    if moved and not set(missed) - set(moved):
        text = f"Depends on skill. With {_who(data, own)}: {words.uncapitalized(text)}"
    found = [("Answer", text)]
    for figure in moved:
        rows = [own, *others]
        bots, values = (_who(data, row) for row in rows), (estimate(row, figure) for row in rows)
        found.append(
            ("Skill", f"{figure} is {words.by_player(bots, values, format_of(data, figure))}.")
        )
    reach = f"in {count(check['games'], 'fresh game')}" if check else "unchecked"
    figures = (f"{f} is {cell(data, own, f)}, for {t}" for f, t in targets.items())
    return [*found, ("Figures", f"With {_who(data, own)}, {reach}: {'; '.join(figures)}.")]


def check_table(data: Json, before: Json | None = None) -> list[list[str]]:
    """The best setting's figures on fresh seeds, by player."""
    rows = [("before, ", before)] if before else []
    rows += [("", row) for row in [data["check"], *data.get("other_checks", [])] if row]
    names = shown(data)
    return [["Fresh seeds", *names, "games", ""]] + [
        [
            start + _who(data, row),
            *(cell(data, row, name) for name in names),
            words.whole(row["games"]),
            note(data, row),
        ]
        for start, row in rows
    ]
