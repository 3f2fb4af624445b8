import re
import shlex

import pandas as pd


def test_following_the_tutorial_finds_the_true_size(checkout, hiddenpop, tmp_path):
    text, said = (checkout / "docs/tutorial.md").read_text(encoding="utf-8"), ""
    for prose, language, block in re.findall(r"(.*?)```(\w*)\n(.*?)```", text, re.DOTALL):
        if language:
            file = re.findall(r"`(?:my-study/)?(config/\w+\.\w+)`", prose)[-1]
            (tmp_path / "my-study" / file).write_text(block, encoding="utf-8")
        for command in [] if language else block.splitlines():
            said += hiddenpop(*shlex.split(command)[1:], cwd=tmp_path).stdout
    assert "Nothing needs mending" in said
    sizes = pd.read_csv(tmp_path / "my-study/releases/2026/tables/sizes.csv")
    [consensus] = sizes[sizes["method"] == "consensus"].itertuples()
    assert consensus.lower < 1500 < consensus.upper < 3 * 1500
    assert sizes.set_index("label").loc["tested", "weight"] == 0.25
