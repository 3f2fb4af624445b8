"""docs/extending.md, followed to the letter in a copy of the package."""

import os
import re

import pandas as pd
import pytest

STUDY = {
    "config/config.yaml": "venues_visited: 0.2\n",
    "config/venues.csv": "population,area,count\nFSW,North,100\nFSW,South,400\n",
    "config/decisions.csv": "population,area,method,confidence,reason\nFSW,South,Venues,50,Rain\n",
}


def test_a_toy_method_reaches_the_consensus_and_the_report(
    copy_of_package, tmp_path, checkout, write_study, hiddenpop, edit
):
    home = copy_of_package(tmp_path / "package")
    page = (checkout / "docs/extending.md").read_text(encoding="utf-8")
    blocks = re.findall(r"`([\w/.]+)`:\n\n```python\n(.*?)```", page, re.DOTALL)
    assert [name for name, _ in blocks if (home / name).exists()] == ["workflow/rules/estimate.smk"]
    for name, code in blocks:
        (home / name).parent.mkdir(exist_ok=True)
        with (home / name).open("a", encoding="utf-8") as file:
            file.write(code)
    edit(home / "src/hiddenpop/steps/__init__.py", "STEPS = (\n", 'STEPS = (\n    "venues",\n')

    root = write_study(tmp_path / "study", STUDY)
    said = hiddenpop("run", root, "--cores", "1", env=os.environ | {"PYTHONPATH": f"{home}/src"})
    sizes = pd.read_csv(root / "reports/tables/sizes.csv").set_index(["method", "area"])
    assert sizes["estimate"]["venues"].to_dict() == {"North": 500, "South": 2000}
    assert sizes["estimate"]["consensus"].tolist() == pytest.approx([500, 2000], rel=0.05)
    assert "Rain" in sizes["note"]["venues", "South"]
    assert "FSW, North: about" in said.stdout
