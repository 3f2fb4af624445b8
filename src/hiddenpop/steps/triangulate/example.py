"""The example's experts, its outside estimate and its decision."""

from hiddenpop.example.country import CAPITAL, INJECTORS, LATEST, MSM, SEX_WORKERS, TOWNS
from hiddenpop.example.part import Part
from hiddenpop.study.targets import Target

# Each expert's low, median and high. Those for men who have sex with men in the capital disagree.
EXPERTS = {
    (SEX_WORKERS, CAPITAL): ((1500, 2800, 7000), (1800, 3500, 9000)),
    (SEX_WORKERS, TOWNS[0]): ((170, 320, 900), (200, 400, 1100)),
    (SEX_WORKERS, TOWNS[1]): ((120, 220, 600), (130, 260, 750)),
    (MSM, CAPITAL): ((1800, 2500, 3400), (4200, 5800, 8000)),
    (MSM, TOWNS[0]): ((200, 380, 800), (250, 500, 1000)),
    (MSM, TOWNS[1]): ((130, 230, 500), (160, 300, 650)),
    (INJECTORS, CAPITAL): ((1200, 3500, 9000), (1600, 4500, 12000)),
    (INJECTORS, TOWNS[0]): ((200, 520, 1300), (260, 650, 1500)),
    (INJECTORS, TOWNS[1]): ((140, 360, 900), (180, 450, 1100)),
}


def part() -> Part:
    experts = [
        {**Target(population, area, None)._asdict(), "expert": f"Simulated expert {letter}"}
        | dict(zip(("low", "median", "high"), figures, strict=True))
        for (population, area), pair in EXPERTS.items()
        for letter, figures in zip("AB", pair, strict=True)
    ]
    mapped = Target(SEX_WORKERS, TOWNS[0], LATEST)._asdict() | {"label": "venue mapping"}
    reason = "Mapping misses women who meet clients online."
    sheets = {
        "experts": experts,
        "other_estimates": [mapped | {"estimate": 240, "lower": 190, "upper": 310}],
        "decisions": [mapped | {"method": "other", "confidence": 50, "reason": reason}],
    }
    return Part(sheets=sheets)
