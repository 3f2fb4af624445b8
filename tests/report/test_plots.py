"""Where things are drawn, read back from the SVG."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

from hiddenpop.report.document import Figure
from hiddenpop.report.figures import draw_figures
from hiddenpop.report.plots.plot import Scale
from hiddenpop.report.plots.style import POINT, intervals, log_scale, name_rows

SVG = "{http://www.w3.org/2000/svg}"


def drawn(draw):
    [(_, svg)] = draw_figures([Figure("", "", draw, {})], {})
    root = ElementTree.fromstring(svg)
    texts = {t.text: (float(t.get("x")), float(t.get("y"))) for t in root.iter(f"{SVG}text")}
    points = [(float(use.get("x")), float(use.get("y"))) for use in root.iter(f"{SVG}use")]
    return root, texts, points


def test_a_point_stands_at_its_value_and_in_its_row():
    def draw(plot):
        plot.x = log_scale([100, 10_000], "People", most=3)
        intervals(plot, [0, 1], [[1000, 200, 5000], [10**2.5, 150, 900]])
        name_rows(plot, ["first", "$x^2$ <b>"])

    _, texts, (first, second) = drawn(draw)
    assert first[0] == pytest.approx(texts["1,000"][0], abs=0.02)
    assert second[0] == pytest.approx((texts["100"][0] + texts["1,000"][0]) / 2, abs=0.02)
    assert first[1] < second[1]
    assert texts["first"][1] - first[1] == pytest.approx(
        texts["$x^2$ <b>"][1] - second[1], abs=0.02
    )


def test_an_open_interval_stops_at_the_edge_and_has_no_point():
    def draw(plot):
        intervals(plot, [0], [[np.nan, 5, np.inf]])
        plot.x = Scale("", 0, 10)

    root, texts, points = drawn(draw)
    [line] = (
        p for p in root.iter(f"{SVG}path") if "0072b2" in p.get("style", "") and not p.get("id")
    )
    start, _, end, _ = map(float, re.findall(r"[\d.]+", line.get("d")))
    assert (start, end, points) == (pytest.approx(texts["5"][0], abs=0.02), texts["10"][0], [])


@pytest.mark.parametrize("values", [[], [0.0], [7.0, 7.0], [np.nan], [-3e-7, 4e9]])
def test_any_values_are_drawn_inside_the_figure(values):
    root, _, points = drawn(lambda plot: plot.add(values, values, POINT))
    width, height = map(float, root.get("viewBox").split()[2:])
    assert len(points) == np.isfinite(values).sum()
    assert all(0 < x < width and 0 < y < height for x, y in points)
