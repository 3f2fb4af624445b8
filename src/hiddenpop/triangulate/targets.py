"""The result tables for a study's targets: sizes, how far to trust them, and what moves them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, pairwise
from typing import Any

import pandas as pd

from hiddenpop.errors import InputError
from hiddenpop.notes import Note, encode, text_of
from hiddenpop.notes.consensus import ConsensusNote
from hiddenpop.notes.size_sensitivity import Assumption
from hiddenpop.notes.tables import note_cells
from hiddenpop.size.distribution import SizeDistribution
from hiddenpop.size.evidence import Evidence
from hiddenpop.size.sspse.posterior import with_prior
from hiddenpop.study.settings import ConsensusSettings
from hiddenpop.triangulate.cases import Case, biases, check_decisions, sspse_prior
from hiddenpop.triangulate.consensus import Consensus, consensus
from hiddenpop.triangulate.experts import average_median, rate, rating_ranges
from hiddenpop.triangulate.trends import trend
from hiddenpop.triangulate.trust import Verdict, judge

Rows = Iterator[dict[str, Any]]


def triangulate(cases: Sequence[Case], settings: ConsensusSettings) -> dict[str, pd.DataFrame]:
    """Cases come in the order of their targets. A table with no rows is left out."""
    check_decisions(cases)
    learned = biases(cases, learns=settings.learns)
    rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
    rounds = []
    for case, bias in zip(cases, learned.for_target, strict=True):
        result = consensus(
            case.evidence,
            case.experts,
            confidence=case.inputs.confidence,
            adults=case.adults,
            level=case.level,
            bias=bias,
            model=settings.model,
        )
        verdict = judge(case.evidence, result)
        tables = {
            "sizes": _sizes(case, result, verdict),
            "targets": _targets(case, result, verdict),
            "size_sensitivity": _size_sensitivity(case, result),
            "distributions": _distributions(case, result),
        }
        for name, table in tables.items():
            rows[name] += [case.target._asdict() | row for row in table]
        if result.distribution and result.sources and case.target.year:
            rounds.append((case, result.distribution))
    rows["trends"] += _trends(rounds)
    scales = {"all": learned.overall.scale, **learned.overall.by_method}
    rows["spreads"] += [
        {"method": method, "scale": scale, "targets": learned.informative}
        for method, scale in scales.items()
    ]
    return {name: pd.DataFrame(table) for name, table in rows.items() if table}


def _sizes(case: Case, result: Consensus, verdict: Verdict) -> Rows:
    def figures(source: Evidence | Consensus) -> dict[str, Any]:
        return {
            "estimate": source.estimate,
            "lower": source.lower,
            "upper": source.upper,
            "rating": rate(source.estimate, case.experts),
            "share_of_adults": source.estimate / (case.adults or math.nan),
        }

    parts = zip(case.evidence, result.contributions, case.decided, strict=True)
    for position, (each, part, decision) in enumerate(parts):
        doubts = [*each.doubts, *part.flags]
        has_figure = not (math.isnan(each.estimate) and math.isnan(each.lower))
        left_out = part.excluded or not has_figure or (decision and not decision.confidence)
        notes = [*filter(None, [part.excluded]), *doubts, *each.notes]
        if decision:
            notes.append(
                ConsensusNote.DECIDED(confidence=decision.confidence, reason=decision.reason)
            )
        yield {
            "survey": each.survey or None,
            "method": each.method,
            "label": each.label or None,
            **figures(case.exact.get(position, each)),
            "rating": rate(each.estimate, case.experts),
            "status": "excluded" if left_out else "doubtful" if doubts else "ok",
            **note_cells(notes),
            "used_estimate": each.estimate,
            "used_lower": each.lower,
            "used_upper": each.upper,
            "overlap": each.overlap,
            "source": each.source or None,
            "revised": position in case.revised,
            "weight": part.weight,
            "influence": part.influence if part.weight else math.nan,
        }
    yield {
        "method": "consensus",
        **figures(result),
        "status": verdict.status,
        **note_cells(verdict.notes),
    }


def _targets(case: Case, result: Consensus, verdict: Verdict) -> Rows:
    ranges = rating_ranges(case.experts)
    row = {"trust": verdict.trust, "sources": result.sources, "adults": case.adults or math.nan}
    row["expert_median"] = average_median(case.experts) if case.experts else math.nan
    for name, rating in (("expert", "okay"), ("agreed", "great")):
        row[f"{name}_low"], row[f"{name}_high"] = ranges.get(rating, (math.nan, math.nan))
    yield row


def _size_sensitivity(case: Case, result: Consensus) -> Rows:
    def row(method: str, survey: str, change: Note, belief: SizeDistribution) -> dict[str, Any]:
        figures = zip(("estimate", "lower", "upper"), belief.summary(case.level), strict=True)
        words = {"change": text_of([change]), "notes": encode([change])}
        return {"survey": survey or None, "method": method, **words, **dict(figures)}

    if len(case.experts) > 1:
        for expert, belief in zip(case.experts, result.by_expert, strict=False):
            yield row("consensus", "", Assumption.ONE_EXPERT(expert=expert.name), belief)
    if case.experts and result.without_experts:
        yield row("consensus", "", Assumption.WITHOUT_EXPERTS(), result.without_experts)
    for each, part in zip(case.evidence, result.contributions, strict=True):
        if part.without:
            kind = Assumption.WITHOUT_ESTIMATE if each.label else Assumption.WITHOUT_METHOD
            change = kind(method=each.method, label=each.label)
            yield row("consensus", each.survey, change, part.without)

    for each in (case.found[j] for j in case.posteriors if case.found[j].method == "sspse"):
        changes = [
            (v.notes[0], v, case.priors[v.seen]) for v in case.variants if v.survey == each.survey
        ]
        for expert in case.experts if len(case.experts) > 1 else ():
            # One expert's figure may be below the sample size although their average is not.
            with suppress(InputError):
                prior = sspse_prior(each.seen, [expert], case.prior_kind)
                changes.append((Assumption.ONE_EXPERT(expert=expert.name), each, prior))
        for change, evidence, prior in changes:
            posterior = with_prior(evidence, prior, level=case.level)
            yield row("sspse", each.survey, change, posterior.distribution)


def _distributions(case: Case, result: Consensus) -> Rows:
    pairs = [("consensus", None, result.prior, result.distribution)] + [
        (each.method, each.survey, case.priors[each.seen], posterior.distribution)
        for posterior in case.posteriors.values()
        for each in [posterior.evidence]
    ]
    for method, survey, *beliefs in pairs:
        for kind, belief in zip(("prior", "posterior"), beliefs, strict=True):
            if belief:
                curve = {"log_size": belief.log_size, "density": belief.density}
                yield {"survey": survey, "method": method, "kind": kind, **curve}


def _trends(rounds: Sequence[tuple[Case, SizeDistribution]]) -> Rows:
    """Each round against the one before, and the last against the first."""

    def methods(case: Case) -> set[str]:
        return {each.method for each in case.evidence if each.counts}

    for (population, area), group in groupby(rounds, key=lambda each: each[0].target[:2]):
        series = list(group)
        overall = [(series[0], series[-1])] if len(series) > 2 else []
        for (before, earlier), (after, later) in [*pairwise(series), *overall]:
            change = trend(
                earlier,
                later,
                level=after.level,
                same_experts=before.experts == after.experts,
                same_methods=methods(before) == methods(after),
            )
            years = {"from_year": before.target.year, "year": after.target.year}
            cells = vars(change) | {"sentence": change.sentence, "notes": encode(change.notes)}
            yield {"population": population, "area": area, **years, **cells}
