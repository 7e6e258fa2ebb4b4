"""A report in words and as a page, from its figures alone."""

from wingbeat._text.wording import count, listing
from wingbeat.lab import _charts as charts
from wingbeat.lab import _words as words
from wingbeat.lab._across import depends, seen, side_by_side
from wingbeat.lab._figures import doubt
from wingbeat.lab._page import render_page
from wingbeat.lab._repeat import bot_words, python_lines
from wingbeat.lab._stats import MIN_GAMES, Json, side
from wingbeat.lab._study import Finding, study_of


def summary(data: Json) -> str:
    bots = bot_words(data["bots"])
    who = f"{bots[0]} in every seat" if len(bots) == 1 else f"played by {listing(bots, 'and')}"
    games = count(data["games"], "game")
    if (distinct := data.get("distinct_games", data["games"])) < data["games"]:
        games += f" ({distinct:,} distinct)"
    return f"{games}, {who}, seed {data['seed']}"


def findings(data: Json) -> list[Finding]:
    """The report in short sentences. One that does not hold for other players says so first."""
    endings, seats = data["endings"], ["first_seat_edge", "last_seat_edge", "win_share_0"]
    drawn = ["no_winner", "truncated"]
    by_bot = (data.get("across") or {}).get("figures", {})
    is_drawn = any(endings[name]["games"] > data["games"] / 100 for name in drawn)
    is_drawn |= any(depends(by_bot[name]) for name in drawn if name in by_bot)
    usual = max(endings["by_rule"], key=lambda row: row["games"])
    found = [
        Finding("Winners", _winners_text(data), drawn, is_drawn),
        Finding("Seats", data["seats"]["verdict"], seats),
        Finding("Length", _length_text(data), ["length"]),
        *study_of(data["game"]).findings(data),
    ]
    for title, name in (("Skill", "ladder"), ("Habits", "habits")):
        found += [Finding(title, data[name]["verdict"])] if data.get(name) else []
    if actions := _actions(data):
        found.append(Finding("Actions", _actions_text(data, actions), list(actions), False))
    found.append(Finding("Choices", _choices_text(data["choices"]), ["choices"], False))
    if usual["games"]:
        text = f"Most often ({words.value(usual['share'])}), {words.uncapitalized(usual['label'])}."
        found.append(Finding("Endings", text, [f"ending_{usual['name']}"], False))
    return [finding._replace(text=_qualified(data, finding)) for finding in found]


def _qualified(data: Json, finding: Finding) -> str:
    across, who = data.get("across"), listing(bot_words(data["bots"]), "and")
    if not across:
        return finding.text
    rows = {name: across["figures"][name] for name in finding.figures if name in across["figures"]}
    moved = [name for name, row in rows.items() if depends(row)]
    if finding.title == "Seats" and not moved and _seats_disagree(data):
        moved = list(rows)[:1]
    if not moved:
        return finding.text
    row = rows[moved[0]]
    text = f"Depends on skill. {row['label']}: {side_by_side(across['bots'], row)}."
    cut = across["figures"]["truncated"]["by_bot"]
    if moved[0] == "length" and any(estimate["value"] for estimate in cut):
        shares = listing(map(words.value, cut), "and")
        text += f" These are lower bounds, as the turn limit cut off {shares} of the games."
    # The sentence is kept if it says more than the figures do.
    if who not in across["bots"] or finding.title == "Seats" or len(moved) > 1:
        text += f" With {who}: {words.uncapitalized(finding.text)}"
    return text


def _seats_disagree(data: Json) -> bool:
    """Whether another player shows a seat ahead or behind that the report's own does not."""
    sides = ("advantaged", "disadvantaged")
    others = data["across"]["seats"]
    return any(set(o[key]) - set(data["seats"][key]) for o in others for key in sides)


def _caveats(data: Json) -> list[str]:
    """What a reader must know before the findings."""
    across = data.get("across")
    if not across or across["games"] < MIN_GAMES:
        why = f"{count(across['games'], 'game')} each are too few" if across else "none played"
        return [f"These findings are not checked with weaker and stronger players: {why}."]
    return []


def _skill_table(data: Json) -> list[list[str]]:
    across = data["across"]
    return [["Figure", *across["bots"], ""]] + [
        [
            name,
            *(words.value(estimate, words.FORMATS[row["kind"]][0]) for estimate in row["by_bot"]),
            "depends on skill" * depends(row),
        ]
        for name, row in seen(across).items()
    ]


def lines(data: Json) -> list[str]:
    found, text = findings(data), []
    for note in [*[words.VARIED] * data.get("varied", False), *_caveats(data)]:
        text += [*words.paragraph(note), ""]
    text += words.paragraphs(finding[:2] for finding in found if finding.is_main)
    text += ["", *words.paragraphs(finding[:2] for finding in found if not finding.is_main)]
    if data.get("across"):
        text += ["", *words.table(_skill_table(data), 1)]
    return text


def page(data: Json) -> str:
    longest, found = data["length"]["longest"], findings(data)
    return render_page(
        "report.html",
        data,
        summary=summary(data),
        options=data["options"],
        findings={finding.title: finding.text for finding in found},
        main=[finding[:2] for finding in found if finding.is_main],
        caveats=_caveats(data),
        actions=_actions(data),
        doubt=doubt,
        depends=depends,
        program=python_lines(data, longest["game"]) if longest else [],
        seats_chart=_seats_chart(data["seats"]),
        endings_chart=_endings_chart(data["endings"]),
        ladder_chart=data["ladder"] and _ladder_chart(data["ladder"]),
        across=data.get("across"),
        seen=seen,
        side=side,
        extra=study_of(data["game"]).page_values(data),
    )


def _length_text(data: Json) -> str:
    length, cut = data["length"], data["endings"]["truncated"]
    if not length["games"]:
        return "Every game was cut off by the turn limit, so none has a length."
    mean = f"{words.value(length['mean'], words.number)} {length['unit']}s on average"
    if not cut["games"]:
        return f"A game lasts {mean}. Nine in ten last {length['p5']:,} to {length['p95']:,}."
    share = words.value(cut["share"])
    if "truncated" not in length:  # Reports of version 1 left those games out.
        return f"A game lasts {mean}, leaving out the {share} that were cut off."
    return f"A game lasts at least {mean}: {share} were cut off, and count as far as they went."


def _winners_text(data: Json) -> str:
    drawn, cut = (data["endings"][name] for name in ("no_winner", "truncated"))
    parts = [f"{words.value(drawn['share'])} of games end with no winner"] * bool(drawn["games"])
    parts += [f"{words.value(cut['share'])} of games are cut off"] * bool(cut["games"])
    return f"{' and '.join(parts)}." if parts else "Every game had a winner."


def _actions(data: Json) -> Json:
    figures = data.get("figures", {}).items()
    return {n: row for n, row in figures if n.startswith("action_") and row["value"] is not None}


def _actions_text(data: Json, actions: Json) -> str:
    shares = (f"{words.value(row)} {name.partition('_')[2]}" for name, row in actions.items())
    return f"{study_of(data['game']).actions} are {listing(shares, 'and')}."


def _choices_text(choices: Json) -> str:
    forced = words.percent(choices["forced"]) if choices["forced"] else "none"
    return (
        f"A decision offers {words.number(choices['mean'])} choices on average, and {forced} of "
        "them are forced."
    )


def _seats_chart(seats: Json) -> charts.Chart:
    solo, dots = len(seats["by_seat"]) == 1, []
    for row in seats["by_seat"]:
        colour = charts.colour(row["edge"] and side(row["edge"]), charts.MUTED)
        dots.append((f"Seat {row['seat']}", row["share"], colour))
    return charts.intervals(
        "Each seat's win share, with its 95% interval",
        dots,
        "win share" if solo else "win share (dashed: an even share)",
        level=None if solo else seats["even_share"],
    )


def _endings_chart(endings: Json) -> charts.Chart:
    named = [(row["label"], row, charts.BLUE) for row in endings["by_rule"]]
    named.append(("Truncated by the turn limit", endings["truncated"], charts.RUST))
    bars = [(charts.wrapped(label), row["share"], colour) for label, row, colour in named]
    return charts.intervals("How games end", bars, "share of games", bars=True)


def _ladder_chart(ladder: Json) -> charts.Chart:
    dots = [
        (f"{r['bot']}\nover {r['rival']}", r["lead"], charts.colour(r["verdict"], charts.MUTED))
        for r in ladder["rungs"]
    ]
    description = "Each bot's lead over its rival"
    return charts.intervals(description, dots, "lead, in points", level=0, kind="points")
