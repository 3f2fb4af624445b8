"""R's .rds and .RData files, and RDS Analyst's .rdsobj."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from hiddenpop.tables.column import Column, clean_name
from hiddenpop.tables.names import Headers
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


@dataclass(frozen=True)
class _Attributed:
    """An R object with the attributes that a conversion to pandas would drop."""

    content: Any
    attributes: Mapping[str, Any]


def read_r(stream: IO[bytes], request: Request) -> Table:
    import rdata

    kept = ["data.frame", "Date", "POSIXct", "haven_labelled", "integer64"]
    constructors: dict[Any, Any] = {
        **rdata.conversion.DEFAULT_CLASS_MAP,
        **dict.fromkeys(kept, _Attributed),
    }
    with warnings.catch_warnings(action="ignore"):  # of each class that is left as it is
        content = rdata.conversion.convert(
            rdata.parser.parse_data(stream.read()), constructors, default_encoding="utf-8"
        )
    objects = content if isinstance(content, dict) else {"data": content}
    frames = {
        str(name): value
        for name, value in objects.items()
        if isinstance(value, _Attributed) and isinstance(value.content, dict)
    }
    headers = {
        name: Headers([clean_name(column) for column in frames[name].content])
        for name in request.named(list(frames))
    }
    name = request.choose(headers)
    frame, header = frames[name], headers[name]
    stored = {
        setting: str(frame.attributes[key][0])
        for key, setting in _STORED.items()
        if key in frame.attributes and str(frame.attributes[key][0]) in header.names
    }
    request = replace(request, names=[*request.names, *stored.values()])
    vectors = list(frame.content.values())
    columns = {
        i: _column(vectors[i])
        for i in request.positions_to_read(header)
        if not isinstance(vectors[i], list | dict) and getattr(vectors[i], "ndim", 1) == 1
    }
    return replace(table_of_columns(header, columns), stored=stored)


def _column(vector: Any) -> Column:
    attributes = vector.attributes if isinstance(vector, _Attributed) else {}
    content = vector.content if isinstance(vector, _Attributed) else vector
    classes = list(attributes.get("class", []))
    if "integer64" in classes:
        content = np.ma.masked_equal(np.asarray(content).view(np.int64), np.iinfo(np.int64).min)
    cells = pd.Series(pa.array(content, from_pandas=True), dtype=None)
    if "Date" in classes:
        cells = pd.to_datetime(cells, unit="D").dt.date
    elif "POSIXct" in classes:
        zone = attributes.get("tzone", [""])[0] or "UTC"
        cells = pd.to_datetime(cells, unit="s", utc=True).dt.tz_convert(zone).dt.tz_localize(None)
    if "na_values" in attributes:
        cells = cells.mask(cells.isin(list(attributes["na_values"])))
    if "na_range" in attributes:
        cells = cells.mask(cells.between(*attributes["na_range"]))
    named = {}
    if hasattr(labels := attributes.get("labels", ()), "coords"):  # a vector with names
        named = dict(zip(labels.values.tolist(), labels[labels.dims[0]].values, strict=True))
    return Column.of(pa.array(cells, from_pandas=True), named)
