"""Workbooks of each format give the same cards, and the same refusals."""

import io
import struct
import tracemalloc
import zipfile
from contextlib import suppress
from xml.sax.saxutils import escape

import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

import wingbeat as wb
from test_deck_files import CARD, DECKS, HEADER, WHITE, damage, fuzzing, is_default, table, workbook

SMALL = [HEADER.split(","), CARD.split(",")]
NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "style", "table", "text")
)


# In these three, `merge` joins B2 and B3 of the first sheet, and `hide` hides that sheet.
def xlsx(merge=False, hide=False, **sheets):
    def edit(book):
        book.worksheets[0].sheet_state = "hidden" if hide else "visible"
        if merge:
            book.worksheets[0].merge_cells("B2:B3")

    return workbook(edit, **sheets)


def xls(merge=False, hide=False, **sheets):
    book, file = xlwt.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.add_sheet(title)
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                if cell.startswith("#"):
                    sheet.row(down).set_cell_error(across, cell)
                elif cell.startswith("="):
                    sheet.write(down, across, xlwt.Formula(cell[1:]))
                else:
                    sheet.write(down, across, int(cell) if cell.isdecimal() else cell)
    book.get_sheet(0).visibility = int(hide)
    if merge:
        book.get_sheet(0).merged_ranges.append((1, 2, 1, 1))
    book.save(file)
    return file.getvalue()


def ods_cell(cell, attributes=""):
    if cell.startswith("="):
        return f'<table:table-cell table:formula="of:{cell}"/>'
    if cell.isdecimal():  # It is shown with a unit, which is not part of its value.
        attributes += f' office:value-type="float" office:value="{cell}"'
        cell += " pcs"
    note = "<office:annotation><text:p>Check this</text:p></office:annotation>"
    return (
        f"<table:table-cell {attributes}>{note}<text:p>{escape(cell)}</text:p></table:table-cell>"
    )


def ods_row(cells, repeats=1):
    padding = '<table:table-cell table:number-columns-repeated="16000"/>'
    start = f'<table:table-row table:number-rows-repeated="{repeats}">'
    return f"{start}{cells}{padding}</table:table-row>"


def ods(merge=False, hide=False, more="", **sheets):
    """`more` is XML to put after the last sheet's rows."""
    tables = []
    for title, rows in sheets.items():
        cells = [list(map(ods_cell, row)) for row in rows]
        if merge and not tables:
            cells[1][1] = ods_cell(rows[1][1], 'table:number-rows-spanned="2"')
            cells[2][1] = "<table:covered-table-cell/>"
        style = "hidden" if hide and not tables else "shown"
        lines = "".join(ods_row("".join(row)) for row in cells)
        tables.append(f'<table:table table:name="{title}" table:style-name="{style}">{lines}')
    content = f"""<office:document-content {NAMESPACES}><office:automatic-styles>
        <style:style style:name="hidden"><style:table-properties table:display="false"/>
        </style:style></office:automatic-styles><office:body><office:spreadsheet>
        {"</table:table>".join(tables)}{more}{ods_row("", 1_000_000)}</table:table>
        </office:spreadsheet></office:body></office:document-content>"""
    return pack({"content.xml": content})


def pack(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as target:
        for name, content in parts.items():
            target.writestr(name, content)
    return file.getvalue()


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as source:
        return {name: source.read(name) for name in source.namelist()}


each_format = pytest.mark.parametrize("write", [xlsx, ods, xls])


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("workbooks") / "mine"

    def read(content, *args, **kwargs):
        path.write_bytes(content)
        return wb.read_deck(path, *args, **kwargs)

    return read


@each_format
def test_both_default_decks(read, write):
    data = write(about=[["Hi"]], Birds=table("geese"), Land=[["Title"], [], *table("terrain")])
    assert all(is_default(deck, read(data, deck)) for deck in DECKS)


@each_format
def test_merged_cells_and_hidden_sheets(read, write):
    lower = CARD.replace("fly", "").split(",")
    data = write(merge=True, hide=True, old=[*SMALL, lower], new=SMALL)
    assert read(data) == [WHITE]
    assert read(data, sheet="old") == [WHITE, WHITE]


@each_format
@pytest.mark.parametrize(
    ("cell", "message"), [("=1+2", "formula with no saved value"), ("#REF!", "'#ref!'")]
)
def test_a_formula_with_no_good_value_is_not_a_blank(read, write, cell, message):
    with pytest.raises(wb.OptionError, match=f"sheet 'deck', row 3: column 'copies'.*{message}"):
        read(write(deck=[*SMALL, ["blue", "", "", "", "", cell]]))


@each_format
def test_only_a_deck_counts_against_a_tables_limits(read, write):
    long = [*[[]] * 10_050, ["won"]]
    assert read(write(log=[["game", "result"], *long], deck=SMALL)) == [WHITE]
    with pytest.raises(wb.FormatError, match="row 10053; the limit is 10,000 rows"):
        read(write(deck=SMALL + long))


def test_a_long_log_and_a_far_cell_on_other_sheets(read):
    def edit(book):
        book["far"]["XFD1048576"] = "here"

    log = [[str(game), "won"] for game in range(10_100)]
    assert read(workbook(edit, log=log, far=[["a"]], deck=SMALL)) == [WHITE]


def test_a_header_that_is_merged_over_two_rows(read):
    def edit(book):
        for cells in ("A1:A2", "B1:B2"):
            book["deck"].merge_cells(cells)

    rows = [["forest", "lake"], ["", "", "mountain", "field"], ["x", "x"]]
    assert len(read(workbook(edit, deck=rows))) == 1


def test_strict_open_xml(read):
    usual, strict = b"schemas.openxmlformats.org/%b/2006/", b"purl.oclc.org/ooxml/%b/"
    parts = parts_of(xlsx(deck=SMALL))
    for family in (b"spreadsheetml", b"officeDocument"):
        parts = {name: xml.replace(usual % family, strict % family) for name, xml in parts.items()}
    assert read(pack(parts)) == [WHITE]


def test_parts_named_with_backslashes(read):
    parts = parts_of(xlsx(deck=SMALL))
    assert read(pack({name.replace("/", "\\"): xml for name, xml in parts.items()})) == [WHITE]


@pytest.mark.parametrize("case", [str.upper, str.lower, str.title])
def test_parts_named_in_another_letter_case(read, case):
    parts = parts_of(xlsx(deck=SMALL))
    assert read(pack({case(name): xml for name, xml in parts.items()})) == [WHITE]


def test_an_escaped_carriage_return_is_a_space(read):
    assert read(xlsx(deck=[SMALL[0], [f"{cell}_x000D_" for cell in SMALL[1]]])) == [WHITE]


def test_repeated_and_grouped_rows_of_ods(read):
    rows = ods_row("".join(map(ods_cell, SMALL[1])), 3)
    data = ods(deck=SMALL, more=f"<table:table-row-group>{rows}</table:table-row-group>")
    assert read(data) == [WHITE] * 4


@pytest.mark.parametrize(
    ("text", "across", "down", "limit"),
    [
        ("x", 10**9, 1, "the limit is 256"),
        ("x", 1, 10**12, "10,000 rows"),
        ("x" * 100_000, 256, 9_000, "64,000,000 characters"),
    ],
    ids=["across", "down", "long"],
)
def test_repeats_in_ods_take_little_memory(read, text, across, down, limit):
    rows = ods_row(ods_cell(text, f'table:number-columns-repeated="{across}"'), down)
    tracemalloc.start()
    try:
        with pytest.raises(wb.FormatError, match=limit):
            read(ods(deck=SMALL, more=rows))
        if len(text) == 1:
            assert read(ods(deck=SMALL, other=[], more=rows)) == [WHITE]
        assert tracemalloc.get_traced_memory()[1] < 80 << 20
    finally:
        tracemalloc.stop()


def test_an_xls_whose_short_sectors_go_in_a_circle_is_refused(read):
    data = bytearray(xls(deck=SMALL))
    [directory] = struct.unpack_from("<i", data, 48)
    root = 512 * (directory + 1)
    struct.pack_into("<ii", data, root + 116, 0, 4096)  # Short sectors lie in the first stream.
    struct.pack_into("<iii", data, 56, 1 << 20, len(data) // 512 - 1, 1)  # Every stream is short.
    [chains] = struct.unpack_from("<i", data, 76)
    struct.pack_into("<i", data, 512 * (chains + 1) + 4 * (len(data) // 512 - 1), -2)
    with pytest.raises(wb.FormatError, match=r"damaged.*cycle"):
        read(data + bytes(512))  # In this table of chains, sector 0 follows itself.


XLS, ODS = xls(deck=SMALL), parts_of(ods(deck=SMALL))["content.xml"]


@fuzzing
@given(st.data())
def test_damage_gives_cards_or_one_of_our_errors(read, data):
    changed = bytearray(XLS)
    for place in data.draw(st.lists(st.integers(0, len(XLS) - 1), min_size=1, max_size=8)):
        changed[place] = data.draw(st.integers(0, 255))
    for content in (changed, pack({"content.xml": damage(ODS, data)})):
        with suppress(wb.OptionError, wb.FormatError):
            assert all(card.keys() == WHITE.keys() for card in read(content, "geese"))
