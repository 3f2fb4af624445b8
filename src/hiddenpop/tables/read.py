"""The one path by which surveys and sheets are read."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from hiddenpop.errors import InputError, Problems, suggest
from hiddenpop.tables.delimited import read_delimited
from hiddenpop.tables.grid import EMPTY
from hiddenpop.tables.limits import MOST_BYTES, MOST_BYTES_HELD, check_bytes
from hiddenpop.tables.names import NO_HEADER
from hiddenpop.tables.r_files import read_r
from hiddenpop.tables.request import Request
from hiddenpop.tables.table import Table
from hiddenpop.tables.tidy import tidy_rows
from hiddenpop.tables.typed import read_parquet, read_statistical, read_workbook

Reader = Callable[[IO[bytes], Request], Table]

_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_NOT_TABLES = {
    rb"%PDF": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)": "a web page or XML",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"': "JSON",
    rb"\{\\rtf": "a text document",
    rb"Rar!|7z\xbc\xaf": "an archive other than zip",
    rb"\*\*COMPRESSED\*\*": "a SAS CPORT library",
    rb"SQLite format|....Standard (Jet|ACE)": "a database",
    rb"version https://git-lfs": "a Git LFS pointer",
}


def read_table(
    path: str | Path,
    *,
    columns: Sequence[str] | None = None,
    optional: Sequence[str] = (),
    sheet: str | None = None,
    first: int | None = None,
) -> Table:
    """Read a table, in a format told by the file's content and not by its name.

    Only `columns`, which must be there, and `optional` are kept; with no `columns`, all are.
    Both help to find the header below a title, and the right one of several worksheets.
    `sheet` names a worksheet, a data frame in an R file, or a file in a zip archive.
    With `first`, reading may stop once it has that many rows.
    Messages leave it to the caller to name the file.
    """
    names = list(dict.fromkeys([*(columns or ()), *optional]))
    request = Request(names, columns is None, sheet, first)
    path = Path(path)
    if not path.is_file():
        raise InputError(_absence(path))
    try:
        check_bytes(path.stat().st_size, MOST_BYTES)
        with path.open("rb") as stream:
            table = tidy_rows(_read(stream, request))
    except PermissionError:
        raise InputError(
            "The file may not be read. Close it in other programs, or check its permissions."
        ) from None
    # Any other message would list that row's cells, which may be someone's name and address.
    if names and table.header.numbers and not (table.stored or table.header.count(names)):
        raise InputError(f"None of the columns is there, such as '{names[0]}'. {NO_HEADER}")
    problems = Problems()
    for name in [*(columns or ()), *filter(table.has, optional)]:
        with problems.gather():
            table.header.position(name)
    problems.raise_any()
    if table.stored:
        return table
    kept = set(request.positions(table.header))
    return replace(table, columns={i: c for i, c in table.columns.items() if i in kept})


def _absence(path: Path) -> str:
    if path.is_dir():
        return "This is a folder. Name the file in it."
    if not path.parent.is_dir():
        return f"There is no such file, nor a folder '{path.parent.name}'. Correct the path."
    others = sorted(other.name for other in path.parent.iterdir() if other.name[0] != ".")
    hint = suggest(path.name, others) if others else "Its folder is empty."
    return f"There is no such file. {hint}"


def _read(stream: IO[bytes], request: Request, depth: int = 0) -> Table:
    start = stream.read(512)
    stream.seek(0)
    if not start:
        raise InputError(EMPTY)
    for pattern, what in _NOT_TABLES.items():
        if re.match(pattern, start):
            raise InputError(f"Whatever its name, the file is {what}. Save the table as CSV.")
    what, reader = _format(start, depth)
    try:
        return reader(stream, request)
    except (InputError, MemoryError):
        raise
    except Exception as error:
        # Each library has errors of its own for a broken file, and some raise built-in ones.
        if reader is read_delimited and not depth:
            raise
        raise InputError(
            f"The {what} is cut off, damaged or locked with a password. "
            "Copy or export it again, without a password."
        ) from error


def _format(start: bytes, depth: int) -> tuple[str, Reader]:
    formats: dict[bytes, tuple[str, Reader]] = {
        rb"\xd0\xcf\x11\xe0": ("Excel workbook", _whole(read_workbook)),
        rb"PAR1\x15": ("Parquet file", read_parquet),
        rb"RD[XAB][23]\n|[XB]\n\x00\x00\x00[\x02\x03]|A\n[23]\n\d{6}": ("R file", _whole(read_r)),
        rb"\$FL[23]": ("SPSS file", partial(read_statistical, reader="read_sav")),
        rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01": (
            "Stata file",
            partial(read_statistical, reader="read_dta"),
        ),
        rb"\x00{12}\xc2\xea\x81\x60": (
            "SAS file",
            partial(read_statistical, reader="read_sas7bdat"),
        ),
        rb"HEADER RECORD\*{7}LIB": (
            "SAS transport file",
            partial(read_statistical, reader="read_xport"),
        ),
    }
    if depth < 3:
        formats[rb"PK(\x03\x04|\x05\x06)"] = (
            "workbook or zip file",
            partial(_read_zip, depth=depth),
        )
        for pattern, opener in _COMPRESSED.items():
            formats[pattern] = ("compressed file", partial(_unpack, opener=opener, depth=depth))
    known = (found for pattern, found in formats.items() if re.match(pattern, start))
    return next(known, ("compressed file", read_delimited))


def _whole(reader: Reader) -> Reader:
    """For a format that is held in memory whole."""

    def read(stream: IO[bytes], request: Request) -> Table:
        size = 0
        while block := stream.read(2**20):
            check_bytes(size := size + len(block), MOST_BYTES_HELD)
        stream.seek(0)
        return reader(stream, request)

    return read


def _unpack(
    stream: IO[bytes], request: Request, *, opener: Callable[[IO[bytes]], Any], depth: int
) -> Table:
    with opener(stream) as inner:
        return _read(inner, request, depth + 1)


def _read_zip(stream: IO[bytes], request: Request, *, depth: int) -> Table:
    """A workbook, which is a zip archive itself, or the table that fits best in an archive."""
    archive = zipfile.ZipFile(stream)
    names = archive.namelist()
    size = sum(member.file_size for member in archive.infolist())
    if "word/document.xml" in names:
        raise InputError("Whatever its name, the file is a Word document. Save the table as CSV.")
    if "content.xml" in names or any(name.startswith("xl/workbook.") for name in names):
        check_bytes(size, MOST_BYTES_HELD)
        stream.seek(0)
        return read_workbook(io.BytesIO(stream.read()), request)
    check_bytes(size, MOST_BYTES)
    names = [
        name
        for name in names
        if not name.endswith("/") and not PurePosixPath(name).name.startswith(".")
    ]
    if len(names) > 1 or not names:
        names, request = request.named(names), replace(request, sheet=None)
    tables, problems = {}, Problems()
    for name in names:
        with problems.gather(f"'{name}' in the archive"), archive.open(name) as inner:
            tables[name] = _read(inner, request, depth + 1)
    # A read-me or a picture beside the data is no fault, unless nothing else has the columns.
    if not any(table.header.count(request.names) or not request.names for table in tables.values()):
        problems.raise_any()
    return tables[request.choose({name: table.header for name, table in tables.items()})]
