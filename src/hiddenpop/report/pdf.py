"""The report as a PDF."""

import json
import pickle
import re
import subprocess
import sys
import unicodedata
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

TEMPLATE = Path(__file__).with_name("templates") / "pdf.typ"
# At a font size of 1 pt, and for the space beside a cell's text.
LETTERS_A_LINE, PADDING = 780, 2
# About 250 pages, measured in table cells.
CELLS_A_VOLUME, CELLS_A_FIGURE = 40_000, 20


def render_pdf(
    document: Mapping[str, Any], figures: Mapping[str, bytes], *, fonts: Sequence[Path] = ()
) -> dict[str, bytes]:
    """`report.pdf`, and further volumes if the report runs to hundreds of pages.

    Typst gets the text as JSON, so none of it is ever read as markup.
    """
    blocks = [b | _table_layout(b) if b["kind"] == "table" else b for b in document["blocks"]]
    volumes = _in_volumes(blocks)
    names = ["report.pdf", *(f"report-volume-{n}.pdf" for n in range(2, len(volumes) + 1))]
    font_paths = sorted({str(font.parent) for font in (_own_font(), *fonts)})
    pdfs = {}
    for number, (name, volume) in enumerate(zip(names, volumes, strict=True), start=1):
        part = {**document, "blocks": volume, "volume": number, "volumes": len(volumes)}
        files = {"main.typ": TEMPLATE.read_bytes(), "document.json": json.dumps(part).encode()}
        files |= {
            f["file"]: figures[f["file"]] for block in volume for f in block.get("figures", [])
        }
        # Typst keeps 2 MB a page until its process ends, so each volume has a process of its own.
        command = [sys.executable, "-P", "-m", __name__]
        given = pickle.dumps((files, font_paths))
        pdfs[name] = subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout
    return pdfs


def _in_volumes(blocks: Sequence[dict[str, Any]]) -> list[list[dict[str, Any]]]:
    """A full volume ends at the next heading."""
    volumes: list[list[dict[str, Any]]] = [[]]
    load = 0
    for block in blocks:
        if load > CELLS_A_VOLUME and block["kind"] == "heading":
            volumes.append([])
            load = 0
        volumes[-1].append(block)
        load += sum(map(len, block.get("rows", []))) + CELLS_A_FIGURE * len(
            block.get("figures", [])
        )
    return volumes


def _table_layout(table: Mapping[str, Any]) -> dict[str, Any]:
    """Columns get room for their longest word, and share the rest by how much more they could use.

    Typst's own widths let one column of sentences squeeze the others until they overlap.
    """
    least, most = [], []
    for name, is_number, *cells in zip(
        table["header"], table["numeric"], *table["rows"], strict=True
    ):
        pieces = [piece for cell in cells for piece in cell.split("; " if is_number else " ")]
        bold = 1.15 * max(map(len, re.split("[ -]", name)))
        # Names may wrap, but not onto more than about three lines.
        unbroken = min(max(*map(len, pieces), max(map(len, cells)) / 2.4), 25)
        least.append(max(bold, unbroken) + PADDING)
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


if __name__ == "__main__":
    import typst

    sources, folders = pickle.load(sys.stdin.buffer)
    # Without the system's fonts every machine makes the same pages.
    sys.stdout.buffer.write(typst.compile(sources, font_paths=folders, ignore_system_fonts=True))
