"""The report as a PDF."""

import json
import unicodedata
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import typst

TEMPLATE = Path(__file__).with_name("templates") / "pdf.typ"
# At a font size of 1 pt, and for the space beside a cell's text.
LETTERS_A_LINE, PADDING = 780, 2


def render_pdf(
    document: Mapping[str, Any], figures: Mapping[str, bytes], *, fonts: Sequence[Path] = ()
) -> bytes:
    """Typst gets the text as JSON, so none of it is ever read as markup.

    System fonts are ignored, so that every machine makes the same pages.
    """
    blocks = [b | _table_layout(b) if b["kind"] == "table" else b for b in document["blocks"]]
    text = json.dumps({**document, "blocks": blocks}).encode()
    files = {"main.typ": TEMPLATE.read_bytes(), "document.json": text}
    return typst.compile(  # type: ignore[call-overload]
        {**files, **figures},
        font_paths=sorted({str(font.parent) for font in (_own_font(), *fonts)}),
        ignore_system_fonts=True,
    )


def _table_layout(table: Mapping[str, Any]) -> dict[str, Any]:
    """Columns get room for their longest word, and share the rest by how much more they could use.

    Typst's own widths let one column of sentences squeeze the others until they overlap.
    """
    least, most = [], []
    for name, is_number, *cells in zip(
        table["header"], table["numeric"], *table["rows"], strict=True
    ):
        pieces = cells if is_number else [word for cell in cells for word in cell.split()]
        bold = 1.15 * max(map(len, name.split()))
        least.append(max(bold, min(max(map(len, pieces), default=0), 25)) + PADDING)
        most.append(max(least[-1], min(max(map(len, cells)), 120) + PADDING))
    font_size = min(7.2, LETTERS_A_LINE / sum(least))
    spare = LETTERS_A_LINE / font_size - sum(least)
    stretch = min(1, spare / max(sum(most) - sum(least), 1))
    widths = [low + stretch * (high - low) for low, high in zip(least, most, strict=True)]
    return {"font_size": font_size, "widths": widths}


def letters_without_font(text: str, fonts: Sequence[Path] = ()) -> str:
    """The letters that the PDF would draw as boxes."""
    letters = {c for c in set(text) if c > "ſ" and unicodedata.category(c)[0] not in "CZ"}
    if letters := letters - set("−–—…’“”†×≤≥"):
        from fontTools.ttLib import TTFont

        for font in (_own_font(), *fonts):
            with TTFont(font, fontNumber=0, lazy=True) as file:
                letters -= set(map(chr, file.getBestCmap()))
    return "".join(sorted(letters))


def _own_font() -> Path:
    """The figures' font, which comes with matplotlib. Importing that would take longer."""
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    return Path(matplotlib.origin).with_name("mpl-data") / "fonts" / "ttf" / "DejaVuSans.ttf"
