"""One file's capture-recapture as the tables that the workflow keeps."""

import numpy as np
import pandas as pd

from hiddenpop.size.captures.estimate import CaptureRecapture
from hiddenpop.size.captures.table import fewest

MOST_MODELS = 200


def capture_tables(found: CaptureRecapture, *, smallest_count: int) -> dict[str, pd.DataFrame]:
    """For the disclosure rules, a row's `n` is the people behind it, and its `numerator` is the
    least head count that its figures could give away."""
    table, fit, models = found.table, found.latent_class, found.models
    behind = {"n": table.seen, "numerator": fewest(table.counts)}
    facts = {
        "lists": len(table.lists),
        "models": len(models),
        "effective_draws": fit.effective_draws if fit else np.nan,
        "r_hat": fit.r_hat if fit else np.nan,
    }
    tables = {
        "captures": pd.DataFrame([facts]),
        "capture_counts": _head_counts(found, smallest_count).assign(**behind),
    }
    if len(models) > 1:
        kept = (models.index < MOST_MODELS) | (models["kind"] != "hierarchical")
        # The rules would overwrite a column named `note`, though the estimates stay.
        tables["capture_models"] = models[kept].rename(columns={"note": "remark"}).assign(**behind)
    if len(table.lists) > 2:
        pairs = found.dependence.drop(columns="overlap")
        tables["list_dependence"] = pairs.rename(columns={"fewest": "numerator"})
    return tables


def _head_counts(found: CaptureRecapture, smallest_count: int) -> pd.DataFrame:
    """`about` is so coarse that no small count follows from it by subtraction."""
    table, pairs = found.table, found.dependence
    rows = [
        ("seen", None, None, table.seen),
        ("recaptured", None, None, table.recaptured),
        *(("list", name, None, n) for name, n in zip(table.lists, table.list_sizes, strict=True)),
        *(("pair", *pair) for pair in pairs[["first", "second", "overlap"]].to_numpy()),
    ]
    counts = pd.DataFrame(rows, columns=["kind", "first", "second", "people"])
    counts = counts.astype({"first": "str", "second": "str", "people": float})
    people, step = counts["people"], 2 * smallest_count
    about = (step * np.floor(people / step + 0.5)).mask((people > 0) & (people < step))
    # Even rough sizes of the lists, over the estimate, would give a small overlap exactly.
    return counts.assign(about=np.nan if 0 < table.recaptured < smallest_count else about)
