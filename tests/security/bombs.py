"""Small files that would grow huge. As a program, this reads each and measures the memory."""

import io
import json
import os
import resource
import struct
import zipfile
import zlib

import django
from django.conf import settings

from recsys.pictures import as_small_webp
from seren.core.errors import Refusal
from seren.core.formats.files import MAX_BYTES, FormatError
from seren.core.formats.programmes import read_programme
from seren.core.formats.rosters import read_roster_table
from seren.core.formats.topic_trees import parse_tree

MOST_MEGABYTES = 600
# These only protect the machine, should a reader fail the test.
_LAST_RESORTS = {resource.RLIMIT_DATA: 2**31, resource.RLIMIT_CPU: 60, resource.RLIMIT_CORE: 0}
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def workbook(rows, strings=b"<sst/>", padding_megabytes=0):
    link = f'<Relationships><Relationship Id="r" Type="{_RELATIONS}/%s" Target="%s"/>'
    link += "</Relationships>"
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("_rels/.rels", link % ("officeDocument", "xl/workbook.xml"))
        archive.writestr("xl/_rels/workbook.xml.rels", link % ("worksheet", "worksheets/s.xml"))
        archive.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns:r="{_RELATIONS}"><sheets><sheet name="S" sheetId="1" r:id="r"/>'
            "</sheets></workbook>",
        )
        archive.writestr("xl/sharedStrings.xml", strings)
        with archive.open("xl/worksheets/s.xml", "w") as sheet:
            sheet.write(b"<worksheet><sheetData>" + rows)
            for _ in range(padding_megabytes):
                sheet.write(b" " * 2**20)
            sheet.write(b"</sheetData></worksheet>")
    return data.getvalue()


def nested_entities():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    return f'<!DOCTYPE schedule [<!ENTITY e0 "ha">{levels}]><schedule>&e10;</schedule>'.encode()


def filled(start, piece, end):
    return start + piece * ((MAX_BYTES - len(start + end)) // len(piece)) + end


def png_of(side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(bytes(2**20)))


_ONE, _SHARED = b"<c><v>1</v></c>", b'<c t="s"><v>0</v></c>'
BOMBS = {
    "nested entities": (read_programme, nested_entities),
    "deep XML": (read_programme, lambda: filled(b"<schedule>", b"<a>", b"")),
    "XML attributes": (
        read_programme,
        lambda: b"<a%s/>" % b"".join(b' a%x=""' % number for number in range(1_700_000)),
    ),
    "deep JSON": (read_programme, lambda: filled(b"", b"[", b"")),
    "wide JSON": (read_programme, lambda: filled(b"[", b"[],", b"[]]")),
    "wide CSV": (read_roster_table, lambda: filled(b"", b"ab,", b"\n")),
    "endless outline": (parse_tree, lambda: filled(b"", b"- a\n", b"")),
    "padded workbook": (read_roster_table, lambda: workbook(b"", padding_megabytes=201)),
    "far cell": (
        read_roster_table,
        lambda: workbook(b'<row>%s<c r="XFD1048576"><v>1</v></c></row>' % _ONE),
    ),
    "far row of unnamed cells": (
        read_roster_table,
        lambda: workbook(b'<row>%s</row><row r="1000000">%s</row>' % (_ONE * 1000, _ONE)),
    ),
    "many unnamed rows": (
        read_roster_table,
        lambda: workbook(b"<row>%s</row>" % (_ONE * 10_000) + b"<row>%s</row>" % _ONE * 10_000),
    ),
    "one long text in many cells": (
        read_roster_table,
        lambda: workbook(
            b"<row>%s</row>" % _SHARED * 50_000, b"<sst><si><t>%s</t></si></sst>" % (b"a" * 30_000)
        ),
    ),
    "promised texts": (
        read_roster_table,
        lambda: workbook(b"", b'<sst count="4000000000" uniqueCount="4000000000"></sst>'),
    ),
    "huge image": (as_small_webp, lambda: png_of(60_000)),
}


def outcome(read, make):
    """In a child, so that each bomb has a peak of its own."""
    child = os.fork()
    if child == 0:
        status = 1
        try:
            for kind, most in _LAST_RESORTS.items():
                resource.setrlimit(kind, (most, most))
            read(make())
            status = 2
        except (FormatError, Refusal):
            status = 0
        finally:
            os._exit(status)
    _child, status, usage = os.wait4(child, 0)  # The peak covers the child's own children.
    if usage.ru_maxrss > MOST_MEGABYTES * 1024:
        return f"took {usage.ru_maxrss // 1024} MB"
    return {0: "refused", 2: "read"}.get(os.waitstatus_to_exitcode(status), "crashed")


if __name__ == "__main__":
    settings.configure(USE_I18N=False)
    django.setup()
    outcomes = {name: outcome(*bomb) for name, bomb in BOMBS.items()}
    outcomes["ordinary"] = outcome(read_roster_table, lambda: workbook(b"<row>%s</row>" % _ONE))
    print(json.dumps(outcomes))
