"""Turning figures into SVG, each only once for the same data."""

import hashlib
import io
import json
import math
import re
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from hiddenpop.report.document import Figure

_STYLE: dict[Any, Any] = {
    "font.size": 7.5,
    "font.family": ["DejaVu Sans", "sans-serif"],
    "font.sans-serif": ["DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "axes.linewidth": 0.6,
    "axes.formatter.useoffset": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 4,
    # Users' names stay text, and the same figure gives the same bytes.
    "text.parse_math": False,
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
    return [(key, drawn.get(key) or _svg(f)) for key, f in zip(keys, figures, strict=True)]


def figure_file(number: int, figure: Figure) -> str:
    words = re.findall("[a-z0-9]+", figure.caption.lower())
    return f"figures/{number:03}-{'-'.join(words)[:60].strip('-')}.svg"


def _svg(figure: Figure) -> str:
    import matplotlib as mpl
    from matplotlib.figure import Figure as Canvas

    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        # The text stays text, so a letter that matplotlib's font lacks is the viewer's to draw.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        canvas = Canvas(figsize=(figure.width, figure.height))
        axes = canvas.add_axes((0, 0, 1, 1))
        figure.draw(axes, **figure.data)
        _fit(axes, figure.width, figure.height)
        svg = io.StringIO()
        canvas.savefig(
            svg, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Type", "Format"])
        )
    return re.sub(r"<[^>]*>\s*(?=<)|<[^>]*>", _compact, svg.getvalue())


def _compact(tag: re.Match[str]) -> str:
    """A hundredth of a point is fine enough, and the report is a third smaller for it."""
    return re.sub(r"(\.\d\d)\d+", r"\1", " ".join(tag[0].split()))


def _fit(axes: Any, width: float, height: float) -> None:
    """Leave room for the labels and the legend. Matplotlib's layout engines take twice as long."""
    labels = axes.yaxis.get_major_formatter().format_ticks(axes.get_yticks())
    left = 0.14 + max(map(_inches, labels), default=0) + (0.2 if axes.get_ylabel() else 0)
    top = 0.1
    if names := axes.get_legend_handles_labels()[1]:
        each = 0.45 + max(map(_inches, names))
        lines = math.ceil(len(names) / max(1, int(width / each)))
        if sum(0.45 + _inches(name) for name in names) < width:
            lines = 1
        axes.figure.legend(
            loc="upper center",
            ncols=math.ceil(len(names) / lines),
            frameon=False,
            borderaxespad=0,
            columnspacing=1,
            handletextpad=0.5,
        )
        top += 0.16 * lines
    left, bottom = max(left, 0.2), 0.42 if axes.get_xlabel() else 0.26
    bottom += 0.12 * max((t.get_text().count("\n") for t in axes.get_xticklabels()), default=0)
    axes.set_position(
        (left / width, bottom / height, 1 - (left + 0.2) / width, 1 - (bottom + top) / height)
    )


def _inches(label: str) -> float:
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    widths = (
        text_to_path.get_text_width_height_descent(line, FontProperties(), ismath=False)[0]
        for line in label.splitlines()
    )
    return max(widths, default=0) / 72
