"""Size estimates for hidden populations.

Every method is a plain function here. Each is imported when first used, so that a job or a
command pays only for what it needs.
"""

from importlib import import_module
from typing import Any

_EXPORTS = {
    "errors": "InputError",
    "tables.read": "read_table",
    "weights.rds": "rds_sample successive_sampling_weights",
    "weights.probability": "probability_sample",
    "weights.replicates": "replicate_sample",
    "weights.adjustments": "adjust_for_nonresponse trim",
    "weights.calibration": "calibrate",
    "weights.margins": "poststratify rake",
    "weights.pooling": "pool",
    "indicators.means": "domain_means joint_means",
    "indicators.table": "indicator_table",
    "indicators.comparisons": "combine_areas compare_groups compare_rounds",
    "indicators.association": "rao_scott",
    "indicators.rds.respondents": "rds_respondents",
    "indicators.rds.analysis": "analyse_rds",
    "indicators.integration.integrate": "integrate",
    "indicators.regression.design": "design_regression",
    "indicators.regression.outcome_based": "outcome_based_regression",
    "size.evidence": "Evidence Likelihood",
    "size.sspse.fit": "fit_sspse",
    "size.sspse.evidence": "sspse_evidence",
    "size.sspse.prior": "size_prior",
    "size.sspse.two_surveys": "two_survey_evidence",
    "size.multiplier": "Multiplier multiplier_evidence",
    "size.crowd": "crowd_evidence",
    "size.outside": "outside_evidence",
    "size.captures.estimate": "capture_recapture",
    "size.scale_up": "Measured generalised_scale_up hold_out known_group_degrees mean_visibility "
    "scale_up summation_degrees",
    "triangulate.experts": "Expert rate",
    "triangulate.weighing": "Inputs",
    "triangulate.consensus": "consensus",
    "triangulate.learning": "learn_bias",
    "triangulate.trends": "trend",
    "triangulate.fay_herriot": "fay_herriot",
    "triangulate.national": "StratumRatio national_sizes",
    "triangulate.area_indicators": "indicator_by_area",
    "plan.calculators": "change_power finite_population_correction finite_sample "
    "linear_slope_error list_size_for_captures logistic_slope_error objects_for_multiplier "
    "sample_for_change sample_for_multiplier sample_for_share sample_for_slope",
    "plan.belief": "Belief",
    "plan.designs": "Design",
    "plan.value": "value_designs",
    "plan.ranking": "rank_designs",
    "plan.fieldwork": "running_shares running_size",
    "simulate.network": "simulate_population",
    "simulate.rds": "report_degrees simulate_rds",
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'hiddenpop' has no attribute '{name}'")
    return getattr(import_module(f"hiddenpop.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
