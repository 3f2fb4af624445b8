"""Figures of recruitment. No person in them is marked by an answer."""

import numpy as np

from hiddenpop.arrays import FloatArray, IntArray
from hiddenpop.report.plots.style import BLUE, GREY, VERMILION, Axes


def tree(axes: Axes, *, recruiter: IntArray, wave: IntArray) -> None:
    x, recruits = _across(recruiter, wave), np.flatnonzero(recruiter >= 0)
    ends = np.column_stack([recruiter[recruits], recruits])
    links = (np.column_stack([v[ends], np.full(len(ends), np.nan)]).ravel() for v in (x, wave))
    axes.plot(*links, color=GREY, linewidth=0.4)
    axes.plot(x[recruits], wave[recruits], "o", color=BLUE, markersize=1.3, markeredgewidth=0)
    axes.plot(x[recruiter < 0], wave[recruiter < 0], "s", color=VERMILION, markersize=3)
    axes.set(xticks=[], ylabel="Wave", ylim=(wave.max() + 0.5, -0.5))
    axes.locator_params(axis="y", integer=True, nbins=6)
    axes.spines["bottom"].set_visible(False)


def degree_by_enrolment(
    axes: Axes, *, enrolled: IntArray, mean: FloatArray, geometric_mean: FloatArray
) -> None:
    axes.plot(enrolled, mean, "s--", color=GREY, markersize=2.5, linewidth=0.8, label="Mean")
    axes.plot(enrolled, geometric_mean, "o-", color=BLUE, markersize=3, label="Geometric mean")
    axes.set(xlabel="People enrolled", ylabel="Network size", ylim=(0, 1.1 * mean.max()))
    axes.locator_params(nbins=4)


def _across(recruiter: IntArray, wave: IntArray) -> FloatArray:
    """Each person is centred above the room that their descendants need."""
    people = np.argsort(wave, kind="stable")
    # The last cell, which -1 points to, stands for the recruiter of the seeds.
    room = np.zeros(len(people) + 1)
    for person in people[::-1]:
        room[person] = max(room[person], 1)
        room[recruiter[person]] += room[person]
    left, used = np.zeros_like(room), np.zeros_like(room)
    for person in people:
        above = recruiter[person]
        left[person] = left[above] + used[above]
        used[above] += room[person]
    return (left + room / 2)[:-1]
