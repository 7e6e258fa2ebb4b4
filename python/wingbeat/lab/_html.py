"""Building a page. Any text that is not `Html` is escaped."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from pathlib import PurePath

from wingbeat._wording import printable
from wingbeat.lab._stats import Json

_VERDICTS = ("higher", "lower")  # These are coloured; any other is plain.


class Html(str):
    """Markup that is safe as it is."""

    __slots__ = ()


def _safe(text: str) -> str:
    return text if isinstance(text, Html) else escape(printable(text))


def tag(name: str, *children: str, **attributes: str) -> Html:
    """An element. `name` may end with classes, as in "p.note"."""
    name, *classes = name.split(".")
    if classes:
        attributes["class"] = " ".join(classes)
    pairs = "".join(f' {key}="{escape(printable(text))}"' for key, text in attributes.items())
    return Html(f"<{name}{pairs}>{''.join(map(_safe, children))}</{name}>")


def note(text: str) -> Html:
    return tag("p.note", text)


def code(lines: Iterable[str], **attributes: str) -> Html:
    return tag("pre", tag("code", Html("\n".join(map(_safe, lines))), **attributes))


def badge(verdict: str, text: str) -> Html:
    return tag(f"span.badge.{verdict if verdict in _VERDICTS else 'plain'}", text)


def _unbroken(pieces: Iterable[str]) -> Html:
    """Text that breaks between these pieces only, unless one is wider than the line."""
    return Html(" ".join(tag("span.whole", piece) for piece in pieces))


def _figure(text: str) -> str:
    """A figure whose interval may go on a line of its own."""
    if isinstance(text, Html) or " (" not in text:
        return text
    value, _, rest = text.partition(" (")
    return tag("span.split", _unbroken([value, f"({rest}"]))


def table(
    head: Sequence[str], rows: Iterable[Sequence[str]], sides: str, tall: bool = False
) -> Html:
    """`sides` has "<" for a column of words, and ">" for one of numbers."""

    def line(name: str, cells: Sequence[str]) -> Html:
        kinds = (f"{name}.figure" if side == ">" else name for side in sides)
        pairs = zip(kinds, cells, strict=True)
        return tag("tr", *(tag(k, _figure(c) if k == "td.figure" else c) for k, c in pairs))

    body = tag("tbody", *(line("td", row) for row in rows))
    whole = tag("table", tag("thead", line("th", head)), body)
    return tag("div.scroll.tall" if tall else "div.scroll", whole, tabindex="0")


def section(title: str, lead: str, *parts: Html) -> Html:
    anchor = title.lower().replace(" ", "-")
    return tag("section", tag("h2", title), tag("p.lead", lead) if lead else "", *parts, id=anchor)


def beside(chart: Html, *parts: Html) -> Html:
    """A chart with its figures: side by side, or one above the other on a narrow screen."""
    return tag("div.pair", chart, tag("div", *parts))


def chips(options: Json, defaults: Json) -> Html:
    """A game's options, with those that are not the defaults marked."""

    def chip(name: str, value: object) -> Html:
        changed = value != defaults[name]
        if isinstance(value, list):
            cards = sum(row["copies"] for row in value)
            value = f"{'own' if changed else 'built in'}, {cards} cards"
        elif isinstance(value, bool):
            value = "on" if value else "off"
        return tag("li.changed" if changed else "li", f"{name} ", tag("b", str(value)))

    return tag("ul.chips", *(chip(*option) for option in options.items()))


def _repeat(data: Json) -> Html:
    repeat = data["repeat"]
    parts = []
    if repeat["command"]:
        parts.append(tag("pre", tag("code", _unbroken(repeat["command"].split(" ")), id="command")))
    parts += map(note, repeat["notes"])
    for path, text in repeat["files"].items():
        address, name = f"data:text/csv;base64,{b64encode(text.encode()).decode()}", PurePath(path)
        link = tag("a", path, href=address, download=name.with_suffix(".csv").name)
        parts.append(tag("p.note", "The deck as it was played, in CSV: ", link))
    parts.append(
        note(f"Made by wingbeat {data['wingbeat']}. Another version's bots may play differently.")
    )
    return section("Repeat it", "", *parts)


def document(title: str, kind: str, data: Json, top: Iterable[Html], body: Iterable[Html]) -> str:
    style = files("wingbeat.lab").joinpath("page.css").read_text(encoding="utf-8")
    head = tag(
        "head",
        Html('<meta charset="utf-8"><link rel="icon" href="data:,">'),
        Html('<meta name="viewport" content="width=device-width, initial-scale=1">'),
        tag("title", f"{title}: {kind.lower()}"),
        tag("style", Html(style)),
    )
    header = tag("header", tag("p.kind", kind), tag("h1", title), *top)
    main = tag("main", header, *body, _repeat(data))
    return f"<!doctype html>\n{tag('html', head, tag('body', main), lang='en')}\n"
