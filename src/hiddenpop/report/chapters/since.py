"""What has changed since the last release, and why."""

from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import Any

from hiddenpop.report import words
from hiddenpop.report.document import Block, Bullets, Heading, Notice, Paragraph, Table
from hiddenpop.report.published import Change, Published

MOST_CAUSES = 40


def chapter(results: Published) -> Iterator[Block]:
    if not (since := results.since):
        return
    yield Heading("Since the last release")
    if not since.changes:
        yield Paragraph(f"No estimate has changed since release {since.release}.")
    else:
        yield Paragraph(
            f"Since release {since.release}, {len(since.changes):,} estimates are new, gone or "
            "different. The sizes are below; 'hiddenpop diff' lists the others too."
        )
    yield Notice("Priors changed after the analysis", since.late_priors)
    yield Table.of(
        f"Sizes that differ from release {since.release}",
        (
            {
                "Estimate": name_of(change),
                "Then": figures(change.old, words.size),
                "Now": figures(change.new, words.size),
                "Why": change.cause,
            }
            for change in since.changes
            if change.table == "sizes"
        ),
    )
    if since.altered:
        yield Heading("What is different in the inputs", 3)
        more = len(since.altered) - MOST_CAUSES
        yield Bullets([*since.altered[:MOST_CAUSES], *[f"And {more:,} more."] * (more > 0)])


def name_of(change: Change) -> str:
    return ", ".join(map(str, change.name.values()))


def figures(estimate: Mapping[str, Any] | None, style: words.Style) -> str:
    if estimate is None:
        return "absent"
    judgements = filter(
        None, [estimate["status"] != "ok" and estimate["status"], estimate["rating"]]
    )
    return ", ".join(
        [words.with_interval(SimpleNamespace(**estimate), style) or "no figure", *judgements]
    )
