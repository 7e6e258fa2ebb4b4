"""Deck files: what people save reads as the clean file does, and a mistake says where it is."""

import csv
import io
import os
import re
import subprocess
import sys
import tracemalloc
import zipfile
from importlib.resources import files
from itertools import product

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wingbeat as wb

DECKS = ["geese", "terrain"]
HEADER = "goose,action,terrain,spot,bonus,copies"
LAND = "forest,lake,mountain,field,copies"
CARD = "white,fly,lake,2,graze,3"
WHITE = dict(zip(HEADER.split(","), ["white", "fly", "lake", 2, "graze", 3], strict=True))
SHEET = "xl/worksheets/sheet1.xml"


def table(deck):
    text = (files("wingbeat") / "decks" / f"{deck}.csv").read_text()
    return [line.split(",") for line in text.splitlines()]


def text(rows, delimiter=",", end="\n", **dialect):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, lineterminator=end, **dialect).writerows(rows)
    return file.getvalue()


def workbook(edit=None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([int(cell) if cell.isdecimal() else cell or None for cell in row])
    if edit:
        edit(book)
    book.save(file)
    return file.getvalue()


def small_workbook(*lines, edit=None):
    return workbook(edit, deck=[line.split(",") for line in [HEADER, *(lines or [CARD])]])


def repack(data, changes):
    """A workbook with parts replaced by bytes, or by a function of what they held."""
    with zipfile.ZipFile(io.BytesIO(data)) as source:
        parts = {name: source.read(name) for name in source.namelist()}
    for name, change in changes.items():
        new = change(parts[name]) if callable(change) else change
        assert new != parts.get(name)
        parts[name] = new
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as target:
        for name, content in parts.items():
            target.writestr(name, content)
    return file.getvalue()


def edit_sheet(old, new, data=None):
    return repack(data or small_workbook(), {SHEET: lambda xml: re.sub(old, new, xml, count=1)})


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("decks") / "mine"


@pytest.fixture(scope="module")
def read(path):
    def read(content, *args, **kwargs):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return wb.read_deck(path, *args, **kwargs)

    return read


def is_default(deck, rows):
    return wb.Flockers(**{deck: rows}) == wb.Flockers()


def each_cell(rows, change):
    return [[change(cell) for cell in row] for row in rows]


def with_notes(rows, note="café – 5 €"):
    return [["name", *rows[0], "Notes"], *(["A, b; c", *row, note] for row in rows[1:])]


def decimals(rows, zero):
    return each_cell(rows, lambda cell: cell + zero * cell.isdigit())


def full_width(cell):
    return "".join(chr(ord(letter) + 0xFEE0) for letter in cell)


FORMS = {
    "clean": text,
    "semicolons": lambda rows: text(rows, ";"),
    "tabs": lambda rows: text(rows, "\t"),
    "sep line": lambda rows: "sep=;\r\n" + text(rows, ";"),
    "quoted sep line": lambda rows: '\ufeff"SEP=:"\n' + text(rows, ":"),
    "outdated sep line": lambda rows: "sep=;,,,,\n" + text(rows),
    "all quoted": lambda rows: text(rows, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "bom": lambda rows: text(rows).encode("utf-8-sig"),
    "utf-16": lambda rows: text(with_notes(rows), "\t", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda rows: f"\ufeff{text(rows)}".encode("utf-16-be"),
    "utf-16 with no mark": lambda rows: text(rows).encode("utf-16-le"),
    "utf-32": lambda rows: text(rows).encode("utf-32"),
    "windows-1252": lambda rows: text(with_notes(each_cell(rows, "{}\xa0".format))).encode("1252"),
    "crlf": lambda rows: text(rows, end="\r\n"),
    "cr": lambda rows: text(rows, end="\r"),
    "cr cr lf": lambda rows: text(rows, end="\r\r\n"),
    "no last line end": lambda rows: text(rows).rstrip(),
    "a bad byte after a bom": lambda rows: text(with_notes(rows)).encode("utf-8-sig")[:-2],
    "dos end mark": lambda rows: text(rows) + "\x1a",
    "capitals": lambda rows: text(rows).upper(),
    "spaces": lambda rows: text(each_cell(rows, " {} \u200b".format)),
    "full width": lambda rows: text([rows[0], *each_cell(rows[1:], full_width)]),
    "column order": lambda rows: text([row[::-1] for row in rows]),
    "extra columns": lambda rows: text(with_notes(rows, 'two\n"lines", a, b, c, d')),
    "row numbers": lambda rows: text([[str(n or ""), *row] for n, row in enumerate(rows)]),
    "empty columns": lambda rows: text([["", *row, "", ""] for row in rows]),
    "title": lambda rows: 'Goose, terrain; v2\n"By me"\n\n' + text(rows, ";"),
    "empty rows": lambda rows: text(rows).replace("\n", "\n\n,,, ,\n"),
    "header again": lambda rows: text([*rows[:9], rows[0], *rows[9:]]),
    "total": lambda rows: text([*rows, ["Total", *[""] * (len(rows[0]) - 2), "80"]]),
    "2.0": lambda rows: text(decimals(rows, ".0")),
    "2,00": lambda rows: text(decimals(rows, ",00"), ";"),
    "gray": lambda rows: text(rows).replace("grey", "Gray"),
    "xlsx": lambda rows: workbook(deck=rows),
    "xlsx untidy": lambda rows: workbook(about=[["Hi"]], deck=[["Title"], [], *with_notes(rows)]),
}


@pytest.mark.parametrize("deck", DECKS)
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_default_deck(read, deck, form):
    assert is_default(deck, read(FORMS[form](table(deck))))


def test_rows_come_back_normalised(read):
    assert read(f"{HEADER}\nWhite,FLY,lake,2.0,graze,3\n") == [WHITE]
    blank = dict.fromkeys(WHITE) | {"goose": "blue", "copies": 1}
    assert read(f"{HEADER}\nblue\n") == [blank]
    assert read("id,goose,action,terrain,spot,bonus\n1,blue\n2,blue\n") == [blank, blank]


@pytest.mark.parametrize("name", ["notes", "comments", "code", "price"])
def test_an_ordinary_column_is_not_taken_for_misspelt_copies(read, name):
    assert read(f"{SHORT},{name}\nwhite,fly,lake,2,graze,low\n") == [WHITE | {"copies": 1}]


@pytest.mark.parametrize("name", ["Qty", "quantity", "COUNT"])
def test_other_names_for_copies(read, name):
    assert read(f"{SHORT},{name}\n{CARD}\n" * 2) == [WHITE, WHITE]
    assert read(f"{HEADER},{name}\n{CARD},7\n") == [WHITE]


@pytest.mark.parametrize(
    ("note", "legacy"),
    [
        ("café – 5 €", "cp1252"),
        ("слишком сильно", "cp1251"),
        ("強すぎる", "shift_jis"),
        ("너무 강함", "cp949"),
    ],
)
def test_notes_in_any_script_leave_the_cards_alone(read, note, legacy):
    encodings = [legacy, "utf-8", "utf-16-le", "utf-16-be"]
    for encoding, delimiter, cards, title in product(
        encodings, ",|", [1, 3, 40], ["", f"{note}\n"]
    ):
        card = CARD.replace(",", "\xa0,") if legacy in ("cp1252", "cp1251") else CARD
        content = (f"{title}{HEADER},n\n" + f"{card},{note}\n" * cards).replace(",", delimiter)
        assert read(content.encode(encoding)) == [WHITE] * cards, (encoding, content)


@pytest.mark.parametrize(
    "labels",
    [range(3), range(1, 4), range(2, 5), range(120, 0, -3), [1, 1], ["v2", "v2"], ["a", "b", 2]],
)
def test_row_numbers_and_labels_are_not_counts(read, labels):
    lines = "".join(f"{label},blue,fly\n" for label in labels)
    assert [row["copies"] for row in read(f"#,{SHORT}\n{lines}")] == [1] * len(labels)


@pytest.mark.parametrize(
    ("content", "copies"),
    [
        (f"{HEADER}\nWhite,,,,,0\n{CARD}\nblue,,,,,1\n", [0, 3, 1]),
        (f"{HEADER}\n{CARD}\nblue,fly\nblue,graze\nblue\n", [3, 1, 1, 1]),
        (f"{LAND}\nx,x,,,2\nx\n", [2, 1]),
        (f"{HEADER},cost\n{CARD},2\nblue,fly,,,,,5\n", [3, 1]),
        (f"{HEADER},cost\nblue,fly,,,,,5\nblue,fly,,,,,5\n", [1, 1]),
        (f"{HEADER},notes\n{CARD},4\nblue,fly,,,,,was 20\n", [3, 1]),
        (f"name,{HEADER}\nWhite\nA,{CARD}\nto do: blue; fly; lake; more\n", [3]),
        (f'{LAND},notes\nx,x,,,2\n,,,,,"fox, eagle, wind, decoy"\n', [2]),
    ],
)
def test_honest_notes_and_plain_cards_are_let_be(read, content, copies):
    assert [row["copies"] for row in read(content)] == copies


def test_a_card_named_total_is_still_a_card(read):
    assert read(f"name,{HEADER}\nTotal,{CARD}\n") == [WHITE]


SHORT = "goose,action,terrain,spot,bonus"
MISTAKES = [
    (f"T\n\n{HEADER}\n\nwhite,flyy\n", r"row 5: column 'action': .*'flyy' \(did you mean 'fly'"),
    (f"sep=,\n{HEADER}\nwhyte\n", r"row 2: column 'goose': .*'whyte' \(did you mean 'white'"),
    (f'{HEADER},n\n{CARD},"a\nb"\nwhyte\n', "row 3: column 'goose'"),
    (f"{HEADER}\r\r\n{CARD}\r\r\nwhyte\r\r\n", "row 3: column 'goose'"),
    (f"{HEADER}\nwhite,,,9,fly\n", r"row 2: column 'spot': '9' .*nearest is 7"),
    (f"{HEADER}\nwhite,,,,,1e12\n", "row 2: column 'copies': '1e12' .* 0 to 128"),
    (f'{HEADER}\nwhite,,,,,"1,000"\n', "row 2: column 'copies': '1,000'"),
    (f'{HEADER}\nwhite,,,,,"2,5"\n', "row 2: column 'copies': '2.5'"),
    (f"{HEADER}\nwhite,,,,,128\nblue,fly\n", "row 3: that makes 129 cards, and the most is 128"),
    ("forest,lake,mountain,field\n" + "x\n" * 70, "row 66: .*65 cards, and the most is 64"),
    (f"{HEADER.replace('action', 'Acton')}\n", r"row 1: .*'Acton' \(did you mean 'action'"),
    (f"{HEADER.replace('goose', 'gose')}\n", r"row 1: .*'gose' \(did you mean 'goose'"),
    (f"{SHORT},copys\n{CARD}\n", r"row 1: .*'copys' \(did you mean 'copies'"),
    (f"{SHORT},Amount\n{CARD}\n", r"row 1: .*'Amount' \(did you mean 'copies'"),
    (f"{SHORT},Qty,Count\n{CARD},3\n", "row 1: columns F and G each stand for 'copies'"),
    (f"{SHORT},Anzahl\n{CARD}\n{CARD}\n", "row 1: column 'Anzahl' seems to count cards"),
    (f"{SHORT},Anzahl\n{CARD}\n{CARD}\nTotal,,,,,106\n", "row 1: column 'Anzahl' seems to count"),
    (f"{SHORT},Number\nwhite,,,,,30\nblue,,,,,20\ngrey,,,,,10\n", "row 1: column 'Number' seems"),
    (f"{SHORT},#\n{CARD}\n{CARD}\nblue,,,,,2?\ngrey,,,,,lots\n", "row 1: column '#' seems"),
    (f"{SHORT},#\nwhite,,,,,1\nblue,,,,,1\ngrey,,,,,x4\n", "row 1: column '#' seems"),
    (f"{SHORT},#\nwhite,,,,,2\nblue\n", "row 1: column '#' seems"),
    (f"{HEADER}\nWhite,,,,,\n{CARD}\nBlue\n", "row 2: this may be a heading.* put 1 in 'copies'"),
    (f"{LAND}\nx,,,,2\nFox\nfox,x,,,2\n", "row 3: this may be a heading"),
    (f"{HEADER},notes\nblue,fly,lake,,,,20\n", "row 2: '20' is in column 'notes' and 'copies' is"),
    (f"{HEADER},art\n{CARD},done\nblue,fly,lake,,,,20\n", "row 3: '20' is in column 'art'"),
    (f"{SHORT},notes,copies\nblue,fly,lake,,,20\n", "row 2: '20' is in column 'notes'"),
    (f"name,{HEADER}\nA,{CARD}\nB;blue;fly;lake;;;20\n", "row 3: .* whole card in column A"),
    (f'name,{HEADER}\nA,{CARD}\n"{CARD}"\n', "row 3: .* whole card in column A"),
    (f"{HEADER},n\n{CARD}\n,,,,,,blue\tfly\tlake\t\t\t2\n", "row 3: .* whole card in column G"),
    (f",,{HEADER}\n,,{CARD}\nblue,fly\n", "row 3: this card is outside the deck's columns"),
    (f"{HEADER},Action\n{CARD}\n", "row 1: columns B and G are each named 'action'"),
    ("goose,action,spot,bonus\nwhite\n", "row 1: the column 'terrain' is missing"),
    ("forest,lake,field,copies\nx\n", "row 1: the column 'mountain' is missing"),
    (f"{HEADER}\nwhite,fly,lake,2,graze,,3\n", "row 2: '3' is in column G, which has no name"),
    (f"{SHORT},,notes\n{CARD}\n", "row 1: column F seems to count cards"),
    (f"{HEADER},,notes\n{CARD},3\n", "row 2: '3' is in column G, which has no name"),
    (f"{CARD}\n{HEADER}\n{CARD}\n", "row 1: this card is above the header in row 2"),
    (f"{HEADER}\n{CARD}\nforest,lake,mountain,field\n", "row 3: a second table begins"),
    (f'{HEADER},n\n{CARD},"a\n{CARD},b"\n', "row 2: a stray quote .* column G"),
    (f'n,{HEADER}\n"a,{CARD}\nb",{CARD}\n', "row 2: a stray quote .* column A"),
    (f"{HEADER},,{LAND}\n{CARD},,x,,,,2\n", "row 1: a second table .* keep one table in a file"),
    (f"{SHORT},{LAND}\nwhite,,,,,x,,,,2\n", "row 1: a second table begins"),
    (f"{HEADER}\n{CARD},,{LAND}\n", "row 2: a second table begins"),
    (f'"{HEADER}"\n"{CARD}"\n', "the header in row 1 is all in one cell; remove the quotes"),
    (f"{HEADER}\n", "no cards under the header in row 1"),
    (f"{CARD}\n", "no row is a header; the columns of geese are goose, action"),
    ("", "it is empty"),
]


@pytest.mark.parametrize(("content", "message"), MISTAKES)
def test_a_mistake_names_its_place(read, path, content, message):
    with pytest.raises(wb.OptionError, match=f"^{re.escape(str(path))}.*{message}"):
        read(content)


def test_one_deck_is_not_taken_for_the_other(read):
    with pytest.raises(wb.OptionError, match="it holds terrain, not geese"):
        read(text(table("terrain")), "geese")


@pytest.mark.parametrize("deck", DECKS)
def test_two_tables_side_by_side_are_refused(read, deck):
    data = workbook(both=[f"{HEADER},,{LAND}".split(","), f"{CARD},,x,,,,2".split(",")])
    with pytest.raises(wb.OptionError, match=r"row 1: .*keep one table in a sheet"):
        read(data, deck)


def test_bad_arguments(read):
    with pytest.raises(wb.OptionError, match="did you mean 'geese'"):
        read(HEADER, "gese")
    with pytest.raises(wb.OptionError, match="text file, so it has no sheet 'a'"):
        read(HEADER, sheet="a")
    with pytest.raises(TypeError, match="sheet must be text"):
        read(HEADER, sheet=1)
    with pytest.raises(TypeError):
        wb.read_deck(0)


def test_a_workbook_with_both_decks(read):
    data = workbook(Birds=table("geese"), Land=table("terrain"))
    assert all(is_default(deck, read(data, deck)) for deck in DECKS)
    with pytest.raises(wb.OptionError, match=r"'Birds' and 'Land' .*deck='geese'"):
        read(data)


def test_a_workbook_with_two_versions(read):
    sheets = {"Old": table("geese"), "New": [HEADER.split(","), CARD.split(",")]}
    data = workbook(**sheets)
    with pytest.raises(wb.OptionError, match="'Old' and 'New' each hold geese; choose one"):
        read(data, "geese")
    assert read(data, sheet="new") == [WHITE]
    with pytest.raises(wb.OptionError, match=r"no sheet 'Neww' \(did you mean 'New'"):
        read(data, sheet="Neww")
    hidden = workbook(lambda book: setattr(book["Old"], "sheet_state", "hidden"), **sheets)
    assert read(hidden) == [WHITE]


def test_a_mistake_in_a_workbook_names_the_sheet(read):
    with pytest.raises(wb.OptionError, match="sheet 'deck', row 4: column 'goose'"):
        read(small_workbook(CARD, "", "whyte"))


def test_formulas_give_their_saved_values(read):
    data = small_workbook("white,fly,lake,2,graze,=1+2")
    empty = rb"<v ?/>|<v></v>"
    assert read(edit_sheet(empty, b"<v>3</v>", data)) == [WHITE]
    blank_text = edit_sheet(rb'<c r="F2"', b'<c r="F2" t="str"', data)
    assert read(blank_text) == [WHITE | {"copies": 1}]
    for uncalculated in (data, edit_sheet(empty, b"<v>0</v>", data)):
        with pytest.raises(wb.OptionError, match="row 2: column 'copies' has a formula with no"):
            read(uncalculated)


def test_r_writes_na_for_an_empty_cell(read):
    assert read(f"{HEADER}\n" + ",".join(cell or "NA" for cell in CARD.split(","))) == [WHITE]


def test_a_merged_cell_counts_for_each_of_its_rows(read):
    data = small_workbook(CARD, CARD, edit=lambda book: book["deck"].merge_cells("B2:B3"))
    assert read(data) == [WHITE, WHITE]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'ref="A1:F2"', b'ref="A1:XFD1048576"'),
        (b'ref="A1:F2"', b'ref="A1"'),
        (b"</sheetData>", b'<row r="1048576"><c r="XFD1048576" s="1"/></row></sheetData>'),
        (b"</sheetData>", b'</sheetData><mergeCells><mergeCell ref="G1:XFD1048576"/></mergeCells>'),
    ],
)
def test_only_values_count_towards_a_sheets_size(read, old, new):
    assert read(edit_sheet(old, new)) == [WHITE]


def more_rows(xml):
    return edit_sheet(b"</sheetData>", xml + b"</sheetData>")


UNREADABLE = {
    "limit is 2 MiB of text": lambda: b"," * (3 << 20),
    "limit is 32 MiB of xlsx": lambda: b"PK\x03\x04" + bytes(32 << 20),
    "row 10001; the limit is 10,000 rows": lambda: HEADER + "\n" * 10_000 + CARD,
    "306 columns; the limit is 256": lambda: HEADER + ",n" * 300,
    "row 2 cannot be read": lambda: f"{HEADER}\n{'x' * 200_000}",
    "row 2 opens a quote": lambda: f'{HEADER},n\n{CARD},"a\n{CARD}\n',
    "not text or an xlsx": lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "has a password": lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "OpenDocument file has no sheets": lambda: repack(small_workbook(), {"content.xml": b"<a/>"}),
    "damaged": lambda: small_workbook()[:-40],
    "16 MiB when unpacked": lambda: more_rows(b" " * (17 << 20)),
    "row 999999999999": lambda: more_rows(b'<row r="999999999999"><c><v>1</v></c></row>'),
    "16,384 columns": lambda: more_rows(b'<row><c r="XFD3"><v>1</v></c></row>'),
    "out of order": lambda: more_rows(b'<row r="2"><c><v>1</v></c></row>'),
}


@pytest.mark.parametrize("message", UNREADABLE)
def test_what_is_no_deck_is_refused(read, path, message):
    with pytest.raises(wb.FormatError, match=f"^{re.escape(str(path))}: .*{message}"):
        read(UNREADABLE[message]())


def test_a_huge_file_is_refused_in_little_memory(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(1 << 30)
    tracemalloc.start()
    try:
        with pytest.raises(wb.FormatError, match="far too large"):
            wb.read_deck(tmp_path / "huge.csv")
        assert tracemalloc.get_traced_memory()[1] < 16 << 20
    finally:
        tracemalloc.stop()


def test_what_is_no_file_is_refused(tmp_path):
    with pytest.raises(FileNotFoundError):
        wb.read_deck(tmp_path / "absent.csv")
    with pytest.raises(IsADirectoryError, match="folder"):
        wb.read_deck(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(wb.FormatError, match="a device or a pipe"):
        wb.read_deck(tmp_path / "pipe")


def test_only_workbooks_need_the_extra(read, monkeypatch):
    data = small_workbook()
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    assert read(f"{HEADER}\n{CARD}") == [WHITE]
    with pytest.raises(ModuleNotFoundError, match=r"\.\[xlsx\]"):
        read(data)


def test_importing_the_library_leaves_the_reader_unloaded():
    code = "import sys, wingbeat; sys.exit('wingbeat._decks._file' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


fuzzing = settings(max_examples=150, deadline=None, derandomize=True, database=None)


@settings(fuzzing, max_examples=60)
@given(st.data(), st.sampled_from(DECKS))
def test_forms_combine(read, data, deck):
    def one_of(*choices):
        return data.draw(st.sampled_from(choices))

    note = data.draw(st.text("aé€ ,;\t\"'|", max_size=12))
    rows = with_notes(decimals(table(deck), one_of("", ".0", ",0")), note)
    order = data.draw(st.permutations(range(len(rows[0]))))
    case, pad = one_of(str.upper, str.title, str), one_of("", " ", "\xa0")
    rows = [[pad + case(row[index]) + pad for index in order] for row in rows]
    rows.insert(data.draw(st.integers(0, len(rows))), [])
    delimiter = one_of(",", ";", "\t")
    start = one_of("", f"sep={delimiter}\n") + one_of("", "My deck; v2, final\n")
    content = start + text(rows, delimiter, one_of("\n", "\r\n", "\r"))
    encoding = one_of("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")
    assert is_default(deck, read(content.encode(encoding)))


BOOK = small_workbook(CARD, CARD)


def damage(content, data):
    pieces = st.sampled_from([b'"', b",", b"\n", b"\r", b"9", b"0", b"x", b"<", b""])
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(content)))
        new = data.draw(pieces | st.binary(max_size=4))
        content = content[:start] + new + content[start + data.draw(st.integers(0, 6)) :]
    return content


@fuzzing
@given(st.data(), st.sampled_from(["text", "zip", "sheet"]))
def test_a_damaged_file_is_refused_or_plays_to_the_end(read, data, kind):
    if kind == "text":
        content = damage(text(table("geese")).encode(), data)
    elif kind == "zip":
        content = damage(BOOK, data)
    else:
        content = repack(BOOK, {SHEET: lambda xml: damage(xml, data) + b" "})
    try:
        rows = read(content, "geese")
    except (wb.OptionError, wb.FormatError):
        return
    rows += [WHITE] * 10 * (sum(row["copies"] for row in rows) < 28)
    assert wb.simulate(wb.Flockers(geese=rows), 5).games == 5
