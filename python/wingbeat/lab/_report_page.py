"""A report in words and as a page, from its figures alone."""

from wingbeat import load_game
from wingbeat._wording import count, game_title, listing
from wingbeat.lab import _charts as charts
from wingbeat.lab import _words as words
from wingbeat.lab._html import Html, badge, beside, chips, code, document, note, section, table, tag
from wingbeat.lab._repeat import bot_words, python_lines
from wingbeat.lab._stats import Json, side
from wingbeat.lab._subject import subject_of


def summary(data: Json) -> str:
    bots = bot_words(data["bots"])
    who = f"{bots[0]} in every seat" if len(bots) == 1 else f"played by {listing(bots, 'and')}"
    return f"{count(data['games'], 'game')}, {who}, seed {data['seed']}"


def findings(data: Json) -> list[tuple[str, str]]:
    """The report in a few sentences, each with a heading."""
    found = [
        ("Seats", data["seats"]["verdict"]),
        ("Length", _length_text(data["length"])),
        ("Choices", _choices_text(data["choices"])),
        ("Endings", _endings_text(data["endings"])),
    ]
    if data["ladder"]:
        found.append(("Skill", data["ladder"]["verdict"]))
    return found + subject_of(data["game"]).findings(data)


def page(data: Json) -> str:
    subject = subject_of(data["game"])
    pairs = (
        tag(name, text)
        for pair in findings(data)
        for name, text in zip(("dt", "dd"), pair, strict=True)
    )
    caveat = note(
        "Every figure describes these bots, and people may play differently. Brackets hold 95% "
        "intervals. Points are percentage points. Seats and games are numbered from 0."
    )
    body = [
        section("In short", "", tag("dl", *pairs), caveat),
        _seats(data),
        _length(data),
        _choices(data["choices"]),
        _endings(data["endings"]),
        *([_ladder(data)] if data["ladder"] else []),
        *subject.sections(data),
    ]
    top = [tag("p", summary(data)), chips(data["options"], load_game(data["game"]).options)]
    return document(game_title(data["game"]), "Balance report", data, top, body)


def _length_text(length: Json) -> str:
    if not length["games"]:
        return "Every game was truncated, so none has a length."
    shortest, longest = length["shortest"], length["longest"]
    return (
        f"A game lasts {words.value(length['mean'], words.number)} {length['unit']}s on average, "
        f"and nine in ten last {length['p5']:,} to {length['p95']:,}. The shortest is game "
        f"{shortest['game']} ({shortest['length']:,}), and the longest is game {longest['game']} "
        f"({longest['length']:,})."
    )


def _choices_text(choices: Json) -> str:
    forced = words.percent(choices["forced"]) if choices["forced"] else "none"
    return (
        f"A decision offers {words.number(choices['mean'])} choices on average, and {forced} of "
        "them are forced."
    )


def _endings_text(endings: Json) -> str:
    truncated, usual = endings["truncated"], max(endings["by_rule"], key=lambda row: row["games"])
    cut = f"The turn limit cut off {count(truncated['games'], 'game')}"
    cut = f"{cut} ({words.value(truncated['share'])})." if truncated["games"] else ""
    if not usual["games"]:
        return cut
    return (
        f"Most often ({words.value(usual['share'])}), {usual['label'][0].lower()}"
        f"{usual['label'][1:]}. {cut or 'No game was truncated.'}"
    )


def _seats(data: Json) -> Html:
    seats = data["seats"]
    solo = len(seats["by_seat"]) == 1
    dots, rows = [], []
    for row in seats["by_seat"]:
        name, share, edge = f"Seat {row['seat']}", row["share"], row["edge"]
        dots.append((name, share, charts.BY_VERDICT.get(edge and side(edge), charts.MUTED)))
        shown = badge(side(edge), words.both(edge, words.points)) if edge else words.NOTHING
        rows.append((name, words.both(share), shown))
    chart = charts.intervals(
        "Each seat's win share, with its 95% interval",
        dots,
        "win share" if solo else "win share (dashed: an even share)",
        level=None if solo else seats["even_share"],
    )
    method = note(
        "A shared win is split. The edge is a seat's win share less an even share of the games "
        "that had a winner. Its interval is widened for the number of seats, so a fair game is "
        "called unfair in at most one report in twenty."
    )
    figures = table(("", "Win share", "Edge, in points"), rows, "<>>")
    return section("Seats", seats["verdict"], beside(chart, figures, method))


def _length(data: Json) -> Html:
    length = data["length"]
    if not length["games"]:
        return section("Length", _length_text(length))
    units = f"{length['unit']}s"
    chart = charts.histogram("Games by length", length["histogram"], units, "games")
    rows = [
        ("Mean", words.both(length["mean"], words.number)),
        ("Median", f"{length['median']:,}"),
        ("Nine games in ten", f"{length['p5']:,} to {length['p95']:,}"),
        *(
            (f"{name.capitalize()}: game {length[name]['game']}", f"{length[name]['length']:,}")
            for name in ("shortest", "longest")
        ),
    ]
    figures = table(("", units.capitalize()), rows, "<>")
    method = note("Truncated games are left out.")
    return section("Length", "", beside(chart, figures, method), *_watch(data))


def _watch(data: Json) -> list[Html]:
    lines = python_lines(data, data["length"]["longest"]["game"])
    if not lines:
        return [note("To watch game k, call .match(k).to_html(path) on what report() gave.")]
    text = "To watch the longest game, run this in Python. For another game, change k."
    return [note(text), code(lines, id="watch")]


def _choices(choices: Json) -> Html:
    if not choices["decisions"]:
        return section("Choices", "No seat made a decision.")
    chart = charts.histogram(
        "Decisions by number of choices", choices["histogram"], "legal actions", "decisions"
    )
    rows = [
        ("Choices at a decision, on average", words.number(choices["mean"])),
        ("Most choices at a decision", str(choices["histogram"][-1][0])),
        ("Forced decisions, with one choice", words.percent(choices["forced"])),
        ("Decisions in a game, on average", words.number(choices["decisions_per_game"])),
    ]
    method = note("Every decision of every seat counts, those of the setup too.")
    return section("Choices", "", beside(chart, table(("", ""), rows, "<>"), method))


def _endings(endings: Json) -> Html:
    named = [(row["label"], row, charts.BLUE) for row in endings["by_rule"]]
    named.append(("Truncated by the turn limit", endings["truncated"], charts.RUST))
    bars = [(charts.wrapped(label), row["share"], colour) for label, row, colour in named]
    chart = charts.intervals("How games end", bars, "share of games", bars=True)
    rows = [(label, f"{row['games']:,}", words.both(row["share"])) for label, row, _ in named]
    text = (
        f"The rules left {count(endings['no_winner']['games'], 'game')} without a winner, "
        f"and {endings['shared_win']['games']:,} with a shared win."
    )
    if (first := endings["truncated"]["first_game"]) is not None:
        text += f" The first truncated game is game {first}."
    figures = table(("", "Games", "Share"), rows, "<>>")
    return section("Endings", "", beside(chart, figures, note(text)))


def _ladder(data: Json) -> Html:
    ladder, players = data["ladder"], len(data["bots"])
    verdicts = {"higher": "stronger", "lower": "weaker", "noise": "within noise"}
    dots, rows = [], []
    for rung in ladder["rungs"]:
        colour = charts.BY_VERDICT.get(rung["verdict"], charts.MUTED)
        dots.append((f"{rung['bot']}\nover {rung['rival']}", rung["lead"], colour))
        shares = (words.both(rung["share"]), words.value(rung["rival_share"]))
        lead = words.both(rung["lead"], words.points)
        verdict = badge(rung["verdict"], verdicts[rung["verdict"]])
        rows.append((rung["bot"], rung["rival"], *shares, lead, f"{rung['truncated']:,}", verdict))
    chart = charts.intervals(
        "Each bot's lead over its rival", dots, "lead, in points", level=0, kind="points"
    )
    how = "plays the same seeds as its rival"
    if players > 1:
        how = "takes every seat in turn, on the same seeds, with its rival in the others"
    method = note(
        f"Each bot {how}: {count(ladder['games'], 'game')} a pairing. Its lead is its win "
        "share less that of one rival. In a game of pure luck every lead would be 0, and the more "
        "steps that are clearly up, the more there is to learn. The leads' intervals allow for "
        "the number of pairings."
    )
    head = ("Bot", "Rival", "Bot wins", "A rival wins", "Lead, in points", "Truncated", "")
    return section(
        "Skill against luck", ladder["verdict"], beside(chart, method), table(head, rows, "<<>>>>>")
    )
