"""The simulated country: its places, and the true sizes that the estimates should find."""

from hiddenpop.study.targets import Target

CAPITAL, TOWNS = "Kestrava", ("Lomvik", "Orsenne")
ROUNDS = (2022, 2024, 2026)
LATEST = ROUNDS[-1]
SEX_WORKERS = "Female sex workers"
MSM = "Men who have sex with men"
INJECTORS = "People who inject drugs"
SHORT_NAMES = {SEX_WORKERS: "fsw", MSM: "msm", INJECTORS: "pwid"}

_CAPITAL_SIZES = {
    SEX_WORKERS: (2600, 2500, 2400),
    MSM: (3600, 3900, 4200),
    INJECTORS: (5200, 3400, 1500),
}
_TOWN_SIZES = {SEX_WORKERS: (330, 210), MSM: (450, 300), INJECTORS: (620, 380)}

TRUE_SIZES = {
    Target(population, area, year): size
    for population in SHORT_NAMES
    for area, year, size in zip(
        [CAPITAL] * len(ROUNDS) + list(TOWNS),
        ROUNDS + (LATEST,) * len(TOWNS),
        _CAPITAL_SIZES[population] + _TOWN_SIZES[population],
        strict=True,
    )
}


def survey_name(target: Target) -> str:
    return f"{SHORT_NAMES[target.population]}_{target.area}_{target.year}".lower()
