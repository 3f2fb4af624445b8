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
    "weights.propensity": "convenience_weights",
    "indicators.means": "domain_means joint_means",
    "indicators.table": "indicator_table",
    "indicators.combining": "combine_areas",
    "indicators.comparisons": "compare_groups compare_rounds",
    "indicators.association": "rao_scott",
    "indicators.rds.respondents": "rds_respondents",
    "indicators.rds.analysis": "analyse_rds",
    "indicators.imputation.mass": "mass_impute",
    "indicators.integration.integrate": "integrate",
    "indicators.regression.design": "design_regression",
    "indicators.regression.outcome_based": "outcome_based_regression",
    "size.evidence": "Evidence Likelihood",
    "size.sspse.fit": "fit_sspse",
    "size.sspse.evidence": "sspse_evidence",
    "size.sspse.prior": "size_prior",
    "size.sspse.two_surveys": "two_survey_evidence",
    "size.multiplier": "Multiplier evidence_from_shares multiplier_evidence",
    "size.crowd": "crowd_evidence",
    "size.outside": "outside_evidence",
    "size.captures.estimate": "capture_recapture",
    "size.scale_up.degrees": "known_group_degrees summation_degrees",
    "size.scale_up.estimators": "Measured generalised_scale_up mean_visibility scale_up",
    "size.scale_up.hold_out": "hold_out hold_out_doubts",
    "triangulate.experts": "Expert expert_prior rate",
    "triangulate.pooling": "Bias",
    "triangulate.weighing": "Inputs",
    "triangulate.consensus": "consensus",
    "triangulate.learning": "learn_bias",
    "triangulate.trends": "trend",
    "triangulate.areas.fay_herriot": "fay_herriot",
    "triangulate.areas.national": "StratumRatio national_sizes",
    "triangulate.areas.indicators": "indicator_by_area",
    "plan.calculators.sampling": "finite_population_correction finite_sample",
    "plan.calculators.shares": "change_power sample_for_change sample_for_share share_margin",
    "plan.calculators.sizes": "captures_margin list_size_for_captures multiplier_margin "
    "objects_for_multiplier sample_for_multiplier",
    "plan.calculators.slopes": "linear_slope_error logistic_slope_error sample_for_slope "
    "slope_margin",
    "plan.belief": "Belief",
    "plan.designs": "Design",
    "plan.value": "value_designs",
    "plan.ranking": "rank_designs",
    "plan.fieldwork": "Enrolment running_shares running_size",
    "simulate.network": "simulate_population",
    "simulate.rds": "report_degrees simulate_rds",
    "simulate.captures": "simulate_captures",
    "simulate.convenience": "simulate_convenience",
    "simulate.household": "simulate_adults simulate_household_survey",
    "simulate.outcome_based": "simulate_cohort simulate_outcome_sample",
    "simulate.scale_up": "simulate_scale_up simulate_visibilities",
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'hiddenpop' has no attribute '{name}'")
    return getattr(import_module(f"hiddenpop.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
