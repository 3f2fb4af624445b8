"""The calculators of `hiddenpop plan`. Each gives a sample for a precision, or the reverse."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from hiddenpop.errors import InputError
from hiddenpop.plan.calculators.sampling import (
    RDS_DESIGN_EFFECT,
    finite_population_correction,
    finite_sample,
)
from hiddenpop.plan.calculators.shares import (
    change_power,
    sample_for_change,
    sample_for_share,
    share_margin,
)
from hiddenpop.plan.calculators.sizes import (
    captures_margin,
    list_size_for_captures,
    multiplier_margin,
    objects_for_multiplier,
    sample_for_multiplier,
)
from hiddenpop.plan.calculators.slopes import (
    linear_slope_error,
    logistic_slope_error,
    sample_for_slope,
    slope_margin,
)
from hiddenpop.size.multiplier import SMALL_OVERLAP

Command = tuple[Callable[[Namespace], Iterator[str]], Callable[[ArgumentParser], None]]
BIAS_LEFT_OUT = (
    "This counts sampling error alone, and the method's bias is often larger. Allow for it with "
    "--bias, or compare designs with 'hiddenpop plan designs'."
)


def people(text: str) -> int:
    if not (digits := text.replace(",", "")).isdecimal() or len(digits) > 11:
        raise ArgumentTypeError(f"'{text}' is not a whole number of people.")
    return int(digits)


def fraction(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


OPTIONS: dict[str, dict[str, Any]] = {
    "population": {"type": people, "help": "about how many people the population holds"},
    "sample": {"type": people, "help": "the number of respondents"},
    "standard-error": {"type": float, "help": "a standard error to correct, for that sample"},
    "share": {"type": fraction, "help": "the share expected, as 0.2 or 20%%"},
    "margin": {"type": fraction, "help": "half the width of the interval wanted, as 0.05 or 5%%"},
    "before": {"type": fraction, "help": "the share in the first round"},
    "after": {"type": fraction, "help": "the share in the second round"},
    "power": {"type": fraction, "default": 0.8, "help": "the chance of finding the change (80%%)"},
    "objects": {"type": people, "help": "the objects handed out, or a service's count"},
    "lists": {"type": int, "help": "the number of lists in all (2, or one more than --sizes)"},
    "sizes": {"type": people, "nargs": "+", "default": [], "help": "the lists that are fixed"},
    "spread": {"type": float, "help": "the covariate's standard deviation"},
    "residual": {"type": float, "help": "for a linear slope: the residual standard deviation"},
    "odds-ratio": {"type": float, "default": 1.0, "help": "for one unit of the covariate (1)"},
    "bias": {"type": float, "default": 0.0, "help": "the SD of the method's bias in log N (0)"},
    "design-effect": {
        "type": float,
        "default": RDS_DESIGN_EFFECT,
        "help": "2 by default, as is usual for RDS; 1 for a simple random sample",
    },
    "most": {"type": people, "help": "the most people that could be reached"},
    "level": {"type": fraction, "default": 0.95, "help": "of the interval (95%%)"},
}


def _takes(required: str, optional: str) -> Callable[[ArgumentParser], None]:
    def configure(parser: ArgumentParser) -> None:
        for name in (*required.split(), *optional.split()):
            parser.add_argument(f"--{name}", required=name in required.split(), **OPTIONS[name])

    return configure


def _pick(options: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(options, name) for name in names}


def _need(options: Namespace, count: int, *names: str) -> None:
    if sum(value is not None for value in _pick(options, *names).values()) != count:
        flags = [f"--{name}" for name in names]
        how_many = "one" if count == 1 else "two"
        raise InputError(f"Give {how_many} of {', '.join(flags[:-1])} and {flags[-1]}.")


def _assumed(options: Namespace, n: int) -> Iterator[str]:
    size = f"{options.population:,} people" if options.population else "an endless population"
    yield (
        f"This is for a {100 * options.level:g}% interval, a design effect of "
        f"{options.design_effect:g} and {size}."
    )
    if options.population and not (options.sample or options.most) and n > options.population / 2:
        yield (
            f"That is {n / options.population:.0%} of the population, which a survey may well fail "
            "to reach. Give the most that you could enrol, with --most, to see what can be had."
        )


def fpc(options: Namespace) -> Iterator[str]:
    """The smaller sample, or standard error, that a finite population allows."""
    n, size, error = options.sample, options.population, options.standard_error
    if error is None:
        yield (
            f"A sample of {finite_sample(n, size):,} from {size:,} people is as "
            f"precise as {n:,} from an endless population."
        )
    elif not 0 <= error < float("inf"):
        raise InputError(f"The standard error given is {error:g}; give a number above 0.")
    else:
        corrected = error * finite_population_correction(n, size)
        yield f"With {n:,} of {size:,}, a standard error of {error:g} becomes {corrected:.3g}."
    yield "That holds for statements about this population at this time only."


def share(options: Namespace) -> Iterator[str]:
    """The sample for a share, such as HIV prevalence, or the margin that a sample gives."""
    _need(options, 1, "margin", "sample")
    design, n = _pick(options, "design_effect", "population", "level"), options.sample
    if n is None:
        n = sample_for_share(options.share, options.margin, most=options.most, **design)
    margin = share_margin(n, options.share, **design)
    yield f"{n:,} respondents give a margin of ±{margin:.1%} on {100 * options.share:g}%."
    yield from _assumed(options, n)


def change(options: Namespace) -> Iterator[str]:
    """The sample that finds a change in a share between two rounds, or a sample's chance to."""
    design, n = (
        _pick(options, "before", "after", "design_effect", "population", "level"),
        options.sample,
    )
    if n is None:
        n = sample_for_change(**design, power=options.power, most=options.most)
    yield (
        f"With {n:,} respondents in each round, the chance of finding a change from "
        f"{100 * options.before:g}% to {100 * options.after:g}% is "
        f"{change_power(n, **design):.0%}."
    )
    yield from _assumed(options, n)


def multiplier(options: Namespace) -> Iterator[str]:
    """Of the sample, the objects and the margin on the size: the third, given two."""
    _need(options, 2, "sample", "objects", "margin")
    design = _pick(options, "population", "design_effect", "bias", "level")
    n, objects, wanted = options.sample, options.objects, _pick(options, "margin", "most")
    if n is None:
        n = sample_for_multiplier(objects, **wanted, **design)
    if objects is None:
        objects = objects_for_multiplier(n, **wanted, **design)
    margin = multiplier_margin(n, objects, **design)
    yield f"{n:,} respondents and {objects:,} objects give a margin of ±{margin:.1%} on the size."
    yield from _assumed(options, n)
    yield from _cautions(options, n * objects / options.population)


def captures(options: Namespace) -> Iterator[str]:
    """The list sizes for capture-recapture, or the margin that lists of given sizes leave."""
    sizes, design = options.sizes, _pick(options, "population", "bias", "level")
    if options.margin is not None:
        lists = max(len(sizes) + 1, 2) if options.lists is None else options.lists
        each = list_size_for_captures(
            margin=options.margin, lists=lists, existing=sizes, most=options.most, **design
        )
        sizes = [*sizes, *[each] * (lists - len(sizes))]
    elif len(sizes) < 2:
        raise InputError("Give --margin, or the --sizes of two or more lists.")
    yield (
        f"Lists of {' + '.join(f'{size:,}' for size in sizes)} people give a margin of "
        f"±{captures_margin(sizes, **design):.1%} on the size."
    )
    yield (
        f"This is for a {100 * options.level:g}% interval and independent lists of a population "
        f"of {options.population:,}."
    )
    pairs = (sum(sizes) ** 2 - sum(size**2 for size in sizes)) / 2
    yield from _cautions(options, pairs / options.population)


def _cautions(options: Namespace, overlap: float) -> Iterator[str]:
    if overlap < SMALL_OVERLAP:
        yield f"The expected overlap, {overlap:.1f} people, is too small for a dependable estimate."
    if not options.bias:
        yield BIAS_LEFT_OUT


def slope(options: Namespace) -> Iterator[str]:
    """The precision of a linear slope (give --residual) or a logistic one (give --share)."""
    _need(options, 1, "residual", "share")
    _need(options, 1, "margin", "sample")
    design, n = _pick(options, "spread", "design_effect", "population"), options.sample
    error: Callable[[int], float]
    if is_linear := options.share is None:
        error = partial(linear_slope_error, residual=options.residual, **design)
    else:
        outcome = _pick(options, "share", "odds_ratio")
        error = partial(logistic_slope_error, **outcome, **design)
    if n is None:
        n = sample_for_slope(error, options.margin, **_pick(options, "population", "most", "level"))
    yield (
        f"{n:,} respondents give the {'slope' if is_linear else 'log odds ratio'} a standard error "
        f"of {error(n):.3g} and a margin of "
        f"±{slope_margin(error, n, level=options.level):.3g}."
    )
    yield from _assumed(options, n)


COMMANDS: dict[str, Command] = {
    "fpc": (fpc, _takes("population sample", "standard-error")),
    "share": (share, _takes("share", "margin sample population design-effect most level")),
    "change": (change, _takes("before after", "power sample population design-effect most level")),
    "multiplier": (
        multiplier,
        _takes("population", "sample objects margin design-effect bias most level"),
    ),
    "captures": (captures, _takes("population", "margin sizes lists bias most level")),
    "slope": (
        slope,
        _takes(
            "spread", "residual share odds-ratio sample margin population design-effect most level"
        ),
    ),
}
