"""The example's three lists."""

from hiddenpop.example.part import DATA, Part
from hiddenpop.example.town import LISTED, size_data


def part() -> Part:
    row = {**LISTED._asdict(), "file": f"{DATA}/lists.csv", "count": "people"}
    return Part(sheets={"captures": [row]}, data={"lists": size_data().lists})
