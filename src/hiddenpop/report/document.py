"""The document model, from which both the HTML and the PDF are made. All its strings are text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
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
    """On paper, the first column becomes a band above the rows that share it."""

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


class Number(str):
    """A figure as it is printed. Its column is set to the right, and sorts by value."""


@dataclass(frozen=True)
class Figure:
    """A figure is drawn, by `draw(axes, **data)`, only if its data are new since the last run."""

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
        tables = 0
        for block in self.blocks:
            if isinstance(block, Figure):
                number, file = next(files)
                figure = {"file": file, "alt": block.alt, "wide": block.wide}
                figure["caption"] = f"Figure {number}. {block.caption}"
                line = blocks[-1].get("figures", []) if blocks else []
                if len(line) == 1 and not (block.wide or line[0]["wide"]):
                    line.append(figure)
                else:
                    blocks.append({"kind": "figures", "figures": [figure]})
            elif getattr(block, "rows", True) and getattr(block, "items", True):
                blocks.append({"kind": type(block).__name__.lower(), **vars(block)})
                if isinstance(block, Table):
                    tables += 1
                    blocks[-1]["caption"] = f"Table {tables}. {block.caption}"
        return {"title": self.title, "subtitle": self.subtitle, "blocks": blocks}
