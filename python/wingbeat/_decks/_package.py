"""Unpacking the XML of a zipped workbook, within limits."""

import io
import zipfile
from typing import NoReturn
from xml.parsers import expat

from wingbeat._decks._sheet import too_large
from wingbeat._errors import FormatError

ODS_CONTENT = "content.xml"

_MAX_UNPACKED = 16 << 20
_MAX_PARTS = 5_000
_MAX_ELEMENTS = 500_000
_OTHER_FORMATS = {
    "xl/workbook.bin": "a binary (.xlsb) workbook",
    "Index/Document.iwa": "a Numbers file",
}
# Formatting holds no value, and is where openpyxl most often trips over other programs' files.
_FORMATTING = "xl/styles.xml"


def unpack(data: bytes) -> dict[str, bytes]:
    """The XML parts that may hold a workbook's values, by name."""
    if data.count(b"PK\x01\x02") > _MAX_PARTS:  # They are counted before zipfile lists them all.
        too_large(f"{_MAX_PARTS:,} parts in a workbook")
    with zipfile.ZipFile(io.BytesIO(data)) as source:
        infos = {info.filename.replace("\\", "/"): info for info in source.infolist()}
        for name in infos.keys() & _OTHER_FORMATS:
            raise FormatError(f"it is {_OTHER_FORMATS[name]}; save it as xlsx or CSV")
        names = [name for name in infos if name.endswith((".xml", ".rels")) and name != _FORMATTING]
        wanted = {name: infos[name] for name in ([ODS_CONTENT] if ODS_CONTENT in infos else names)}
        if sum(info.file_size for info in wanted.values()) > _MAX_UNPACKED:
            too_large(f"{_MAX_UNPACKED >> 20} MiB when unpacked")
        parts = {}
        for name, info in wanted.items():
            if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("it is packed in an unknown way")
            with source.open(info) as stream:  # Given no size, it would trust the stream to end.
                parts[name] = stream.read(info.file_size)
    _check_xml(parts)
    return parts


def _check_xml(parts: dict[str, bytes]) -> None:
    allowance = iter(range(1, _MAX_ELEMENTS + 1))

    def count(*_: object) -> None:
        if not next(allowance, 0):
            too_large(f"{_MAX_ELEMENTS:,} XML elements")

    def refuse_doctype(*_: object) -> NoReturn:
        raise ValueError("it defines XML entities")  # They could swell without limit.

    for xml in parts.values():
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.StartDoctypeDeclHandler = count, refuse_doctype
        parser.Parse(xml, True)
