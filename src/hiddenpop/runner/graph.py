"""The rule graph in the docs, which is Snakemake's own for the example study."""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from hiddenpop.pipeline.files import write_whole
from hiddenpop.steps.example_study import example_files

PAGE = Path("docs/running.md")
_GRAPH = re.compile(r"(?<=```mermaid\n).*?(?=```)", re.DOTALL)


def rule_graph(study: Path) -> str:
    """As Mermaid, less each edge that a longer path implies."""
    command = [sys.executable, "-m", "hiddenpop", "run", str(study), "--rulegraph"]
    dot = subprocess.check_output(command, text=True)
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', dot))
    edges = {(names[start], names[end]) for start, end in re.findall(r"(\d+) -> (\d+)", dot)}

    def below(rule: str) -> set[str]:
        return {each for start, end in edges if start == rule for each in (end, *below(end))}

    lines = ["flowchart LR"]
    for rule in sorted(names.values(), key=lambda rule: (-len(below(rule)), rule)):
        readers = {end for start, end in edges if start == rule} - {rule}
        if nearest := readers.difference(*map(below, readers)):
            lines.append(f"    {rule} --> {' & '.join(sorted(nearest))}")
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        write_whole(Path(folder), example_files())
        graph = rule_graph(Path(folder))
    PAGE.write_text(_GRAPH.sub(graph, PAGE.read_text(encoding="utf-8")), encoding="utf-8")
