"""The document model, from which both the HTML and the PDF are made. All its strings are text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, groupby
from typing import Any, Literal


@dataclass(frozen=True)
class Heading:
    text: str
    level: Literal[1, 2, 3] = 1
    """Levels 1 and 2 are in the contents."""


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Notice:
    """Warnings in a box."""

    title: str
    items: Sequence[str]


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Sequence[bool]
    footnote: str = ""
    banded: bool = False
    """The first column becomes a band above the rows that share it, if others are left."""

    @classmethod
    def of(
        cls,
        caption: str,
        rows: Iterable[Mapping[str, str]],
        *,
        footnote: str = "",
        banded: bool = False,
    ) -> "Table":
        """From one mapping a row, heading to cell. A column with nothing in it is left out."""
        rows = list(rows)
        header = list(dict.fromkeys(name for row in rows for name in row))
        header = [name for name in header if any(row.get(name) for row in rows)]
        cells = [[row.get(name, "") for name in header] for row in rows]
        numeric = [any(isinstance(row.get(name), Number) for row in rows) for name in header]
        return cls(caption, header, cells, numeric, footnote, banded)

    def as_data(self) -> dict[str, Any]:
        """Its rows in `bands`, of which a plain table has one, with no name."""
        first = int(self.banded and len(self.header) > 2)
        bands = groupby(self.rows, lambda row: row[0] * first)
        return {
            "header": self.header[first:],
            "numeric": self.numeric[first:],
            "bands": [(band, [row[first:] for row in rows]) for band, rows in bands],
            "length": len(self.rows),
            "footnote": self.footnote,
        }


class Number(str):
    """A figure as it is printed. Its column is set to the right, and sorts by value."""


@dataclass(frozen=True)
class Figure:
    """A figure is drawn, by `draw(plot, **data)`, only if its data are new since the last run."""

    caption: str
    alt: str
    """What the figure shows, for a reader who cannot see it."""
    draw: Callable[..., None]
    data: Mapping[str, Any]
    """Numbers, strings, lists, arrays and data frames."""
    wide: bool = False
    """Other figures share their line with a neighbour."""
    height: float = 2.3
    """In inches."""

    @property
    def width(self) -> float:
        return 6.7 if self.wide else 3.3


Block = Heading | Paragraph | Bullets | Notice | Table | Figure


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    blocks: Sequence[Block]

    @property
    def figures(self) -> list[Figure]:
        return [block for block in self.blocks if isinstance(block, Figure)]

    def as_data(self, figure_files: Sequence[str]) -> dict[str, Any]:
        """What a template is given: numbered blocks, with figures gathered into lines."""
        blocks: list[dict[str, Any]] = []
        files = enumerate(figure_files, start=1)
        tables = count(1)
        for block in self.blocks:
            if isinstance(block, Figure):
                number, file = next(files)
                figure = {"file": file, "alt": block.alt, "wide": block.wide}
                figure |= {"width": block.width, "height": block.height}
                figure["caption"] = f"Figure {number}. {block.caption}"
                line = blocks[-1].get("figures", []) if blocks else []
                if len(line) == 1 and not (block.wide or line[0]["wide"]):
                    line.append(figure)
                else:
                    blocks.append({"kind": "figures", "figures": [figure]})
            elif isinstance(block, Table):
                if block.rows:
                    caption = f"Table {next(tables)}. {block.caption}"
                    blocks.append({"kind": "table", "caption": caption, **block.as_data()})
            elif getattr(block, "items", True):
                blocks.append({"kind": type(block).__name__.lower(), **vars(block)})
        return {"title": self.title, "subtitle": self.subtitle, "blocks": blocks}
