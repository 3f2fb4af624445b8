"""R's .rds and .RData files, and RDS Analyst's .rdsobj."""

from collections.abc import Iterable
from dataclasses import replace
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from hiddenpop.tables.column import Column, cell_text, clean_name, date_cells, declared_missing
from hiddenpop.tables.encoding import Decoder, decoder
from hiddenpop.tables.limits import check_rows
from hiddenpop.tables.names import Headers
from hiddenpop.tables.r_stream import NA_INTEGER, RObject, Text, Type, read_r_stream
from hiddenpop.tables.request import Request
from hiddenpop.tables.table import Table
from hiddenpop.tables.typed import table_of_columns

# The attributes of an rds.data.frame that name its columns, by layout setting.
_STORED = {
    "id": "id",
    "recruiter.id": "recruiter",
    "network.size": "degree",
    "network.size.variable": "degree",
    "time": "date",
}
_PLAIN = (Type.LOGICAL, Type.INTEGER, Type.DOUBLE, Type.TEXT)
_DAY = 86400


def read_r(stream: IO[bytes], request: Request) -> Table:
    content, declared = read_r_stream(stream.read())
    encoding = request.encoding or declared

    def decoded(texts: list[Text]) -> list[str]:
        return list(map(clean_name, map(decoder(encoding, texts), texts)))

    found = [pair for pair in _objects(content) if "data.frame" in pair[1].attribute("class")]
    frames = dict(zip(decoded([name for name, _ in found]), (f for _, f in found), strict=True))
    parts = {name: _vectors(frames[name]) for name in request.named(list(frames))}
    headers = {name: Headers(decoded([text for text, _ in part])) for name, part in parts.items()}
    name = request.choose(headers)
    header = headers[name]
    stored = {
        setting: column
        for key, setting in _STORED.items()
        for column in decoded(list(frames[name].attribute(key)[:1]))
        if column in header.names
    }
    request = replace(request, names=[*request.names, *stored.values()])
    vectors = {i: parts[name][i][1] for i in request.positions_to_read(header)}
    decode = decoder(encoding, (text for vector in vectors.values() for text in _texts(vector)))
    columns = {i: _column(vector, decode) for i, vector in vectors.items()}
    return replace(table_of_columns(header, columns), stored=stored, guessed=decode.is_doubtful)


def _objects(content: RObject) -> list[tuple[Text, RObject]]:
    """What a workspace or a list holds, or else the file's one object."""
    if content.type == Type.PAIRS:
        return content.content
    if content.type == Type.LIST and "data.frame" not in content.attribute("class"):
        return _members(content)
    return [("data", content)]


def _members(group: RObject) -> list[tuple[Text, RObject]]:
    return list(zip(group.attribute("names"), group.content or (), strict=False))


def _vectors(frame: RObject) -> list[tuple[Text, RObject]]:
    """The columns with one plain value a row: not lists or matrices."""
    return [
        (name, vector)
        for name, vector in _members(frame)
        if vector.type in _PLAIN and np.prod(vector.attribute("dim")[1:]) == 1
    ]


def _texts(vector: RObject) -> Iterable[Text]:
    if vector.type == Type.TEXT:
        yield from vector.content
    for attribute in vector.attributes.values():
        yield from _texts(attribute)


def _cells(vector: RObject, decode: Decoder) -> pa.Array:
    check_rows(len(vector.content))
    if vector.type == Type.TEXT:
        return pa.array(map(decode, vector.content), pa.string())
    numbers = np.asarray(vector.content, float if vector.type == Type.DOUBLE else np.int32)
    if "integer64" in vector.attribute("class"):
        numbers = numbers.view(np.int64)
        return pa.array(numbers, mask=numbers == np.iinfo(np.int64).min)
    if vector.type == Type.DOUBLE:
        return pa.array(numbers, from_pandas=True)
    cells = pa.array(numbers, mask=numbers == NA_INTEGER)
    return cells.cast(pa.bool_()) if vector.type == Type.LOGICAL else cells


def _column(vector: RObject, decode: Decoder) -> Column:
    def attribute(name: str) -> list[Any]:
        found = vector.attributes.get(name)
        return _cells(found, decode).to_pylist() if found and found.type in _PLAIN else []

    cells, classes = _cells(vector, decode), vector.attribute("class")
    if "factor" in classes:
        return Column.of(pa.array([None, *map(cell_text, attribute("levels"))]).take(cells))
    if "Date" in classes or "POSIXct" in classes:
        seconds = cells.to_numpy(zero_copy_only=False) * (float(_DAY) if "Date" in classes else 1.0)
        if zone := next(iter(attribute("tzone")), None):
            seconds += _ahead_of_utc(seconds, zone)
        return Column.of(date_cells(seconds, "1970-01-01", timed="Date" not in classes))
    names = vector.attributes["labels"].attribute("names") if attribute("labels") else []
    labels = dict(zip(attribute("labels"), map(decode, names), strict=False))
    is_tagged = vector.type == Type.DOUBLE and "integer64" not in classes
    if is_tagged and names and vector.attributes["labels"].type == Type.DOUBLE:
        tags = _tags(vector.attributes["labels"])
        labels |= {tag: decode(name) for tag, name in zip(tags, names, strict=True) if tag}
    column = Column.of(cells, labels)
    ranges = [[value, value] for value in attribute("na_values")] + [attribute("na_range")]
    if ranges := [*filter(None, ranges)]:
        column = column.without_answer(declared_missing(cells, ranges))
    return column.with_values(_tags(vector)) if is_tagged else column


def _tags(vector: RObject) -> np.ndarray:
    """haven keeps the letter of Stata's .a to .z in the fifth byte of an NA. Others get ""."""
    numbers = np.asarray(vector.content, float)
    letters = (numbers.view(np.uint64) >> 32 & 255) * np.isnan(numbers)
    return np.array(["", *(f".{chr(code)}" for code in range(1, 256))], object)[letters]


def _ahead_of_utc(seconds: np.ndarray, zone: str) -> np.ndarray:
    """R takes a zone that it does not know for UTC."""
    times = pd.to_datetime(np.where(np.abs(seconds) < 9e9, seconds, 0), unit="s")
    try:
        local = times.tz_localize("UTC").tz_convert(zone).tz_localize(None)
    except (KeyError, ValueError):
        local = times
    return (local - times).total_seconds().to_numpy()
