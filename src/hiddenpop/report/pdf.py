"""The report as a PDF."""

import json
import pickle
import subprocess
import sys
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hiddenpop.report.table_layout import table_layout

TEMPLATE = Path(__file__).with_name("templates") / "pdf.typ"
# About 150 pages, measured in table cells.
CELLS_A_VOLUME, CELLS_A_FIGURE = 22_000, 20


def render_pdf(
    document: Mapping[str, Any], figures: Mapping[str, bytes], *, fonts: Sequence[Path] = ()
) -> dict[str, bytes]:
    """`report.pdf`, and further volumes if the report runs to hundreds of pages.

    Typst gets the text as JSON, so none of it is ever read as markup.
    """
    blocks = [b | table_layout(b) if b["kind"] == "table" else b for b in document["blocks"]]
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
        load += block.get("length", 0) * len(block.get("header", []))
        load += CELLS_A_FIGURE * len(block.get("figures", []))
    return volumes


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
    """The figures' font, which comes with matplotlib, though Typst's process needs neither."""
    import matplotlib as mpl

    return Path(mpl.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")


if __name__ == "__main__":
    import typst

    sources, folders = pickle.load(sys.stdin.buffer)
    # Without the system's fonts every machine makes the same pages.
    sys.stdout.buffer.write(typst.compile(sources, font_paths=folders, ignore_system_fonts=True))
