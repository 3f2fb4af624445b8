"""Whether Markov chains have converged."""

import numpy as np
from scipy import special

from hiddenpop.arrays import FloatArray


def convergence(draws: FloatArray) -> tuple[float, float]:
    """The effective sample size and R-hat of draws × chains, on split chains and normal scores.

    Disagreement between chains lowers the first and raises the second above 1. Autocorrelations
    are summed in pairs for as long as those stay positive and falling.
    """
    half = len(draws) // 2
    split = np.hstack([draws[:half], draws[-half:]])
    ordered = np.sort(split, axis=None)
    ranks = (ordered.searchsorted(split, "left") + ordered.searchsorted(split, "right")) / 2
    scores = special.ndtri(ranks / split.size)
    if np.ptp(scores) == 0:
        return float(split.size), 1.0
    power = np.abs(np.fft.rfft(scores - scores.mean(axis=0), 2 * half, axis=0)) ** 2
    autocovariance = np.fft.irfft(power.mean(axis=1))[:half] / half
    within = autocovariance[0] * half / (half - 1)
    overall = autocovariance[0] + scores.mean(axis=0).var(ddof=1)
    correlation = np.append(1, 1 - (within - autocovariance[1:]) / overall)
    pairs = correlation[: half // 2 * 2].reshape(-1, 2).sum(axis=1)
    time = 2 * np.minimum.accumulate(pairs).clip(0).sum() - 1
    return float(split.size / max(time, 1)), float(np.sqrt(overall / within))
