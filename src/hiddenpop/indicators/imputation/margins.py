"""How one part follows from the predictors and a standard normal latent error."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from hiddenpop.arrays import FloatArray, IntArray
from hiddenpop.indicators.imputation.donors import least_squares, nearest

# Of a probit slope, for a dummy or a standard deviation. It keeps separated answers finite.
PRIOR_SD = 2.5
# Stands for infinity on the latent scale.
FAR = 30.0
HERMITE_TERMS = 16


def density(z: FloatArray) -> FloatArray:
    return np.exp(-0.5 * z * z) / np.sqrt(2 * np.pi)


def _between(lower: FloatArray, upper: FloatArray) -> FloatArray:
    """Φ(upper) - Φ(lower), taken in the tail where it keeps its precision."""
    side = np.where(lower > 0, -1.0, 1.0)
    return np.maximum(side * (special.ndtr(side * upper) - special.ndtr(side * lower)), 1e-150)


@dataclass(frozen=True)
class Probit:
    """An ordered probit: the answer is the number of cuts below x'β + e."""

    values: FloatArray
    steps: IntArray
    design: FloatArray
    coefficients: FloatArray
    """The slopes, then the cuts."""
    covariance: FloatArray

    @classmethod
    def fit(cls, design: FloatArray, answers: FloatArray) -> "Probit":
        """The posterior mode and curvature, by Newton's method on a concave function."""
        values, steps, counts = np.unique(answers, return_inverse=True, return_counts=True)
        p, cuts = len(design), np.arange(len(values) - 1)[:, None]
        to_upper, to_lower = (np.vstack([-design, steps - shift == cuts]) for shift in (0, 1))
        precision = np.append(np.full(p, PRIOR_SD**-2), np.full(len(cuts), 1e-8))

        def evaluate(at: FloatArray) -> tuple[float, FloatArray, FloatArray, FloatArray]:
            lower = np.where(steps == 0, -FAR, at @ to_lower)
            upper = np.where(steps == len(cuts), FAR, at @ to_upper)
            chance = _between(lower, upper)
            return np.log(chance).sum() - precision @ at**2 / 2, lower, upper, chance

        at = np.append(np.zeros(p), special.ndtri(counts.cumsum()[:-1] / len(steps)))
        height, lower, upper, chance = evaluate(at)
        for _ in range(100):
            up, down = to_upper * (density(upper) / chance), to_lower * (density(lower) / chance)
            scores = up - down
            curvature = scores @ scores.T + (up * upper) @ to_upper.T - (down * lower) @ to_lower.T
            covariance = np.linalg.inv(curvature + np.diag(precision))
            slope = scores.sum(axis=1) - precision * at
            step = covariance @ slope
            if step @ slope < 1e-4:
                break
            while (trial := evaluate(at + step))[0] < height:
                step /= 2
            at, (height, lower, upper, chance) = at + step, trial
        return cls(values, steps, design, at, covariance.astype(float))

    def hermite(self) -> tuple[FloatArray, FloatArray]:
        """Each person's expected latent error given their answer, and its Hermite coefficients.

        As a function of the error e, that expectation is a staircase. Its coefficient of order k
        is the sum over the cuts c of the rise there times φ(c) He_{k-1}(c) / √k!.
        """
        p, n = self.design.shape
        cuts = np.clip(self.coefficients[p:, None] - self.coefficients[:p] @ self.design, -8, 8)
        edges = np.vstack([np.full(n, -FAR), cuts, np.full(n, FAR)])
        height = density(edges)
        expected = (height[:-1] - height[1:]) / _between(edges[:-1], edges[1:])
        previous, term = np.zeros_like(cuts), np.diff(expected, axis=0) * height[1:-1]
        series = np.empty((HERMITE_TERMS, n))
        for k in range(1, HERMITE_TERMS + 1):
            series[k - 1] = term.sum(axis=0) / k**0.5
            previous, term = term, (cuts * term - (k - 1) ** 0.5 * previous) / k**0.5
        return expected[self.steps, np.arange(n)], series

    def draw(self, design: FloatArray, errors: FloatArray, rng: np.random.Generator) -> FloatArray:
        """Answers under coefficients drawn from the posterior's normal approximation.

        Noise of variance v pulls Φ(c) to Φ(c / √(1 + v)), which would inflate a rare answer.
        Stretching each cut by √(1 + v) centres the draws on the fitted chances again.
        """
        p, covariance = len(design), self.covariance
        noise = np.linalg.cholesky(covariance) @ rng.normal(size=len(covariance))
        cuts = self.coefficients[p:, None] - self.coefficients[:p] @ design
        variance = (
            covariance.diagonal()[p:, None]
            - 2 * covariance[p:, :p] @ design
            + np.einsum("ij,ij->j", covariance[:p, :p] @ design, design)
        )
        drawn = cuts * np.sqrt(1 + variance) + noise[p:, None] - noise[:p] @ design
        return self.values[(errors > drawn).sum(axis=0)]


@dataclass(frozen=True)
class Linear:
    """The answer, or its logarithm, is x'β plus the residual at the latent error's quantile.

    Keeping the residuals' own distribution keeps the mean right when they are not normal.
    """

    values: FloatArray
    logged: bool
    design: FloatArray
    response: FloatArray
    residuals: FloatArray

    @classmethod
    def fit(cls, design: FloatArray, answers: FloatArray) -> "Linear":
        """On whichever of the two scales has the higher normal likelihood."""

        def on_scale(logged: bool) -> "Linear":
            response = np.log(answers) if logged else answers
            intercept, slopes = least_squares(design, response)
            residuals = response - intercept - slopes @ design
            return cls(np.unique(answers), logged, design, response, residuals)

        plain = on_scale(False)
        if answers.min() <= 0:
            return plain
        logged = on_scale(True)
        better = logged.residuals.std() * np.exp(logged.response.mean()) < plain.residuals.std()
        return logged if better else plain

    def hermite(self) -> tuple[FloatArray, FloatArray]:
        """The residuals' normal scores, which are the latent errors themselves."""
        ascending, n = np.sort(self.residuals), len(self.residuals)
        ranks = sum(np.searchsorted(ascending, self.residuals, side) for side in ("left", "right"))
        series = np.zeros((HERMITE_TERMS, n))
        series[0] = 1
        return special.ndtri(ranks / (2 * n)), series

    def draw(self, design: FloatArray, errors: FloatArray, rng: np.random.Generator) -> FloatArray:
        """Answers from a fit to a resample, each moved to the nearest that somebody gave."""
        n = len(self.response)
        rows = rng.integers(n, size=n)
        slopes = least_squares(self.design.take(rows, axis=1), self.response[rows])[1]
        rest = np.sort((self.response - slopes @ self.design)[rows])
        drawn = slopes @ design + rest[np.minimum((special.ndtr(errors) * n).astype(int), n - 1)]
        return self.values[nearest(np.log(self.values) if self.logged else self.values, drawn)]
