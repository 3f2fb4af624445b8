"""Turning figures into SVG, each only once for the same data."""

import hashlib
import io
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.backends.backend_svg import RendererSVG

from hiddenpop.report.document import Figure
from hiddenpop.report.plots.drawing import draw
from hiddenpop.report.plots.plot import Plot

# Users' names stay text, and the same figure gives the same bytes.
_STYLE: dict[Any, Any] = {
    "font.sans-serif": ["DejaVu Sans"],
    "svg.fonttype": "none",
    "svg.hashsalt": "hiddenpop",
}


def figure_key(figure: Figure) -> str:
    """The same for figures that look the same, as long as the code is the same."""
    what = [figure.draw.__module__, figure.draw.__name__, figure.wide, figure.height, figure.data]
    return hashlib.sha256(json.dumps(what, default=_plain).encode()).hexdigest()


def _plain(value: Any) -> object:
    if isinstance(value, pd.DataFrame):
        return value.to_dict("list")
    return np.asarray(value).tolist() if hasattr(value, "tolist") else str(value)


def draw_figures(figures: Sequence[Figure], drawn: Mapping[str, str]) -> list[tuple[str, str]]:
    """Each figure's key and SVG, taken from `drawn` where that has the key."""
    keys = map(figure_key, figures)
    with mpl.rc_context(_STYLE):
        return [(key, drawn.get(key) or _svg(f)) for key, f in zip(keys, figures, strict=True)]


def figure_file(number: int, figure: Figure) -> str:
    words = re.findall("[a-z0-9]+", figure.caption.lower())
    return f"figures/{number:03}-{'-'.join(words)[:60].strip('-')}.svg"


def _svg(figure: Figure) -> str:
    plot = Plot(figure.width, figure.height)
    figure.draw(plot, **figure.data)
    unsigned = dict.fromkeys(["Date", "Creator", "Type", "Format"])
    renderer = RendererSVG(
        72 * plot.width, 72 * plot.height, svg := io.StringIO(), metadata=unsigned
    )
    draw(plot, renderer)
    renderer.finalize()
    return re.sub(r"<[^>]*>", lambda tag: " ".join(tag[0].split()), svg.getvalue())
