"""What the figures share. Series differ in shape or dash as well as colour, to read in grey."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

# Importing matplotlib's own type would cost a third of a second when no figure is redrawn.
Axes = Any

# From Okabe and Ito's palette for colour-blind readers.
BLUE, VERMILION, GREEN, PURPLE, ORANGE = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"
INK, GREY, PALE = "#222222", "#777777", "#DDDDDD"


def series_styles() -> Iterator[dict[str, Any]]:
    colours = cycle([BLUE, VERMILION, GREEN, PURPLE, ORANGE, INK])
    dashes = cycle(["-", "--", ":", "-."])
    markers = cycle("os^Dv")
    for colour, dash, marker in zip(colours, dashes, markers, strict=False):
        yield {"color": colour, "linestyle": dash, "marker": marker, "markersize": 3}


def short(label: object, width: int = 22) -> str:
    """A label that fits, with both its ends, where names tend to differ.

    A leading underscore would hide it from the legend.
    """
    whole = " ".join(str(label).replace("_", " ").split())
    end = (width - 1) // 2
    return whole if len(whole) <= width else f"{whole[: width - 1 - end]}…{whole[-end:]}"


def name_rows(axes: Axes, labels: Sequence[str], *, width: int = 34) -> None:
    """Put one label on each row of a plot, from the top down."""
    axes.set_yticks(range(len(labels)), [_two_lines(label, width) for label in labels])
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def _two_lines(label: str, width: int) -> str:
    tries = (textwrap.wrap(short(label, most), width) for most in range(2 * width, 0, -2))
    return "\n".join(next(lines for lines in tries if len(lines) <= 2))


def rows_height(rows: int) -> float:
    """The height in inches of a figure with so many rows."""
    return min(8.5, 0.9 + 0.25 * rows)


def log_scale(axes: Axes, values: ArrayLike, label: str, *, along: str = "x") -> None:
    """A logarithmic axis that spans the values, with a few round ticks."""
    known = np.asarray(values, dtype=float)
    known = known[known > 0]
    low, high = (known.min() / 1.15, known.max() * 1.15) if len(known) else (1, 10)
    powers = 10.0 ** np.arange(np.floor(np.log10(low)), np.ceil(np.log10(high)))
    most = 8 if along == "y" or axes.figure.get_figwidth() > 4 else 5
    for steps in (
        [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8],
        [1, 1.5, 2, 3, 5, 7],
        [1, 2, 5],
        [1, 3],
        [1],
    ):
        ticks = np.outer(powers, steps).ravel()
        ticks = ticks[(ticks >= low) & (ticks <= high)]
        if len(ticks) <= most:
            break
    ticks = ticks[:: max(1, -(-len(ticks) // most))]
    axes.set(**{f"{along}scale": "log", f"{along}lim": (low, high), f"{along}label": label})
    axes.minorticks_off()
    getattr(axes, f"set_{along}ticks")(ticks, [f"{tick:,.10g}" for tick in ticks])


def percent_scale(axes: Axes, label: str, *, along: str = "y") -> None:
    axis = getattr(axes, f"{along}axis")
    axis.set_major_formatter(lambda share, _: f"{round(100 * share, 6):g}%".replace("-", "−"))
    axis.set_label_text(label)
    axes.locator_params(axis=along, nbins=4, steps=[1, 2, 5, 10])


def intervals(
    axes: Axes,
    rows: ArrayLike,
    estimate: ArrayLike,
    lower: ArrayLike,
    upper: ArrayLike,
    **style: Any,
) -> None:
    """Points with their intervals, each along its row."""
    style = {"color": BLUE, "marker": "o", **style, "linestyle": "none"}
    ends = np.column_stack([lower, upper, np.full(np.shape(rows), np.nan)]).astype(float)
    axes.plot(ends.ravel(), np.repeat(rows, 3), color=style["color"])
    axes.plot(np.asarray(estimate, dtype=float), rows, **style)
