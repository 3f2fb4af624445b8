import pytest

from hiddenpop.steps.load import SCHEMA
from hiddenpop.study.kinds import usual_kind, usual_type

TYPES = {
    "fsw": "FSW|Female sex workers|Travailleuses du sexe|Trabajadoras sexuales|Секс-работницы|"
    "Mulheres trabalhadoras do sexo|fsw_2026",
    "msm": "MSM|HSH|МСМ|Men who have sex with men|Hombres que tienen sexo con hombres|"
    "Hommes ayant des rapports sexuels avec des hommes|Homens que fazem sexo com homens",
    "pwid": "PWID|People who inject drugs|UDI|ЛУИН|Personas que se inyectan drogas|"
    "Consommateurs de drogues injectables|Pessoas que injetam drogas",
    "transgender": "TGW|Transgender women|Mujeres transgénero|Трансгендерные люди",
    "other": "Clients of sex workers|Male sex workers|MSM who inject drugs|Prisoners|"
    "Non-injecting drug users|Partners of PWID|Transport workers",
}


@pytest.mark.parametrize(("expected", "names"), TYPES.items())
def test_a_usual_name_gives_the_type(expected, names):
    assert {name: usual_type(name) for name in names.split("|")} == dict.fromkeys(
        names.split("|"), expected
    )


def test_a_stated_type_prevails():
    settings = SCHEMA.settings(populations={"MSM": {"type": "Other"}, "Women": {"type": "FSW"}})
    assert [*map(settings.type_of, ["MSM", "Women", "PWID"])] == ["other", "fsw", "pwid"]


def test_a_label_gives_the_kind_only_if_it_names_just_one():
    labels = ["Venue mapping", "SS-PSE 2019", "Delphi", "3S-CRC", "Mapping and multiplier", "IBBS"]
    kinds = ["mapping", "sspse", "opinion", "capture_recapture", "other", "other"]
    assert [*map(usual_kind, labels)] == kinds
