"""Fuzz `read_deck` with atheris: `python fuzz/read_deck.py -max_total_time=300 [CORPUS]`.

It takes libFuzzer's flags. A file must be refused with one of the library's errors, or give a deck
that plays to the end. With no corpus given, it starts from decks of its own in a temporary folder.
"""

import io
import sys
import tempfile
import zipfile
from pathlib import Path

import atheris
import openpyxl
import xlwt

with atheris.instrument_imports(include=["wingbeat"]):
    import wingbeat as wb
    import wingbeat._decks._file  # It would be imported on first use, unwatched.

GEESE = "goose,action,terrain,spot,bonus,copies\nwhite,fly,lake,2,fly/swap,20\ngrey,,,1,field,20\n"
TERRAIN = 'Title\nforest;lake;mountain;field;notes\nx;fox;;;"a\nb"\n;wind;decoy;eagle;\n'
SHEET = "xl/worksheets/sheet1.xml"


def workbook_parts() -> dict[str, bytes]:
    book, file = openpyxl.Workbook(), io.BytesIO()
    for line in GEESE.splitlines():
        book.active.append([*line.split(","), "=1+1" if "20" in line else "notes"])
    book.active.merge_cells("B2:B3")
    book.save(file)
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "theme" not in name}


PARTS = workbook_parts()


def ods() -> bytes:
    prefix = "urn:oasis:names:tc:opendocument:xmlns"
    cell = '<t:table-cell t:number-columns-repeated="1"><x:p>{}</x:p></t:table-cell>'
    row = '<t:table-row t:number-rows-repeated="1">{}</t:table-row>'
    rows = (row.format("".join(map(cell.format, line.split(",")))) for line in GEESE.splitlines())
    return (
        f'<o:document-content xmlns:o="{prefix}:office:1.0" xmlns:t="{prefix}:table:1.0" '
        f'xmlns:x="{prefix}:text:1.0"><o:body><o:spreadsheet><t:table t:name="deck">'
        f"{''.join(rows)}</t:table></o:spreadsheet></o:body></o:document-content>"
    ).encode()


def xls() -> bytes:
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("deck")
    for row, line in enumerate(GEESE.splitlines()):
        for column, cell in enumerate(line.split(",")):
            sheet.write(row, column, cell)
    book.save(file)
    return file.getvalue()


def pack(parts: dict[str, bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def check(path: Path, data: bytes) -> None:
    # Few changes to a zip file get past its checksums, so XML goes into a sound one.
    if data.startswith(b"<"):
        data = pack({"content.xml": data} if data.startswith(b"<o:") else {**PARTS, SHEET: data})
    path.write_bytes(data)
    try:
        rows = wb.read_deck(path)
    except wb.WingbeatError as error:
        if not str(error).startswith(str(path)):  # Every refusal names the file.
            raise
        return
    deck = "geese" if "goose" in rows[0] else "terrain"
    cards = sum(row["copies"] for row in rows)
    # A sound deck may still be too small for a game.
    if deck == "geese" and cards < 28:
        rows.append({"goose": "white", "action": "fly", "copies": 28})
    if deck == "terrain" and not any(row["copies"] and areas(row) > 1 for row in rows):
        return
    track = min(cards, 10) if deck == "terrain" else 10
    game = wb.load_game("flockers", track=track, **{deck: rows})
    assert wb.simulate(game, 3, threads=1).games == 3


def areas(row: dict[str, object]) -> int:
    return sum(isinstance(cell, str) for cell in row.values())


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, arguments = Path(name), list(sys.argv)
        if all(word.startswith("-") for word in arguments[1:]):
            corpus = folder / "corpus"
            corpus.mkdir()
            arguments.append(str(corpus))
            seeds = [GEESE.encode(), f"sep=;\r\n{TERRAIN}".encode("utf-16"), TERRAIN.encode()]
            for number, seed in enumerate([*seeds, PARTS[SHEET], pack(PARTS), ods(), xls()]):
                (corpus / str(number)).write_bytes(seed)
        atheris.Setup(arguments, lambda data: check(folder / "deck", data))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
