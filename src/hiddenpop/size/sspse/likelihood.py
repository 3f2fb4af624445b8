"""The successive-sampling likelihood, as an integral over the times at which people enrol.

Everyone holds an exponential clock whose rate is their visibility u, and the first n to ring
enrol. Respondents come in blocks of unknown inner order. Block g has k members and ends at time
T, a gap ψ after the block before it. Its last member rang at T and the others within the gap, so
each is given the geometric mean of those two chances,

    W(u) = u exp(-uT) · [(exp(uψ) - 1) / uψ] ^ ((k - 1) / k),

which is exact for a block of one; `ties` corrects the others. With J(r, u) the chance of
visibility u and report r, and f(u) the chance of u alone, the integrand over the log gaps is

    Π_blocks ψ^k · Π_respondents Σ_u W(u) J(r, u) · [Σ_u f(u) exp(-u T_last)] ^ (N - n).
"""

from typing import NamedTuple

import numpy as np

from hiddenpop.arrays import FloatArray

# Keeps the logarithm finite when a trial step makes some report all but impossible.
LEAST_CHANCE = 1e-140


class Expansion(NamedTuple):
    """A batch of values with their first and second derivatives; the batch is the first axis."""

    value: FloatArray
    gradient: FloatArray
    hessian: FloatArray


def ring_times(visibilities: FloatArray, shares: FloatArray, depletion: FloatArray) -> FloatArray:
    """The times t at which a share exp(-depletion) of the population is still unseen.

    Solves log Σ_u f(u) exp(-ut) = -depletion, which is convex, so Newton's steps never overshoot.
    """
    rates, shares = visibilities[..., None, :], shares[..., None, :]
    times = depletion / np.vecdot(shares, rates)
    for _ in range(4):
        unseen = shares * np.exp(-rates * times[..., None])
        total = unseen.sum(axis=-1)
        times = times + (np.log(total) + depletion) * total / np.vecdot(unseen, rates)
    return times


def enrolment_chances(
    members: FloatArray, visibilities: FloatArray, gaps: FloatArray
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """W for each block and then for the unseen, with ψ and ψ² times log W's derivatives in ψ."""
    rates = visibilities[:, None, :]
    ends = np.cumsum(gaps, axis=1)
    ends = np.concatenate([ends, ends[:, -1:]], axis=1)[..., None]
    exposure = np.concatenate([gaps, gaps[:, -1:]], axis=1)[..., None] * rates
    within = np.append(1 - 1 / members, 0.0)[:, None]
    rung = -np.expm1(-exposure)
    ratio = exposure / rung
    chances = np.exp(within * (exposure - np.log(ratio)) - rates * ends)
    chances[:, :-1] *= rates
    return chances, within * (ratio - 1), within * (1 - ratio**2 * (1 - rung))


def log_integrand(
    counts: FloatArray,
    sizes: FloatArray,
    visibilities: FloatArray,
    table: Expansion,
    gaps: FloatArray,
) -> Expansion:
    """The log integrand, with derivatives in the log gaps and then in the table's parameters.

    `counts` is respondents by block and class of report, and `table` is J by class and
    visibility; the last class is "no report", whose row is f. The Hessian leaves out a term that
    vanishes with the gradient, which steadies its determinant.
    """
    members = counts.sum(axis=1)
    batch, blocks = gaps.shape
    people = np.zeros((batch, blocks + 1, counts.shape[1]))
    people[:, :-1] = counts
    people[:, -1, -1] = sizes - members.sum()

    chances, slope, bend = enrolment_chances(members, visibilities, gaps)
    rates = visibilities[:, None, :]
    by_time = np.stack([-rates * chances, slope * chances], axis=1)
    cells = chances @ table.value.mT + LEAST_CHANCE
    scores = np.concatenate(
        [by_time @ table.value.mT[:, None], chances[:, None] @ table.gradient.mT], axis=1
    )
    scores /= cells[:, None]
    weights = people / cells

    # Each block's derivatives in its own end, its own gap and the parameters, in that order.
    weighted = scores * people[:, None]
    first = weighted.sum(axis=-1)
    second = -(weighted.swapaxes(1, 2) @ scores.transpose(0, 2, 3, 1))
    imputed = weights @ table.value
    ended, stretched = by_time[:, 0] * imputed, by_time[:, 1] * imputed
    end_end = second[..., 0, 0] - np.vecdot(ended, rates)
    end_gap = second[..., 0, 1] + np.vecdot(ended, slope)
    gap_gap = second[..., 1, 1] + np.vecdot(stretched, slope) + np.vecdot(imputed * chances, bend)
    moved = weights[:, None] @ table.gradient
    mixed = second[..., :2, 2:] + by_time.swapaxes(1, 2) @ moved.transpose(0, 2, 3, 1)
    corner = second[..., 2:, 2:].sum(axis=1)
    corner += np.einsum("bru,bpqru->bpq", weights.mT @ chances, table.hessian)

    # A gap delays the end of its own block and of every later one.
    delay = gaps[..., None] * np.tri(blocks + 1, blocks).T
    crossed = (delay * end_gap[:, None])[..., :-1]
    square = (delay * end_end[:, None]) @ delay.mT + crossed + crossed.mT
    square[:, range(blocks), range(blocks)] += gap_gap[:, :-1] - members
    edge = delay @ mixed[:, :, 0] + mixed[:, :-1, 1]
    by_gap = members + np.vecdot(delay, first[:, None, 0]) + first[:, 1, :-1]
    return Expansion(
        np.log(gaps) @ members + (people * np.log(cells)).sum(axis=(1, 2)),
        np.concatenate([by_gap, first[:, 2:].sum(axis=-1)], axis=1),
        np.block([[square, edge], [edge.mT, corner]]),
    )
