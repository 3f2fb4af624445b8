"""What a statistician sees of the package, in an editor and in `help`."""

import dataclasses
import inspect
import re

import pytest

import hiddenpop


@pytest.mark.parametrize("name", hiddenpop.__all__)
def test_an_export_documents_its_parameters_and_result_and_has_an_example(name):
    export = getattr(hiddenpop, name)
    text = inspect.getdoc(export)
    assert ">>>" in text
    if inspect.isfunction(export):
        assert re.search(r"^(Returns|Yields)\n---", text, re.MULTILINE)
    if inspect.isfunction(export) or dataclasses.is_dataclass(export):
        entries = re.findall(r"^([*\w, ]+?)(?: :.*)?\n {4}", text, re.MULTILINE)
        described = {word for entry in entries for word in re.findall(r"\w+", entry)}
        assert set(inspect.signature(export).parameters) <= described
